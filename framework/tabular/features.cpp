#include "tabular/features.hpp"

#include "tabular/sparsity.hpp"
#include "tabular/transfers.hpp"
#include "tabular/word_counts.hpp"

#include <cleave/parallel.hpp>
#include <cleave/sparse_cells.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave::tabular {
namespace {

// Calls put(feature, value) for the numbers in the rows from `first` to `last`, and then end_row(row).
template <class Put, class EndRow>
void transfer_numbers(const Sheet& sheet, std::span<const std::uint32_t> features, std::size_t first,
                      std::size_t last, Put put, EndRow end_row) {
  const Matrix& raw = sheet.raw().cells;
  const auto transfer = [&](std::size_t column, double cell) {
    if (features[column] != no_level) put(features[column], cell);
  };
  if (const SparseRows* listed = raw.sparse()) {
    for (; first < last; end_row(first++)) {
      const SparseRows::Row row = (*listed)[sheet.raw_row(first)];
      for (std::size_t at = 0; at < row.size(); ++at) transfer(row.columns[at], row.values[at]);
    }
    return;
  }
  const std::size_t columns = raw.columns();
  const std::size_t run_rows = 4096 / columns + 1;
  std::vector<RowId> run;
  std::vector<double> cells(run_rows * columns);
  for (; first < last; first += run.size()) {
    run.resize(std::min(run_rows, last - first));
    for (std::size_t i = 0; i < run.size(); ++i) run[i] = sheet.raw_row(first + i);
    raw.gather(run, cells.data());
    for (std::size_t i = 0; i < run.size(); end_row(first + i++)) {
      for (std::size_t j = 0; j < columns; ++j) transfer(j, cells[i * columns + j]);
    }
  }
}

// Calls encode(block, first row, last row) in parallel, and gives back the memory of the cells that were
// read.
void encode_blocks(const Sheet& sheet, std::size_t block_rows,
                   const std::function<void(std::size_t, std::size_t, std::size_t)>& encode) {
  parallel_for((sheet.rows() + block_rows - 1) / block_rows, [&](std::size_t block) {
    const std::size_t first = block * block_rows;
    const std::size_t last = std::min(sheet.rows(), first + block_rows);
    encode(block, first, last);
    sheet.raw().buffer.discard(sheet.raw_row(first), sheet.raw_row(last - 1) + 1);
  });
}

// Adjacent columns of numbers stay where they are, which may be a mapped file.
std::vector<Matrix::Part> dense_parts(const Sheet& sheet, const Transfers& transfers) {
  const RawTable& raw = sheet.raw();
  const std::optional<std::size_t> slice = transfers.plain_slice();
  if (slice && sheet.has_all_rows() && raw.cells.sparse() == nullptr) {
    std::vector<Matrix::Part> parts = raw.cells.parts();
    for (Matrix::Part& part : parts) part.data += *slice * part.column_stride;
    return parts;
  }
  const CellBuffer out({raw.file}, sheet.rows(), transfers.features);
  const std::size_t block_rows =
      (std::size_t{1} << 18U) / std::max(raw.columns.size(), transfers.features) + 1;
  encode_blocks(sheet, block_rows, [&](std::size_t /*block*/, std::size_t first, std::size_t last) {
    double* features = out.row(first);
    const auto put = [&](std::uint32_t feature, double value) { features[feature] = value; };
    transfer_numbers(sheet, transfers.number_features, first, last, put, [&](std::size_t row) {
      for (const Transfer& transfer : transfers.others) transfer.write(row, put);
      features += transfers.features;
    });
  });
  return out.matrix(sheet.rows()).parts();
}

void add_sparse_blocks(const Sheet& sheet, const Transfers& transfers,
                       std::vector<SparseRows::Cells>& blocks) {
  constexpr std::size_t block_rows = 4096;
  const std::size_t before = blocks.size();
  blocks.resize(before + (sheet.rows() + block_rows - 1) / block_rows);
  encode_blocks(sheet, block_rows, [&](std::size_t block, std::size_t first, std::size_t last) {
    SparseRows::Cells cells;
    const auto put = [&](std::uint32_t feature, double value) {
      if (value != 0) cells.add(feature, value);
    };
    transfer_numbers(sheet, transfers.number_features, first, last, put, [&](std::size_t row) {
      for (const Transfer& transfer : transfers.others) transfer.write(row, put);
      cells.end_row();
    });
    tidy_rows(cells);
    blocks[before + block] = std::move(cells);
  });
}

// The numbers of a dense file count as if none were 0, which spares a pass.
bool stays_sparse(const Sheet& sheet, const Transfers& transfers) {
  if (std::ranges::any_of(transfers.others, [](const Transfer& other) { return other.role == Role::words; }))
    return true;
  const RawTable& raw = sheet.raw();
  const auto numbers = static_cast<std::size_t>(std::ranges::count_if(
      transfers.number_features, [](std::uint32_t feature) { return feature != no_level; }));
  const std::size_t cells = raw.cells.sparse() != nullptr ? raw.cells.sparse()->nonzeros()
                                                          : raw.rows() * (numbers + transfers.others.size());
  return sparsity_pays(raw.rows(), transfers.features, cells);
}

Matrix transferred(std::span<const MatchedSheet> files, std::span<const Transfers> plans) {
  const Sheet& first = files.front().sheet;
  const std::size_t features = plans.front().features;
  if (!stays_sparse(first, plans.front())) {
    std::vector<Matrix::Part> parts;
    for (std::size_t i = 0; i < files.size(); ++i) {
      for (Matrix::Part& part : dense_parts(files[i].sheet, plans[i])) parts.push_back(std::move(part));
    }
    return {features, std::move(parts)};
  }
  const Matrix& cells = first.raw().cells;
  if (files.size() == 1 && first.has_all_rows() && cells.columns() == features &&
      plans.front().plain_slice() && cells.sparse() != nullptr)
    return cells;
  std::vector<SparseRows::Cells> blocks;
  for (std::size_t i = 0; i < files.size(); ++i) add_sparse_blocks(files[i].sheet, plans[i], blocks);
  return Matrix(SparseRows(features, stacked_rows(std::move(blocks))));
}

[[noreturn]] void refuse_infinite(std::span<const MatchedSheet> files, const Encoding& encoding,
                                  Matrix::Scan::Cell cell) {
  const MatchedSheet* file = files.data();
  for (; cell.row >= file->sheet.rows(); ++file) cell.row -= file->sheet.rows();
  std::size_t j = 0;
  for (; cell.column >= encoding.uses[j].features(); ++j) cell.column -= encoding.uses[j].features();
  file->sheet.column(*file->sources[j])
      .refuse(file->sheet.raw_row(cell.row), "is infinite here (inf, or a number past 1.8e308)",
              "correct the cell, or write NA if it is missing");
}

}  // namespace

