#pragma once

#include "runner/board.hpp"
#include "runner/channel.hpp"

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>

namespace cleave::runner {

// A spawned `cleave worker`. It leads a process group, so whatever its plugins start is killed with it.
class WorkerProcess {
 public:
  WorkerProcess();
  ~WorkerProcess();

  Channel& channel() { return channel_; }
  const Board& board() const { return board_; }

  bool has_ended() const;
  void kill() const;

  // Kills it, waits for it, and gives what ended it first, as a failure.
  Result finish();

 private:
  explicit WorkerProcess(const std::array<int, 2>& sockets);

  Channel channel_;
  Board board_;
  pid_t id_ = 0;
};

}  // namespace cleave::runner
