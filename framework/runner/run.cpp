#include "runner/run.hpp"

#include "analysis/leaderboard.hpp"
#include "output/text.hpp"
#include "runner/budget.hpp"
#include "runner/dry_run.hpp"
#include "runner/executor.hpp"
#include "runner/ranks.hpp"
#include "runner/recorder.hpp"
#include "runner/signals.hpp"
#include "store/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <iostream>
#include <random>
#include <set>

namespace cleave {
namespace runner {
namespace {

constexpr std::chrono::milliseconds watch_interval{50};

void tell(const std::string& line) { std::cerr << line + '\n'; }

Assignment assignment_of(const RunOptions& options, const Cluster::Layout& layout) {
  const std::size_t share =
      std::min(allowed_cores() / layout.core_sharers, core_quota() / layout.machine_sharers);
  return {options.config.string(),
          std::nullopt,
          {options.plugin_folders.begin(), options.plugin_folders.end()},
          !options.no_reuse,
          std::clamp<std::size_t>(options.threads > 0 ? options.threads : share, 1, max_threads),
          layout.machine_sharers};
}

// What only rank 0 acts on.
std::string options_text(const RunOptions& options) {
  return fmt::format("--db {}{}{}", options.database.lexically_normal().string(),
                     options.shard.empty() ? "" : " --shard " + options.shard,
                     options.dry_run ? " --dry-run" : "");
}

// Results in hand are worth any wait, unless the user says otherwise.
Patience patience_for(const std::filesystem::path& database) {
  return [database, told = false](double seconds) mutable {
    constexpr double long_wait = 5;
    if (seconds > long_wait && !std::exchange(told, true)) {
      tell(fmt::format("\n{}: waiting for another program to unlock the database", database.string()));
    }
    return !is_interrupted() || seconds < 1;
  };
}

std::string utc_text(std::time_t time) {
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", std::gmtime(&time));
  return text.data();
}

// A grid on a dataset's validation repeats its notes under each name.
void print_notes(const Plan& plan) {
  std::set<std::pair<std::string, std::string>> printed;
  for (const PlannedDataset& dataset : plan.datasets) {
    for (const std::string& note : dataset.notes) {
      if (printed.emplace(dataset.family, note).second) tell(visible(dataset.family + ": " + note));
    }
  }
}

// Rank 0, or the only process: it alone uses the database.
class Supervisor {
 public:
  Supervisor(const RunOptions& options, Shard shard) : options_(options), shard_(shard) {}

  RunOutcome run(Executor& executor, Cluster* cluster, const Assignment& assignment) {
    Writer writer(options_.database, patience_for(options_.database));
    const std::optional<Ready>& ready = executor.start(assignment);
    if (!ready) return interrupted_early();
    const Plan& plan = ready->plan;
    const Greeting own = greeting_of(*ready, options_text(options_));
    const auto ranks = cluster != nullptr ? meet_ranks(*cluster, plan, own) : std::vector{own};
    if (!ranks) return interrupted_early();
    if (!ready->threads.why_fewer.empty())
      tell(fmt::format("using {}: {}", counted(ready->threads.count, "thread"), ready->threads.why_fewer));
    print_notes(plan);
    Workload workload =
        find_workload(plan, shard_, [&](const SeriesRef& series) { return writer.stored(series); });
    spare_stored_fits(workload, plan, [&](const SeriesRef& series) { return writer.equal_fits(series); });
    if (options_.dry_run)
      print_table(std::cout, dry_run_table(*ready, workload, assignment), options_.format);
    check_memory(*ready, workload.jobs);
    if (options_.dry_run) return RunOutcome::done;

    if (cluster == nullptr) executor.submit(workload.jobs);
    Recorder recorder(writer, *ready, workload, first_record(*ready, *ranks), began_);
    try {
      for (std::size_t i = 0; i < workload.remeasurings.size() && !is_interrupted(); ++i)
        recorder.remeasure(workload.remeasurings[i]);
      if (cluster != nullptr)
        lead_ranks(*cluster, *ranks, executor, plan, std::move(workload.jobs), recorder);
      while (!recorder.is_complete() && !is_interrupted()) recorder.add(executor.collect(watch_interval));
    } catch (const InputError&) {
      executor.stop();
      recorder.finish();
      throw;
    }
    executor.stop();
    return conclude(plan, recorder.finish(), workload.missing + workload.stored);
  }

