#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cleave {

// Of every test and interval.
inline constexpr double significance = 0.05;

// a - b, or 0 if they differ only by rounding, which must never count as evidence.
double difference_of(double a, double b);
std::vector<double> differences_of(std::span<const double> a, std::span<const double> b);

struct Interval {
  double low = 0;
  double high = 0;
};

// The probabilities that a quantity lies below, within and above [-rope, rope].
struct RopeProbabilities {
  double below = 0;
  double within = 0;
  double above = 0;
};

// What n >= 2 folds say of their mean. Their training sets overlap, so the variance of the mean is
// var * (1/n + test rows / training rows), after Nadeau and Bengio. It follows Student's distribution with
// n - 1 degrees of freedom, which is also its posterior (Corani and Benavoli).
class CorrectedMean {
 public:
  CorrectedMean(double mean, double sd, std::size_t folds, double test_over_train);
  static CorrectedMean of(std::span<const double> values, double test_over_train);

  double mean() const { return mean_; }
  double p() const;  // two-sided, against a mean of 0
  Interval interval() const;
  RopeProbabilities probabilities(double rope) const;

 private:
  double probability_beyond(double distance) const;

  double mean_;
  double error_;
  double degrees_;
};

// Wilson's interval for a proportion of independent trials.
Interval wilson_interval(double proportion, double trials);

// Holm's step-down correction, in the order given.
std::vector<double> holm(std::span<const double> p);

// McNemar's exact test, from the rows that only one of two methods got right.
double mcnemar_p(std::size_t only_a, std::size_t only_b);

// How often random signs on the differences give a sum at least as far from 0. Exact unless the differences
// are so many and so large that the sum is as good as normal.
double sign_flip_p(std::span<const std::int64_t> differences);

// Wilcoxon's signed-rank test, two-sided. Zeros are dropped, and ties share their rank.
double wilcoxon_p(std::span<const double> differences);

// Ranks from 1 for the smallest. Values equal but for rounding share the mean of their ranks.
std::vector<double> ranks_of(std::span<const double> values);

struct Friedman {
  std::vector<double> mean_ranks;  // 1 is best
  double statistic = 0;
  double p = 1;
};

// Friedman's test with the tie correction, on each dataset's list of the methods' scores.
Friedman friedman_test(std::span<const std::vector<double>> scores, bool higher_is_better);

// The least difference of mean ranks that Nemenyi's test calls significant.
double critical_difference(std::size_t methods, std::size_t datasets);

}  // namespace cleave
