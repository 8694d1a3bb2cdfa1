#include "engine/inner_validation.hpp"

namespace cleave {
namespace {

Protocol::Judge judge_by(const Component& metric) {
  return {metric.create<Metric>(), metric.plugin->capabilities.weights};
}

}  // namespace

PlannedMetric planned_metric(const Component& metric) {
  return {metric.plugin->name, metric.create<Metric>()->traits(), metric.values};
}

InnerValidation::InnerValidation(const Experiment& experiment, const Registry& registry, const Table& table,
                                 const Scheme& outer)
    : registry_(registry),
      table_(table),
      scheme_(inner_scheme(experiment.tuning.validation, outer, table, registry, {experiment.path.string()})),
      rule_(experiment.tuning.rule),
      plain_metric_(default_components(registry, Default::For::tuning_metric, {}).front()),
      with_probabilities_(choose_metrics(experiment, true)),
      without_probabilities_(choose_metrics(experiment, false)) {}

std::vector<Component> InnerValidation::choose_metrics(const Experiment& experiment,
                                                       bool with_probabilities) const {
  if (experiment.tuning.metric) return {*experiment.tuning.metric};
  for (const Component& metric : experiment.metrics) {
    const MetricTraits traits = planned_metric(metric).traits;
    if (traits.one_sided || (traits.needs_probabilities && !with_probabilities) ||
        (traits.ranks_rows && tests_single_rows()) ||
        (traits.two_classes_only && table_.classes.size() > 2)) {
      continue;
    }
    if (metric.plugin == plain_metric_.plugin) break;
    return {metric, plain_metric_};
  }
  return {plain_metric_};
}

Splits InnerValidation::split(const Sample& sample, std::uint64_t seed) const {
  return scheme_.draw(scheme_.population(table_, sample), seed);
}

Protocol::Judge InnerValidation::metric(const std::string& name) const {
  return judge_by(make_component(registry_.at(name), {}, {}));
}

Protocol::Judge InnerValidation::decision_metric(bool with_probabilities) const {
  const Component& tuned = metrics(with_probabilities).front();
  return judge_by(planned_metric(tuned).traits.needs_scores ? plain_metric_ : tuned);
}

}  // namespace cleave
