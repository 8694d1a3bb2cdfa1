#pragma once

#include "runner/board.hpp"
#include "runner/channel.hpp"

#include <sys/types.h>

#include <array>
#include <cstdint>

namespace cleave::runner {

// A child that does a worker's job. It leads a process group, so whatever its plugins start is killed with
// it.
class WorkerProcess {
 public:
  // A fork need not load the program again, but suits only a supervisor that has no other threads, signal
  // handlers, database or MPI yet. A spawned one is `cleave worker`.
  enum class Start : std::uint8_t { fork, spawn };

  explicit WorkerProcess(Start start);
  ~WorkerProcess();

  Channel& channel() { return channel_; }
  const Board& board() const { return board_; }

  bool has_ended() const;
  void kill() const;

  // Kills it, waits for it, and gives what ended it first, as a failure.
  Result finish();

 private:
  WorkerProcess(Start start, const std::array<int, 2>& sockets);

  Channel channel_;
  Board board_;
  pid_t id_ = 0;
};

}  // namespace cleave::runner
