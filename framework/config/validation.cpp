#include "config/declarations.hpp"
#include "config/sections.hpp"
#include "config/values.hpp"

#include <fmt/core.h>

namespace cleave::config {
namespace {

std::size_t scheme_index(const Node& name) {
  std::vector<std::string> known;
  for (const SchemeDeclaration& scheme : validation_schemes()) {
    if (scheme.name == name.text) return known.size();
    known.push_back(scheme.name);
  }
  throw InputError(
      name.where(), fmt::format("there is no validation called {}", name.shown()),
      mend(name.text, known, fmt::format("use {}, as in {{kfold: {{folds: 5}}}}", joined(known, " or "))));
}

}  // namespace

Stage read_validation(const Node* node, const StageReader& reader, const Location& config, Lists lists) {
  const Node fallback{.kind = Node::Kind::scalar, .text = "kfold"};
  if (node != nullptr && !node->entries.empty()) scheme_index(*node->entries.front().key);
  const Named named = split_named(node == nullptr ? fallback : *node, "one validation scheme");
  const SchemeDeclaration& scheme = validation_schemes()[scheme_index(named.name)];
  Stage stage = reader.stage(scheme.name, scheme.parameters, named.parameters,
                             node == nullptr ? config : named.name.where(), lists);
  const Node* per_class = named.parameters.find("train_per_class");
  if (per_class != nullptr && !per_class->is_null() && named.parameters.find("test_fraction") != nullptr) {
    throw InputError(per_class->where(), "holdout has both test_fraction and train_per_class",
                     "keep one of them");
  }
  return stage;
}

Validation to_validation(const Stage& stage) {
  Validation validation{.scheme = static_cast<Validation::Scheme>(scheme_index(*scalar_node(stage.name))),
                        .where = stage.where};
  for (const auto& [name, value] : stage.values) {
    if (name == "folds") validation.folds = value.count();
    if (name == "repeats") validation.repeats = value.count();
    if (name == "test_fraction") validation.test_fraction = value.number();
    if (name == "train_per_class" && !value.is_null()) validation.train_per_class = value.count();
  }
  return validation;
}

}  // namespace cleave::config
