#include "runner/signals.hpp"

#include <atomic>
#include <csignal>

namespace cleave::runner {
namespace {

std::atomic<bool> interrupt_seen = false;
std::atomic<pid_t> suspended_group = 0;

void note_interrupt(int /*signal*/) { interrupt_seen = true; }

void suspend_all(int /*signal*/) {
  const pid_t group = suspended_group;
  if (group != 0) kill(-group, SIGSTOP);
  raise(SIGSTOP);
  if (group != 0) kill(-group, SIGCONT);
}

void handle_signal(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_interrupts() {
  handle_signal(SIGINT, note_interrupt);
  handle_signal(SIGTERM, note_interrupt);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) handle_signal(SIGHUP, note_interrupt);  // not under nohup
  handle_signal(SIGTSTP, suspend_all);
  std::signal(SIGXFSZ, SIG_IGN);  // a file at its size limit is then an error like a full disk
}

bool is_interrupted() { return interrupt_seen; }

void interrupt() { interrupt_seen = true; }

void suspend_along(pid_t group) { suspended_group = group; }

}  // namespace cleave::runner
