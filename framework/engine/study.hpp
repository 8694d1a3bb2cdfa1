#pragma once

#include "config/experiment.hpp"
#include "engine/plan.hpp"
#include "engine/result.hpp"

#include <cstddef>
#include <memory>

namespace cleave {

// One batch of one dataset. Its methods share the training set's moments for as long as it lives.
class Task {
 public:
  virtual ~Task() = default;
  // Safe to call from several threads, and parallel inside. A fit that throws gives a failed Result.
  virtual Result compute(std::size_t method) const = 0;
};

// An experiment with its data loaded: it knows the plan, and computes any result in it.
class Study {
 public:
  // Loads the data and checks all that can be checked before the first fit. Throws InputError.
  Study(Experiment experiment, const Registry& registry, bool reuse);
  ~Study();

  const Experiment& experiment() const;
  const Plan& plan() const;

  // Quick, and safe from any thread. Tasks opened in the plan's order share their repeat's moments.
  std::unique_ptr<Task> open(std::size_t dataset, std::size_t batch);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cleave
