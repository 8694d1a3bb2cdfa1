#include "modelling/commands.hpp"
#include "modelling/saved_model.hpp"
#include "modelling/sql_steps.hpp"
#include "modelling/sql_text.hpp"

#include <cleave/errors.hpp>

#include <fmt/format.h>

namespace cleave {
namespace {

std::string query_of(const SavedModel& saved, const std::string& id) {
  const sql::Columns columns = sql::columns_of(saved);
  const Expressed answer = saved.model->express(columns.features);
  const bool has_probabilities = !answer.probabilities.empty();
  const Expressions& shown = has_probabilities ? answer.probabilities : answer.scores;
  Expressions results = shown;
  results.push_back(answer.decision);
  const sql::Steps steps(columns.inputs, results);

  std::vector<std::string> selected;
  if (!id.empty()) selected.push_back("id AS " + sql::identifier(id));
  const std::string undefined = steps.is_undefined();
  const auto select = [&](const std::string& formula, const std::string& name) {
    if (name == id) throw InputError(fmt::format("the query gives a column '{}' of its own", name));
    selected.push_back(fmt::format(
        "{} AS {}",
        undefined.empty() ? formula : fmt::format("CASE WHEN {} THEN NULL ELSE {} END", undefined, formula),
        sql::identifier(name)));
  };
  std::string predicted = "CASE " + steps.formula(answer.decision);
  for (std::size_t k = 0; k < saved.classes.size(); ++k)
    predicted += fmt::format(" WHEN {} THEN {}", k, sql::text(saved.classes[k]));
  select(predicted + " END", "predicted");
  for (std::size_t k = 0; k < shown.size(); ++k) {
    const std::string kind = has_probabilities ? "probability" : "score";
    select(steps.formula(shown[k]), shown.size() == 1 ? kind : kind + "_" + saved.classes.at(k));
  }
  return fmt::format("{}\nSELECT\n  {}\nFROM {}\n", steps.with_clause(id), fmt::join(selected, ",\n  "),
                     steps.last_name());
}

}  // namespace

void print_query(const std::filesystem::path& model, const Registry& registry, const std::string& id,
                 std::ostream& out) {
  const SavedModel saved = SavedModel::read(model, registry);
  try {
    out << query_of(saved, id);
  } catch (const InputError& problem) {
    throw InputError({model.string()}, fmt::format("cannot be written as SQL: {}", problem.what()),
                     "`cleave predict` scores a file with any model");
  }
}

}  // namespace cleave
