#pragma once

#include <sys/types.h>

namespace cleave::runner {

// From now on Ctrl-C, SIGTERM and SIGHUP only set `is_interrupted`, however often they come.
void catch_interrupts();
bool is_interrupted();
// As if such a signal had come.
void interrupt();

// The process group that Ctrl-Z suspends along with this process; 0 for none.
void suspend_along(pid_t group);

}  // namespace cleave::runner
