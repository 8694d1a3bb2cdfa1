#include "runner/worker.hpp"

#include "runner/budget.hpp"
#include "runner/channel.hpp"
#include "runner/lanes.hpp"
#include "runner/peak.hpp"
#include "store/writer.hpp"

#include <cleave/mapped_files.hpp>
#include <cleave/parallel.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <tbb/global_control.h>
#include <armadillo>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace cleave::runner {
namespace {

// How long finished results gather before they are sent, unless a lane is idle.
constexpr std::chrono::milliseconds gathering_time{20};

void prepare_process(pid_t supervisor) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(EXIT_FAILURE);
  // When memory runs out, the kernel should kill this process and not the one that holds the results.
  std::ofstream("/proc/self/oom_score_adj") << 500;
  // This process group is in a terminal's background, where its prints must not stop it.
  std::signal(SIGTTOU, SIG_IGN);
  std::signal(SIGTTIN, SIG_IGN);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

Message next_message(Channel& channel) {
  for (;; channel.wait(std::chrono::minutes(1))) {
    if (std::optional<Message> message = channel.receive()) return std::move(*message);
    if (channel.is_closed()) _exit(EXIT_SUCCESS);
  }
}

// The supervisor then ends the run, and this process.
[[noreturn]] void refuse(Channel& channel, const std::string& message) {
  channel.send(Refusal{message});
  for (;;) next_message(channel);
}

// What was computed from a file that has changed must not be stored under the hash of what it held before.
void send_if_files_unchanged(Channel& channel, const Message& message) {
  try {
    require_unchanged_files();
  } catch (const FileChanged& change) {
    refuse(channel, change.what());
  }
  channel.send(message);
}

Ready ready_message(const Study& study, const Threads& threads) {
  const Experiment& experiment = study.experiment();
  Ready ready{study.plan(),
              {},
              experiment.timeout,
              experiment.memory,
              blas_kernel(),
              fmt::format("Armadillo {}.{}.{}, SQLite {}, {}", ARMA_VERSION_MAJOR, ARMA_VERSION_MINOR,
                          ARMA_VERSION_PATCH, sqlite_version(), blas_version()),
              threads,
              resident_memory()};
  for (const Component& metric : experiment.metrics) {
    ready.metric_libraries.push_back(metric.plugin->library->path.string());
  }
  return ready;
}

// The calling thread only talks to the supervisor, so no computing thread ever waits for the socket.
[[noreturn]] void serve(Channel& channel, Lanes& lanes) {
  for (;;) {
    channel.wait(gathering_time, channel.is_sending() ? -1 : lanes.alarm());
    while (std::optional<Message> message = channel.receive()) lanes.add(std::get<Jobs>(std::move(*message)));
    if (channel.is_closed()) _exit(EXIT_SUCCESS);
    if (channel.is_sending()) continue;
    if (Results results = lanes.take(); !results.empty())
      send_if_files_unchanged(channel, std::move(results));
  }
}

[[noreturn]] void carry_out(const Assignment& assignment, Channel& channel, Board& board) {
  using Control = tbb::global_control;
  const Threads threads = reserve_threads(assignment.threads);
  const Control limit(Control::max_allowed_parallelism, threads.count + 1);
  const Control stacks(Control::thread_stack_size, std::size_t{8} << 20U);
  tbb::task_arena arena(static_cast<int>(threads.count), 0);

  Registry registry =
      Registry::standard({assignment.plugin_folders.begin(), assignment.plugin_folders.end()});
  Experiment experiment = assignment.config_text
                              ? parse_experiment(*assignment.config_text, assignment.config_path, registry)
                              : read_experiment(assignment.config_path, registry);
  std::optional<Study> study;
  arena.execute([&] { study.emplace(std::move(experiment), registry, assignment.reuse); });
  send_if_files_unchanged(channel, ready_message(*study, threads));

  // If a plugin calls exit(), no destructor may run under the other threads.
  on_exit([](int status, void* /*unused*/) { _exit(status); }, nullptr);
  const std::size_t budget = MemoryBudget(study->experiment().memory).for_all(assignment.machine_sharers);
  Lanes lanes(*study, arena, board, budget - std::min(budget, table_memory(study->plan())));
  // An exception must not unwind what the lanes are using.
  [&]() noexcept { serve(channel, lanes); }();
  std::abort();
}

}  // namespace

void work(int socket, int board, pid_t supervisor) {
  prepare_process(supervisor);
  for (const int inherited : {socket, board}) checked(fcntl(inherited, F_SETFD, FD_CLOEXEC), "worker");
  Channel channel(socket);
  Board shared(board);
  std::string refusal;
  try {
    carry_out(std::get<Assignment>(next_message(channel)), channel, shared);
  } catch (const InputError& error) {
    refusal = error.what();
  } catch (const std::bad_alloc&) {
    refusal = "cleave: out of memory while loading the data";
  } catch (const std::exception& error) {
    refusal = fmt::format("cleave: {}", error.what());
  } catch (...) {
    refusal = "cleave: a plugin threw something that is not a std::exception while loading";
  }
  refuse(channel, refusal);
}

}  // namespace cleave::runner
