#include "modelling/weight_tables.hpp"

#include "output/text.hpp"
#include "tabular/encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

constexpr std::size_t most_terms_in_a_line = 6;
constexpr std::size_t most_formula_lines = 12;
constexpr std::size_t most_terms_with_zeros = 20;
constexpr std::size_t most_weights_to_read = 50000;
constexpr std::size_t leading_terms = 200;
constexpr const char* constant_term = "(constant)";

// For each feature, what a gap becomes. A text value has no gaps.
std::vector<Cell> fill_cells(const SavedModel& saved) {
  std::vector<Cell> cells;
  for (const tabular::ColumnUse& use : tabular::load_encoding(saved.encoding).uses) {
    const bool has_gaps = use.role == tabular::Role::number || use.role == tabular::Role::date;
    for (std::size_t i = 0; i < use.features(); ++i) {
      cells.emplace_back();
      if (has_gaps) cells.back() = saved.fill(cells.size() - 1);
    }
  }
  return cells;
}

// One set of formulas, with all that is shown beside each weight.
class Weights {
 public:
  Weights(const SavedModel& saved, const Explanation& explanation, std::size_t index,
          const std::vector<Cell>& fills)
      : formulas_(explanation.formulas[index]), fills_(fills) {
    if (index < saved.spreads.size() && saved.spreads[index].n_elem == formulas_.terms.size())
      spreads_ = saved.spreads[index];
  }

  const Formulas& formulas() const { return formulas_; }
  bool has_spreads() const { return !spreads_.is_empty() && !formulas_.one_term_each; }
  bool has_fills() const {
    return std::any_of(formulas_.features.begin(), formulas_.features.end(),
                       [](const auto& j) { return j.has_value(); });
  }

  Cell weight(std::size_t term, std::size_t k) const { return formulas_.weights(term, k) + 0.0; }  // never -0
  Cell standardised(std::size_t term, std::size_t k) const {
    return has_spreads() ? Cell(formulas_.weights(term, k) * spreads_[term] + 0.0) : Cell();
  }
  // With more than two classes, against the first.
  Cell odds_ratio(std::size_t term, std::size_t k) const {
    if (!formulas_.log_odds) return {};
    return std::exp(formulas_.weights(term, k) -
                    (formulas_.names.size() > 1 ? formulas_.weights(term, 0) : 0));
  }
  Cell fill(std::size_t term) const {
    return formulas_.features[term] ? fills_.at(*formulas_.features[term]) : Cell();
  }

  // The terms, by their largest standardised weight in these formulas. A long list leaves out the unused.
  std::vector<std::size_t> order(const arma::span& functions) const {
    arma::vec sizes = arma::max(arma::abs(formulas_.weights(arma::span::all, functions)), 1);
    std::vector<std::size_t> terms(sizes.n_elem);
    std::iota(terms.begin(), terms.end(), 0);
    if (terms.size() > most_terms_with_zeros)
      std::erase_if(terms, [&](std::size_t j) { return sizes[j] == 0; });
    if (!has_spreads()) return terms;
    sizes %= spreads_;
    std::stable_sort(terms.begin(), terms.end(),
                     [&](std::size_t i, std::size_t j) { return sizes[i] > sizes[j]; });
    return terms;
  }

 private:
  const Formulas& formulas_;
  const std::vector<Cell>& fills_;
  arma::vec spreads_;
};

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
  if (weights.has_fills()) {
    table.header.emplace_back("fills gaps");
    for (std::size_t i = 0; i < terms.size(); ++i) table.rows[i].push_back(weights.fill(terms[i]));
  }
  std::vector<Cell>& constants = table.rows.emplace_back(1, constant_term);
  for (const double constant : formulas.constants) constants.emplace_back(constant + 0.0);
  constants.resize(table.header.size());

  if (weights.has_spreads())
    table.notes.emplace_back(
        "A standardised weight is the weight times the term's standard deviation in the training rows.");
  if (formulas.log_odds) {
    table.notes.push_back(
        fmt::format("An odds ratio is for one unit more of the term{}.",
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

void list_weights(const Weights& weights, TextTable& table) {
  const Formulas& formulas = weights.formulas();
  for (std::size_t k = 0; k < formulas.names.size(); ++k) {
    const std::size_t column = formulas.one_term_each ? 0 : k;
    for (const std::size_t j : formulas.one_term_each ? std::vector{k} : weights.order(arma::span(k))) {
      table.rows.push_back({formulas.names[k], formulas.terms[j], weights.weight(j, column),
                            weights.standardised(j, column), weights.odds_ratio(j, column), weights.fill(j)});
    }
    table.rows.push_back({formulas.names[k], constant_term, formulas.constants[k] + 0.0});
  }
}

// For a model whose formulas, if it has any, do not name the features.
TextTable fills_table(const SavedModel& saved, const std::vector<Cell>& fills) {
  TextTable table{"The training means that fill gaps", {"feature", "fills gaps"}};
  for (std::size_t j = 0; j < fills.size(); ++j) {
    if (std::holds_alternative<double>(fills[j])) table.rows.push_back({saved.features.at(j), fills[j]});
  }
  return table;
}

}  // namespace

std::vector<TextTable> weight_tables(const SavedModel& saved, const Explanation& explanation,
                                     TableFormat format) {
  const std::vector<Cell> fills = fill_cells(saved);
  std::vector<TextTable> tables;
  bool shows_fills = false;
  for (std::size_t i = 0; i < explanation.formulas.size(); ++i) {
    const Weights weights(saved, explanation, i, fills);
    tables.push_back(weights.formulas().one_term_each ? rescaling_table(weights)
                                                      : formulas_table(weights, format));
    shows_fills = shows_fills || weights.has_fills();
  }
  if (!shows_fills) tables.insert(tables.begin(), fills_table(saved, fills));
  return tables;
}

TextTable weight_list(const SavedModel& saved, const Explanation& explanation) {
  const std::vector<Cell> fills = fill_cells(saved);
  TextTable table{"Weights", {"function", "term", "weight", "standardised", "odds_ratio", "fills_gaps"}};
  bool shows_fills = false;
  for (std::size_t i = 0; i < explanation.formulas.size(); ++i) {
    const Weights weights(saved, explanation, i, fills);
    list_weights(weights, table);
    shows_fills = shows_fills || weights.has_fills();
  }
  if (shows_fills) return table;
  for (const std::vector<Cell>& row : fills_table(saved, fills).rows)
    table.rows.push_back({{}, row[0], {}, {}, {}, row[1]});
  return table;
}

}  // namespace cleave
