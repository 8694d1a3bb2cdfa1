#include "runner/ranks.hpp"

#include "registry/registry.hpp"
#include "runner/dispatcher.hpp"
#include "runner/signals.hpp"

#include <cleave/errors.hpp>

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <thread>

namespace cleave::runner {
namespace {

// MPI offers nothing to sleep on: its blocking calls spin, on a core that the worker needs.
constexpr std::chrono::milliseconds mail_interval{2};

Message open_letter(Cluster::Letter letter) {
  Message message = decode(std::move(letter.bytes));
  if (const auto* refusal = std::get_if<Refusal>(&message)) {
    throw InputError(fmt::format("{}\n  (on rank {})", refusal->message, letter.rank));
  }
  return message;
}

// Whether the rank was dismissed.
bool compute_for_rank_0(Cluster& cluster, Executor& executor, const Assignment& assignment) {
  const std::optional<Ready>& ready = executor.start(assignment);
  if (!ready) return false;
  cluster.send(0, encode(Greeting{ready->plan.digest, assignment.threads, host_name(), ready->blas_kernel}));
  while (!is_interrupted()) {
    if (Results results = executor.collect(mail_interval); !results.empty())
      cluster.send(0, encode(std::move(results)));
    while (std::optional<Cluster::Letter> letter = cluster.receive()) {
      const Jobs jobs = std::get<Jobs>(decode(std::move(letter->bytes)));
      if (jobs.empty()) return true;
      executor.submit(jobs);
    }
  }
  return false;
}

}  // namespace

Cluster* join_cluster() {
  const char* const ranks = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (ranks == nullptr || std::string_view(ranks) == "1") return nullptr;
  const std::filesystem::path module = program_path().parent_path().parent_path() / "lib/cleave/mpi.so";
  // Open MPI's own modules look for its symbols among the global ones.
  void* const library = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const entry = library == nullptr ? nullptr : dlsym(library, "cleave_join_cluster");
  if (entry == nullptr) {
    throw InputError({"cleave"}, fmt::format("was started by mpirun, but cannot use MPI: {}", dlerror()),
                     "install libopenmpi-dev and build cleave again, or divide the work with --shard");
  }
  return reinterpret_cast<JoinCluster*>(entry)();
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::optional<std::vector<Greeting>> meet_ranks(Cluster& cluster, const Plan& plan, Greeting own) {
  std::vector<Greeting> ranks(cluster.layout().ranks);
  ranks.front() = std::move(own);
  for (std::size_t met = 1; met < ranks.size();) {
    if (is_interrupted()) return std::nullopt;
    std::optional<Cluster::Letter> letter = cluster.receive();
    if (!letter) {
      std::this_thread::sleep_for(mail_interval);
      continue;
    }
    const std::size_t rank = letter->rank;
    ranks[rank] = std::get<Greeting>(open_letter(std::move(*letter)));
    ++met;
    if (ranks[rank].digest != plan.digest) {
      throw InputError({plan.config_path},
                       fmt::format("rank {} on {} has another plan than rank 0", rank, ranks[rank].host),
                       "every rank needs the same config, data, plugins and build of cleave");
    }
  }
  return ranks;
}

void lead_ranks(Cluster& cluster, const std::vector<Greeting>& ranks, Executor& executor, const Plan& plan,
                Jobs jobs, Recorder& recorder) {
  std::vector<std::size_t> threads;
  threads.reserve(ranks.size());
  for (const Greeting& rank : ranks) threads.push_back(rank.threads);
  Dispatcher dispatcher(plan, std::move(jobs), threads);
  const auto settle = [&](std::size_t rank, Results results) {
    for (const Computed& computed : results) dispatcher.finished(rank, computed);
    if (Jobs next = dispatcher.next_for(rank); !next.empty()) {
      rank == 0 ? executor.submit(next) : cluster.send(rank, encode(std::move(next)));
    }
    recorder.add(std::move(results));
  };
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) settle(rank, {});
  while (!recorder.is_complete() && !is_interrupted()) {
    settle(0, executor.collect(mail_interval));
    while (std::optional<Cluster::Letter> letter = cluster.receive()) {
      const std::size_t rank = letter->rank;
      settle(rank, std::get<Results>(open_letter(std::move(*letter))));
    }
  }
}

void dismiss_ranks(Cluster& cluster) {
  for (std::size_t rank = 1; rank < cluster.layout().ranks; ++rank) cluster.send(rank, encode(Jobs()));
  cluster.leave();
}

void follow_rank_0(Cluster& cluster, Executor& executor, const Assignment& assignment) {
  try {
    if (!compute_for_rank_0(cluster, executor, assignment)) return;
    executor.stop();
    cluster.leave();
  } catch (const InputError& error) {
    // Rank 0 prints it, once for all ranks, and ends the job.
    cluster.send(0, encode(Refusal{error.what()}));
    for (; !is_interrupted(); std::this_thread::sleep_for(mail_interval)) cluster.receive();
  }
}

}  // namespace cleave::runner
