#include "models/composites.hpp"

#include <cleave/anatomy.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

namespace cleave {
namespace {

using Names = std::vector<std::string>;
using Origins = std::vector<std::optional<std::size_t>>;

// The rows that a stage is given: named terms, and the affine maps applied to them since.
struct StageInputs {
  Names terms;
  Origins features;              // as in Formulas
  std::optional<Sample> sample;  // the terms in the training rows, if those are at hand
  std::vector<Affine> maps{};
  bool are_selected = false;

  void add(const Affine& map) {
    if (map.kind() != Affine::Kind::selection || !only_rescales()) {
      maps.push_back(map);
      return;
    }
    // The terms that a selection drops are not worth a line.
    Names kept;
    Origins kept_features;
    for (const std::uint32_t column : map.columns()) {
      kept.push_back(terms.at(column));
      kept_features.push_back(features[column]);
    }
    are_selected = true;
    terms = std::move(kept);
    features = std::move(kept_features);
    if (sample) sample = sample->mapped(map);
    for (Affine& scaling : maps)
      scaling = Affine::diagonal(map.apply(scaling.weights()), map.apply(scaling.centre()));
  }

  std::optional<Sample> mapped_sample() const {
    std::optional<Sample> result = sample;
    for (std::size_t i = 0; result && i < maps.size(); ++i) result = result->mapped(maps[i]);
    return result;
  }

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

StageInputs features_as_inputs(const Names& names, std::optional<Sample> sample) {
  Origins features(names.size());
  for (std::size_t j = 0; j < features.size(); ++j) features[j] = j;
  return {names, std::move(features), std::move(sample)};
}

// A map's outputs. Those that keep an input's name, or its place under an elementwise map, stand for it.
StageInputs expanded_inputs(const StageInputs& inputs, const FeatureMapPtr& map) {
  StageInputs result{map->names(inputs.terms), inputs.features, std::nullopt};
  if (inputs.sample) result.sample = inputs.sample->expanded(map);
  if (map->is_elementwise()) return result;
  std::unordered_map<std::string, std::optional<std::size_t>> by_name;
  for (std::size_t j = 0; j < inputs.terms.size(); ++j) by_name.emplace(inputs.terms[j], inputs.features[j]);
  result.features.clear();
  for (const std::string& term : result.terms) result.features.push_back(by_name[term]);
  return result;
}

arma::vec spreads_unless_overflowing(const Sample& sample) {
  try {
    return detail::spreads_of(sample);
  } catch (const std::runtime_error&) {
    return {};
  }
}

// Where a model stands in the whole.
struct Setting {
  Names classes;
  std::string function{};                          // the name of its g, if it is one part of several
  std::vector<const FollowingModel*> followers{};  // the rules on its scores, the next one last
};

class Explainer {
 public:
  void visit(const Model& model, StageInputs inputs, Setting setting) {
    if (const detail::MappedModel* mapped = detail::as_mapped(model)) {
      inputs.add(mapped->map());
      visit(*mapped->inner(), std::move(inputs), std::move(setting));
    } else if (const auto* expanded = dynamic_cast<const detail::ExpandedModel*>(&model)) {
      visit(*expanded->inner(), expand(expanded->map(), inputs), std::move(setting));
    } else if (const auto* following = dynamic_cast<const FollowingModel*>(&model)) {
      const bool decides = setting.followers.empty() && setting.function.empty();
      setting.followers.push_back(following);
      visit(following->inner(), std::move(inputs), setting);
      if (const std::string change = following->describe_scores(setting.classes); !change.empty())
        add_rule(setting.function.empty() ? change : setting.function + ". " + change);
      if (decides) add_rule(following->describe(setting.classes).rule);
    } else if (const auto* combined = dynamic_cast<const detail::CombinedModel*>(&model)) {
      const Model::Description rule = combined->inner()->describe(setting.classes);
      for (std::size_t k = 0; k < combined->parts().size(); ++k) {
        visit(*combined->parts()[k], inputs,
              {{"the other side", "the side named first"},
               k < rule.inputs.size() ? rule.inputs[k] : fmt::format("g{}", k + 1)});
      }
      add_own_rule(rule, rule.rule, setting);
    } else {
      finish(model, std::move(inputs), setting);
    }
  }

