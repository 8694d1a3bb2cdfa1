#pragma once

#include "engine/plan.hpp"
#include "engine/scheme.hpp"

#include <cleave/folds.hpp>

#include <vector>

namespace cleave {

// How an experiment validates inside the training sets of one table.
class InnerValidation : public Protocol {
 public:
  InnerValidation(const Experiment& experiment, const Registry& registry, const Table& table,
                  const Scheme& outer);

  const Scheme& scheme() const { return scheme_; }
  Tuning::Rule rule() const { return rule_; }
  bool tests_single_rows() const {
    return scheme_.traits().evidence == Evidence::rows && table_.groups.empty();
  }
  // What tuning optimises for a method with or without probabilities. If the config leaves that open, a
  // second metric follows, for training sets on which the first is undefined.
  const std::vector<Component>& metrics(bool with_probabilities) const {
    return with_probabilities ? with_probabilities_ : without_probabilities_;
  }

  std::size_t repeats() const override { return scheme_.traits().repeats; }
  Splits split(const Sample& sample, std::uint64_t seed) const override;
  Judge metric(const std::string& name) const override;
  Judge decision_metric(bool with_probabilities) const override;

 private:
  std::vector<Component> choose_metrics(const Experiment& experiment, bool with_probabilities) const;

  const Registry& registry_;
  const Table& table_;
  Scheme scheme_;
  Tuning::Rule rule_;
  Component plain_metric_;
  std::vector<Component> with_probabilities_;
  std::vector<Component> without_probabilities_;
};

PlannedMetric planned_metric(const Component& metric);

}  // namespace cleave
