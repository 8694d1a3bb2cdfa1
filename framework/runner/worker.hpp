#pragma once

#include <sys/types.h>

namespace cleave::runner {

// All that a worker does: loads the data of the config that it is assigned, and computes the jobs
// that it is sent. The arguments are the supervisor's socket, Board and process.
[[noreturn]] void work(int socket, int board, pid_t supervisor);

}  // namespace cleave::runner
