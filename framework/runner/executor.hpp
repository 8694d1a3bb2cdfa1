#pragma once

#include "runner/messages.hpp"
#include "runner/worker_process.hpp"

#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace cleave::runner {

// Has a worker compute jobs, and answers for each of their results whatever becomes of the worker. Those
// under way at a crash or timeout are rerun one at a time, and fail only if they fail alone. A crash or a
// lack of memory must also recur in a new worker, where no earlier fit has leaked or overwritten anything.
class Executor {
 public:
  // Forks the first worker, so it must come before all else in a run.
  Executor() : worker_(std::in_place, WorkerProcess::Start::fork) {}

  // Waits until the worker has loaded the data; nothing if interrupted first. Throws InputError.
  const std::optional<Ready>& start(Assignment assignment);

  void submit(const Jobs& jobs);

  // The results finished since the last call, after waiting for some. Throws InputError if a new worker is
  // needed and cannot go on with the same plan.
  Results collect(std::chrono::milliseconds longest);

  // Kills the worker, without waiting for it to free its memory.
  void stop() const;

 private:
  // The methods of each (dataset, batch), in the plan's order.
  using Backlog = std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>>;

  void receive();
  void accept(Ready ready);
  void accept(Computed computed);
  bool take_sent(const Place& place);
  void replace_worker(const std::vector<Place>& overdue);
  void settle_failure(Computed failed);
  void start_new_worker();
  void feed();
  void send_waiting();
  void send_alone(std::deque<Place>& places);

  std::optional<WorkerProcess> worker_;
  Assignment assignment_;
  std::optional<Ready> ready_;  // the first worker's
  bool loaded_ = false;         // whether the present one is ready

  Backlog waiting_;
  Backlog sent_;
  bool alone_ = false;        // whether the one result sent has the worker to itself
  std::size_t sendings_ = 0;  // of work to the present worker
  bool spoiled_ = false;      // whether it ran out of memory after earlier work
  std::deque<Place> suspects_;
  // A method that has failed on a dataset will probably do so again, and would take others' work with it.
  // Its other results run alone, when nothing else is left.
  std::set<std::pair<std::uint32_t, std::uint32_t>> culprits_;
  std::deque<Place> postponed_;
  Results finished_;
};

}  // namespace cleave::runner
