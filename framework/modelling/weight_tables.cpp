#include "modelling/weight_tables.hpp"

#include "modelling/weights.hpp"
#include "output/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

constexpr std::size_t most_terms_in_a_line = 6;
constexpr std::size_t most_formula_lines = 12;
constexpr std::size_t most_weights_to_read = 50000;
constexpr std::size_t leading_terms = 200;

// As in "g = 2 x1 - 1".
std::string formula_line(const Formulas& formulas, std::size_t k) {
  std::string sum;
  const auto add = [&sum](double weight, const std::string& term) {
    if (weight == 0) return;
    const std::string size =
        std::abs(weight) == 1 && !term.empty() ? "" : fmt::format("{:.6g}", std::abs(weight));
    sum += fmt::format("{}{}{}{}", sum.empty() ? (weight < 0 ? "-" : "") : (weight < 0 ? " - " : " + "), size,
                       size.empty() || term.empty() ? "" : " ", term);
  };
  for (std::size_t j = 0; j < formulas.terms.size(); ++j) add(formulas.weights(j, k), formulas.terms[j]);
  add(formulas.constants[k], "");
  return formulas.names[k] + " = " + (sum.empty() ? "0" : sum);
}

TextTable rescaling_table(const Weights& weights) {
  const Formulas& formulas = weights.formulas();
  TextTable table{"Rescaled features: variable = weight * term + constant",
                  {"variable", "term", "weight", "constant", "fills gaps"}};
  for (std::size_t j = 0; j < formulas.terms.size(); ++j)
    table.rows.push_back(
        {formulas.names[j], formulas.terms[j], formulas.weights[j], formulas.constants[j], weights.fill(j)});
  return table;
}

TextTable formulas_table(const Weights& weights, TableFormat format) {
  const Formulas& formulas = weights.formulas();
  const std::size_t functions = formulas.names.size();
  std::vector<std::size_t> terms = weights.order(arma::span::all);
  const std::size_t used = terms.size();
  if (!is_for_programs(format) && weights.has_spreads() && used * functions > most_weights_to_read)
    terms.resize(std::min(used, leading_terms));
  TextTable table{.title = "Weights", .header = {"term"}, .folds_columns = true};
  for (const std::size_t j : terms) table.rows.push_back({formulas.terms[j]});
  const auto add_columns = [&](const std::string& title, std::size_t first, auto cell) {
    for (std::size_t k = first; k < functions; ++k) {
      table.header.push_back(title.empty()    ? formulas.names[k]
                             : functions == 1 ? title
                                              : title + " " + formulas.names[k]);
      for (std::size_t i = 0; i < terms.size(); ++i) table.rows[i].push_back((weights.*cell)(terms[i], k));
    }
  };
  add_columns("", 0, &Weights::weight);
  if (weights.has_spreads()) add_columns("standardised", 0, &Weights::standardised);
  if (formulas.log_odds) add_columns("odds ratio", functions > 1 ? 1 : 0, &Weights::odds_ratio);
  const auto add_column = [&](const char* title, auto cell) {
    table.header.emplace_back(title);
    for (std::size_t i = 0; i < terms.size(); ++i) table.rows[i].push_back((weights.*cell)(terms[i]));
  };
  if (weights.has_references()) add_column("against", &Weights::reference);
  if (weights.has_fills()) add_column("fills gaps", &Weights::fill);
  std::vector<Cell>& constants = table.rows.emplace_back(1, constant_term);
  for (const double constant : formulas.constants) constants.emplace_back(constant + 0.0);
  constants.resize(table.header.size());

  if (weights.has_spreads())
    table.notes.emplace_back(
        "A standardised weight is the weight times the term's standard deviation in the training rows.");
  if (formulas.log_odds) {
    table.notes.push_back(fmt::format(
        "An odds ratio is for one unit more of the term{}{}.",
        weights.has_references() ? ", or for a text value in place of the one under 'against'" : "",
        functions > 1 ? ", against the class of " + formulas.names.front() : ""));
  }
  if (terms.size() < used)
    table.notes.push_back(
        fmt::format("The largest {} of {} terms: --format csv gives them all.", terms.size(), used));
  if (used < formulas.terms.size())
    table.notes.push_back(
        fmt::format("Not shown: {} with no weight.", counted(formulas.terms.size() - used, "term")));
  if (formulas.terms.size() <= most_terms_in_a_line && functions <= most_formula_lines) {
    for (std::size_t k = 0; k < functions; ++k) table.notes.push_back(formula_line(formulas, k));
  }
  return table;
}

// For a model whose formulas, if it has any, do not name the features.
TextTable fills_table(const std::vector<FeatureFacts>& features) {
  TextTable table{"The training means that fill gaps", {"feature", "fills gaps"}};
  for (const FeatureFacts& feature : features) {
    if (feature.has_gaps) table.rows.push_back({feature.name, feature.mean});
  }
  return table;
}

}  // namespace

std::vector<TextTable> weight_tables(const SavedModel& saved, const Explanation& explanation,
                                     TableFormat format) {
  const std::vector<FeatureFacts> features = feature_facts(saved);
  std::vector<TextTable> tables;
  bool shows_fills = false;
  for (std::size_t i = 0; i < explanation.formulas.size(); ++i) {
    const Weights weights(saved, explanation, i, features);
    tables.push_back(weights.formulas().one_term_each ? rescaling_table(weights)
                                                      : formulas_table(weights, format));
    shows_fills = shows_fills || weights.has_fills();
  }
  if (!shows_fills) tables.insert(tables.begin(), fills_table(features));
  return tables;
}

}  // namespace cleave
