#include "models/composites.hpp"

#include <cleave/anatomy.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

using Names = std::vector<std::string>;

// The rows that a stage is given: named terms, and the affine maps applied to them since.
struct StageInputs {
  Names terms;
  std::vector<Affine> maps{};

  std::size_t size() const { return maps.empty() ? terms.size() : maps.back().outputs(); }

  bool only_rescales() const {
    return std::all_of(maps.begin(), maps.end(),
                       [](const Affine& map) { return map.kind() == Affine::Kind::diagonal; });
  }

  arma::vec constants() const {
    arma::vec values(terms.size());
    for (const Affine& map : maps) values = map.apply(values);
    return values;
  }

  arma::mat weights() const {
    const bool ends_dense = !maps.empty() && maps.back().kind() == Affine::Kind::dense;
    arma::mat result =
        ends_dense ? maps.back().weights() : arma::mat(size(), only_rescales() ? 1 : size(), arma::fill::eye);
    if (only_rescales()) result.ones();
    for (std::size_t i = maps.size() - (ends_dense ? 1 : 0); i > 0; --i)
      result = maps[i - 1].pull_back(result);
    return result;
  }
};

class Explainer {
 public:
  // `function` names the model's g if it is one part of several.
  void visit(const Model& model, StageInputs inputs, const Names& classes, const std::string& function) {
    if (const detail::MappedModel* mapped = detail::as_mapped(model)) {
      inputs.maps.push_back(mapped->map());
      visit(*mapped->inner(), std::move(inputs), classes, function);
    } else if (const auto* expanded = dynamic_cast<const detail::ExpandedModel*>(&model)) {
      visit(*expanded->inner(), expand(expanded->map(), inputs), classes, function);
    } else if (const auto* combined = dynamic_cast<const detail::CombinedModel*>(&model)) {
      const Model::Description rule = combined->inner()->describe(classes);
      for (std::size_t k = 0; k < combined->parts().size(); ++k) {
        visit(*combined->parts()[k], inputs, {"the other side", "the side named first"},
              k < rule.inputs.size() ? rule.inputs[k] : fmt::format("g{}", k + 1));
      }
      add_rule(rule.rule);
    } else {
      finish(model, inputs, classes, function);
    }
  }

  Explanation explanation;

 private:
  StageInputs expand(const FeatureMap& map, const StageInputs& inputs) {
    if (inputs.maps.empty()) return {map.names(inputs.terms)};
    if (inputs.only_rescales()) {
      if (auto commuted = map.commute(inputs.weights(), inputs.constants()))
        return {map.names(inputs.terms), {std::move(commuted->map)}};
    }
    return {map.names(define(inputs, new_variables(inputs.size())))};
  }

  void finish(const Model& model, const StageInputs& inputs, const Names& classes,
              const std::string& function) {
    const Model::Description description = model.describe(classes);
    const bool is_part = !function.empty() && dynamic_cast<const detail::LargestScore*>(&model) != nullptr;
    if (is_part) {
      define(inputs, {function});
    } else if (description.inputs.size() == inputs.size()) {
      define(inputs, description.inputs);
      add_rule(description.rule);
    } else if (inputs.maps.empty()) {
      add_rule(description.rule);
    } else {
      const Names variables = define(inputs, new_variables(inputs.size()));
      const std::string range =
          variables.size() == 1 ? variables[0] : variables.front() + " to " + variables.back();
      add_rule(fmt::format("{}On {}: {}", function.empty() ? "" : function + ". ", range, description.rule));
    }
  }

  Names new_variables(std::size_t count) {
    Names names;
    for (std::size_t i = 0; i < count; ++i) names.push_back(fmt::format("z{}", ++variables_));
    return names;
  }

  Names define(const StageInputs& inputs, Names names) {
    Formulas added{names, inputs.terms, inputs.weights(), inputs.constants(), inputs.only_rescales()};
    std::vector<Formulas>& all = explanation.formulas;
    if (all.empty() || all.back().terms != added.terms || all.back().one_term_each || added.one_term_each) {
      all.push_back(std::move(added));
    } else {
      all.back().names.insert(all.back().names.end(), names.begin(), names.end());
      all.back().weights = arma::join_rows(all.back().weights, added.weights);
      all.back().constants = arma::join_cols(all.back().constants, added.constants);
    }
    return names;
  }

  void add_rule(const std::string& rule) {
    std::vector<std::string>& rules = explanation.rules;
    if (std::find(rules.begin(), rules.end(), rule) == rules.end()) rules.push_back(rule);
  }

  std::size_t variables_ = 0;
};

}  // namespace

Explanation explain(const Model& model, const std::vector<std::string>& features,
                    const std::vector<std::string>& classes) {
  Explainer explainer;
  explainer.visit(model, {features}, classes, "");
  return std::move(explainer.explanation);
}

std::optional<Hyperplanes> find_hyperplanes(const Model& model, const std::vector<std::string>& classes) {
  const detail::MappedModel* mapped = detail::as_mapped(model);
  if (mapped == nullptr || mapped->folded().kind() != Affine::Kind::dense) return std::nullopt;
  Names names = mapped->tail().describe(classes).inputs;
  if (names.size() != mapped->folded().outputs()) return std::nullopt;
  return Hyperplanes{mapped->folded(), std::move(names)};
}

std::optional<Projection> find_projection(const Model& model) {
  const detail::MappedModel* mapped = detail::as_mapped(model);
  const auto* expanded = dynamic_cast<const detail::ExpandedModel*>(&model);
  if (mapped == nullptr && expanded == nullptr) return std::nullopt;
  const auto first = [mapped, expanded](const arma::mat& rows) {
    if (mapped != nullptr) return mapped->map().apply(rows);
    arma::mat out(expanded->map().outputs(), rows.n_cols);
    expanded->map().apply(rows.memptr(), rows.n_cols, out.memptr());
    return out;
  };
  const Model& inner = mapped != nullptr ? *mapped->inner() : *expanded->inner();
  if (const std::optional<Projection> later = find_projection(inner)) {
    return Projection{[first, then = later->apply](const arma::mat& rows) { return then(first(rows)); },
                      later->rest};
  }
  return mapped != nullptr && mapped->is_projection() ? std::optional(Projection{first, &inner})
                                                      : std::nullopt;
}

}  // namespace cleave
