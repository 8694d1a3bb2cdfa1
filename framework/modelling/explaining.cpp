#include "modelling/commands.hpp"
#include "modelling/saved_model.hpp"
#include "modelling/weight_tables.hpp"

#include <cleave/anatomy.hpp>

#include <fmt/format.h>

namespace cleave {
namespace {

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
  if (format == TableFormat::csv) return print_weight_list(out, saved, explanation);
  std::vector<TextTable> tables = weight_tables(saved, explanation, format);
  tables.insert(tables.begin(), fit_table(saved));
  tables.back().notes.insert(tables.back().notes.end(), explanation.rules.begin(), explanation.rules.end());
  if (saved.moments) add_moment_tables(saved, *saved.moments, tables);
  print_tables(out, tables, format);
}

}  // namespace cleave
