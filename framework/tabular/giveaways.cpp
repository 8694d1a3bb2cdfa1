#include "tabular/giveaways.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>

namespace cleave::tabular {
namespace {

bool is_fraction(double cell) { return !std::isnan(cell) && cell != std::floor(cell); }

// Leaves the different numbers, rising, and gives how many cells had one.
std::size_t keep_distinct(std::vector<double>& cells) {
  std::erase_if(cells, [](double cell) { return std::isnan(cell); });
  const std::size_t filled = cells.size();
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return filled;
}

// Gaps do not excuse a column, unless they leave too few rows to tell.
bool nearly_all_differ(std::size_t values, std::size_t filled) {
  return 10 * values > 9 * std::max(filled, least_rows_for_giveaways);
}

std::vector<double> class_shares(std::span<const ClassId> labels) {
  std::vector<double> shares(static_cast<std::size_t>(*std::max_element(labels.begin(), labels.end())) + 1);
  for (const ClassId label : labels) shares[static_cast<std::size_t>(label)] += 1;
  for (double& share : shares) share /= static_cast<double>(labels.size());
  return shares;
}

// The rows of one value, by class.
struct Mixture {
  double rows = 0;
  double commonest = 0;
  double equal_pairs = 0;
};

std::vector<Mixture> mixtures_of(const Levels& column, std::span<const ClassId> labels) {
  std::unordered_map<std::uint64_t, double> counts;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (column.codes[row] != no_level)
      ++counts[std::uint64_t{column.codes[row]} << 32U | static_cast<std::uint32_t>(labels[row])];
  }
  std::vector<Mixture> mixtures(column.levels.size());
  for (const auto& [key, count] : counts) {
    Mixture& mixture = mixtures[key >> 32U];
    mixture.rows += count;
    mixture.commonest = std::max(mixture.commonest, count);
    mixture.equal_pairs += count * (count - 1);
  }
  return mixtures;
}

// A bound on the log of the chance that as many of the rows would share a class, were labels independent.
double log_chance_of(double rows, double commonest, const std::vector<double>& shares) {
  const double top = *std::max_element(shares.begin(), shares.end());
  double relative = 0;
  for (const double share : shares) relative += std::pow(share / top, commonest);
  double log_ways = 0;
  for (int i = 1; i <= rows - commonest; ++i) log_ways += std::log((commonest + i) / i);
  return std::min(0.0, log_ways + commonest * std::log(top) + std::log(relative));
}

// NaN is a gap. A class of one row has a value of its own by chance, so two classes must have more.
template <class ValueOf>
bool maps_one_to_one(std::span<const ClassId> labels, ValueOf value_of) {
  std::vector<double> value_by_class;
  std::vector<std::size_t> rows_by_class;
  std::size_t filled = 0;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const double value = value_of(row);
    if (std::isnan(value)) continue;
    const auto label = static_cast<std::size_t>(labels[row]);
    if (label >= rows_by_class.size()) {
      rows_by_class.resize(label + 1);
      value_by_class.resize(label + 1, missing_cell);
    }
    if (rows_by_class[label]++ > 0 && value_by_class[label] != value) return false;
    value_by_class[label] = value;
    ++filled;
  }
  const auto repeated =
      std::count_if(rows_by_class.begin(), rows_by_class.end(), [](std::size_t n) { return n > 1; });
  const std::size_t classes = keep_distinct(value_by_class);
  return filled >= least_rows_for_giveaways && repeated >= 2 && value_by_class.size() == classes;
}

}  // namespace

Probe::Probe(const Sheet& sheet, std::vector<std::size_t> columns)
    : rows_(sheet.rows()), whole_(std::move(columns)) {
  const auto probed_row = [&](std::size_t i) { return sheet.row(i * rows_ / least_rows_for_giveaways); };
  for (std::size_t i = 0; i < least_rows_for_giveaways && !whole_.empty(); ++i) {
    const std::vector<double> cells = probed_row(i);
    std::erase_if(whole_, [&](std::size_t j) { return is_fraction(cells[j]); });
  }
  for (std::size_t i = 0; i < least_rows_for_giveaways && !whole_.empty(); ++i) {
    const std::vector<double> cells = probed_row(i);
    std::ranges::transform(whole_, std::back_inserter(cells_.emplace_back()),
                           [&](std::size_t j) { return cells[j]; });
  }
}

bool Probe::could_count(std::size_t place) const {
  std::vector<double> sample(cells_.size());
  std::transform(cells_.begin(), cells_.end(), sample.begin(), [&](const auto& row) { return row[place]; });
  const std::size_t filled = keep_distinct(sample);
  if (filled < 4) return filled < cells_.size();
  const double step = static_cast<double>(rows_) / static_cast<double>(cells_.size());
  if (2 * sample.size() <= filled ||
      8 * (sample.back() - sample.front()) < step * static_cast<double>(filled - 3))
    return false;
  // A counter's values lie about `step` apart here, but for the leaps between its blocks.
  std::size_t near = 0;
  for (std::size_t i = 1; i < sample.size(); ++i) near += sample[i] - sample[i - 1] <= 4 * step ? 1 : 0;
  return 4 * near >= sample.size();
}

