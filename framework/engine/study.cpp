#include "engine/study.hpp"

#include "engine/measures.hpp"
#include "engine/planner.hpp"
#include "engine/rehearsal.hpp"

#include <cleave/parallel.hpp>

#include <mutex>
#include <new>

namespace cleave {
namespace {

using SharedRepeatPtr = std::shared_ptr<const LoadedDataset::SharedRepeat>;

// What every task of a study reads.
struct StudyParts {
  Experiment experiment;
  std::vector<Method> methods;
  LoadedDatasets datasets;
  Plan plan;
  std::optional<Measures> measures;
};

// Turns whatever computing a result throws into that result's failure.
class GuardedTask : public Task {
 public:
  GuardedTask(const StudyParts& study, std::size_t dataset, std::size_t batch)
      : study_(study), dataset_(dataset), batch_(study.plan.datasets.at(dataset).batches.at(batch)) {}

  Result compute(std::size_t method) const final {
    try {
      return compute_or_throw(MethodLearner(study_.methods.at(method), dataset().inner(), study_.plan.reuse));
    } catch (const Infeasible& problem) {
      const Experiment& experiment = study_.experiment;
      const bool is_grid_point =
          !experiment.methods[method].grid_point.empty() || !dataset().spec().grid_point.empty();
      return failed_result(is_grid_point ? Result::Status::skipped : Result::Status::error, problem.what());
    } catch (const std::bad_alloc&) {
      return failed_result(Result::Status::out_of_memory, "the fit ran out of memory");
    } catch (const std::exception& problem) {
      return failed_result(Result::Status::error, problem.what());
    } catch (...) {
      return failed_result(Result::Status::error, "the fit threw something that is not a std::exception");
    }
  }

 protected:
  virtual Result compute_or_throw(const Learner& method) const = 0;

  const LoadedDataset& dataset() const { return *study_.datasets[dataset_]; }
  std::size_t classes() const { return dataset().table().classes.size(); }
  const Measures& measures() const { return *study_.measures; }
  const Plan& plan() const { return study_.plan; }
  const Batch& batch() const { return batch_; }

 private:
  const StudyParts& study_;
  std::size_t dataset_;
  Batch batch_;
};

Evaluation evaluate_alone(const Learner& learner, const Repeat& repeat, std::size_t first, std::size_t last,
                          Keep keep) {
  const std::array learners{&learner};
  return std::move(evaluate_folds(learners, repeat, first, last, keep).front());
}

class FoldsTask : public GuardedTask {
 public:
  FoldsTask(const StudyParts& study, std::size_t dataset, std::size_t batch, SharedRepeatPtr repeat)
      : GuardedTask(study, dataset, batch), repeat_(std::move(repeat)) {}

 private:
  Result compute_or_throw(const Learner& method) const override {
    Evaluation evaluation = evaluate(method);
    if (evaluation.failure) std::rethrow_exception(evaluation.failure);
    Result result;
    result.values = measures().per_fold(evaluation.predictions, classes(), dataset().table().costs);
    result.fit_seconds = evaluation.fit_seconds;
    result.predict_seconds = evaluation.predict_seconds;
    result.diagnostics = std::move(evaluation.diagnostics);
    result.predictions = std::move(evaluation.predictions);
    result.weights = std::move(evaluation.weights);
    result.path = std::move(evaluation.path);
    return result;
  }

  Evaluation evaluate(const Learner& method) const {
    const Repeat& repeat = repeat_->get();
    const Keep keep{.scores = plan().keeps_scores, .diagnostics = true, .weights = plan().keeps_weights};
    const std::size_t first = batch().first - 1;
    if (batch().count > 1) return evaluate_alone(method, repeat, first, first + batch().count, keep);
    const Training& training =
        *training_.get([&] { return std::make_unique<const Training>(repeat, first); });
    return evaluate_fold(method, training, repeat, first, keep);
  }

  SharedRepeatPtr repeat_;
  detail::Lazy<std::unique_ptr<const Training>> training_;
};

class PermutationsTask : public GuardedTask {
 public:
  using GuardedTask::GuardedTask;

 private:
  Result compute_or_throw(const Learner& method) const override {
    std::vector<Result> each(batch().count);
    parallel_for(each.size(), [&](std::size_t i) { each[i] = permute(method, batch().first + i); });
    Result result;
    for (const Result& one : each) {
      result.values.insert(result.values.end(), one.values.begin(), one.values.end());
      result.fit_seconds += one.fit_seconds;
      result.predict_seconds += one.predict_seconds;
    }
    return result;
  }

  Result permute(const Learner& method, std::size_t permutation) const {
    Result result;
    std::vector<Predictions> repeats;
    dataset().for_each_permuted_repeat(permutation, [&](const Repeat& repeat) {
      Evaluation evaluation =
          evaluate_alone(method, repeat, 0, repeat.size(), {.scores = measures().need_scores()});
      if (evaluation.failure) std::rethrow_exception(evaluation.failure);
      repeats.push_back(std::move(evaluation.predictions));
      result.fit_seconds += evaluation.fit_seconds;
      result.predict_seconds += evaluation.predict_seconds;
    });
    result.values = measures().overall(repeats, classes(), dataset().table().costs);
    return result;
  }
};

}  // namespace

struct Study::State : StudyParts {
  std::mutex mutex;
  SharedRepeatPtr latest;  // bridges the gap between one task's end and the next one's start
};

Study::Study(Experiment experiment, const Registry& registry, bool reuse)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.experiment = std::move(experiment);
  for (const MethodSpec& spec : state.experiment.methods) state.methods.emplace_back(spec, registry);
  rehearse_large_datasets(state.experiment, state.methods, registry, reuse);
  state.datasets = load_datasets(state.experiment.datasets, state.experiment, registry, reuse);
  // Held from now, so that the first tasks use the splits that planning draws.
  state.latest = state.datasets.front()->repeat(0);
  state.plan = make_plan(state.experiment, state.datasets, state.methods, reuse);
  state.measures.emplace(state.plan.metrics, registry);
}

Study::~Study() = default;

const Experiment& Study::experiment() const { return state_->experiment; }
const Plan& Study::plan() const { return state_->plan; }

std::unique_ptr<Task> Study::open(std::size_t dataset, std::size_t batch) {
  const Batch& planned = state_->plan.datasets.at(dataset).batches.at(batch);
  if (planned.kind == Batch::Kind::permutations)
    return std::make_unique<PermutationsTask>(*state_, dataset, batch);
  SharedRepeatPtr repeat = state_->datasets[dataset]->repeat(planned.repeat - 1);
  auto task = std::make_unique<FoldsTask>(*state_, dataset, batch, repeat);
  const std::scoped_lock lock(state_->mutex);
  state_->latest.swap(repeat);
  return task;
}

}  // namespace cleave
