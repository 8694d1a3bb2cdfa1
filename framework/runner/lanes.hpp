#pragma once

#include "engine/study.hpp"
#include "runner/board.hpp"
#include "runner/descriptor.hpp"
#include "runner/messages.hpp"

#include <tbb/task_arena.h>
#include <cstddef>
#include <deque>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

namespace cleave::runner {

// Computes a worker's jobs in the order given. A lane is a TBB task that computes one result after another:
// the methods of its own job, then a new job, and at last those of other lanes' jobs. It ends when there is
// no work, or no memory for it, and its thread then helps with the parallel loops of the other lanes.
class Lanes {
 public:
  // `room` is the memory for results, beyond the tables. One result runs even if it exceeds that.
  Lanes(Study& study, tbb::task_arena& arena, Board& board, std::size_t room);

  void add(Jobs jobs);

  // Some of the finished results, oldest first.
  Results take();
  // Becomes readable when waiting any longer to `take` would leave a lane idle.
  int alarm() const { return alarm_.number(); }

 private:
  struct OpenJob {
    Job job;
    std::unique_ptr<Task> task;
    std::size_t started = 0;  // of its methods
    std::size_t lanes = 0;    // working on it
  };
  struct Lane {
    std::shared_ptr<OpenJob> open;  // null while idle
    std::uint32_t method = 0;
  };

  void run(std::size_t index);
  PackedResult compute(const OpenJob& open, std::uint32_t method) const;
  std::size_t fits_at_once(const Job& job, std::uint32_t method) const;

  // These need the lock.
  void start_idle_lanes();
  bool claim(Lane& lane, const std::shared_ptr<OpenJob>& own);
  bool claim_method(Lane& lane, std::shared_ptr<OpenJob> open);
  bool fits(const Job& job, std::uint32_t method) const;

  Study& study_;
  tbb::task_arena& arena_;
  Board& board_;
  std::size_t room_;
  bool may_run_short_ = false;
  Descriptor alarm_;

  std::mutex mutex_;
  std::deque<Job> waiting_;
  std::list<std::shared_ptr<OpenJob>> open_;  // those with methods not yet started
  std::vector<Lane> lanes_;
  std::vector<std::size_t> idle_;
  std::deque<Computed> finished_;
  std::size_t finished_bytes_ = 0;
};

}  // namespace cleave::runner
