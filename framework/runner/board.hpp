#pragma once

#include "runner/descriptor.hpp"
#include "runner/messages.hpp"

#include <cstddef>
#include <vector>

namespace cleave::runner {

// OpenBLAS has buffers for no more callers.
inline constexpr std::size_t max_threads = 128;

// Memory shared by a worker and its supervisor, which shows the results being computed. It outlives a crash,
// and costs no system call to keep up.
class Board {
 public:
  Board();                        // a new one
  explicit Board(int inherited);  // the supervisor's
  ~Board();

  int descriptor() const { return file_.number(); }

  // `lane` is below max_threads.
  void begin(std::size_t lane, const Place& place);
  void end(std::size_t lane);

  // Those that began at least so long ago.
  std::vector<Place> running(double seconds = 0) const;

 private:
  struct Slot;

  Descriptor file_;
  Slot* slots_;
};

}  // namespace cleave::runner
