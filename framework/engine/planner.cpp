#include "engine/planner.hpp"

#include "engine/descriptions.hpp"
#include "engine/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

constexpr std::size_t rows_per_batch = 1024;  // under leave-one-out
constexpr std::size_t permutations_per_batch = 32;
constexpr std::size_t most_results = 50'000'000;

void add_batches(PlannedDataset& dataset, std::size_t permutations) {
  const auto add = [&](Batch::Kind kind, std::uint32_t repeat, std::size_t total, std::size_t size) {
    for (std::size_t first = 0; first < total; first += size) {
      dataset.batches.push_back({kind, repeat, static_cast<std::uint32_t>(first + 1),
                                 static_cast<std::uint32_t>(std::min(size, total - first))});
    }
  };
  const std::size_t together = dataset.evidence == Evidence::rows
                                   ? std::max<std::size_t>(1, rows_per_batch * dataset.folds / dataset.rows)
                                   : 1;
  for (std::uint32_t repeat = 1; repeat <= dataset.repeats; ++repeat)
    add(Batch::Kind::folds, repeat, dataset.folds, together);
  add(Batch::Kind::permutations, dataset.repeats, permutations, permutations_per_batch);
}

struct MemoryNeed {
  std::size_t own = 0;
  std::size_t shared = 0;  // the scatters that the folds keep
};

MemoryNeed chain_memory(const BuiltChain& chain, const Shape& shape, std::size_t folds) {
  Shape last = shape;
  for (const auto& wrapper : chain.wrappers) last = wrapper->check(last);
  MemoryNeed need{chain.classifier->memory(shape)};
  if (need.own >= scatter_bytes(last)) {
    // As the Sample decides which folds keep their scatter.
    const std::size_t few = last.features <= 4096 ? 24 : 0;
    const std::size_t kept =
        last.features > last.rows ? 1 : std::min(folds, std::max(few, 5 * last.rows / last.features));
    need.shared = kept * scatter_bytes(last);
  }
  return need;
}

class Planner {
 public:
  Planner(const Experiment& experiment, const std::vector<Method>& methods, Plan& plan)
      : experiment_(experiment), methods_(methods), plan_(plan) {
    for (std::size_t m = 0; m < methods.size(); ++m)
      method_hashes_.push_back(method_hash(experiment, experiment.methods[m], methods[m], plan));
  }

  PlannedDataset plan_dataset(const DatasetSpec& spec, const LoadedDataset& loaded) {
    PlannedDataset dataset = describe_dataset(spec, loaded, experiment_.seed);
    for (const Hash& method : method_hashes_) dataset.series.push_back({series_key(dataset, method), "", 0});
    check_metrics(dataset);
    const auto first = loaded.repeat(0);
    try {
      describe_splits(dataset, first->get(), spec.validation);
    } catch (const Infeasible& problem) {
      if (spec.grid_point.empty()) {
        throw InputError(spec.validation.where.line > 0 ? spec.validation.where : spec.source.where,
                         fmt::format("dataset '{}': {}", spec.name, problem.what()),
                         "change its `validation`");
      }
      for (Series& series : dataset.series) series.skipped = problem.what();
      return dataset;
    }
    results_ +=
        (std::size_t{dataset.repeats} * dataset.folds + experiment_.permutations / permutations_per_batch) *
        methods_.size();
    if (results_ > most_results) {
      throw InputError({experiment_.path.string()},
                       fmt::format("the experiment asks for over {} fold results", most_results),
                       "divide it into several configs");
    }
    add_batches(dataset, experiment_.permutations);
    for (std::size_t m = 0; m < methods_.size(); ++m) plan_series(dataset, first->get(), m);
    return dataset;
  }

 private:
  void check_metrics(const PlannedDataset& dataset) const {
    for (const Component& metric : experiment_.metrics)
      check_metric(metric, dataset.name, dataset.classes.size());
    if (std::none_of(methods_.begin(), methods_.end(), std::mem_fn(&Method::is_tuned))) return;
    check_metric(experiment_.tuning.metric, dataset.name, dataset.classes.size());
  }

