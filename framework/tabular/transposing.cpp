#include "tabular/transposing.hpp"

#include "tabular/row_hashes.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_set>

namespace cleave::tabular {
namespace {

// Evenly spaced rows, which are enough to tell text from numbers.
std::vector<std::vector<double>> some_rows(const RawTable& table) {
  const std::size_t count = std::min<std::size_t>(table.rows(), 32);
  std::vector<std::vector<double>> rows;
  for (std::size_t i = 0; i < count; ++i) rows.push_back(cells_in_row(table, i * table.rows() / count));
  return rows;
}

std::vector<bool> mostly_words(const RawTable& table, const std::vector<std::vector<double>>& rows) {
  std::vector<bool> found(table.columns.size());
  for (std::size_t j = 0; j < found.size(); ++j) {
    std::ptrdiff_t lead = 0;
    for (const std::vector<double>& row : rows)
      lead += Words::is_word(row[j]) ? 1 : std::isnan(row[j]) ? 0 : -1;
    found[j] = table.columns[j].has_words && lead > 0;
  }
  return found;
}

// Samples have many values each, of much the same size. A label has few, and features come in different
// units.
bool last_columns_are_alike(const std::vector<std::vector<double>>& rows) {
  const std::size_t width = rows.front().size();
  double least = HUGE_VAL;
  double most = 0;
  for (std::size_t j = width - std::clamp<std::size_t>(width - 3, 2, 8); j < width; ++j) {
    std::vector<double> sizes;
    for (const std::vector<double>& row : rows) {
      if (!std::isnan(row[j])) sizes.push_back(std::abs(row[j]));
    }
    std::sort(sizes.begin(), sizes.end());
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    if (4 * sizes.size() <= rows.size()) return false;
    least = std::min(least, sizes[sizes.size() / 2]);
    most = std::max(most, sizes[sizes.size() / 2]);
  }
  return most <= 10 * least;
}

// The columns that become rows.
std::vector<std::size_t> choose_samples(const RawTablePtr& table, std::span<const std::string> drop,
                                        Source& result) {
  const std::vector<bool> wordy = mostly_words(*table, some_rows(*table));
  const bool few_are_wordy = 2 * std::count(wordy.begin() + 1, wordy.end(), true) < std::ssize(wordy) - 1;
  std::vector<std::size_t> samples;
  std::vector<std::string> described;
  for (std::size_t j = 1; j < table->columns.size(); ++j) {
    const Column column{table, j};
    const std::string name = folded(trimmed(column.raw().name));
    const auto dropped = std::find_if(drop.begin(), drop.end(),
                                      [&](const std::string& entry) { return folded(entry) == name; });
    if (dropped != drop.end()) {
      result.dropped_rows.push_back(*dropped);
    } else if (wordy[j] && few_are_wordy) {
      described.push_back(column.title());
    } else if (!name.empty() || !column.is_empty()) {
      samples.push_back(j);
    }
  }
  if (!described.empty())
    result.table.notes.push_back("left out text about the features: " + some_of(described));
  return samples;
}

// A row for each of the columns `samples`: its name, and then its cells in the rows `features`.
void fill_turned(const RawTable& from, std::span<const std::size_t> samples,
                 std::span<const std::string> names, std::span<const RowId> features, RawTable& to) {
  check_shape({from.file}, samples.size(), features.size() + 1);
  to.columns.resize(features.size() + 1);
  to.words = from.words;
  to.buffer = CellBuffer({from.file}, samples.size(), to.columns.size());
  to.cells = to.buffer.matrix(samples.size());
  // A tile's cells stay in the cache between being read by row and written by column.
  constexpr std::size_t tile = 64;
  const std::size_t width = from.columns.size();
  parallel_for((features.size() + tile - 1) / tile, [&](std::size_t block) {
    const std::size_t first = block * tile;
    const std::size_t count = std::min(tile, features.size() - first);
    std::vector<double> cells(count * width);
    from.cells.gather(features.subspan(first, count), cells.data());
    for (std::size_t row = 0; row < samples.size(); ++row) {
      for (std::size_t i = 0; i < count; ++i) {
        const double cell = cells[i * width + samples[row]];
        const bool word = from.columns[samples[row]].has_words && Words::is_word(cell);
        if (word) to.columns[1 + first + i].has_words = true;
        to.buffer.row(row)[1 + first + i] = word || !std::isnan(cell) ? cell : missing_cell;
      }
    }
  });
  Words words(to.words.size());
  for (std::size_t row = 0; row < samples.size(); ++row)
    to.buffer.row(row)[0] = names[row].empty() ? missing_cell : words.cell(names[row]);
  to.words.push_back(std::move(words));
  to.columns.front().has_words = true;
}

// As RawTable::spell. The file's whole rows are read again, unless only the samples' names are asked for.
RawTable spell_turned(const RawTable& from, std::span<const std::size_t> samples,
                      std::span<const std::string> names, std::span<const std::size_t> columns) {
  std::vector<RowId> features;
  for (const std::size_t j : columns) {
    if (j > 0) features.push_back(static_cast<RowId>(j - 1));
  }
  const std::vector<RowId> rows = first_rows(samples.size());
  const auto turned = std::make_shared<RawTable>(RawTable{from.file});
  fill_turned(features.empty() ? RawTable{from.file} : from.spell(samples),
              std::vector<std::size_t>(rows.begin(), rows.end()), names, features, *turned);
  std::vector<Piece> pieces;
  std::size_t next = 1;
  for (const std::size_t j : columns) pieces.push_back({{turned, j == 0 ? 0 : next++}, rows});
  RawTable spelled{from.file};
  append_columns(spelled, rows.size(), pieces);
  return spelled;
}

}  // namespace

Source transposed(const RawTablePtr& table, const std::string& row_names, std::span<const std::string> drop) {
  Source result{
      .table = {.file = table->file, .has_header = true, .notes = table->notes, .dialect = table->dialect},
      .transposed = true};
  const std::vector<std::size_t> samples = choose_samples(table, drop, result);
  if (samples.empty()) {
    throw InputError({table->file}, "there is no column of samples to transpose",
                     "give the features' names in the first column, and a column for each sample");
  }
  std::vector<std::string> names;
  names.reserve(samples.size());
  for (const std::size_t j : samples) names.emplace_back(trimmed(table->columns[j].name));
  fill_turned(*table, samples, names, first_rows(table->rows()), result.table);

  result.table.columns.front().name = row_names;
  std::vector<std::string> features = written_cells({table, 0});
  for (std::size_t i = 0; i < features.size(); ++i) result.table.columns[i + 1].name = std::move(features[i]);
  result.locate = std::make_shared<const Locate>(
      [file = table->file, lines = table->lines](std::size_t /*row*/, std::size_t column) {
        return Location{file, column == 0 || lines.empty() ? 0 : lines[column - 1]};
      });
  if (table->spell) {
    result.table.spell = [from = RawTable{.file = table->file, .spell = table->spell}, samples,
                          names](std::span<const std::size_t> columns) {
      return spell_turned(from, samples, names, columns);
    };
  }
  return result;
}

bool looks_transposed(const RawTable& table) {
  const std::size_t width = table.columns.size();
  if (width < 4 || table.rows() < width || table.labels || width != table.cells.columns() ||
      table.cells.sparse() != nullptr)
    return false;
  const std::vector<std::vector<double>> rows = some_rows(table);
  std::unordered_set<std::uint64_t> names;
  for (const std::vector<double>& row : rows) names.insert(std::bit_cast<std::uint64_t>(row.front()));
  // Numbers in front of a few columns are more likely row numbers than genes.
  constexpr std::size_t least_numbered_width = 12;
  const bool numbered =
      width >= least_numbered_width &&
      std::all_of(rows.begin(), rows.end(), [](const auto& row) { return row[0] == std::floor(row[0]); });
  return (mostly_words(table, rows).front() || numbered) && 10 * names.size() > 9 * rows.size() &&
         last_columns_are_alike(rows);
}

}  // namespace cleave::tabular
