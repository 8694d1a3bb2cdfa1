#include "modelling/commands.hpp"
#include "modelling/saved_model.hpp"
#include "output/text.hpp"

#include <cleave/anatomy.hpp>

#include <fmt/format.h>

#include <cmath>

namespace cleave {
namespace {

constexpr std::size_t most_terms_in_a_line = 6;
constexpr std::size_t most_formula_lines = 12;

TextTable matrix_table(std::string title, std::string corner, const std::vector<std::string>& row_names,
                       const std::vector<std::string>& column_names, const arma::mat& values) {
  TextTable table{.title = std::move(title), .header = {std::move(corner)}, .folds_columns = true};
  table.header.insert(table.header.end(), column_names.begin(), column_names.end());
  for (std::size_t i = 0; i < row_names.size(); ++i) {
    std::vector<Cell>& row = table.rows.emplace_back(1, row_names[i]);
    for (std::size_t j = 0; j < column_names.size(); ++j) row.emplace_back(values(i, j) + 0.0);  // never -0
  }
  return table;
}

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

TextTable formulas_table(const Formulas& formulas) {
  if (formulas.one_term_each) {
    TextTable table{"Rescaled features: variable = weight * term + constant",
                    {"variable", "term", "weight", "constant"}};
    for (std::size_t j = 0; j < formulas.terms.size(); ++j) {
      table.rows.push_back(
          {formulas.names[j], formulas.terms[j], formulas.weights[j], formulas.constants[j]});
    }
    return table;
  }
  std::vector<std::string> terms = formulas.terms;
  terms.emplace_back("(constant)");
  TextTable table = matrix_table("Weights", "term", terms, formulas.names,
                                 arma::join_cols(formulas.weights, formulas.constants.t()));
  if (formulas.terms.size() <= most_terms_in_a_line && formulas.names.size() <= most_formula_lines) {
    for (std::size_t k = 0; k < formulas.names.size(); ++k) table.notes.push_back(formula_line(formulas, k));
  }
  return table;
}

void add_moment_tables(const SavedModel& saved, const SavedMoments& moments, std::vector<TextTable>& tables) {
  tables.push_back(
      matrix_table("Class means", "feature", saved.features, saved.classes, moments.class_means));
  tables.push_back(matrix_table("Within-class scatter S_w", "feature", saved.features, saved.features,
                                moments.within_scatter));
  tables.push_back(matrix_table("Between-class scatter S_b", "feature", saved.features, saved.features,
                                moments.between_scatter));
}

TextTable fit_table(const SavedModel& saved) {
  TextTable table{"The fit", {"key", "value"}};
  table.rows.push_back({"method", fmt::format("{} ({})", saved.method, fmt::join(saved.stages, ", "))});
  table.rows.push_back({"dataset", saved.dataset});
  table.rows.push_back({"rows", static_cast<std::int64_t>(arma::accu(saved.class_rows))});
  for (const Diagnostic& diagnostic : saved.diagnostics) {
    table.rows.push_back(
        {diagnostic.key, std::visit([](const auto& held) { return Cell(held); }, diagnostic.value)});
  }
  return table;
}

}  // namespace

void print_explanation(const std::filesystem::path& model, const Registry& registry, TableFormat format,
                       std::ostream& out) {
  const SavedModel saved = SavedModel::read(model, registry);
  const Explanation explanation = explain(*saved.model, saved.features, saved.classes);
  std::vector<TextTable> tables{fit_table(saved)};
  for (const Formulas& formulas : explanation.formulas) tables.push_back(formulas_table(formulas));
  tables.back().notes.insert(tables.back().notes.end(), explanation.rules.begin(), explanation.rules.end());
  if (saved.moments) add_moment_tables(saved, *saved.moments, tables);
  print_tables(out, tables, format);
}

}  // namespace cleave
