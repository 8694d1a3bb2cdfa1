#include "tabular/features.hpp"

#include "tabular/calendar.hpp"
#include "tabular/typing.hpp"

#include <cleave/parallel.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave::tabular {
namespace {

// How one column of a file is written as features.
struct Transfer {
  Role role = Role::number;
  std::size_t source = 0;
  std::size_t feature = 0;               // the first
  const std::uint32_t* codes = nullptr;  // text and dates: each row's level
  std::vector<std::uint32_t> offsets{};  // text: each level's feature, or no_level; then the missing cell's
  std::vector<double> days{};            // dates: each level's; then the missing cell's

  void write(std::size_t row, const double* cells, double* features) const {
    if (role == Role::number) {
      features[feature] = cells[source];
    } else if (role == Role::date) {
      features[feature] = codes[row] == no_level ? days.back() : days[codes[row]];
    } else {
      const std::uint32_t offset = codes[row] == no_level ? offsets.back() : offsets[codes[row]];
      if (offset != no_level) features[feature + offset] = 1;
    }
  }
};

std::vector<std::uint32_t> value_offsets(const Column& column, const Levels& found, const ColumnUse& use,
                                         bool accept_lookalikes, std::vector<std::string>& notes) {
  const ValueFinder known(use.values, accept_lookalikes);
  std::vector<std::uint32_t> offsets;
  std::vector<std::string> unseen;
  for (const Level& level : found.levels) {
    offsets.push_back(known.find(level.text));
    if (offsets.back() == no_level) unseen.push_back(shown(level.text));
  }
  offsets.push_back(use.has_missing_value ? static_cast<std::uint32_t>(use.values.size()) : no_level);
  if (!use.has_missing_value && found.missing() > 0) unseen.emplace_back("a missing cell");
  if (!unseen.empty()) {
    notes.push_back(fmt::format("{} of {} has values not seen in training, which give all zeros: {}",
                                column.title(), column.table->file, some_of(unseen)));
  }
  return offsets;
}

std::vector<Transfer> plan_transfers(const MatchedSheet& file, const Encoding& encoding,
                                     std::vector<std::string>& notes) {
  std::vector<Transfer> transfers;
  transfers.reserve(encoding.uses.size());
  std::size_t feature = 0;
  for (std::size_t j = 0; j < encoding.uses.size(); ++j) {
    const ColumnUse& use = encoding.uses[j];
    if (!use.gives_features()) continue;
    Transfer& transfer = transfers.emplace_back(Transfer{use.role, *file.sources[j], feature});
    feature += use.features();
    if (use.role == Role::number) {
      require_numbers(file.sheet, transfer.source);
      continue;
    }
    const Column column = file.sheet.column(transfer.source);
    const Levels& found = file.sheet.text(transfer.source);
    transfer.codes = found.codes.data();
    if (use.role == Role::date) {
      transfer.days = level_days(column, found, use.date_order);
    } else {
      transfer.offsets = value_offsets(column, found, use, encoding.accept_lookalikes, notes);
    }
  }
  return transfers;
}

bool is_plain_slice(const Sheet& sheet, const std::vector<Transfer>& transfers) {
  return sheet.has_all_rows() &&
         std::all_of(transfers.begin(), transfers.end(), [&](const Transfer& transfer) {
           return transfer.role == Role::number &&
                  transfer.source == transfers.front().source + transfer.feature;
         });
}

Matrix copy_features(const Sheet& sheet, const std::vector<Transfer>& transfers, std::size_t features) {
  constexpr std::size_t block_cells = std::size_t{1} << 18U;
  constexpr std::size_t run_cells = 4096;
  const RawTable& raw = sheet.raw();
  const std::size_t columns = raw.columns.size();
  const std::size_t block_rows = block_cells / std::max(columns, features) + 1;
  const std::size_t run_rows = run_cells / columns + 1;
  const CellBuffer out({raw.file}, sheet.rows(), features);
  parallel_for((sheet.rows() + block_rows - 1) / block_rows, [&](std::size_t block) {
    const std::size_t last = std::min(sheet.rows(), (block + 1) * block_rows);
    std::vector<RowId> run;
    std::vector<double> cells(run_rows * columns);
    for (std::size_t first = block * block_rows; first < last; first += run.size()) {
      run.resize(std::min(run_rows, last - first));
      for (std::size_t i = 0; i < run.size(); ++i) run[i] = sheet.raw_row(first + i);
      raw.cells.gather(run, cells.data());
      for (std::size_t i = 0; i < run.size(); ++i) {
        for (const Transfer& transfer : transfers)
          transfer.write(first + i, &cells[i * columns], out.row(first + i));
      }
    }
    raw.buffer.discard(sheet.raw_row(block * block_rows), sheet.raw_row(last - 1) + 1);
  });
  return out.matrix(sheet.rows());
}

// Adjacent columns of numbers stay where they are, which may be a mapped file.
std::vector<Matrix::Part> feature_parts(const MatchedSheet& file, const Encoding& encoding,
                                        std::vector<std::string>& notes) {
  const std::vector<Transfer> transfers = plan_transfers(file, encoding, notes);
  if (!is_plain_slice(file.sheet, transfers))
    return copy_features(file.sheet, transfers, encoding.features()).parts();
  std::vector<Matrix::Part> parts = file.sheet.raw().cells.parts();
  for (Matrix::Part& part : parts) part.data += transfers.front().source * part.column_stride;
  return parts;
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
      const bool is_text = use.role == Role::text || use.role == Role::date;
      if (is_text && spelling_to_match(use.values) == spelling) columns.push_back(*file.sources[j]);
    }
    file.sheet.read_text(columns, spelling);
  }
}

Matrix encode_features(std::span<const MatchedSheet> files, const Encoding& encoding,
                       std::vector<std::string>& notes) {
  std::vector<Matrix::Part> parts;
  for (const MatchedSheet& file : files) {
    for (Matrix::Part& part : feature_parts(file, encoding, notes)) parts.push_back(std::move(part));
  }
  Matrix features(encoding.features(), std::move(parts));
  const Matrix::Scan& scan = features.scan();
  if (scan.first_infinite) refuse_infinite(files, encoding, *scan.first_infinite);
  if (scan.missing > 0) {
    notes.push_back(fmt::format("{} to fill with the mean of the training rows",
                                count_of(scan.missing, "missing number")));
  }
  return features;
}

}  // namespace cleave::tabular
