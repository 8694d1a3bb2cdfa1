#include "store/diagnostic_list.hpp"

#include "store/encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::store {
namespace {

// A range's points have twelve digits, and are named by four.
std::string choice_text(double number) {
  constexpr std::size_t longest_typed = 9;
  const std::string whole = Value(number).to_string();
  return whole.size() <= longest_typed ? whole : fmt::format("{:.4g}", number);
}

}  // namespace

void DiagnosticList::add(std::string_view column) {
  numbers_.clear();
  read_numbers(column, numbers_, DiagnosticsReader::width);
  for (std::size_t i = 0; i < numbers_.size(); i += DiagnosticsReader::width) {
    const double key = numbers_[i + 1];
    const double text = numbers_[i + 2];
    const double number = numbers_[i + 3];
    const bool is_choice = texts_.text(key).starts_with(tuned_prefix);
    const bool is_number = std::isnan(text) && !std::isnan(number);
    if (!std::isnan(text) || (is_choice && is_number)) add_to_tally(key, text, number);
    if (is_number) add_to_range(key, number);
  }
}

void DiagnosticList::add_to_range(double key, double number) {
  const auto [place, is_new] = ranges_.try_emplace(key, summary_.ranges.size());
  if (is_new) summary_.ranges.push_back({texts_.text(key), number, number});
  DiagnosticSummary::Range& range = summary_.ranges[place->second];
  range.low = std::min(range.low, number);
  range.high = std::max(range.high, number);
  range.mean += number;
  ++range.folds;
}

void DiagnosticList::add_to_tally(double key, double text, double number) {
  const bool is_text = !std::isnan(text);
  const auto [place, is_new] = (is_text ? text_tallies_ : number_tallies_)
                                   .try_emplace({key, is_text ? text : number}, summary_.tallies.size());
  if (is_new)
    summary_.tallies.push_back({texts_.text(key), is_text ? texts_.text(text) : choice_text(number)});
  ++summary_.tallies[place->second].folds;
}

DiagnosticSummary DiagnosticList::take() {
  for (DiagnosticSummary::Range& range : summary_.ranges) range.mean /= static_cast<double>(range.folds);
  return std::move(summary_);
}

}  // namespace cleave::store
