#include "modelling/saved_model.hpp"

#include "engine/scoring.hpp"
#include "output/json.hpp"

#include <cleave/errors.hpp>
#include <cleave/input.hpp>

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

namespace cleave {
namespace {

constexpr std::size_t model_format_version = 2;

Value diagnostics_value(const Diagnostics& diagnostics) {
  Value::List list;
  for (const Diagnostic& diagnostic : diagnostics) {
    list.emplace_back(Value::List{
        diagnostic.key, std::visit([](const auto& held) { return Value(held); }, diagnostic.value)});
  }
  return list;
}

Diagnostics diagnostics_of(const Value& saved) {
  Diagnostics diagnostics;
  for (const Value& pair : saved.list()) {
    const std::string& key = pair.list().at(0).text();
    const Value& value = pair.list().at(1);
    if (value.is_number()) diagnostics.push_back({key, value.number()});
    if (value.is_text()) diagnostics.push_back({key, value.text()});
    if (value.is_null()) diagnostics.push_back({key, "not finite"});
  }
  return diagnostics;
}

Value read_json_file(const std::filesystem::path& path) {
  const Input file = read_input(path);
  try {
    return parse_json(file.bytes);
  } catch (const InputError& problem) {
    throw InputError({path.string()}, problem.what(), "give a file that `cleave fit` saved");
  }
}

SavedModel model_of(const Value& saved, const Loader& loader) {
  SavedModel model{.method = saved.at("method").text(),
                   .stages = saved.at("stages").texts(),
                   .dataset = saved.at("dataset").text(),
                   .features = saved.at("features").texts(),
                   .classes = saved.at("classes").texts(),
                   .class_rows = saved.at("class_rows").numbers(),
                   .encoding = saved.at("encoding"),
                   .fill = saved.at("fill").numbers(),
                   .diagnostics = diagnostics_of(saved.at("diagnostics")),
                   .moments = std::nullopt,
                   .model = loader.model(saved.at("model"))};
  if (const Value* moments = saved.find("moments")) {
    model.moments = {to_matrix(moments->at("class_means")), to_matrix(moments->at("within_scatter")),
                     to_matrix(moments->at("between_scatter"))};
  }
  if (const Value* spreads = saved.find("spreads")) {
    for (const Value& of_terms : spreads->list()) model.spreads.emplace_back(of_terms.numbers());
  }
  if (model.fill.n_elem != model.features.size() || model.class_rows.n_elem != model.classes.size()) {
    throw InputError("its lists of features or classes differ in length");
  }
  // Scoring one row proves that the stages fit together.
  model.decide(model.model->scores(model.fill));
  return model;
}

arma::mat filled_rows(const Matrix& values, std::span<const RowId> ids, const arma::vec& fill) {
  arma::mat block(fill.n_elem, ids.size(), arma::fill::none);
  values.gather(ids, block.memptr());
  for (const arma::uword cell : arma::uvec(arma::find_nonfinite(block)))
    block[cell] = fill[cell % block.n_rows];
  return block;
}

SparseRows filled_cells(const SparseRows& values, std::span<const RowId> ids, const arma::vec& fill) {
  SparseRows::Cells cells = values.subset(ids).cells();
  for (std::size_t at = 0; at < cells.values.size(); ++at) {
    if (!std::isfinite(cells.values[at])) cells.values[at] = fill[cells.columns[at]];
  }
  return {fill.n_elem, std::move(cells)};
}

}  // namespace

std::string SavedModel::to_json() const {
  Value::Map fields{{"format", format},
                    {"version", model_format_version},
                    {"method", method},
                    {"stages", list_value(stages)},
                    {"dataset", dataset},
                    {"features", list_value(features)},
                    {"classes", list_value(classes)},
                    {"class_rows", list_value(class_rows)},
                    {"encoding", encoding},
                    {"fill", list_value(fill)},
                    {"diagnostics", diagnostics_value(diagnostics)}};
  if (moments) {
    fields.emplace_back("moments", Value::Map{{"class_means", matrix_value(moments->class_means)},
                                              {"within_scatter", matrix_value(moments->within_scatter)},
                                              {"between_scatter", matrix_value(moments->between_scatter)}});
  }
  Value::List all_spreads;
  for (const arma::vec& of_terms : spreads) all_spreads.push_back(list_value(of_terms));
  fields.emplace_back("spreads", std::move(all_spreads));
  fields.emplace_back("model", model->save());
  std::string json;
  for (const auto& [key, value] : fields)
    append_json(json += fmt::format("{}\n \"{}\": ", json.empty() ? "{" : ",", key), value);
  json += "\n}\n";
  if (json.size() > most_json_bytes)
    throw std::runtime_error("its model would pass the 4 GiB that a file may hold");
  return json;
}

SavedModel SavedModel::read(const std::filesystem::path& path, const Registry& registry) {
  const Value saved = read_json_file(path);
  const Location where{path.string()};
  const Value* kind = saved.is_map() ? saved.find("format") : nullptr;
  if (kind == nullptr || !kind->is_word(format))
    throw InputError(where, "is not a cleave model", "give a file that `cleave fit` saved");
  const Value* version = saved.find("version");
  if (version != nullptr && version->is_number() && version->number() > model_format_version) {
    throw InputError(where,
                     fmt::format("has model format {}, but this cleave reads up to {}", version->number(),
                                 model_format_version),
                     "use a newer cleave");
  }
  try {
    return model_of(saved, registry.loader());
  } catch (const std::exception& problem) {
    throw InputError(where, fmt::format("the model cannot be loaded: {}", problem.what()));
  }
}

arma::mat SavedModel::evaluate(Gives what, const Table& table, std::span<const RowId> ids) const {
  if (table.values.columns() != features.size())
    throw InputError("the model's encoding does not match its features");
  if (what == Gives::rows) return filled_rows(table.values, ids, fill);
  if (const SparseRows* sparse = table.values.sparse())
    return model->sparse_scores(filled_cells(*sparse, ids, fill));
  return model->scores(filled_rows(table.values, ids, fill));
}

std::vector<ClassId> SavedModel::decide(const arma::mat& scores) const {
  std::vector<ClassId> own(classes.size());
  std::iota(own.begin(), own.end(), 0);
  std::vector<ClassId> decided(scores.n_cols);
  Scorer(*model, own, own.size()).decide(scores, decided);
  return decided;
}

}  // namespace cleave
