#pragma once

#include "registry/registry.hpp"
#include "runner/descriptor.hpp"
#include "runner/jobs.hpp"
#include "runner/messages.hpp"
#include "runner/progress.hpp"
#include "runner/stored_metrics.hpp"
#include "store/writer.hpp"

#include <chrono>
#include <cstddef>
#include <optional>

namespace cleave::runner {

using Clock = std::chrono::steady_clock;

// While it lives, what metric plugins print in this process goes to standard error, away from the results.
class DivertedOutput {
 public:
  DivertedOutput();
  ~DivertedOutput();

 private:
  Descriptor original_;
};

// Takes a run's results as they come, shows the progress, and commits about once a second.
class Recorder {
 public:
  // `record` holds what is known before any result; the run began at `began`.
  Recorder(Writer& writer, const Ready& ready, const Workload& workload, RunRecord record,
           Clock::time_point began);

  // To be called often, with or without results.
  void add(Results results);
  void remeasure(const Remeasuring& remeasuring);
  bool is_complete() const { return awaited_ == 0; }

  // The last commit.
  const RunRecord& finish();

 private:
  void commit_if_due();
  void commit();

  Writer& writer_;
  const Plan& plan_;
  std::size_t awaited_;  // results
  RunRecord record_;
  Progress progress_;
  std::optional<DivertedOutput> diverted_{std::in_place};
  Registry registry_;
  StoredMetrics metrics_{registry_};
  Clock::time_point began_;
  Clock::time_point computing_since_ = Clock::now();
  Clock::time_point next_commit_;
  bool has_news_ = true;  // at first, the plan
};

}  // namespace cleave::runner