  std::shared_ptr<const Repeat> first_inner_repeat(const PlannedDataset& dataset,
                                                   const Repeat& repeat) const {
    const Validation& validation = experiment_.tuning.validation;
    try {
      return Training(repeat, 0).inner_repeat(validation, 0);
    } catch (const Infeasible& problem) {
      if (!dataset.grid_point.empty()) throw;
      throw InputError(validation.where.line > 0 ? validation.where : Location{experiment_.path.string()},
                       fmt::format("tuning on dataset '{}': {}", dataset.name, problem.what()),
                       "change the `validation` under `tuning`");
    }
  }

  void plan_series(PlannedDataset& dataset, const Repeat& repeat, std::size_t m) {
    const Method& method = methods_[m];
    const MethodSpec& spec = experiment_.methods[m];
    Series& series = dataset.series[m];
    std::shared_ptr<const Repeat> inner;
    try {
      if (method.is_tuned()) inner = first_inner_repeat(dataset, repeat);
    } catch (const Infeasible& problem) {
      series.skipped = problem.what();
      return;
    }
    const Shape shape = shape_of(repeat.table(), (inner ? *inner : repeat).smallest_training_size());
    series.skipped = infeasibility(method, shape);
    if (!series.skipped.empty() && spec.grid_point.empty() && dataset.grid_point.empty()) {
      throw InputError(spec.where, fmt::format("method '{}' on dataset '{}': {}", spec.name, dataset.name,
                                               series.skipped));
    }
    if (!series.skipped.empty()) return;

    const std::size_t inner_fits =
        inner ? inner->folds() * experiment_.tuning.validation.repeats * method.candidates().size() : 0;
    plan_.fits +=
        std::size_t{dataset.repeats} * dataset.folds * (1 + experiment_.permutations) * (1 + inner_fits);
    for (const ChainLearner& candidate : method.candidates()) {
      if (!infeasibility(*candidate.classifier(), shape).empty()) continue;
      const MemoryNeed need = chain_memory(candidate.chain(), shape, inner ? inner->folds() : repeat.folds());
      series.memory = std::max(series.memory, need.own + (inner ? need.shared : 0));
      if (plan_.reuse) dataset.repeat_memory = std::max(dataset.repeat_memory, need.shared);
    }
  }

  const Experiment& experiment_;
  const std::vector<Method>& methods_;
  Plan& plan_;
  std::vector<Hash> method_hashes_;
  std::size_t results_ = 0;
};

}  // namespace

void check_metric(const Component& metric, const std::string& dataset, std::size_t classes) {
  if (classes == 2 || !planned_metric(metric).traits.two_classes_only) return;
  throw InputError(
      metric.where,
      fmt::format("{} is for two classes, but dataset '{}' has {}", metric.plugin->name, dataset, classes),
      "use a class-averaged metric, such as macro_recall");
}

std::string infeasibility(const Classifier& classifier, const Shape& shape) {
  try {
    classifier.check(shape);
    return "";
  } catch (const Infeasible& problem) {
    return problem.what();
  }
}

std::string infeasibility(const Method& method, const Shape& shape) {
  std::string reason;
  for (const ChainLearner& candidate : method.candidates()) {
    reason = infeasibility(*candidate.classifier(), shape);
    if (reason.empty()) break;
  }
  return reason;
}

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
  for (const Component& metric : experiment.metrics) {
    plan.keeps_scores =
        plan.metrics.emplace_back(planned_metric(metric)).traits.needs_scores || plan.keeps_scores;
  }
  for (const MethodSpec& spec : experiment.methods) plan.methods.push_back(describe_method(spec));
  plan.binaries = binaries_in_use(experiment, methods);

  Planner planner(experiment, methods, plan);
  for (std::size_t d = 0; d < datasets.size(); ++d) {
    PlannedDataset& dataset =
        plan.datasets.emplace_back(planner.plan_dataset(experiment.datasets[d], *datasets[d]));
    const bool shares_table = d > 0 && &datasets[d]->loaded() == &datasets[d - 1]->loaded();
    dataset.table_memory = shares_table ? 0 : datasets[d]->loaded().memory;
  }
  plan.digest = plan_digest(plan);
  return plan;
}

}  // namespace cleave
