#include "analysis/remarks.hpp"

#include "output/text.hpp"

#include <cleave/diagnostics.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

constexpr std::size_t most_tallies = 3;
constexpr std::size_t longest_message = 300;

void add_clause(std::string& text, const std::string& clause) {
  if (!clause.empty()) text += (text.empty() ? "" : "; ") + clause;
}

std::string share_of_folds(std::size_t folds, std::size_t all) {
  return folds >= all ? "" : fmt::format(" in {} of {} folds", folds, all);
}

std::vector<DiagnosticSummary::Tally> tallies_by_frequency(const DiagnosticSummary& diagnostics,
                                                           std::string_view key) {
  std::vector<DiagnosticSummary::Tally> tallies;
  std::copy_if(diagnostics.tallies.begin(), diagnostics.tallies.end(), std::back_inserter(tallies),
               [key](const auto& tally) { return tally.key == key; });
  std::stable_sort(tallies.begin(), tallies.end(),
                   [](const auto& a, const auto& b) { return a.folds > b.folds; });
  return tallies;
}

std::string attention_clause(const DiagnosticSummary& diagnostics, std::size_t folds) {
  const auto tallies = tallies_by_frequency(diagnostics, attention_key);
  std::string text;
  for (std::size_t i = 0; i < std::min(tallies.size(), most_tallies); ++i) {
    const std::string share =
        tallies[i].folds < folds ? fmt::format(" ({} of {} folds)", tallies[i].folds, folds) : "";
    add_clause(text, shortened(tallies[i].text, longest_message) + share);
  }
  if (tallies.size() > most_tallies) add_clause(text, counted(tallies.size() - most_tallies, "more message"));
  return text;
}

const DiagnosticSummary::Range* range_of(const DiagnosticSummary& diagnostics, std::string_view key) {
  const auto found = std::find_if(diagnostics.ranges.begin(), diagnostics.ranges.end(),
                                  [key](const auto& range) { return range.key == key; });
  return found == diagnostics.ranges.end() ? nullptr : &*found;
}

// An automatic path gives each fold numbers of its own, and a list of those says little.
std::string choices_text(const DiagnosticSummary& diagnostics, const std::string& key) {
  const DiagnosticSummary::Range* range = range_of(diagnostics, key);
  const std::size_t distinct = tallies_by_frequency(diagnostics, key).size();
  if (range == nullptr || distinct <= most_tallies || distinct != range->folds)
    return "= " + frequent_values(diagnostics, key);
  return fmt::format("from {:.3g} to {:.3g}", range->low, range->high);
}

std::string tuning_clause(const DiagnosticSummary& diagnostics) {
  std::vector<std::string> keys;
  std::string text;
  for (const auto& tally : diagnostics.tallies) {
    if (!tally.key.starts_with(tuned_prefix) || std::find(keys.begin(), keys.end(), tally.key) != keys.end())
      continue;
    keys.push_back(tally.key);
    add_clause(text, fmt::format("chose {} {}", tally.key.substr(tuned_prefix.size()),
                                 choices_text(diagnostics, tally.key)));
  }
  return text;
}

std::string cut_clause(const DiagnosticSummary& diagnostics) {
  const DiagnosticSummary::Range* range = range_of(diagnostics, cut_key);
  if (range == nullptr) return {};
  return range->low == range->high
             ? fmt::format("cut at a score of {:.3g}", range->low)
             : fmt::format("cut at scores from {:.3g} to {:.3g}", range->low, range->high);
}

// The first problem of a kind stands for the rest, whose messages often differ only in a number.
std::string problem_clause(const SeriesSummary& summary, bool failures, std::size_t all_folds) {
  const Problem* first = nullptr;
  std::size_t permutations = 0;
  for (const Problem& problem : summary.problems) {
    if (is_failure(problem.status) != failures) continue;
    if (first == nullptr) first = &problem;
    permutations += problem.permutations;
  }
  if (first == nullptr) return {};
  const std::size_t folds = failures ? summary.failed : summary.skipped;
  return fmt::format(
      "{}{}: {}", failures ? "failed" : "skipped",
      folds > 0 ? share_of_folds(folds, all_folds) : " in " + counted(permutations, "permutation"),
      shortened(first->message, longest_message));
}

}  // namespace

std::string shortfall(const Board& board, std::size_t method) {
  if (const std::string& reason = board.series(method).series().skipped; !reason.empty())
    return "skipped: " + reason;
  const SeriesSummary& summary = board.summary(method);
  const std::size_t folds = fold_count(board.data());
  std::string text = problem_clause(summary, true, folds);
  add_clause(text, problem_clause(summary, false, folds));
  if (summary.missing > 0) {
    add_clause(text, fmt::format("{} of {} still to run", summary.missing, counted(folds, "fold")));
  }
  return text;
}

std::string method_remark(const Board& board, std::size_t method) {
  const DiagnosticSummary diagnostics = board.reader().diagnostics(board.series(method));
  std::string text = shortfall(board, method);
  add_clause(text, attention_clause(diagnostics, board.summary(method).done));
  add_clause(text, tuning_clause(diagnostics));
  add_clause(text, cut_clause(diagnostics));
  return text;
}

void RemarkList::add(const std::string& name, const std::string& remark) {
  ++added_;
  if (remark.empty()) return;
  const auto [place, is_new] = places_.try_emplace(remark, names_by_remark_.size());
  if (is_new) names_by_remark_.emplace_back(remark, std::vector<std::string>{});
  names_by_remark_[place->second].second.push_back(name);
}

std::vector<std::string> RemarkList::lines() const {
  std::vector<std::string> lines;
  lines.reserve(names_by_remark_.size());
  for (const auto& [remark, names] : names_by_remark_) {
    const bool of_all = names.size() == added_ && added_ > 2;
    lines.push_back((of_all ? fmt::format("all {}", added_) : listed(names, 8)) + ": " + remark);
  }
  return lines;
}

std::string frequent_values(const DiagnosticSummary& diagnostics, const std::string& key) {
  const auto tallies = tallies_by_frequency(diagnostics, key);
  std::string text;
  for (std::size_t i = 0; i < std::min(tallies.size(), most_tallies); ++i) {
    const std::string value = shortened(tallies[i].text, longest_message);
    text += i == 0 ? fmt::format("{} ({})", value, counted(tallies[i].folds, "fold"))
                   : fmt::format(", {} ({})", value, tallies[i].folds);
  }
  if (tallies.size() > most_tallies) text += " and " + counted(tallies.size() - most_tallies, "other");
  return text;
}

}  // namespace cleave
