#include "runner/recorder.hpp"

#include "runner/metric_pool.hpp"

#include <fcntl.h>

#include <cstdio>

namespace cleave::runner {
namespace {

// A short run then takes a single transaction, and a longer one is soon there for readers.
constexpr std::chrono::milliseconds first_commit_delay{200};
constexpr std::chrono::milliseconds commit_interval{800};
constexpr std::size_t most_pending_bytes = std::size_t{128} << 20U;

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
      missing_(workload.missing),
      record_(std::move(record)),
      progress_(ready.plan, workload.jobs),
      pool_(metric_pool(metrics_)),
      began_(began),
      next_commit_(computing_since_ + first_commit_delay) {
  record_.reused = workload.stored;
  for (const std::string& library : ready.metric_libraries) metrics_.load(library);
}

void Recorder::add(Results results) {
  for (Computed& computed : results) {
    progress_.count(computed);
    ++record_.computed;
    if (is_failure(computed.result.status)) ++record_.failed;
    const Place& place = computed.place;
    writer_.add(place.dataset, place.method, place.batch, std::move(computed.result));
    has_news_ = true;
  }
  progress_.show(seconds_since(computing_since_));
  const bool due = Clock::now() >= next_commit_ || writer_.pending_bytes() > most_pending_bytes;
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
  writer_.commit(plan_, record_, pool_);
  has_news_ = false;
  next_commit_ = Clock::now() + commit_interval;
}

}  // namespace cleave::runner
