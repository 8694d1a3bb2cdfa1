#pragma once

#include "engine/candidates.hpp"
#include "engine/evaluation.hpp"
#include "engine/tuner.hpp"

#include <vector>

namespace cleave {

// A method of the config, with a chain for each combination of its `tune` values.
class Method {
 public:
  Method(const MethodSpec& spec, const Registry& registry);

  const MethodSpec& spec() const { return spec_; }
  const Registry& registry() const { return registry_; }
  const std::vector<BuiltCandidate>& candidates() const { return candidates_; }
  bool is_tuned() const { return spec_.is_tuned(); }
  // Whether it splits its training sets again, to tune or in one of its stages.
  bool validates() const;

 private:
  const MethodSpec& spec_;
  const Registry& registry_;
  std::vector<BuiltCandidate> candidates_;
};

// A method on one dataset. If it has `tune`, each fit first chooses a chain by validation inside its own
// rows.
class MethodLearner : public Learner {
 public:
  MethodLearner(const Method& method, const InnerValidation& validation, bool reuse)
      : method_(method), tuner_(validation, method.registry(), reuse) {}

  Fit fit(const Training& training, Keep keep) const override;
  const Classifier* classifier() const override;

 private:
  const Method& method_;
  Tuner tuner_;
};

}  // namespace cleave
