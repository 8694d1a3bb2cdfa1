// Starting and ending an interpreter, and what it prints.
#include "interpreter.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

namespace cleave::python {
namespace {

constexpr std::size_t most_printed = std::size_t{64} << 10U;  // by one interpreter
constexpr std::size_t last_printed = 600;                     // that a crash's message quotes

std::string script_path(std::string_view script) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&script_path), &library);
  return std::filesystem::path(library.dli_fname).parent_path().parent_path() / "python" / script;
}

template <class Make>
void connect_ends(File& first, File& second, const Make& make) {
  std::array<int, 2> ends{};
  if (make(ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot connect to Python");
  first.reset(ends[0]);
  second.reset(ends[1]);
}

// cleave has a thread for each core already, and results must not depend on a library's own.
std::vector<std::string> one_thread_environment() {
  std::vector<std::string> variables;
  for (const char* name :
       {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS",
        "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT", "PYTHONHASHSEED"}) {
    variables.push_back(std::string(name) + "=1");
  }
  const std::size_t fixed = variables.size();
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view name(*variable, std::strcspn(*variable, "=") + 1);
    const auto sets_it = [name](const std::string& own) { return own.starts_with(name); };
    if (std::ranges::none_of(std::span(variables).first(fixed), sets_it)) variables.emplace_back(*variable);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

// It leads a process group of its own.
pid_t spawn(std::string_view script, int socket, int prints, int lifeline) {
  const std::string program = Interpreter::program();
  std::vector<std::string> words{program, "-u", "-B", script_path(script), std::to_string(socket)};
  std::vector<std::string> variables = one_thread_environment();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int kept : {socket, lifeline}) posix_spawn_file_actions_adddup2(&actions, kept, kept);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, prints, output);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  const int error = posix_spawnp(&id, program.c_str(), &actions, &attributes, pointers_to(words).data(),
                                 pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return id;
  throw Ended(
      fmt::format("cannot start the interpreter '{}': {}\n  install Python 3, or set CLEAVE_PYTHON to "
                  "its path, as in CLEAVE_PYTHON=.venv/bin/python",
                  program, std::strerror(error)));
}

// The kernel kills the group when the pipe's other end closes, however this process ends and whatever the
// interpreter is doing.
void kill_at_end_of(int lifeline, pid_t group) {
  fcntl(lifeline, F_SETOWN, -group);
  fcntl(lifeline, F_SETSIG, SIGKILL);
  fcntl(lifeline, F_SETFL, O_ASYNC);
}

}  // namespace

void File::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

std::string Interpreter::program() {
  const char* const chosen = std::getenv("CLEAVE_PYTHON");
  return chosen != nullptr && *chosen != '\0' ? chosen : "python3";
}

Interpreter::Interpreter(std::string_view script) {
  const auto make_pipe = [](int* ends) { return pipe2(ends, O_CLOEXEC); };
  File its_socket;
  File its_prints;
  File its_lifeline;
  connect_ends(socket_, its_socket,
               [](int* ends) { return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends); });
  connect_ends(prints_, its_prints, make_pipe);
  connect_ends(its_lifeline, lifeline_, make_pipe);
  fcntl(prints_.number(), F_SETFL, O_NONBLOCK);
  id_ = spawn(script, its_socket.number(), its_prints.number(), its_lifeline.number());
  kill_at_end_of(its_lifeline.number(), id_);
}

Interpreter::~Interpreter() {
  if (!has_ended()) stop();
}

int Interpreter::stop() {
  kill(-id_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return status;
}

// Whether there were any.
bool Interpreter::pass_on_prints() {
  std::array<char, 1U << 14U> buffer{};
  const ssize_t count = read(prints_.number(), buffer.data(), buffer.size());
  if (count == 0) prints_.reset();
  if (count <= 0) return false;
  const std::string_view text(buffer.data(), static_cast<std::size_t>(count));
  if (printed_ < most_printed) {
    const bool is_last = printed_ + text.size() >= most_printed;
    fmt::print(stderr, "{}{}", text, is_last ? "\n(Python goes on printing; the rest is not shown)\n" : "");
  }
  printed_ += text.size();
  last_prints_ += text;
  last_prints_.erase(0, last_prints_.size() - std::min(last_prints_.size(), last_printed));
  return true;
}

void Interpreter::wait_for(short event) {
  constexpr int milliseconds = 100;
  for (;;) {
    std::array<pollfd, 2> watched{{{socket_.number(), event, 0}, {prints_.number(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), milliseconds);
    if (watched[1].revents != 0) pass_on_prints();
    if (watched[0].revents != 0) return;
    // A child that it has forked can keep the socket open.
    siginfo_t state{};
    waitid(P_PID, static_cast<id_t>(id_), &state, WEXITED | WNOHANG | WNOWAIT);
    if (state.si_pid != 0) throw_ended();
  }
}

void Interpreter::throw_ended() {
  if (has_ended()) throw Ended("Python has ended, and the model with it");
  const int status = stop();
  for (int reads = 0; reads < 8 && pass_on_prints();) ++reads;  // more than a pipe holds
  const std::string how = WIFEXITED(status) ? fmt::format("exited with status {}", WEXITSTATUS(status))
                                            : fmt::format("crashed: {} (signal {})",
                                                          strsignal(WTERMSIG(status)), WTERMSIG(status));
  // The first bytes may be the rest of a character.
  const auto whole = std::ranges::find_if(last_prints_, [](char byte) { return (byte & 0xC0) != 0x80; });
  const std::string prints(whole, last_prints_.end());
  throw Ended(fmt::format("'{}' {}{}{}", program(), how, prints.empty() ? "" : ", after printing:\n", prints),
              WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

}  // namespace cleave::python
