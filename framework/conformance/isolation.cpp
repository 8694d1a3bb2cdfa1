#include "conformance/isolation.hpp"

#include "conformance/check.hpp"

#include <fmt/core.h>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

namespace cleave::conformance {
namespace {

constexpr unsigned seconds_per_check = 60;

// In memory that the child shares with its parent.
struct Report {
  bool finished = false;
  CheckResult::Verdict verdict = CheckResult::Verdict::passed;
  std::array<char, 2048> problem{};

  void set(CheckResult::Verdict outcome, std::string_view text) {
    verdict = outcome;
    text.copy(problem.data(), problem.size() - 1);
  }
};

[[noreturn]] void run_child(const std::function<void()>& body, Report& report) {
  const rlimit no_core_dump{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_dump);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // what a plugin prints must not end up among the results
  alarm(seconds_per_check);
  try {
    body();
  } catch (const Skipped& reason) {
    report.set(CheckResult::Verdict::skipped, reason.what());
  } catch (const std::exception& error) {
    report.set(CheckResult::Verdict::failed, error.what());
  } catch (...) {
    report.set(CheckResult::Verdict::failed, "it threw something that is not a std::exception");
  }
  report.finished = true;
  std::fflush(stdout);
  _exit(0);
}

std::string early_end(int status) {
  if (WIFEXITED(status)) return fmt::format("it ended the process, with exit status {}", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGALRM) return fmt::format("it gave no answer in {} seconds", seconds_per_check);
  return fmt::format("it crashed ({})", strsignal(WTERMSIG(status)));
}

}  // namespace

CheckResult run_isolated(const std::function<void()>& body) {
  void* memory = mmap(nullptr, sizeof(Report), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  const auto unmap = [](Report* mapped) { munmap(mapped, sizeof(Report)); };
  const std::unique_ptr<Report, decltype(unmap)> report(new (memory) Report, unmap);

  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) run_child(body, *report);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    throw std::system_error(errno, std::generic_category(), "fork");
  if (!report->finished) return {{}, {}, CheckResult::Verdict::failed, early_end(status)};
  return {{}, {}, report->verdict, report->problem.data()};
}

}  // namespace cleave::conformance