 private:
  static RunOutcome interrupted_early() {
    tell("interrupted before anything was computed");
    return RunOutcome::interrupted;
  }

  RunRecord first_record(const Ready& ready, const std::vector<Greeting>& ranks) const {
    std::random_device random;
    std::uniform_int_distribution<std::uint64_t> draw;
    RunRecord record;
    record.uid = Hash{draw(random), draw(random)}.hex();
    record.experiment = ready.plan.experiment;
    record.started = utc_text(started_);
    record.shard = options_.shard;
    record.threads = ranks.front().threads;
    record.ranks = ranks.size();
    record.host = ranks.front().host;
    record.version = CLEAVE_VERSION;
    record.libraries = ready.libraries;
    std::set<std::string> kernels;
    for (const Greeting& rank : ranks) {
      if (kernels.insert(rank.blas_kernel).second)
        record.blas_kernel += (kernels.size() > 1 ? ", " : "") + rank.blas_kernel;
    }
    return record;
  }

  RunOutcome conclude(Plan plan, const RunRecord& record, std::size_t planned) const {
    const std::string database = visible(options_.database.string());
    if (record.experiment != plan.experiment) {
      tell(visible(
          fmt::format("this experiment is named '{}' in {}, because '{}' was another config file's name",
                      record.experiment, database, plan.experiment)));
      plan.experiment = record.experiment;
    }
    if (record.computed + record.reused < planned) {
      tell(fmt::format("\ninterrupted: {} of {} are in {}\n  run the same command again to continue",
                       record.reused + record.computed - record.failed, counted(planned, "result"),
                       database));
      return RunOutcome::interrupted;
    }
    if (shard_.count == 1)
      print_leaderboards(std::cout, Reader(options_.database, std::move(plan)), record.experiment,
                         options_.format);
    std::cout.flush();
    tell(fmt::format("{}: computed {} in {}{}", database, counted(record.computed, "result"),
                     duration_text(record.seconds),
                     record.reused > 0 ? fmt::format(", and found {} stored", record.reused) : ""));
    if (shard_.count > 1) {
      tell(fmt::format("shard {} is done; `cleave merge DB... --db FILE` unites the shards' databases",
                       options_.shard));
    }
    if (record.failed == 0) return RunOutcome::done;
    tell(fmt::format("{} failed: the view `failures` has the reasons, and the next run tries again",
                     counted(record.failed, "result")));
    return RunOutcome::some_failed;
  }

  const RunOptions& options_;
  Shard shard_;
  Clock::time_point began_ = Clock::now();
  std::time_t started_ = std::time(nullptr);
};

}  // namespace
}  // namespace runner

RunOutcome run_experiment(const RunOptions& options) {
  using namespace runner;
  Supervisor supervisor(options, options.shard.empty() ? Shard() : parse_shard(options.shard));
  Executor executor;
  catch_interrupts();
  Cluster* const cluster = join_cluster();
  const Cluster::Layout layout = cluster != nullptr ? cluster->layout() : Cluster::Layout();
  if (layout.rank > 0) {
    follow_rank_0(*cluster, executor, assignment_of(options, layout), options_text(options));
    return is_interrupted() ? RunOutcome::interrupted : RunOutcome::done;
  }
  const RunOutcome outcome = supervisor.run(executor, cluster, assignment_of(options, layout));
  if (cluster != nullptr) dismiss_ranks(*cluster);
  return outcome;
}

}  // namespace cleave
