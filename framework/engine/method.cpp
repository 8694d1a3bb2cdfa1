#include "engine/method.hpp"

#include "engine/scoring.hpp"

#include <algorithm>

namespace cleave {

Method::Method(const MethodSpec& spec, const Registry& registry) : spec_(spec), registry_(registry) {
  for (const Candidate& candidate : spec.candidates)
    candidates_.push_back({candidate, BuiltChain(candidate.chain, registry)});
}

bool Method::validates() const {
  const std::vector<const Plugin*>& plugins = candidates_.front().chain.plugins();
  return is_tuned() || std::any_of(plugins.begin(), plugins.end(),
                                   [](const Plugin* plugin) { return plugin->capabilities.validates; });
}

const Classifier* MethodLearner::classifier() const {
  return method_.is_tuned() ? nullptr : method_.candidates().front().chain.classifier().get();
}

Fit MethodLearner::fit(const Training& training, Keep keep) const {
  const std::vector<BuiltCandidate>& written = method_.candidates();
  const TrainingSet& set = training.set();
  if (!method_.is_tuned() || set.classes().size() == 1)
    return {fit_model(*written.front().chain.classifier(), set)};

  std::vector<BuiltCandidate> own;
  if (is_automatic(written.front().spec))
    own = with_own_candidates(written, set.sample(), method_.registry());
  const std::vector<BuiltCandidate>& candidates = own.empty() ? written : own;
  Tuner::Verdict verdict = tuner_.choose(candidates, training, keep.weights);
  const BuiltCandidate& chosen = candidates[verdict.chosen];
  const ModelPtr model = fit_model(*chosen.chain.classifier(), set);
  for (const Choice& choice : chosen.spec.tuned) {
    const std::string key = std::string(tuned_prefix) + choice.label;
    const Value& value = choice.value;
    value.is_number() ? model->record(key, value.number())
                      : model->record(key, value.is_text() ? value.text() : value.to_string());
  }
  for (std::string& attention : verdict.attentions) model->attention(std::move(attention));
  // A model may point into the plugin that made it.
  const auto held = std::make_shared<std::pair<BuiltChain, ModelPtr>>(chosen.chain, model);
  return {ModelPtr(held, model.get()), std::move(verdict.path)};
}

}  // namespace cleave
