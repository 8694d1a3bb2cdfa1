#pragma once

#include "engine/candidates.hpp"
#include "engine/evaluation.hpp"
#include "engine/inner_validation.hpp"

#include <vector>

namespace cleave {

// Chooses among candidates by validation inside a training set.
class Tuner {
 public:
  // Without `reuse`, each candidate is fitted alone.
  Tuner(const InnerValidation& validation, const Registry& registry, bool reuse)
      : validation_(validation), registry_(registry), reuse_(reuse) {}

  struct Verdict {
    std::size_t chosen = 0;
    std::vector<std::string> attentions;
    std::vector<PathPoint> path;
  };
  // Throws the first candidate's failure if all of them fail.
  Verdict choose(const std::vector<BuiltCandidate>& candidates, const Training& training,
                 bool count_features) const;

 private:
  const InnerValidation& validation_;
  const Registry& registry_;
  bool reuse_;
};

}  // namespace cleave
