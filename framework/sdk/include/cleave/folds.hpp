#pragma once

// Validation on Samples: for the framework, and for a wrapper that learns something from held-out scores.

#include <cleave/metric.hpp>
#include <cleave/splits.hpp>
#include <cleave/training.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cleave {

// One repeat's splits, made on some rows. Its training sets share their parts' moments while it lives.
class Folds {
 public:
  // `splits` counts `rising_rows` from 0.
  Folds(LabelledRows data, std::span<const RowId> rising_rows, Splits splits, std::uint64_t seed);

  const LabelledRows& data() const { return partition_.data(); }
  const Parts& parts() const { return partition_.parts(); }
  std::uint64_t seed() const { return seed_; }
  std::size_t size() const { return size_; }
  // Whether fold i tests the i-th row, on a model of all the others.
  bool leaves_each_row_out() const { return leaves_each_row_out_; }

  std::span<const RowId> test_rows(std::size_t fold) const;  // rising
  std::size_t training_size(std::size_t fold) const;
  std::size_t smallest_training_size() const;
  std::size_t largest_training_size() const;
  TrainingSet training(std::size_t fold) const;

 private:
  Partition partition_;
  std::size_t size_;
  std::uint64_t seed_;
  bool leaves_each_row_out_;
  std::vector<Splits::Fold> listed_;
  Parts listed_tests_;
};

// A config's `tuning`, as a fit sees it. A plugin that uses it must declare Capabilities::validates.
class Protocol {
 public:
  virtual ~Protocol() = default;

  struct Judge {
    std::shared_ptr<const Metric> metric;
    bool takes_weights = false;
  };

  virtual std::size_t repeats() const = 0;
  // Keeps the dataset's groups and order. Throws Infeasible if the rows cannot be split.
  virtual Splits split(const Sample& sample, std::uint64_t seed) const = 0;
  // The one that a parameter of the type `metric` names.
  virtual Judge metric(const std::string& name) const = 0;
  // What a choice between decisions should optimise: the tuning metric of a method with or without
  // probabilities, unless that looks at scores alone.
  virtual Judge decision_metric(bool with_probabilities) const = 0;
};

// The sample's protocol. Throws Infeasible if it has none.
const Protocol& protocol_of(const Sample& sample);

// One repeat of the folds that the protocol draws inside a sample. All methods that fit it share them.
std::shared_ptr<const Folds> inner_folds(const Sample& sample, std::size_t repeat);

// The seed of a repeat's splits, inside a sample or for a whole experiment.
inline std::uint64_t repeat_seed(std::uint64_t seed, std::size_t repeat) { return derive_seed(seed, repeat); }

}  // namespace cleave
