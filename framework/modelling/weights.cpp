#include "modelling/weights.hpp"

#include "tabular/encoding.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cleave {
namespace {

constexpr std::size_t most_terms_with_zeros = 20;

}  // namespace

std::vector<FeatureFacts> feature_facts(const SavedModel& saved) {
  using tabular::Role;
  const tabular::Encoding encoding = tabular::load_encoding(saved.encoding);
  std::vector<FeatureFacts> facts;
  for (std::size_t column = 0; column < encoding.uses.size(); ++column) {
    const tabular::ColumnUse& use = encoding.uses[column];
    for (std::size_t i = 0; i < use.features(); ++i) {
      facts.push_back({saved.features.at(facts.size()), saved.fill(facts.size()),
                       use.role == Role::number || use.role == Role::date,
                       use.role == Role::text ? std::optional(column) : std::nullopt});
    }
  }
  return facts;
}

Weights::Weights(const SavedModel& saved, const Explanation& explanation, std::size_t index,
                 const std::vector<FeatureFacts>& features)
    : formulas_(explanation.formulas[index]), features_(features) {
  if (index < saved.spreads.size() && saved.spreads[index].n_elem == formulas_.terms.size())
    spreads_ = saved.spreads[index];
  if (formulas_.log_odds && !formulas_.one_term_each) choose_references();
}

// Null unless the term is itself the 0 or 1 of a text value.
const FeatureFacts* Weights::text_value(std::size_t term) const {
  if (!formulas_.features[term]) return nullptr;
  const FeatureFacts& feature = features_.at(*formulas_.features[term]);
  return feature.text_column && feature.name == formulas_.terms[term] ? &feature : nullptr;
}

const Weights::Reference* Weights::reference_of(std::size_t term) const {
  const FeatureFacts* value = text_value(term);
  const auto found =
      value != nullptr && value->mean > 0 ? references_.find(*value->text_column) : references_.end();
  return found != references_.end() ? &found->second : nullptr;
}

// The first value that training saw. One without weight comes before it, so that all such values have a ratio
// of 1, and need no line.
void Weights::choose_references() {
  std::map<std::size_t, std::size_t> weighted_terms;  // by feature
  bool has_values = false;
  for (std::size_t term = 0; term < formulas_.terms.size(); ++term) {
    if (text_value(term) == nullptr) continue;
    has_values = true;
    if (!formulas_.weights.row(term).is_zero()) weighted_terms.emplace(*formulas_.features[term], term);
  }
  for (std::size_t j = 0; has_values && j < features_.size(); ++j) {
    if (!features_[j].text_column || features_[j].mean == 0) continue;
    const auto found = weighted_terms.find(j);
    const Reference own{j, found != weighted_terms.end() ? std::optional(found->second) : std::nullopt};
    Reference& chosen = references_.try_emplace(*features_[j].text_column, own).first->second;
    if (chosen.term && !own.term) chosen = own;
  }
}

bool Weights::has_fills() const {
  return std::ranges::any_of(formulas_.features, [](const auto& j) { return j.has_value(); });
}

Cell Weights::weight(std::size_t term, std::size_t k) const {
  return formulas_.weights(term, k) + 0.0;  // never -0
}

Cell Weights::standardised(std::size_t term, std::size_t k) const {
  return has_spreads() ? Cell(formulas_.weights(term, k) * spreads_[term] + 0.0) : Cell();
}

double Weights::log_odds(std::size_t term, std::size_t k) const {
  return formulas_.weights(term, k) - (formulas_.names.size() > 1 ? formulas_.weights(term, 0) : 0);
}

Cell Weights::odds_ratio(std::size_t term, std::size_t k) const {
  if (!formulas_.log_odds) return {};
  if (text_value(term) == nullptr) return std::exp(log_odds(term, k));
  const Reference* against = reference_of(term);
  if (against == nullptr) return {};
  return std::exp(log_odds(term, k) - (against->term ? log_odds(*against->term, k) : 0));
}

Cell Weights::reference(std::size_t term) const {
  const Reference* against = reference_of(term);
  return against != nullptr ? Cell(features_[against->feature].name) : Cell();
}

Cell Weights::fill(std::size_t term) const {
  const std::optional<std::size_t>& j = formulas_.features[term];
  return j && features_.at(*j).has_gaps ? Cell(features_[*j].mean) : Cell();
}

std::vector<std::size_t> Weights::order(const arma::span& functions) const {
  const arma::vec sizes = arma::max(arma::abs(formulas_.weights(arma::span::all, functions)), 1);
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t j = 0; j < sizes.n_elem; ++j) {
    if (sizes[j] != 0 || sizes.n_elem <= most_terms_with_zeros)
      ranked.emplace_back(has_spreads() ? -sizes[j] * spreads_[j] : 0, j);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<double, std::size_t>::first);
  std::vector<std::size_t> terms;
  terms.reserve(ranked.size());
  for (const auto& [size, j] : ranked) terms.push_back(j);
  return terms;
}

}  // namespace cleave
