#include "runner/dispatcher.hpp"

#include <algorithm>
#include <limits>

namespace cleave::runner {
namespace {

// Work for each thread to go on with while rank 0 is busy committing.
constexpr double seconds_ahead = 0.3;
constexpr double least_seconds = 1e-4;

}  // namespace

Dispatcher::Dispatcher(const Plan& plan, Jobs jobs, const std::vector<std::size_t>& threads) : plan_(plan) {
  const auto repeat_of = [&plan](const Job& job) {
    const Batch& batch = plan.datasets[job.dataset].batches[job.batch];
    return std::tuple(job.dataset, batch.kind, batch.repeat);
  };
  for (Job& job : jobs) {
    if (repeats_.empty() || repeat_of(repeats_.back().back()) != repeat_of(job)) repeats_.emplace_back();
    repeats_.back().push_back(std::move(job));
  }
  for (const std::size_t count : threads) ranks_.push_back({count});
}

Dispatcher::Kind Dispatcher::kind_of(const Place& place) const {
  return {place.dataset, plan_.datasets[place.dataset].batches[place.batch].kind, place.method};
}

double Dispatcher::seconds_of(const Kind& kind) const {
  const auto known = seconds_.find(kind);
  return known == seconds_.end() ? std::numeric_limits<double>::infinity() : known->second;
}

std::deque<Job>* Dispatcher::next_repeat() {
  if (untouched_ < repeats_.size()) return &repeats_[untouched_];
  std::deque<Job>* fullest = nullptr;
  for (const Rank& rank : ranks_) {
    const std::size_t most = fullest == nullptr ? 0 : fullest->size();
    if (rank.repeat != nullptr && rank.repeat->size() > most) fullest = rank.repeat;
  }
  return fullest;
}

Jobs Dispatcher::next_for(std::size_t rank) {
  Rank& taker = ranks_[rank];
  std::size_t results = 0;
  double seconds = 0;
  for (const auto& [kind, count] : taker.given) {
    results += count;
    seconds += seconds_of(kind) * static_cast<double>(count);
  }
  for (Jobs jobs;;) {
    std::deque<Job>* repeat =
        taker.repeat != nullptr && !taker.repeat->empty() ? taker.repeat : next_repeat();
    if (repeat == nullptr) return jobs;
    Job& job = repeat->front();
    for (const std::uint32_t method : job.methods)
      seconds += seconds_of(kind_of({job.dataset, job.batch, method}));
    if (results >= taker.threads && seconds > seconds_ahead * static_cast<double>(taker.threads)) return jobs;

    if (repeat == repeats_.data() + untouched_) ++untouched_;
    taker.repeat = repeat;
    for (const std::uint32_t method : job.methods) ++taker.given[kind_of({job.dataset, job.batch, method})];
    results += job.methods.size();
    jobs.push_back(std::move(job));
    repeat->pop_front();
  }
}

void Dispatcher::finished(std::size_t rank, const Computed& computed) {
  const Kind kind = kind_of(computed.place);
  std::map<Kind, std::size_t>& given = ranks_[rank].given;
  if (--given.at(kind) == 0) given.erase(kind);
  if (computed.result.status != Result::Status::done) return;
  seconds_[kind] = computed.result.fit_seconds + computed.result.predict_seconds + least_seconds;
}

}  // namespace cleave::runner
