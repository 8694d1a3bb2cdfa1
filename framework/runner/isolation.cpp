#include "runner/isolation.hpp"

#include "runner/channel.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cleave::runner {
namespace {

[[noreturn]] void answer_and_exit(Channel& channel,
                                  const std::function<std::vector<double>()>& compute) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // If a plugin calls exit(), what the parent has to clean up must stay.
  on_exit([](int status, void* /*unused*/) { _exit(status); }, nullptr);
  Result result;
  try {
    result.values = compute();
  } catch (const std::exception& error) {
    result = failed_result(Result::Status::error, error.what());
  }
  std::fflush(stdout);
  channel.send(Results{{{}, std::move(result)}});
  while (channel.is_sending()) channel.wait(std::chrono::seconds(1));
  _exit(EXIT_SUCCESS);
}

}  // namespace

Result failure_of_process(int status) {
  if (WIFEXITED(status)) {
    return failed_result(Result::Status::crashed,
                         fmt::format("the process exited with status {}", WEXITSTATUS(status)));
  }
  const int signal = WTERMSIG(status);
  if (signal == SIGKILL) {
    return failed_result(Result::Status::out_of_memory,
                         "the process was killed (SIGKILL), most likely for lack of memory");
  }
  return failed_result(Result::Status::crashed,
                       fmt::format("the process crashed: {} (signal {})", strsignal(signal), signal));
}

Result values_apart(const std::function<std::vector<double>()>& compute) {
  const std::array<int, 2> sockets = socket_pair();
  Channel ours(sockets[0]);
  pid_t child = 0;
  {
    Channel theirs(sockets[1]);
    std::fflush(stdout);
    child = checked(fork(), "fork");
    if (child == 0) answer_and_exit(theirs, compute);
  }
  std::optional<Message> answer;
  while (!answer && !ours.is_closed()) {
    ours.wait(std::chrono::seconds(1));
    answer = ours.receive();
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (!answer) return failure_of_process(status);
  return std::move(std::get<Results>(*answer).front().result);
}

}  // namespace cleave::runner
