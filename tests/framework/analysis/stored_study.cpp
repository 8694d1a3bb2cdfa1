#include "framework/analysis/stored_study.hpp"

#include "store/writer.hpp"

#include <algorithm>

namespace cleave::testing {
namespace {

std::string family_of(const std::string& name) { return name.substr(0, name.find('[')); }

Predictions predictions_of(std::string_view correct) {
  Predictions predictions;
  for (std::uint32_t row = 0; row < correct.size(); ++row) {
    predictions.rows.push_back(row + 1);
    predictions.truth.push_back(1);
    predictions.predicted.push_back(correct[row] - '0');
  }
  predictions.majorities = {1};
  predictions.fold_sizes = {static_cast<std::uint32_t>(correct.size())};
  return predictions;
}

std::vector<double> pooled_share(const Plan& plan, const PlannedDataset& data,
                                 const Predictions& predictions) {
  if (data.evidence == Evidence::rows && plan.metrics[0].traits.ranks_rows) return {no_value};
  double correct = 0;
  for (std::size_t row = 0; row < predictions.truth.size(); ++row) {
    if (predictions.predicted[row] == predictions.truth[row]) ++correct;
  }
  return {correct / static_cast<double>(predictions.truth.size())};
}

}  // namespace

StoredStudy::StoredStudy(const std::vector<std::string>& methods, const std::string& metric,
                         MetricTraits traits) {
  plan.experiment = "study";
  if (metric == "accuracy") traits.form = MetricTraits::Form::share_correct;
  if (metric == "roc_auc") traits.form = MetricTraits::Form::area_under_roc;
  plan.metrics = {{metric, traits, {}}};
  for (const std::string& name : methods) plan.methods.push_back({name, family_of(name), {"plugin"}, {}});
}

PlannedDataset& StoredStudy::add_dataset(const std::string& name, Scheme scheme, std::uint32_t folds) {
  PlannedDataset& data = plan.datasets.emplace_back();
  data.name = name;
  data.family = family_of(name);
  data.data = Hasher().add(name).digest();
  data.origin = Hasher().add("file").add(data.family).digest();
  data.classes = {"no", "yes"};
  data.class_rows = {20, 20};
  data.scheme = std::array{"kfold", "holdout", "leave_one_out", "resubstitution"}[static_cast<int>(scheme)];
  if (scheme == Scheme::leave_one_out) data.evidence = Evidence::rows;
  if (scheme == Scheme::resubstitution) data.evidence = Evidence::none;
  data.folds = folds;
  data.test_rows = 4;
  data.train_rows = 4.0 * std::max(1U, folds - 1);
  for (std::uint32_t fold = 1; fold <= folds; ++fold) data.batches.push_back({.first = fold});
  for (const PlannedMethod& method : plan.methods) {
    data.series.push_back({Hasher().add(plan.experiment).add(name).add(method.name).digest(), "", 0});
  }
  return data;
}

void StoredStudy::add_folds(std::size_t method, const std::vector<double>& values) {
  for (std::size_t fold = 0; fold < values.size(); ++fold) {
    Result result;
    result.values = {values[fold]};
    result.predictions = predictions_of("1110");
    added_.push_back({plan.datasets.size() - 1, method, fold, result});
  }
}

void StoredStudy::add_rows(std::size_t method, std::string_view correct,
                           const std::vector<std::uint32_t>& groups) {
  Result result;
  result.predictions = predictions_of(correct);
  result.predictions.groups = groups;
  result.values = pooled_share(plan, plan.datasets.back(), result.predictions);
  added_.push_back({plan.datasets.size() - 1, method, 0, result});
}

void StoredStudy::add_permutations(std::size_t method, const std::vector<double>& values) {
  Result result;
  result.values = values;
  added_.push_back({plan.datasets.size() - 1, method, plan.datasets.back().batches.size() - 1, result});
}

void StoredStudy::store() {
  if (added_.empty()) return;
  Writer writer(scratch / "study.db");
  for (Added& added : added_) writer.add(added.dataset, added.method, added.batch, std::move(added.result));
  added_.clear();
  plan.digest = Hasher().add(plan.experiment).digest();
  RunRecord run;
  run.uid = run.experiment = plan.experiment;
  writer.commit(plan, run, pooled_share);
}

Finished StoredStudy::cleave(Words arguments) {
  store();
  arguments.insert(arguments.end(), {"--db", "study.db"});
  Finished finished = scratch.cleave(arguments);
  std::string& out = finished.out;
  std::replace(out.begin(), out.end(), '\n', ' ');
  out.erase(std::unique(out.begin(), out.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
            out.end());
  return finished;
}

}  // namespace cleave::testing
