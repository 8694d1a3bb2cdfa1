#include <cleave/lasso.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cleave::solvers {
namespace {

// Downwards, so that the first c still keeps every feature out.
double to_three_digits(double value) {
  const int exponent = static_cast<int>(std::floor(std::log10(value))) - 2;
  const double digits = std::floor(value / std::pow(10.0, exponent) * (1 + 1e-12));
  return std::stod(fmt::format("{}e{}", digits, exponent));
}

// Whether rows agree in most features, as sparse ones do however they are held, centred or scaled.
bool rows_mostly_agree(const Sample& sample) {
  constexpr std::size_t pairs = 8;
  arma::mat rows(sample.features(), 2);
  std::size_t differences = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const auto first = static_cast<std::uint32_t>(pair * sample.size() / (2 * pairs));
    sample.gather(std::array{first, static_cast<std::uint32_t>(first + sample.size() / 2)}, rows.memptr());
    differences += arma::accu(rows.col(0) != rows.col(1));
  }
  return 5 * differences <= pairs * sample.features();
}

}  // namespace

double declare_l1_ratio(Parameters& parameters) {
  return parameters.number(
      "l1_ratio", 0, {.low = 0, .high = 1},
      "The share of the penalty that is on |w|_1, and sets weights to 0; 1 is the lasso");
}

double steepest_class_slope(const Sample& sample) {
  return arma::max(arma::max(arma::abs(sample.centred_means()), 0) % sample.class_counts().t());
}

std::vector<double> penalty_path(const Sample& sample, double l1_ratio, double steepest) {
  const arma::vec squares = arma::nonzeros(sample.total_squares());
  if (squares.is_empty()) return {1};
  // A ridge runs from outweighing all the features' spread to far below a typical direction's.
  const double directions_per_feature =
      std::min(1.0, static_cast<double>(sample.size()) / static_cast<double>(squares.n_elem));
  double first = 1 / arma::accu(squares);
  double last = std::min(1e5 * directions_per_feature / arma::median(squares), 1e16 * first);
  // On large sparse rows, each tenfold c past this takes several times as long, for little change. A few
  // columns in large units must not cut the path short for the words.
  if (std::min<std::size_t>(sample.size(), squares.n_elem) > 512 && rows_mostly_agree(sample)) {
    const double wide_spread = arma::vec(arma::sort(squares))[squares.n_elem * 99 / 100];
    last = std::min(last, 300 * sample.total_weight() / arma::accu(arma::clamp(squares, 0, wide_spread)));
  }
  std::size_t count = 20;
  if (l1_ratio > 0 && steepest > 0) {
    // Wide rows are soon fitted perfectly, and a lighter penalty then changes little.
    last = (sample.is_wide() ? 1e2 : 1e4) / steepest;
    first = std::max(l1_ratio, 1e-3) / steepest;
    count = most_penalties;
  }
  std::vector<double> path(count);
  for (std::size_t i = 0; i < count; ++i)
    path[i] = to_three_digits(
        first * std::pow(last / first, static_cast<double>(i) / static_cast<double>(count - 1)));
  return path;
}

}  // namespace cleave::solvers
