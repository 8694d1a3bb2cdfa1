#pragma once

#include "engine/chain.hpp"
#include "engine/evaluation.hpp"
#include "engine/measures.hpp"

#include <optional>
#include <vector>

namespace cleave {

// One chain, with fixed parameters.
class ChainLearner : public Learner {
 public:
  ChainLearner(const Candidate& candidate, const Registry& registry)
      : chain_(build_chain(candidate.chain, registry)), choices_(candidate.tuned) {}

  ModelPtr fit(const Training& training) const override;
  const Classifier* classifier() const override { return chain_.classifier.get(); }
  const BuiltChain& chain() const { return chain_; }
  const std::vector<Choice>& choices() const { return choices_; }

 private:
  BuiltChain chain_;
  std::vector<Choice> choices_;
};

// A method of the config. If it has `tune`, each fit first chooses a chain by validation inside its own rows.
class Method : public Learner {
 public:
  Method(const MethodSpec& spec, const Tuning& tuning, const Registry& registry);

  ModelPtr fit(const Training& training) const override;
  const Classifier* classifier() const override {
    return is_tuned() ? nullptr : candidates_.front().classifier();
  }
  bool is_tuned() const { return !candidates_.front().choices().empty(); }
  const std::vector<ChainLearner>& candidates() const { return candidates_; }

 private:
  struct Ranking {
    std::size_t best = 0;
    bool some_failed = false;
  };
  Ranking rank_candidates(const Training& training) const;

  std::vector<ChainLearner> candidates_;
  Validation validation_;
  PlannedMetric metric_;
  Measures measures_;
};

PlannedMetric planned_metric(const Component& metric);

Shape shape_of(const Table& table, std::size_t training_rows);

}  // namespace cleave
