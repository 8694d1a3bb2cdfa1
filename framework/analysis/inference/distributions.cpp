#include "analysis/inference/distributions.hpp"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

#include <cmath>
#include <numbers>

namespace cleave {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using StudentDistribution = boost::math::students_t_distribution<double, InDoubles>;

// P(range <= x) = k * integral of phi(z) (Phi(z + x) - Phi(z))^(k - 1) dz. The integrand is smooth and dies
// away at both ends, so the trapezoid rule reaches rounding error.
double normal_range_cdf(double x, double count) {
  constexpr double step = 0.04;
  constexpr int steps = 225;
  double sum = 0;
  for (int i = -steps; i <= steps; ++i) {
    const double z = i * step;
    sum += std::exp(-z * z / 2) * std::pow(normal_tail(z) - normal_tail(z + x), count - 1);
  }
  return count * sum * step / std::sqrt(2 * std::numbers::pi);
}

}  // namespace

double student_tail(double x, double degrees) { return cdf(complement(StudentDistribution(degrees), x)); }

double chi_squared_tail(double x, double degrees) {
  return cdf(complement(boost::math::chi_squared_distribution<double, InDoubles>(degrees), x));
}

double normal_tail(double x) { return std::erfc(x / std::numbers::sqrt2) / 2; }

double fair_coin_cdf(std::size_t heads, std::size_t tosses) {
  if (heads >= tosses) return 1;
  return boost::math::ibeta(static_cast<double>(tosses - heads), static_cast<double>(heads + 1), 0.5,
                            InDoubles{});
}

double student_critical(double tail, double degrees) {
  return quantile(complement(StudentDistribution(degrees), tail));
}

double normal_range_critical(double tail, std::size_t count) {
  double low = 0;
  double high = 20;
  while (high - low > 1e-12) {
    const double middle = (low + high) / 2;
    (normal_range_cdf(middle, static_cast<double>(count)) < 1 - tail ? low : high) = middle;
  }
  return low;
}

}  // namespace cleave