bool counts_rows(const Sheet& sheet, std::size_t column) {
  if (sheet.rows() < least_rows_for_giveaways) return false;
  const std::vector<double> cells = sheet.cells(column);
  if (cells[0] != 0 && cells[0] != 1) return false;
  // Rows without a label are gone, and the counter may or may not have counted them.
  for (std::size_t row = 1; row < cells.size(); ++row) {
    const double count = cells[row] - cells[0];
    if (count != static_cast<double>(row) && count != sheet.raw_row(row) - sheet.raw_row(0)) return false;
  }
  return true;
}

bool is_numeric_identifier(std::vector<double> cells, bool has_identifier_name) {
  if (std::any_of(cells.begin(), cells.end(), is_fraction)) return false;
  const std::size_t filled = keep_distinct(cells);
  if (!nearly_all_differ(cells.size(), filled)) return false;
  if (has_identifier_name || 4 * static_cast<double>(cells.size()) >= 3 * (cells.back() - cells.front() + 1))
    return true;
  // A counter that starts afresh for each batch, as in 1001... and 2001..., fills little of its range.
  std::size_t consecutive = 0;
  for (std::size_t i = 1; i < cells.size(); ++i) consecutive += cells[i] - cells[i - 1] == 1 ? 1 : 0;
  return 4 * consecutive >= 3 * cells.size();
}

bool is_text_identifier(const Levels& column) {
  return column.codes.size() >= least_rows_for_giveaways &&
         nearly_all_differ(column.levels.size(), column.codes.size() - column.missing());
}

bool has_repeated_values(const Levels& column) {
  constexpr std::ptrdiff_t least_subjects = 6;
  return column.codes.size() >= least_rows_for_giveaways &&
         std::count_if(column.levels.begin(), column.levels.end(),
                       [](const Level& level) { return level.rows > 1; }) >= least_subjects;
}

bool values_keep_to_classes(const Levels& column, std::span<const ClassId> labels) {
  // With two equal classes, this is about one stray label in twelve.
  constexpr double most_disagreement = 0.3;
  const std::vector<double> shares = class_shares(labels);
  double rows = 0;
  double disagreeing = 0;  // rows, each by the chance that another row of its value has another class
  std::map<std::pair<double, double>, double> values_by_shape;
  for (const Mixture& value : mixtures_of(column, labels)) {
    if (value.rows < 2) continue;
    rows += value.rows;
    disagreeing += value.rows - value.equal_pairs / (value.rows - 1);
    ++values_by_shape[{value.rows, value.commonest}];
  }
  const double by_chance = rows * (1 - std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0));
  if (disagreeing > most_disagreement * by_chance) return false;
  double log_chance = 0;
  for (const auto& [shape, values] : values_by_shape)
    log_chance += values * log_chance_of(shape.first, shape.second, shares);
  return log_chance < std::log(0.01);
}

bool repeats_label(const Levels& column, std::span<const ClassId> labels) {
  // "Missing" is a value of text, but the rows that have another give the class away too.
  const auto code = [&](std::size_t row) { return static_cast<double>(column.codes[row]); };
  return maps_one_to_one(labels, code) || maps_one_to_one(labels, [&](std::size_t row) {
           return code(row) == no_level ? missing_cell : code(row);
         });
}

std::vector<std::size_t> numbers_repeating_label(const Sheet& sheet, std::vector<std::size_t> columns,
                                                 std::span<const ClassId> labels) {
  if (labels.size() < least_rows_for_giveaways) return {};
  // Rows from all over the table, each compared with the first row and with the first of another class.
  const auto other = static_cast<std::size_t>(
      std::find_if(labels.begin(), labels.end(), [&](ClassId label) { return label != labels[0]; }) -
      labels.begin());
  if (other == labels.size()) return {};
  const std::vector<double> first_cells = sheet.row(0);
  const std::vector<double> other_cells = sheet.row(other);
  constexpr std::size_t most_probes = 64;
  for (std::size_t i = 0; i < most_probes && !columns.empty(); ++i) {
    const std::size_t row = labels.size() - 1 - i * labels.size() / most_probes;
    const std::vector<double> cells = sheet.row(row);
    const auto contradicts = [&](double cell, double known, ClassId label) {
      return !std::isnan(cell) && !std::isnan(known) && (cell == known) != (labels[row] == label);
    };
    std::erase_if(columns, [&](std::size_t j) {
      return contradicts(cells[j], first_cells[j], labels[0]) ||
             contradicts(cells[j], other_cells[j], labels[other]);
    });
  }
  std::erase_if(columns, [&](std::size_t j) {
    const std::vector<double> cells = sheet.cells(j);
    return !maps_one_to_one(labels, [&](std::size_t row) { return cells[row]; });
  });
  return columns;
}

}  // namespace cleave::tabular