  Explanation explanation;
  std::vector<arma::vec> spreads;  // instead of the weights, where the inputs have a sample

 private:
  StageInputs expand(const FeatureMapPtr& map, const StageInputs& inputs) {
    if (inputs.maps.empty()) {
      StageInputs result = expanded_inputs(inputs, map);
      result.are_selected = inputs.are_selected && map->is_elementwise();
      if (!result.features.front()) name_selected(inputs);
      return result;
    }
    if (inputs.only_rescales()) {
      if (auto commuted = map->commute(inputs.weights(), inputs.constants())) {
        StageInputs result = expanded_inputs(inputs, map);
        result.maps.push_back(std::move(commuted->map));
        return result;
      }
    }
    const Names variables = define(inputs, new_variables(inputs.size()));
    return expanded_inputs({variables, Origins(variables.size()), inputs.mapped_sample()}, map);
  }

  // Takes the straight rules that follow g into its weights. Tells whether it is then in log-odds.
  static bool absorb_lines(StageInputs& inputs, const Setting& setting, bool log_odds) {
    for (auto rule = setting.followers.rbegin(); rule != setting.followers.rend(); ++rule) {
      const std::optional<FollowingModel::Line> line = (*rule)->line();
      if (!line || inputs.size() != 1) break;
      inputs.maps.push_back(Affine::dense(arma::vec{line->slope}, {}, {line->intercept}));
      log_odds = (*rule)->describe(setting.classes).log_odds;
    }
    return log_odds;
  }

  void finish(const Model& model, StageInputs inputs, const Setting& setting) {
    const Model::Description description = model.describe(setting.classes);
    const std::string& function = setting.function;
    if (description.inputs.size() == inputs.size()) {
      const bool is_part = !function.empty() && description.inputs_are_scores && inputs.size() == 1;
      const bool log_odds =
          description.inputs_are_scores && absorb_lines(inputs, setting, description.log_odds);
      define(inputs, is_part ? Names{function} : description.inputs, log_odds && !is_part);
      if (!is_part) add_own_rule(description, description.rule, setting);
    } else if (inputs.maps.empty()) {
      name_selected(inputs);
      add_own_rule(description, description.rule, setting);
    } else {
      const Names variables = define(inputs, new_variables(inputs.size()));
      const std::string range =
          variables.size() == 1 ? variables[0] : variables.front() + " to " + variables.back();
      add_own_rule(
          description,
          fmt::format("{}On {}: {}", function.empty() ? "" : function + ". ", range, description.rule),
          setting);
    }
  }

  // For a stage whose formulas will not name them.
  void name_selected(const StageInputs& inputs) {
    if (inputs.are_selected)
      add_rule(fmt::format("The features kept are {}.", fmt::join(inputs.terms, ", ")));
  }

  // Before a rule that follows, a model no longer decides.
  void add_own_rule(const Model::Description& description, const std::string& rule, const Setting& setting) {
    if (setting.followers.empty()) {
      add_rule(rule);
    } else if (!description.inputs_are_scores) {
      add_rule("The scores come from this rule. " + rule);
    }
  }

  Names new_variables(std::size_t count) {
    Names names;
    for (std::size_t i = 0; i < count; ++i) names.push_back(fmt::format("z{}", ++variables_));
    return names;
  }

  Names define(const StageInputs& inputs, Names names, bool log_odds = false) {
    Formulas added{names,
                   inputs.terms,
                   inputs.sample ? arma::mat() : inputs.weights(),
                   inputs.constants(),
                   inputs.only_rescales(),
                   log_odds,
                   inputs.features};
    std::vector<Formulas>& all = explanation.formulas;
    if (all.empty() || all.back().terms != added.terms || all.back().one_term_each || added.one_term_each ||
        all.back().log_odds != log_odds) {
      if (inputs.sample) spreads.push_back(spreads_unless_overflowing(*inputs.sample));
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
  explainer.visit(model, features_as_inputs(features, std::nullopt), {classes});
  return std::move(explainer.explanation);
}

std::vector<arma::vec> term_spreads(const Model& model, const Sample& training) {
  Explainer explainer;
  explainer.visit(model, features_as_inputs(training.feature_names(), training), {Names(training.classes())});
  return std::move(explainer.spreads);
}

}  // namespace cleave
