#include "analysis/inference/statistics.hpp"

#include "analysis/inference/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

constexpr double rounding_error = 1e-12;
constexpr double most_exact_steps = 4e6;
constexpr double most_gridded_differences = 150;
constexpr double finest_grid = 1e5;  // steps in the sum of all the sizes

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

// On the differences times `scale`, rounded. Sums that rounding may have parted count as equal.
double exact_sign_flip_p(std::span<const double> differences, double scale) {
  std::vector<std::size_t> sizes;
  std::size_t gains = 0;
  std::size_t losses = 0;
  double rounding = 0;
  for (const double difference : differences) {
    if (difference == 0) continue;
    const double size = std::abs(difference) * scale;
    rounding += std::abs(std::round(size) - size);
    sizes.push_back(static_cast<std::size_t>(std::round(size)));
    (difference > 0 ? gains : losses) += sizes.back();
  }
  return std::min(1.0,
                  2 * subset_sum_cdf(sizes, std::min(gains, losses) + static_cast<std::size_t>(rounding)));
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

Spread spread_of(std::span<const double> values) {
  const auto n = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  double squares = 0;
  for (const double value : values) {
    const double deviation = difference_of(value, mean);
    squares += deviation * deviation;
  }
  return {mean, std::sqrt(squares / (n - 1))};
}

double quantile_of(std::span<const double> sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

Student::Student(double degrees)
    : degrees_(degrees), critical_(student_critical(significance / 2, degrees)) {}

double Student::p(double estimate, double error) const {
  return 2 * student_tail(std::abs(estimate) / error, degrees_);
}

Interval Student::interval(double estimate, double error) const {
  return {estimate - critical_ * error, estimate + critical_ * error};
}

RopeProbabilities Student::probabilities(double estimate, double error, double rope) const {
  // Working on the side away from the estimate keeps small probabilities accurate.
  const auto beyond = [&](double distance) { return student_tail(distance / error, degrees_); };
  const double far = beyond(std::abs(estimate) + rope);
  const double near = beyond(rope - std::abs(estimate));
  const double within = std::max(0.0, beyond(std::abs(estimate) - rope) - far);
  return estimate > 0 ? RopeProbabilities{far, within, near} : RopeProbabilities{near, within, far};
}

Interval wilson_interval(double proportion, double trials) {
  const double extra = normal_critical * normal_critical / trials;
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

double sign_flip_p(std::span<const double> differences) {
  double count = 0;
  double sum = 0;
  double size = 0;
  double squares = 0;
  bool are_whole = true;
  for (const double difference : differences) {
    count += difference != 0 ? 1 : 0;
    sum += difference;
    size += std::abs(difference);
    squares += difference * difference;
    are_whole = are_whole && difference == std::trunc(difference);
  }
  if (are_whole && size < 0x1p53 && (size - std::abs(sum)) / 2 * count <= most_exact_steps)
    return exact_sign_flip_p(differences, 1);
  if (count > most_gridded_differences) return 2 * normal_tail(std::abs(sum) / std::sqrt(squares));
  return exact_sign_flip_p(differences, std::min(2 * most_exact_steps / count, finest_grid) / size);
}

std::vector<double> signed_ranks(std::span<const double> differences) {
  std::vector<double> sizes;
  std::vector<double> signs;
  for (const double difference : differences) {
    if (difference == 0) continue;
    sizes.push_back(std::abs(difference));
    signs.push_back(difference > 0 ? 1 : -1);
  }
  std::vector<double> ranks = ranks_of(sizes);
  for (std::size_t i = 0; i < ranks.size(); ++i) ranks[i] *= 2 * signs[i];
  return ranks;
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
