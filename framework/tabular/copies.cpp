#include "tabular/copies.hpp"

#include "tabular/column.hpp"
#include "tabular/near_twins.hpp"
#include "tabular/row_hashes.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::tabular {
namespace {

// Copies in no more than this share of the rows cannot move a score by much.
constexpr double harmless_share = 0.02;

// Takes each row with the same chance, by drawing the geometric distance to the next.
void sample_rows(std::size_t first, std::size_t last, double chance, std::vector<RowId>& sample) {
  Random random(first);
  const auto skip = [&] {
    return chance >= 1 ? 0 : static_cast<std::size_t>(std::log1p(-random.uniform()) / std::log1p(-chance));
  };
  for (std::size_t row = first + skip(); row < last; row += 1 + skip())
    sample.push_back(static_cast<RowId>(row));
}

// Spares a large table a pass. With more than a harmless share of copies, the sample is expected to hold 14
// pairs or more, so it has none less than once in a million tables.
bool may_have_copies(const Table& table) {
  constexpr double pairs_to_expect = 14;
  const std::size_t training = table.rows() - table.test_rows;
  const auto chance = [](std::size_t rows) {
    return std::sqrt(2 * pairs_to_expect / (harmless_share * static_cast<double>(rows)));
  };
  if (chance(training) > 0.5) return true;
  std::vector<RowId> sample;
  sample_rows(0, training, chance(training), sample);
  if (table.test_rows > 0) sample_rows(training, table.rows(), chance(table.test_rows), sample);
  return first_equal(row_hashes(table.values, sample)) != first_rows(sample.size());
}

// Among the first rows of a table.
struct Repeats {
  std::vector<RowId> copied;
  std::vector<RowId> distinct;

  // Only the rows that `among` marks, if it is not empty.
  explicit Repeats(std::span<const RowId> originals, const std::vector<bool>& among = {}) {
    std::vector<bool> has_copy(originals.size());
    for (RowId row = 0; row < originals.size(); ++row) {
      if (!among.empty() && !among[row]) continue;
      if (originals[row] == row) distinct.push_back(row);
      if (originals[row] != row) has_copy[originals[row]] = true;
    }
    for (RowId row = 0; row < originals.size(); ++row) {
      if (has_copy[originals[row]]) copied.push_back(row);
    }
  }

