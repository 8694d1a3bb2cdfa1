#pragma once

#include "runner/messages.hpp"

#include <cstddef>
#include <deque>
#include <map>
#include <tuple>
#include <vector>

namespace cleave::runner {

// Hands jobs to ranks as they become free. A rank stays with one repeat, whose folds share their moments,
// and joins another rank's only when no repeat is left untouched. It gets a result for each thread, and more
// only of methods that have proved quick, so that no slow job waits behind another while a rank is idle.
class Dispatcher {
 public:
  // `threads` has an entry for each rank.
  Dispatcher(const Plan& plan, Jobs jobs, const std::vector<std::size_t>& threads);

  // What the rank should be given now; often nothing.
  Jobs next_for(std::size_t rank);
  void finished(std::size_t rank, const Computed& computed);

 private:
  using Kind = std::tuple<std::uint32_t, Batch::Kind, std::uint32_t>;  // results that take about as long
  struct Rank {
    std::size_t threads = 1;
    std::deque<Job>* repeat = nullptr;
    std::map<Kind, std::size_t> given{};  // and not finished
  };

  Kind kind_of(const Place& place) const;
  double seconds_of(const Kind& kind) const;
  std::deque<Job>* next_repeat();

  const Plan& plan_;
  std::vector<std::deque<Job>> repeats_;
  std::size_t untouched_ = 0;  // the first such repeat
  std::vector<Rank> ranks_;
  std::map<Kind, double> seconds_;  // of the latest result
};

}  // namespace cleave::runner
