#include "runner/recorder.hpp"

#include "runner/budget.hpp"

#include <fcntl.h>

#include <cstdio>

namespace cleave::runner {
namespace {

// A short run then takes a single transaction, and a longer one is soon there for readers.
constexpr std::chrono::milliseconds first_commit_delay{200};
constexpr std::chrono::milliseconds commit_interval{800};

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace

DivertedOutput::DivertedOutput()
    : original_(checked(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "standard output")) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

DivertedOutput::~DivertedOutput() {
  std::fflush(stdout);
  dup2(original_.number(), STDOUT_FILENO);
}

Recorder::Recorder(Writer& writer, const Ready& ready, const Workload& workload, RunRecord record,
                   Clock::time_point began)
    : writer_(writer),
      plan_(ready.plan),
      awaited_(workload.missing + workload.remeasurings.size()),
      record_(std::move(record)),
      progress_(ready.plan, workload.jobs),
      began_(began),
      next_commit_(computing_since_ + first_commit_delay) {
  record_.reused = workload.stored - workload.remeasurings.size();
  for (const std::string& library : ready.metric_libraries) registry_.load(library);
}

void Recorder::add(Results results) {
  for (Computed& computed : results) {
    progress_.count(computed);
    --awaited_;
    ++record_.computed;
    if (is_failure(computed.result.status)) ++record_.failed;
    const Place& place = computed.place;
    writer_.add(place.dataset, place.method, place.batch, std::move(computed.result));
    has_news_ = true;
  }
  progress_.show(seconds_since(computing_since_));
  commit_if_due();
}

void Recorder::remeasure(const Remeasuring& remeasuring) {
  const Place& place = remeasuring.place;
  const PlannedDataset& dataset = plan_.datasets[place.dataset];
  StoredResult stored = writer_.read(remeasuring.series, dataset, dataset.batches[place.batch]);
  Result result = metrics_.measured_anew(plan_, dataset, std::move(stored.result));
  const bool failed = is_failure(result.status);
  --awaited_;
  ++(failed ? record_.computed : record_.reused);
  if (failed) ++record_.failed;
  writer_.add(place.dataset, place.method, place.batch, std::move(result), failed ? 0 : stored.run);
  has_news_ = true;
  commit_if_due();
}

void Recorder::commit_if_due() {
  const bool due = Clock::now() >= next_commit_ || writer_.pending_bytes() > most_waiting_bytes;
  if (has_news_ && due && !is_complete()) commit();
}

const RunRecord& Recorder::finish() {
  progress_.erase();
  record_.state = is_complete() ? "finished" : "interrupted";
  commit();
  diverted_.reset();
  return record_;
}

void Recorder::commit() {
  record_.seconds = seconds_since(began_);
  writer_.commit(plan_, record_, metrics_.pool());
  record_.experiment = writer_.experiment();
  has_news_ = false;
  next_commit_ = Clock::now() + commit_interval;
}

}  // namespace cleave::runner