  bool are_natural(const Table& table, const Encoding& encoding) const {
    // A few kinds of row made of flags and codes are coarse too, though their columns may change together.
    constexpr std::size_t few_kinds = 10;
    const bool are_few_kinds = distinct.size() < few_kinds && table.values.scan().small_integers;
    return distinct.size() == 1 || are_few_kinds ||
           mostly_have_near_twins(table.values, encoding, copied, distinct);
  }
};

// Rows whose free text is empty are judged apart. They may be many, and one group of them would fill a fold.
void part_wordless_rows(const Table& table, const Encoding& encoding, std::vector<RowId>& originals) {
  std::vector<bool> is_word(table.values.columns());
  for (const std::uint32_t j : table.word_features) is_word[j] = true;
  std::vector<bool> wordless(table.rows());
  for (RowId row = 0; row < table.rows(); ++row)
    wordless[row] = std::ranges::none_of((*table.values.sparse())[row].columns,
                                         [&](std::uint32_t j) { return is_word[j]; });
  const Repeats repeats({originals.data(), table.rows() - table.test_rows}, wordless);
  if (repeats.copied.empty() || !repeats.are_natural(table, encoding)) return;
  for (RowId row = 0; row < table.rows(); ++row) {
    if (wordless[row]) originals[row] = row;
  }
}

std::size_t count_copied_test_rows(const Table& table, std::span<const RowId> originals) {
  const std::size_t training = table.rows() - table.test_rows;
  if (table.test_rows > 0) {
    const std::span<const RowId> tested = originals.subspan(training);
    return static_cast<std::size_t>(
        std::count_if(tested.begin(), tested.end(), [&](RowId row) { return row < training; }));
  }
  if (table.folds.empty()) return 0;
  const std::vector<std::uint32_t>& folds = table.folds.codes;
  std::vector<bool> divided(training);
  for (std::size_t row = 0; row < training; ++row) {
    if (folds[row] != folds[originals[row]]) divided[originals[row]] = true;
  }
  std::size_t count = 0;
  for (std::size_t row = 0; row < training; ++row)
    count += divided[originals[row]] && folds[row] != table.untested_fold ? 1 : 0;
  return count;
}

// Each is named by its first row, counting on through a test file.
Factor groups_of_copies(const Table& table, std::span<const RowId> originals) {
  const std::size_t training = table.rows() - table.test_rows;
  const std::size_t before_test = table.row_number(static_cast<RowId>(training - 1));
  Factor groups{{}, std::vector<std::uint32_t>(originals.size())};
  for (RowId row = 0; row < originals.size(); ++row) {
    const bool is_new = originals[row] == row;
    groups.codes[row] =
        is_new ? static_cast<std::uint32_t>(groups.levels.size()) : groups.codes[originals[row]];
    if (is_new)
      groups.levels.push_back(std::to_string(table.row_number(row) + (row < training ? 0 : before_test)));
  }
  return groups;
}

// Groups that share a copy become one, named by the first of them.
Factor joined_groups(const Factor& groups, std::span<const RowId> originals) {
  std::vector<std::uint32_t> leaders = first_rows(groups.levels.size());
  const auto leader_of = [&](std::uint32_t group) {
    while (leaders[group] != group) group = leaders[group] = leaders[leaders[group]];
    return group;
  };
  for (std::size_t row = 0; row < originals.size(); ++row) {
    const std::uint32_t one = leader_of(groups.codes[row]);
    const std::uint32_t other = leader_of(groups.codes[originals[row]]);
    leaders[std::max(one, other)] = std::min(one, other);
  }
  Factor joined;
  std::vector<std::uint32_t> new_codes(leaders.size());
  std::vector<std::size_t> followers;
  for (std::uint32_t group = 0; group < leaders.size(); ++group) {
    if (leader_of(group) == group) {
      new_codes[group] = static_cast<std::uint32_t>(joined.levels.size());
      joined.levels.push_back(groups.levels[group]);
      followers.push_back(0);
    } else {
      ++followers[new_codes[group] = new_codes[leader_of(group)]];
    }
  }
  for (std::size_t i = 0; i < followers.size(); ++i) {
    if (followers[i] > 0) joined.levels[i] += fmt::format(" and {} more", followers[i]);
  }
  for (const std::uint32_t group : groups.codes) joined.codes.push_back(new_codes[group]);
  return joined;
}

void group_copies(const std::string& file, std::span<const RowId> originals, std::size_t copied,
                  Table& table) {
  const std::string finding = fmt::format("{} rows have the same features as another", copied);
  if (table.groups.empty()) {
    table.groups = groups_of_copies(table, originals);
    table.groups_are_copies = true;
    table.notes.push_back(finding +
                          ", and stay together when folds are drawn; `duplicates: independent` parts them");
    return;
  }
  const std::size_t before = table.groups.levels.size();
  const std::size_t training = table.rows() - table.test_rows;
  table.groups = joined_groups(table.groups, originals.first(training));
  if (table.groups.levels.size() == before) return;
  if (table.groups.levels.size() == 1) {
    throw InputError(
        {file}, fmt::format("{}, and such copies link all {} groups, so no split is left", finding, before),
        "delete the copies, or set `duplicates: independent` if the rows are equal by chance");
  }
  table.notes.push_back(
      fmt::format("{}, which joins the {} groups into {}; `duplicates: independent` parts them", finding,
                  before, table.groups.levels.size()));
}

}  // namespace

void keep_copies_together(const std::string& file, const Encoding& encoding, ColumnRules::Duplicates rule,
                          Table& table) {
  const bool forced = rule == ColumnRules::Duplicates::together;
  if (rule == ColumnRules::Duplicates::independent || (!forced && !may_have_copies(table))) return;
  std::vector<RowId> originals = first_equal(row_hashes(table.values, first_rows(table.rows())));
  if (!forced && !table.word_features.empty()) part_wordless_rows(table, encoding, originals);

  // A test file has no say in how the training rows are split.
  const std::size_t training = table.rows() - table.test_rows;
  const Repeats repeats({originals.data(), training});
  const bool many = static_cast<double>(repeats.copied.size()) >
                    (forced ? 0 : harmless_share * static_cast<double>(training));
  const bool together = many && (forced || !repeats.are_natural(table, encoding));
  if (together) group_copies(file, originals, repeats.copied.size(), table);

  const std::size_t divided = count_copied_test_rows(table, originals);
  if (divided == 0 || (many && !together && table.test_rows == 0)) return;
  if (forced || together || !Repeats(originals).are_natural(table, encoding))
    table.copied_test_rows = divided;
}

}  // namespace cleave::tabular
