#include "analysis/statistics.hpp"

#include "analysis/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

constexpr double rounding_error = 1e-12;
constexpr double most_exact_steps = 4e6;

std::vector<std::size_t> rising_order(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return values[a] < values[b]; });
  return order;
}

// The probability that a random subset of the sizes sums to at most `limit`.
double subset_sum_cdf(std::span<const std::size_t> sizes, std::size_t limit) {
  std::vector<double> mass(limit + 1);
  mass[0] = 1;
  for (const std::size_t size : sizes) {
    for (std::size_t sum = limit + 1; sum-- > 0;)
      mass[sum] = (mass[sum] + (sum < size ? 0 : mass[sum - size])) / 2;
  }
  return std::accumulate(mass.begin(), mass.end(), 0.0);
}

}  // namespace

double difference_of(double a, double b) {
  if (a == b) return 0;
  const double difference = a - b;
  const double size = std::max({1.0, std::abs(a), std::abs(b)});
  return std::isfinite(difference) && std::abs(difference) <= rounding_error * size ? 0 : difference;
}

std::vector<double> differences_of(std::span<const double> a, std::span<const double> b) {
  std::vector<double> differences(a.size());
  std::transform(a.begin(), a.end(), b.begin(), differences.begin(), difference_of);
  return differences;
}

CorrectedMean::CorrectedMean(double mean, double sd, std::size_t folds, double test_over_train)
    : mean_(mean),
      error_(sd * std::sqrt(1 / static_cast<double>(folds) + test_over_train)),
      degrees_(static_cast<double>(folds - 1)) {}

CorrectedMean CorrectedMean::of(std::span<const double> values, double test_over_train) {
  const auto n = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / (n - 1)), values.size(), test_over_train};
}

// That the true mean exceeds the observed one by more than the distance. Without spread, it equals it.
double CorrectedMean::probability_beyond(double distance) const {
  if (error_ == 0) return distance < 0 ? 1 : 0;
  return student_tail(distance / error_, degrees_);
}

double CorrectedMean::p() const { return mean_ == 0 ? 1 : 2 * probability_beyond(std::abs(mean_)); }

Interval CorrectedMean::interval() const {
  const double reach = error_ * student_critical(significance / 2, degrees_);
  return {mean_ - reach, mean_ + reach};
}

RopeProbabilities CorrectedMean::probabilities(double rope) const {
  // Working on the side away from the mean keeps small probabilities accurate.
  const double far = probability_beyond(std::abs(mean_) + rope);
  const double near = probability_beyond(rope - std::abs(mean_));
  const double not_near = error_ == 0 ? 1 - near : probability_beyond(std::abs(mean_) - rope);
  const double within = std::max(0.0, not_near - far);
  return mean_ > 0 ? RopeProbabilities{far, within, near} : RopeProbabilities{near, within, far};
}

Interval wilson_interval(double proportion, double trials) {
  constexpr double z = 1.959963984540054;  // the normal quantile at 1 - significance / 2
  const double extra = z * z / trials;
  const double centre = proportion + extra / 2;
  const double reach = std::sqrt(extra * (proportion * (1 - proportion) + extra / 4));
  return {(centre - reach) / (1 + extra), (centre + reach) / (1 + extra)};
}

std::vector<double> holm(std::span<const double> p) {
  std::vector<double> corrected(p.size());
  auto remaining = static_cast<double>(p.size());
  double highest = 0;
  for (const std::size_t index : rising_order(p)) {
    highest = std::max(highest, std::min(1.0, p[index] * remaining--));
    corrected[index] = highest;
  }
  return corrected;
}

double mcnemar_p(std::size_t only_a, std::size_t only_b) {
  return std::min(1.0, 2 * fair_coin_cdf(std::min(only_a, only_b), only_a + only_b));
}

double sign_flip_p(std::span<const std::int64_t> differences) {
  std::vector<std::size_t> sizes;
  std::size_t gains = 0;
  std::size_t losses = 0;
  double squares = 0;
  for (const std::int64_t difference : differences) {
    if (difference == 0) continue;
    sizes.push_back(static_cast<std::size_t>(std::abs(difference)));
    (difference > 0 ? gains : losses) += sizes.back();
    squares += std::pow(static_cast<double>(difference), 2);
  }
  const std::size_t smaller = std::min(gains, losses);
  if (static_cast<double>(smaller * sizes.size()) <= most_exact_steps) {
    return std::min(1.0, 2 * subset_sum_cdf(sizes, smaller));
  }
  return 2 * normal_tail(static_cast<double>(gains + losses - 2 * smaller) / std::sqrt(squares));
}

// It is the sign-flip test on the signed ranks, doubled to make shared ones whole.
double wilcoxon_p(std::span<const double> differences) {
  std::vector<double> sizes;
  std::vector<std::int64_t> signed_ranks;
  for (const double difference : differences) {
    if (difference == 0) continue;
    sizes.push_back(std::abs(difference));
    signed_ranks.push_back(difference > 0 ? 1 : -1);
  }
  const std::vector<double> ranks = ranks_of(sizes);
  for (std::size_t i = 0; i < ranks.size(); ++i) signed_ranks[i] *= std::llround(2 * ranks[i]);
  return sign_flip_p(signed_ranks);
}

std::vector<double> ranks_of(std::span<const double> values) {
  const std::vector<std::size_t> order = rising_order(values);
  std::vector<double> ranks(values.size());
  for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && difference_of(values[order[end]], values[order[first]]) == 0) ++end;
    for (std::size_t i = first; i < end; ++i) ranks[order[i]] = static_cast<double>(first + 1 + end) / 2;
  }
  return ranks;
}

// With ranks r centred on (k + 1) / 2, chi-squared = (k - 1) * sum over methods of (sum of r)^2 / sum of r^2.
// Ties shrink the divisor, which is the tie correction.
Friedman friedman_test(std::span<const std::vector<double>> scores, bool higher_is_better) {
  const auto methods = static_cast<double>(scores.front().size());
  const double middle = (methods + 1) / 2;
  std::vector<double> sums(scores.front().size());
  double spread = 0;
  for (const std::vector<double>& dataset : scores) {
    const std::vector<double> ranks = ranks_of(dataset);
    for (std::size_t method = 0; method < ranks.size(); ++method) {
      const double centred = higher_is_better ? middle - ranks[method] : ranks[method] - middle;
      sums[method] += centred;
      spread += centred * centred;
    }
  }
  Friedman result;
  for (const double sum : sums) {
    const auto datasets = static_cast<double>(scores.size());
    result.mean_ranks.push_back((middle * datasets + sum) / datasets);
    if (spread > 0) result.statistic += (methods - 1) * sum * sum / spread;
  }
  result.p = chi_squared_tail(result.statistic, methods - 1);
  return result;
}

double critical_difference(std::size_t methods, std::size_t datasets) {
  const auto k = static_cast<double>(methods);
  return normal_range_critical(significance, methods) *
         std::sqrt(k * (k + 1) / (12 * static_cast<double>(datasets)));
}

}  // namespace cleave
