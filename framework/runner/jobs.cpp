#include "runner/jobs.hpp"

#include "store/batch_key.hpp"

#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

namespace cleave::runner {
namespace {

// A shard gets a run of each dataset's folds and a run of its permutations, as neighbouring folds share
// their moments. The runs take turns, so that many small datasets are spread evenly too.
class ShardDealer {
 public:
  explicit ShardDealer(Shard shard) : shard_(shard) {}

  std::vector<bool> deal(const std::vector<Batch>& batches) {
    const auto folds = static_cast<std::size_t>(std::count_if(
        batches.begin(), batches.end(), [](const Batch& batch) { return batch.kind == Batch::Kind::folds; }));
    std::vector<bool> mine;
    for (const std::size_t tasks : {folds, batches.size() - folds}) {
      for (std::size_t turn = 0; turn < std::min(tasks, shard_.count); ++turn) {
        const std::size_t run = tasks / shard_.count + (turn < tasks % shard_.count ? 1 : 0);
        mine.insert(mine.end(), run, (next_ + turn) % shard_.count == shard_.index - 1);
      }
      next_ = (next_ + tasks) % shard_.count;
    }
    return mine;
  }

 private:
  Shard shard_;
  std::size_t next_ = 0;
};

// Tells the first name of each result from the later ones.
class FirstNames {
 public:
  explicit FirstNames(const Plan& plan) {
    for (const PlannedDataset& dataset : plan.datasets) {
      for (const Series& series : dataset.series) ++uses_[series.key];
    }
  }

  bool is_shared(const Series& series) const { return uses_.at(series.key) > 1; }
  bool is_first(const Series& series, const BatchKey& batch) {
    return seen_[series.key].insert(batch).second;
  }

 private:
  std::map<Hash, std::size_t> uses_;
  std::map<Hash, std::set<BatchKey>> seen_;
};

}  // namespace

Shard parse_shard(const std::string& text) {
  Shard shard{0, 0};
  const char* const end = text.data() + text.size();
  const char* const slash = std::from_chars(text.data(), end, shard.index).ptr;
  const bool whole = slash != end && *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
  if (!whole || shard.index < 1 || shard.index > shard.count) {
    throw InputError({"cleave run"}, fmt::format("--shard takes I/N with I from 1 to N, not '{}'", text),
                     "for three shards, give 1/3, 2/3 and 3/3");
  }
  return shard;
}

Workload find_workload(const Plan& plan, Shard shard, const Stored& stored) {
  Workload workload;
  ShardDealer dealer(shard);
  FirstNames names(plan);
  for (std::uint32_t dataset = 0; dataset < plan.datasets.size(); ++dataset) {
    const PlannedDataset& data = plan.datasets[dataset];
    const std::vector<bool> mine = dealer.deal(data.batches);
    std::vector<std::vector<std::uint32_t>> lacking(data.batches.size());
    for (std::uint32_t method = 0; method < data.series.size(); ++method) {
      const Series& series = data.series[method];
      if (!series.skipped.empty()) continue;
      const bool shared = names.is_shared(series);
      const std::vector<bool> found = stored({plan, dataset, method});
      for (std::size_t batch = 0; batch < mine.size(); ++batch) {
        if ((shared && !names.is_first(series, batch_key(data.batches[batch]))) || !mine[batch]) continue;
        ++(found[batch] ? workload.stored : workload.missing);
        if (!found[batch]) lacking[batch].push_back(method);
      }
    }
    for (std::uint32_t batch = 0; batch < lacking.size(); ++batch) {
      if (!lacking[batch].empty()) workload.jobs.push_back({dataset, batch, std::move(lacking[batch])});
    }
  }
  return workload;
}

void spare_stored_fits(Workload& workload, const Plan& plan,
                       const std::function<std::vector<std::int64_t>(const SeriesRef&)>& equal_fits) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::int64_t>> known;
  for (Job& job : workload.jobs) {
    std::erase_if(job.methods, [&](std::uint32_t method) {
      const auto [fits, is_new] = known.try_emplace({job.dataset, method});
      if (is_new) fits->second = equal_fits({plan, job.dataset, method});
      const std::int64_t series = fits->second[job.batch];
      if (series != 0) workload.remeasurings.push_back({{job.dataset, job.batch, method}, series});
      return series != 0;
    });
  }
  std::erase_if(workload.jobs, [](const Job& job) { return job.methods.empty(); });
  workload.missing -= workload.remeasurings.size();
  workload.stored += workload.remeasurings.size();
}

}  // namespace cleave::runner
