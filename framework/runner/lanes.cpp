#include "runner/lanes.hpp"

#include "runner/budget.hpp"

#include <sys/eventfd.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace cleave::runner {
namespace {

PackedResult compute_isolated(const Task& task, std::uint32_t method) {
  PackedResult result;
  try {
    // While it waits for its own parallel loops, the thread must not begin another lane.
    tbb::this_task_arena::isolate([&] { result = task.compute(method); });
  } catch (const std::bad_alloc&) {
    return failed_result(Result::Status::out_of_memory, "out of memory");
  } catch (const std::exception& error) {
    return failed_result(Result::Status::error, error.what());
  } catch (...) {
    return failed_result(Result::Status::error, "a plugin threw something that is not a std::exception");
  }
  if (result.bytes() <= largest_stored_result) return result;
  return failed_result(
      Result::Status::error,
      "the fold's predictions exceed SQLite's limit of 1 GB: use more folds, or keep no scores");
}

}  // namespace

Lanes::Lanes(Study& study, tbb::task_arena& arena, Board& board, std::size_t room)
    : study_(study),
      arena_(arena),
      board_(board),
      room_(room),
      alarm_(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd")),
      lanes_(static_cast<std::size_t>(arena.max_concurrency())),
      idle_(lanes_.size()) {
  std::iota(idle_.begin(), idle_.end(), 0);
  for (const PlannedDataset& dataset : study.plan().datasets) {
    may_run_short_ = may_run_short_ || result_memory(dataset) > room / lanes_.size();
  }
}

void Lanes::add(Jobs jobs) {
  const std::lock_guard lock(mutex_);
  std::move(jobs.begin(), jobs.end(), std::back_inserter(waiting_));
  start_idle_lanes();
}

Results Lanes::take() {
  eventfd_t rings = 0;
  eventfd_read(alarm_.number(), &rings);
  const std::lock_guard lock(mutex_);
  Results results;
  for (std::size_t bytes = 0; !finished_.empty() && bytes < most_waiting_bytes; finished_.pop_front()) {
    const std::size_t size = finished_.front().result.bytes();
    bytes += size;
    finished_bytes_ -= size;
    results.push_back(std::move(finished_.front()));
  }
  start_idle_lanes();
  return results;
}

// Idle threads would join in a result's inner fits, for which there may be no room.
PackedResult Lanes::compute(const OpenJob& open, std::uint32_t method) const {
  const auto work = [&] { return compute_isolated(*open.task, method); };
  if (!may_run_short_) return work();
  const PlannedDataset& dataset = study_.plan().datasets[open.job.dataset];
  const std::size_t room = room_ - std::min(room_, dataset.repeat_memory);
  const std::size_t fitting = std::max<std::size_t>(1, room / dataset.series[method].memory);
  if (fitting >= fits_at_once(open.job, method)) return work();
  return tbb::task_arena(static_cast<int>(fitting)).execute(work);
}

std::size_t Lanes::fits_at_once(const Job& job, std::uint32_t method) const {
  const PlannedDataset& dataset = study_.plan().datasets[job.dataset];
  return std::min(lanes_.size(), dataset.series[method].width * dataset.batches[job.batch].count);
}

void Lanes::run(std::size_t index) {
  Lane& lane = lanes_[index];
  for (bool busy = true; busy;) {
    const std::shared_ptr<OpenJob> own = lane.open;  // freed outside the lock
    const Place place{own->job.dataset, own->job.batch, lane.method};
    board_.begin(index, place);
    PackedResult result = compute(*own, place.method);
    board_.end(index);

    const std::lock_guard lock(mutex_);
    finished_bytes_ += result.bytes();
    finished_.push_back({place, std::move(result)});
    lane.open.reset();
    --own->lanes;
    busy = claim(lane, own);
    if (busy) {
      start_idle_lanes();
    } else {
      idle_.push_back(index);
      eventfd_write(alarm_.number(), 1);
    }
  }
}

void Lanes::start_idle_lanes() {
  while (!idle_.empty() && claim(lanes_[idle_.back()], nullptr)) {
    arena_.enqueue([this, index = idle_.back()] { run(index); });
    idle_.pop_back();
  }
}

bool Lanes::claim(Lane& lane, const std::shared_ptr<OpenJob>& own) {
  if (finished_bytes_ > most_waiting_bytes) return false;
  if (own && own->started < own->job.methods.size()) return claim_method(lane, own);
  const auto left =
      std::find_if(open_.begin(), open_.end(), [](const auto& open) { return open->lanes == 0; });
  if (left != open_.end()) return claim_method(lane, *left);
  if (!waiting_.empty() && fits(waiting_.front(), waiting_.front().methods.front())) {
    auto open = std::make_shared<OpenJob>();
    open->job = std::move(waiting_.front());
    waiting_.pop_front();
    open->task = study_.open(open->job.dataset, open->job.batch);
    return claim_method(lane, open_.emplace_back(std::move(open)));
  }
  return !open_.empty() && claim_method(lane, open_.front());
}

bool Lanes::claim_method(Lane& lane, std::shared_ptr<OpenJob> open) {
  const std::uint32_t method = open->job.methods[open->started];
  if (!fits(open->job, method)) return false;
  if (++open->started == open->job.methods.size()) open_.remove(open);
  ++open->lanes;
  lane = {std::move(open), method};
  return true;
}

// The jobs of one repeat share their moments, and permutations share nothing.
bool Lanes::fits(const Job& job, std::uint32_t method) const {
  if (!may_run_short_) return true;
  std::size_t bytes = 0;
  std::size_t results = 0;
  std::set<std::tuple<std::uint32_t, Batch::Kind, std::uint32_t>> repeats;
  const auto count = [&](const Job& counted, std::uint32_t its_method) {
    const PlannedDataset& dataset = study_.plan().datasets[counted.dataset];
    const Batch& batch = dataset.batches[counted.batch];
    const std::uint32_t repeat = batch.kind == Batch::Kind::folds ? batch.repeat : batch.first;
    if (repeats.emplace(counted.dataset, batch.kind, repeat).second) bytes += dataset.repeat_memory;
    bytes += dataset.series[its_method].memory * fits_at_once(counted, its_method);
    ++results;
  };
  count(job, method);
  for (const Lane& lane : lanes_) {
    if (lane.open) count(lane.open->job, lane.method);
  }
  return results == 1 || bytes <= room_;
}

}  // namespace cleave::runner
