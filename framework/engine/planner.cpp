#include "engine/planner.hpp"

#include "engine/descriptions.hpp"
#include "engine/feasibility.hpp"
#include "engine/keys.hpp"
#include "engine/memory_budget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cleave {
namespace {

constexpr std::size_t rows_per_batch = 1024;  // under leave-one-out
constexpr std::size_t permutations_per_batch = 32;
constexpr std::size_t most_results = 50'000'000;

std::size_t folds_per_batch(const PlannedDataset& dataset) {
  if (dataset.evidence != Evidence::rows) return 1;
  return std::max<std::size_t>(1, rows_per_batch * dataset.folds / dataset.rows);
}

void add_batches(PlannedDataset& dataset, std::size_t permutations) {
  const auto add = [&](Batch::Kind kind, std::uint32_t repeat, std::size_t total, std::size_t size) {
    for (std::size_t first = 0; first < total; first += size) {
      dataset.batches.push_back({kind, repeat, static_cast<std::uint32_t>(first + 1),
                                 static_cast<std::uint32_t>(std::min(size, total - first))});
    }
  };
  for (std::uint32_t repeat = 1; repeat <= dataset.repeats; ++repeat)
    add(Batch::Kind::folds, repeat, dataset.folds, folds_per_batch(dataset));
  add(Batch::Kind::permutations, dataset.repeats, permutations, permutations_per_batch);
}

class Planner {
 public:
  Planner(const Experiment& experiment, const std::vector<Method>& methods, Plan& plan)
      : experiment_(experiment),
        methods_(methods),
        plan_(plan),
        metrics_hash_(metrics_hash(experiment, plan)) {
    for (const Method& method : methods) method_hashes_.push_back(method_hash(method, plan));
  }

  PlannedDataset plan_dataset(const LoadedDataset& loaded) {
    const DatasetSpec& spec = loaded.spec();
    PlannedDataset dataset = describe_dataset(loaded, experiment_);
    const Hash inner = inner_hash(loaded.inner());
    for (std::size_t m = 0; m < methods_.size(); ++m)
      dataset.series.push_back(
          keyed_series(dataset, method_hashes_[m], methods_[m].validates() ? inner : Hash(), metrics_hash_));
    for (const Component& metric : experiment_.metrics) check_metric(metric, loaded);
    const auto first = loaded.repeat(0);
    try {
      describe_splits(dataset, loaded, first->get());
    } catch (const Infeasible& problem) {
      if (spec.grid_point.empty()) {
        throw InputError(loaded.scheme().component().where,
                         fmt::format("dataset '{}': {}", spec.name, problem.what()),
                         loaded.table().groups_are_copies ? "change its `validation`; its groups are copies "
                                                            "of a row, which `duplicates: independent` parts"
                                                          : "change its `validation`");
      }
      for (Series& series : dataset.series) series.skipped = problem.what();
      return dataset;
    }
    count_results(dataset);
    add_batches(dataset, dataset.no_permutations.empty() ? experiment_.permutations : 0);
    const Folds& folds = first->get();
    Feasibility feasibility(
        loaded, {folds.smallest_training_size(), folds.largest_training_size(), folds.parts().size()},
        [&] { return Training(first->get(), smallest_fold(folds)); });
    for (std::size_t m = 0; m < methods_.size(); ++m) plan_series(dataset, feasibility, m);
    return dataset;
  }

 private:
  static std::size_t smallest_fold(const Folds& folds) {
    const std::size_t smallest = folds.smallest_training_size();
    std::size_t fold = 0;
    while (folds.training_size(fold) != smallest) ++fold;
    return fold;
  }

  // Before any of them is listed.
  void count_results(const PlannedDataset& dataset) {
    const std::size_t batched_permutations = experiment_.permutations / permutations_per_batch;
    results_ += (std::size_t{dataset.repeats} * dataset.folds + batched_permutations) * methods_.size();
    if (results_ > most_results) {
      throw InputError({experiment_.path.string()},
                       fmt::format("the experiment asks for over {} fold results", most_results),
                       "divide it into several configs");
    }
    const std::size_t batches =
        dataset.repeats * (dataset.folds / folds_per_batch(dataset)) + batched_permutations;
    bookkeeping_ += bookkeeping_bytes(batches, methods_.size());
    budget_.check_results(experiment_.path.string(), results_, bookkeeping_);
  }

  void plan_series(PlannedDataset& dataset, Feasibility& feasibility, std::size_t m) {
    const Prospect prospect = feasibility.of(methods_[m]);
    Series& series = dataset.series[m];
    series.skipped = prospect.obstacle;
    series.tuned_for = prospect.tuned_for;
    // A result's predictions are held twice while they are packed.
    const std::size_t predictions = prediction_bytes(static_cast<std::size_t>(dataset.test_rows),
                                                     plan_.keeps_scores ? dataset.classes.size() : 0);
    series.memory = prospect.memory.own + 2 * predictions;
    if (!plan_.reuse) series.memory += prospect.memory.preparing;
    series.fallback_memory = prospect.memory.fallback;
    series.width = prospect.memory.width;
    if (plan_.reuse)
      dataset.repeat_memory =
          std::max(dataset.repeat_memory, prospect.memory.kept + prospect.memory.preparing);
    const std::size_t labellings = 1 + (dataset.no_permutations.empty() ? experiment_.permutations : 0);
    plan_.fits += std::size_t{dataset.repeats} * dataset.folds * labellings * prospect.fits;
  }

  const Experiment& experiment_;
  const std::vector<Method>& methods_;
  Plan& plan_;
  Hash metrics_hash_;
  std::vector<Hash> method_hashes_;
  MemoryBudget budget_{experiment_.memory};
  std::size_t results_ = 0;
  std::size_t bookkeeping_ = 0;
};

}  // namespace

Plan make_plan(const Experiment& experiment, const LoadedDatasets& datasets,
               const std::vector<Method>& methods, bool reuse) {
  Plan plan;
  plan.experiment = experiment.name;
  plan.named_after_file = experiment.named_after_file;
  plan.config_path = experiment.path.string();
  plan.config_text = experiment.text;
  plan.seed = experiment.seed;
  plan.reuse = reuse;
  plan.permutations = experiment.permutations;
  plan.keeps_scores = experiment.keep_scores;
  plan.keeps_weights = experiment.keep_weights;
  for (const Component& metric : experiment.metrics) {
    plan.keeps_scores =
        plan.metrics.emplace_back(planned_metric(metric)).traits.needs_scores || plan.keeps_scores;
  }
  for (const MethodSpec& spec : experiment.methods) plan.methods.push_back(describe_method(spec));
  plan.binaries = binaries_in_use(experiment, datasets, methods);

  Planner planner(experiment, methods, plan);
  std::set<const LoadedTable*> counted;
  for (const auto& loaded : datasets) {
    PlannedDataset& dataset = plan.datasets.emplace_back(planner.plan_dataset(*loaded));
    dataset.table_memory = counted.insert(&loaded->loaded()).second ? loaded->loaded().memory : 0;
  }
  plan.digest = plan_digest(plan);
  return plan;
}

}  // namespace cleave
