#include "runner/executor.hpp"

#include "runner/signals.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave::runner {

const std::optional<Ready>& Executor::start(Assignment assignment) {
  assignment_ = std::move(assignment);
  worker_->channel().send(assignment_);
  while (!ready_ && !is_interrupted()) collect(std::chrono::milliseconds(100));
  return ready_;
}

void Executor::submit(const Jobs& jobs) {
  for (const Job& job : jobs) waiting_[{job.dataset, job.batch}] = job.methods;
  feed();
}

Results Executor::collect(std::chrono::milliseconds longest) {
  worker_->channel().wait(longest);
  receive();
  // A scheduler's SIGTERM reaches the worker too, and is no fault of a plugin.
  if (is_interrupted()) return std::exchange(finished_, {});
  const bool timed = ready_ && ready_->timeout;
  const std::vector<Place> overdue =
      timed ? worker_->board().running(*ready_->timeout) : std::vector<Place>();
  if (!overdue.empty() || worker_->channel().is_closed() || worker_->has_ended()) replace_worker(overdue);
  feed();
  return std::exchange(finished_, {});
}

void Executor::stop() const { worker_->kill(); }

void Executor::receive() {
  while (std::optional<Message> message = worker_->channel().receive()) {
    if (const auto* refusal = std::get_if<Refusal>(&*message)) throw InputError(refusal->message);
    if (auto* ready = std::get_if<Ready>(&*message)) return accept(std::move(*ready));
    for (Computed& computed : std::get<Results>(*message)) accept(std::move(computed));
    // A fast worker could otherwise keep the supervisor here, away from committing.
    if (!worker_->has_ended()) return;
  }
}

void Executor::accept(Ready ready) {
  loaded_ = true;
  if (!ready_) {
    assignment_.config_text = ready.plan.config_text;
    ready_ = std::move(ready);
  } else if (ready.plan.digest != ready_->plan.digest) {
    throw InputError({assignment_.config_path}, "the data, a plugin or cleave itself changed during the run",
                     "run the same command again to compute what the change affects");
  }
}

void Executor::accept(Computed computed) {
  if (!take_sent(computed.place)) return;
  if (computed.result.status == Result::Status::out_of_memory) return settle_failure(std::move(computed));
  finished_.push_back(std::move(computed));
}

void Executor::settle_failure(Computed failed) {
  if (!alone_) return suspects_.push_back(failed.place);
  if (sendings_ > 1 && failed.result.status != Result::Status::timeout) {
    spoiled_ = true;
    return suspects_.push_front(failed.place);
  }
  culprits_.emplace(failed.place.dataset, failed.place.method);
  finished_.push_back(std::move(failed));
}

bool Executor::take_sent(const Place& place) {
  const auto job = sent_.find({place.dataset, place.batch});
  if (job == sent_.end()) return false;
  const auto method = std::find(job->second.begin(), job->second.end(), place.method);
  if (method == job->second.end()) return false;
  job->second.erase(method);
  if (job->second.empty()) sent_.erase(job);
  return true;
}

void Executor::replace_worker(const std::vector<Place>& overdue) {
  Result ending = worker_->finish();
  if (!loaded_) {
    throw InputError(
        {assignment_.config_path}, "could not load the plugins and data: " + ending.message,
        "`cleave inspect FILE` tries one data file, and `cleave check-plugin LIBRARY` one plugin");
  }
  if (!overdue.empty()) {
    ending = failed_result(Result::Status::timeout,
                           fmt::format("took longer than the timeout of {} s", *ready_->timeout));
  }
  std::vector<Place> blamed = overdue.empty() ? worker_->board().running() : overdue;
  // With nothing under way, the next result is tried alone, so that every crash brings the end nearer.
  std::erase_if(blamed, [this](const Place& place) { return !take_sent(place); });
  if (blamed.empty() && overdue.empty() && !sent_.empty()) {
    const auto& [job, methods] = *sent_.begin();
    blamed.push_back({job.first, job.second, methods.front()});
    take_sent(blamed.front());
  }
  for (const Place& place : blamed) settle_failure({place, ending});
  start_new_worker();
}

void Executor::start_new_worker() {
  waiting_.merge(sent_);
  worker_.emplace(WorkerProcess::Start::spawn);
  worker_->channel().send(assignment_);
  loaded_ = spoiled_ = false;
  sendings_ = 0;
}

void Executor::feed() {
  if (spoiled_) start_new_worker();
  if (sent_.empty()) alone_ = false;
  if (!loaded_ || alone_) return;
  if (suspects_.empty()) send_waiting();
  if (sent_.empty()) send_alone(suspects_.empty() ? postponed_ : suspects_);
}

void Executor::send_waiting() {
  Jobs jobs;
  for (const auto& [key, methods] : std::exchange(waiting_, {})) {
    Job job{key.first, key.second};
    for (const std::uint32_t method : methods) {
      if (culprits_.contains({job.dataset, method})) {
        postponed_.push_back({job.dataset, job.batch, method});
      } else {
        job.methods.push_back(method);
      }
    }
    if (job.methods.empty()) continue;
    sent_[key] = job.methods;
    jobs.push_back(std::move(job));
  }
  if (jobs.empty()) return;
  ++sendings_;
  worker_->channel().send(std::move(jobs));
}

void Executor::send_alone(std::deque<Place>& places) {
  if (places.empty()) return;
  const Place place = places.front();
  places.pop_front();
  sent_[{place.dataset, place.batch}] = {place.method};
  alone_ = true;
  ++sendings_;
  worker_->channel().send(Jobs{{place.dataset, place.batch, {place.method}}});
}

}  // namespace cleave::runner
