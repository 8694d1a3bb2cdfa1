#include "models/composites.hpp"

#include <cleave/anatomy.hpp>

#include <algorithm>

namespace cleave {
namespace {

// The linear functions that a model's scores rest on.
struct LinearForm {
  Hyperplanes planes;
  bool are_scores = false;  // of the classes, before any rule that follows
  bool decide = true;       // no rule that follows has bent them
};

std::optional<LinearForm> linear_form(const Model& model, const std::vector<std::string>& classes);

std::optional<LinearForm> form_of_mapped(const detail::MappedModel& model,
                                         const std::vector<std::string>& classes) {
  const Affine& map = model.folded();
  if (std::optional<LinearForm> form = linear_form(*model.tail(), classes)) {
    form->planes.functions = form->planes.functions.after(map);
    return form;
  }
  Model::Description tail = model.tail()->describe(classes);
  if (map.kind() != Affine::Kind::dense || tail.inputs.size() != map.outputs()) return std::nullopt;
  return LinearForm{{map, std::move(tail.inputs)}, tail.inputs_are_scores};
}

std::optional<LinearForm> form_of_following(const FollowingModel& model,
                                            const std::vector<std::string>& classes) {
  std::optional<LinearForm> form = linear_form(model.inner(), classes);
  if (!form) return std::nullopt;
  Affine& g = form->planes.functions;
  const std::optional<FollowingModel::Line> line = model.line();
  if (line && form->decide && form->are_scores && g.outputs() == 1) {
    g = Affine::dense(line->slope * g.weights(), g.centre(), line->slope * g.offset() + line->intercept);
  } else {
    form->decide = false;
  }
  return form;
}

std::optional<LinearForm> form_of_combined(const detail::CombinedModel& model,
                                           const std::vector<std::string>& classes) {
  Model::Description rule = model.inner()->describe(classes);
  if (rule.inputs.size() != model.parts().size()) return std::nullopt;
  std::vector<Affine> functions;
  bool decide = true;
  for (const ModelPtr& part : model.parts()) {
    std::optional<LinearForm> form = linear_form(*part, {"", ""});
    if (!form || !form->are_scores || form->planes.functions.outputs() != 1) return std::nullopt;
    decide = decide && form->decide;
    functions.push_back(std::move(form->planes.functions));
  }
  std::vector<const Affine*> each(functions.size());
  std::transform(functions.begin(), functions.end(), each.begin(), [](const Affine& g) { return &g; });
  return LinearForm{{detail::stacked(each), std::move(rule.inputs)}, rule.inputs_are_scores, decide};
}

std::optional<LinearForm> linear_form(const Model& model, const std::vector<std::string>& classes) {
  if (const detail::MappedModel* mapped = detail::as_mapped(model)) return form_of_mapped(*mapped, classes);
  if (const auto* following = dynamic_cast<const FollowingModel*>(&model))
    return form_of_following(*following, classes);
  const auto* combined = dynamic_cast<const detail::CombinedModel*>(&model);
  return combined != nullptr ? form_of_combined(*combined, classes) : std::nullopt;
}

// For a model that is linear only behind a map that keeps the features apart.
std::optional<arma::mat> weights_behind_stage(const Model& model, const Sample& training,
                                              const std::vector<std::string>& classes);

std::optional<arma::mat> weights_of(const Model& model, const Sample& training,
                                    const std::vector<std::string>& classes) {
  const std::optional<LinearForm> form = linear_form(model, classes);
  if (!form) return weights_behind_stage(model, training, classes);
  if (!form->are_scores) return std::nullopt;
  return form->planes.functions.weights().each_col() % detail::spreads_of(training);
}

std::optional<arma::mat> weights_behind_stage(const Model& model, const Sample& training,
                                              const std::vector<std::string>& classes) {
  if (const auto* expanded = dynamic_cast<const detail::ExpandedModel*>(&model)) {
    if (!expanded->map()->is_elementwise()) return std::nullopt;
    return weights_of(*expanded->inner(), training.expanded(expanded->map()), classes);
  }
  if (const auto* following = dynamic_cast<const FollowingModel*>(&model)) {
    std::optional<arma::mat> weights = weights_of(following->inner(), training, classes);
    if (weights) *weights *= following->line().value_or(FollowingModel::Line{}).slope;
    return weights;
  }
  if (const auto* combined = dynamic_cast<const detail::CombinedModel*>(&model)) {
    if (!combined->inner()->describe(classes).inputs_are_scores) return std::nullopt;
    arma::mat weights(training.features(), combined->parts().size());
    for (std::size_t k = 0; k < weights.n_cols; ++k) {
      const std::optional<arma::mat> part = weights_of(*combined->parts()[k], training, {"", ""});
      if (!part) return std::nullopt;
      weights.col(k) = *part;
    }
    return weights;
  }
  const auto* mapped = dynamic_cast<const detail::MappedModel*>(&model);
  if (mapped == nullptr) return std::nullopt;
  const Affine& map = mapped->map();
  if (map.kind() != Affine::Kind::diagonal && map.kind() != Affine::Kind::selection) return std::nullopt;
  std::optional<arma::mat> weights = weights_of(*mapped->inner(), training.mapped(map), classes);
  if (weights && map.kind() == Affine::Kind::selection) *weights = map.pull_back(*weights);
  return weights;
}

}  // namespace

arma::vec detail::spreads_of(const Sample& sample) {
  return arma::sqrt(sample.total_squares() / arma::accu(sample.class_counts()));
}

std::optional<Hyperplanes> find_hyperplanes(const Model& model, const std::vector<std::string>& classes) {
  std::optional<LinearForm> form = linear_form(model, classes);
  return form && form->decide ? std::optional(std::move(form->planes)) : std::nullopt;
}

std::optional<arma::mat> standardized_weights(const Model& model, const Sample& training) {
  return weights_of(model, training, std::vector<std::string>(training.classes()));
}

std::optional<Projection> find_projection(const Model& model) {
  if (const auto* following = dynamic_cast<const FollowingModel*>(&model)) {
    std::optional<Projection> found = find_projection(following->inner());
    if (found) {
      found->scores = [following, before = found->scores](const arma::mat& projected) {
        return following->rescore(before(projected));
      };
    }
    return found;
  }
  const detail::MappedModel* mapped = detail::as_mapped(model);
  const auto* expanded = dynamic_cast<const detail::ExpandedModel*>(&model);
  if (mapped == nullptr && expanded == nullptr) return std::nullopt;
  const auto first = [mapped, expanded](const arma::mat& rows) {
    if (mapped != nullptr) return mapped->map().apply(rows);
    arma::mat out(expanded->map()->outputs(), rows.n_cols);
    expanded->map()->apply(rows.memptr(), rows.n_cols, out.memptr());
    return out;
  };
  const Model& inner = mapped != nullptr ? *mapped->inner() : *expanded->inner();
  if (const std::optional<Projection> later = find_projection(inner)) {
    return Projection{[first, then = later->apply](const arma::mat& rows) { return then(first(rows)); },
                      later->scores};
  }
  if (mapped == nullptr || !mapped->is_projection()) return std::nullopt;
  return Projection{first, [&inner](const arma::mat& projected) { return inner.scores(projected); }};
}

}  // namespace cleave
