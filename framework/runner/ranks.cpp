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
// mpirun kills every rank a second after it has told them to stop, or as soon as one of them has ended.
constexpr std::chrono::milliseconds longest_farewell{150};
constexpr std::chrono::seconds longest_last_commit{30};

Message open_letter(Cluster::Letter letter) {
  Message message = decode(std::move(letter.bytes));
  if (const auto* refusal = std::get_if<Refusal>(&message)) {
    throw InputError(fmt::format("{}\n  (on rank {})", refusal->message, letter.rank));
  }
  return message;
}

bool is_dismissal(const Message& message) {
  const auto* jobs = std::get_if<Jobs>(&message);
  return jobs != nullptr && jobs->empty();
}

// Whether the rank was dismissed.
bool compute_for_rank_0(Cluster& cluster, Executor& executor, const Assignment& assignment,
                        const std::string& options) {
  const std::optional<Ready>& ready = executor.start(assignment);
  if (!ready) return false;
  cluster.send(0, encode(greeting_of(*ready, options)));
  while (!is_interrupted()) {
    if (Results results = executor.collect(mail_interval); !results.empty())
      cluster.send(0, encode(std::move(results)));
    while (std::optional<Cluster::Letter> letter = cluster.receive()) {
      const Message message = decode(std::move(letter->bytes));
      if (is_dismissal(message)) return true;
      std::holds_alternative<Farewell>(message) ? interrupt() : executor.submit(std::get<Jobs>(message));
    }
  }
  return false;
}

// Ending now would have mpirun kill rank 0 in the middle of its last commit.
void await_dismissal(Cluster& cluster) {
  for (const auto end = Clock::now() + longest_last_commit; Clock::now() < end;) {
    std::optional<Cluster::Letter> letter = cluster.receive();
    if (letter && is_dismissal(decode(std::move(letter->bytes)))) return;
    if (!letter) std::this_thread::sleep_for(mail_interval);
  }
}

void tell_other_ranks(Cluster& cluster, const Message& message) {
  for (std::size_t rank = 1; rank < cluster.layout().ranks; ++rank) cluster.send(rank, encode(message));
}

}  // namespace

Cluster* join_cluster() {
  const char* const ranks = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (ranks == nullptr || std::string_view(ranks) == "1") return nullptr;
  const std::filesystem::path module = module_folder() / "mpi.so";
  // Open MPI's own modules look for its symbols among the global ones.
  void* const library = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const entry = library == nullptr ? nullptr : dlsym(library, "cleave_join_cluster");
  if (entry == nullptr) {
    throw InputError({"cleave"}, fmt::format("was started by mpirun, but cannot use MPI: {}", dlerror()),
                     "install libopenmpi-dev and build cleave again, or divide the work with --shard");
  }
  return reinterpret_cast<JoinCluster*>(entry)();
}

Greeting greeting_of(const Ready& ready, const std::string& options) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return {ready.plan.digest, ready.threads.count, host.data(), ready.blas_kernel, options};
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
    Message message = open_letter(std::move(*letter));
    if (std::holds_alternative<Farewell>(message)) {
      interrupt();
      continue;
    }
    ranks[rank] = std::get<Greeting>(std::move(message));
    ++met;
    if (ranks[rank].options != ranks.front().options) {
      throw InputError({"cleave run"},
                       fmt::format("rank {} was given `{}`, and rank 0 `{}`", rank, ranks[rank].options,
                                   ranks.front().options),
                       "the ranks of one mpirun share the work and the database by themselves: give them the "
                       "same options");
    }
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
    if (Jobs next = is_interrupted() ? Jobs() : dispatcher.next_for(rank); !next.empty()) {
      rank == 0 ? executor.submit(next) : cluster.send(rank, encode(std::move(next)));
    }
    recorder.add(std::move(results));
  };
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) settle(rank, {});
  std::size_t farewells = 0;
  const auto exchange_mail = [&] {
    settle(0, executor.collect(mail_interval));
    while (std::optional<Cluster::Letter> letter = cluster.receive()) {
      const std::size_t rank = letter->rank;
      Message message = open_letter(std::move(*letter));
      if (auto* results = std::get_if<Results>(&message)) {
        settle(rank, std::move(*results));
      } else {
        ++farewells;
        interrupt();
      }
    }
  };
  while (!recorder.is_complete() && !is_interrupted()) exchange_mail();
  if (!is_interrupted()) return;
  tell_other_ranks(cluster, Farewell());
  for (const auto end = Clock::now() + longest_farewell; farewells + 1 < ranks.size() && Clock::now() < end;)
    exchange_mail();
}

void dismiss_ranks(Cluster& cluster) {
  tell_other_ranks(cluster, Jobs());
  if (!is_interrupted()) cluster.leave();
}

void follow_rank_0(Cluster& cluster, Executor& executor, const Assignment& assignment,
                   const std::string& options) {
  try {
    const bool dismissed = compute_for_rank_0(cluster, executor, assignment, options);
    executor.stop();
    if (dismissed) return is_interrupted() ? void() : cluster.leave();
    cluster.send(0, encode(Farewell()));
    await_dismissal(cluster);
  } catch (const InputError& error) {
    // Rank 0 prints it, once for all ranks, and ends the job.
    cluster.send(0, encode(Refusal{error.what()}));
    for (; !is_interrupted(); std::this_thread::sleep_for(mail_interval)) cluster.receive();
  }
}

}  // namespace cleave::runner
