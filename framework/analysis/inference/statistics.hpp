#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace cleave {

// Of every test and interval.
inline constexpr double significance = 0.05;
inline constexpr double normal_critical = 1.959963984540054;  // the quantile at 1 - significance / 2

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

// The standard deviation has the divisor n - 1, and is 0 if the values differ only by rounding.
struct Spread {
  double mean = 0;
  double sd = 0;
};
Spread spread_of(std::span<const double> values);

// The value with that share of the others below it.
double quantile_of(std::span<const double> sorted, double share);

// What an estimate says of the truth, if its distance from it in standard errors follows Student's
// distribution: with infinite degrees of freedom, the normal one. The error must be above 0.
class Student {
 public:
  explicit Student(double degrees);

  double degrees() const { return degrees_; }
  double critical() const { return critical_; }   // the errors that an interval reaches on each side
  double p(double estimate, double error) const;  // two-sided, against a truth of 0
  Interval interval(double estimate, double error) const;
  RopeProbabilities probabilities(double estimate, double error, double rope) const;

 private:
  double degrees_;
  double critical_;
};

// Wilson's interval for a proportion of independent trials.
Interval wilson_interval(double proportion, double trials);

// Holm's step-down correction, in the order given.
std::vector<double> holm(std::span<const double> p);

// McNemar's exact test, from the rows that only one of two methods got right.
double mcnemar_p(std::size_t only_a, std::size_t only_b);

// How often random signs on the differences give a sum at least as far from 0. Exact for small whole numbers;
// others are rounded to a fine grid, unless they are so many that the sum is as good as normal.
double sign_flip_p(std::span<const double> differences);

// The ranks of the differences' sizes, with their signs, doubled to make shared ones whole. Zeros are
// dropped. The sign-flip test on these is Wilcoxon's signed-rank test.
std::vector<double> signed_ranks(std::span<const double> differences);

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
