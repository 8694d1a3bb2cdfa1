#pragma once

#include <cleave/types.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cleave {

// What a method made of some test rows. With two classes, class 1 is the positive one.
struct Outcomes {
  Outcomes(std::size_t class_count, std::span<const ClassId> true_classes,
           std::span<const ClassId> predicted_classes, std::span<const double> row_scores = {},
           bool scores_are_log_probabilities = false, std::span<const double> row_weights = {},
           std::span<const double> class_costs = {});

  std::size_t rows() const { return truth.size(); }
  double score(std::size_t row, std::size_t k) const { return scores[row * classes + k]; }
  double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }

  std::size_t classes;
  std::span<const ClassId> truth;
  std::span<const ClassId> predicted;  // no_class where rejected
  std::span<const double> scores;      // only if a metric needs them; -inf for a class absent in training
  bool log_probabilities;              // what the scores are
  std::span<const double> weights;     // empty if each row counts once
  std::span<const double> costs;  // the dataset's, of predicting j for class k, at k * classes + j; or empty

  // These count a row as often as its weight.
  double total = 0;
  std::vector<double> actual;   // rows of each class
  std::vector<double> chosen;   // rows predicted as each class
  std::vector<double> correct;  // rows that are both
  double rejected = 0;
};

// For each row, how strongly the method believes in class k: its log-odds if there are probabilities, else
// its score. This is what an ROC curve ranks by.
std::vector<double> evidence_for(const Outcomes& outcomes, std::size_t k);

struct MetricTraits {
  // What the metric is, where that allows an exact test or interval.
  enum class Form : std::uint8_t { other, share_correct, area_under_roc };

  bool higher_is_better = true;
  bool needs_scores = false;
  bool ranks_rows = false;  // compares rows' scores, which means nothing between different models
  bool two_classes_only = false;
  bool needs_probabilities = false;
  bool one_sided = false;  // it ignores one kind of error, so tuning on it alone gives a useless model
  Form form = Form::other;
};

// A plugin that measures predictions.
class Metric {
 public:
  virtual ~Metric() = default;
  virtual MetricTraits traits() const { return {}; }
  // Nothing if the metric is undefined on these rows.
  virtual std::optional<double> measure(const Outcomes& outcomes) const = 0;
  // If it ranks rows: its value over several folds, each ranked apart. By default the mean of those on which
  // it is defined, weighted by their rows.
  virtual std::optional<double> pool(std::span<const Outcomes> folds) const;
};

}  // namespace cleave
