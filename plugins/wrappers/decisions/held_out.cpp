#include "held_out.hpp"

#include <cleave/folds.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace cleave::decisions {
namespace {

// Empty if the fold's training set lacks a class, since its scores would mean something else.
arma::mat fold_scores(const Folds& folds, std::size_t fold, const Classifier& classifier) {
  const TrainingSet training = folds.training(fold);
  const std::size_t classes = training.classes().size();
  if (classes < folds.data().classes()) return {};
  const ModelPtr model = classifier.fit(training.sample());
  const std::span<const RowId> rows = folds.test_rows(fold);
  arma::mat scores(classes == 2 ? 1 : classes, rows.size());
  for (std::size_t first = 0; first < rows.size(); first += training.block_rows()) {
    const std::size_t count = std::min(training.block_rows(), rows.size() - first);
    const arma::mat block = training.scores(*model, rows.subspan(first, count));
    scores.cols(first, first + count - 1) = classes == 2 ? arma::mat(two_class_values(block)) : block;
  }
  if (!scores.is_finite()) throw std::runtime_error("an inner model gave a score that is not finite");
  return scores;
}

}  // namespace

HeldOut::HeldOut(const Sample& sample, const Classifier& classifier) {
  const std::size_t repeats = protocol_of(sample).repeats();
  std::vector<double> values;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    const std::shared_ptr<const Folds> folds = inner_folds(sample, repeat);
    std::vector<arma::mat> by_fold(folds->size());
    parallel_for(by_fold.size(),
                 [&](std::size_t fold) { by_fold[fold] = fold_scores(*folds, fold, classifier); });
    for (std::size_t fold = 0; fold < by_fold.size(); ++fold) {
      if (by_fold[fold].is_empty()) continue;
      values.insert(values.end(), by_fold[fold].begin(), by_fold[fold].end());
      for (const RowId row : folds->test_rows(fold)) {
        truth.push_back(folds->data().labels()[row]);
        weights.push_back(folds->data().weight(row) / static_cast<double>(repeats));
      }
    }
  }
  model = classifier.fit(sample);
  if (truth.empty()) {
    model->attention(
        "no inner fold had every class to train on, so nothing was learned from held-out scores");
    truth.resize(sample.classes());
    std::iota(truth.begin(), truth.end(), 0);
    weights.assign(sample.class_counts().begin(), sample.class_counts().end());
    values.resize(truth.size() == 2 ? 2 : truth.size() * truth.size());
  }
  scores = arma::mat(values.data(), values.size() / truth.size(), truth.size());
}

std::vector<HeldOut::Step> HeldOut::steps(std::size_t function) const {
  std::vector<Step> found(truth.size());
  for (std::size_t row = 0; row < truth.size(); ++row) {
    found[row].score = scores.at(function, row);
    (truth[row] == member(function) ? found[row].members : found[row].others) = weights[row];
  }
  std::sort(found.begin(), found.end(), [](const Step& a, const Step& b) { return a.score < b.score; });
  std::size_t last = 0;
  for (std::size_t row = 1; row < found.size(); ++row) {
    if (found[row].score != found[last].score) {
      found[++last] = found[row];
      continue;
    }
    found[last].members += found[row].members;
    found[last].others += found[row].others;
  }
  found.resize(last + 1);
  return found;
}

bool gives_probabilities(const Model& model, const Sample& sample) {
  arma::mat row(sample.features(), 1);
  sample.gather(std::vector<std::uint32_t>{0}, row.memptr());
  return !model.log_probabilities(model.scores(row)).is_empty();
}

}  // namespace cleave::decisions
