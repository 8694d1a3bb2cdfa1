#include "runner/worker_process.hpp"

#include "registry/registry.hpp"
#include "runner/isolation.hpp"
#include "runner/signals.hpp"
#include "runner/worker.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <string>
#include <utility>

namespace cleave::runner {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

pid_t spawn_worker(int socket, int board) {
  static const std::string program = program_path().string();
  std::vector<std::string> words{program, "worker", std::to_string(socket), std::to_string(board),
                                 std::to_string(getpid())};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, socket);  // keeps it open
  posix_spawn_file_actions_adddup2(&actions, board, board);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);  // a plugin's prints are notes
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t id = 0;
  const int error =
      posix_spawn(&id, program.c_str(), &actions, &attributes, pointers_to(words).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + program);
  return id;
}

pid_t fork_worker(const std::array<int, 2>& sockets, int board) {
  const pid_t supervisor = getpid();
  const pid_t id = checked(fork(), "fork");
  setpgid(id, 0);  // in both processes, since either may go on first
  if (id != 0) return id;
  close(sockets[0]);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  // An exception must not return to the supervisor's code.
  [&]() noexcept { work(sockets[1], board, supervisor); }();
  std::abort();
}

}  // namespace

WorkerProcess::WorkerProcess(Start start) : WorkerProcess(start, socket_pair()) {}

WorkerProcess::WorkerProcess(Start start, const std::array<int, 2>& sockets) : channel_(sockets[0]) {
  const Descriptor theirs(sockets[1]);
  std::signal(SIGCHLD, SIG_DFL);  // if it came ignored, a worker's exit status would be lost
  id_ = start == Start::fork ? fork_worker(sockets, board_.descriptor())
                             : spawn_worker(theirs.number(), board_.descriptor());
  suspend_along(id_);
}

WorkerProcess::~WorkerProcess() {
  if (id_ != 0) finish();
}

bool WorkerProcess::has_ended() const {
  siginfo_t state{};
  waitid(P_PID, static_cast<id_t>(id_), &state, WEXITED | WNOHANG | WNOWAIT);
  return state.si_pid != 0;
}

void WorkerProcess::kill() const {
  ::kill(id_, SIGKILL);  // even if a plugin has left the group
  ::kill(-id_, SIGKILL);
}

Result WorkerProcess::finish() {
  kill();
  suspend_along(0);
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return failure_of_process(status);
}

}  // namespace cleave::runner