void read_text_like(MatchedSheet& file, const Encoding& encoding) {
  for (const Spelling spelling : {Spelling::unless_numeric, Spelling::always}) {
    std::vector<std::size_t> columns;
    for (std::size_t j = 0; j < encoding.uses.size(); ++j) {
      const ColumnUse& use = encoding.uses[j];
      if (!use.gives_features() || use.role == Role::number) continue;
      if ((use.role == Role::words ? Spelling::always : spelling_to_match(use.values)) == spelling)
        columns.push_back(*file.sources[j]);
    }
    file.sheet.read_text(columns, spelling);
  }
  for (std::size_t j = 0; j < encoding.uses.size(); ++j) {
    const ColumnUse& use = encoding.uses[j];
    if (use.role != Role::words) continue;
    const std::size_t source = *file.sources[j];
    file.sheet.set_word_counts(source, count_known_words(file.sheet.text(source), use.values, use.ngrams));
  }
}

Matrix encode_features(std::span<const MatchedSheet> files, const Encoding& encoding,
                       std::vector<std::string>& notes) {
  std::vector<Transfers> plans;
  for (const MatchedSheet& file : files) plans.emplace_back(file, encoding, notes);
  Matrix features = transferred(files, plans);
  const Matrix::Scan& scan = features.scan();
  if (scan.first_infinite) refuse_infinite(files, encoding, *scan.first_infinite);
  if (scan.missing > 0) {
    notes.push_back(fmt::format("{} to fill with the mean of the training rows",
                                count_of(scan.missing, "missing number")));
  }
  return features;
}

}  // namespace cleave::tabular
