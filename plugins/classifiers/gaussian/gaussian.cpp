#include "gaussian.hpp"

#include <cleave/affine.hpp>
#include <cleave/errors.hpp>
#include <cleave/lanes.hpp>
#include <cleave/padded_rows.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace cleave::gaussian {
namespace {

// Rows are scored side by side, one in each lane, so that none depends on its neighbours.
constexpr std::size_t panel_rows = 8;
constexpr std::size_t panels = 6;
constexpr std::size_t group = 6;  // of directions: with two vectors of rows, twelve registers hold sums

// Some rows on their way to being scored. Line j of a panel holds feature j of each of its rows.
struct Residuals {
  explicit Residuals(std::size_t features) : lines(panels * features, panel_rows) {}

  std::size_t features() const { return lines.size() / panels; }
  double* first_line(std::size_t row) { return lines[row / panel_rows * features()] + row % panel_rows; }

  PaddedRows lines;
  std::size_t count = 0;
  std::array<double, panels * panel_rows> diagonal{};   // sum_j precision_j r_j^2
  std::array<double, panels * panel_rows> projected{};  // |W'r|^2
};

// Adds the squared products of a group of directions with two vectors of rows.
template <class Lanes>
[[gnu::always_inline]] inline void add_squares(std::span<const double> weights, const double* ahead,
                                               std::size_t row, Residuals& block) {
  constexpr std::size_t width = lanes::width<Lanes>;
  const double* const lines[2] = {block.first_line(row), block.first_line(row + width)};
  Lanes sums[2 * group] = {};
  const double* const end = weights.data() + weights.size();
  std::size_t at = 0;
  for (const double* weight = weights.data(); weight != end; weight += group, at += panel_rows) {
    __builtin_prefetch(ahead++, 0, 2);
    Lanes x[2];
    lanes::load(x[0], lines[0] + at);
    lanes::load(x[1], lines[1] + at);
#pragma GCC unroll 12
    for (std::size_t s = 0; s < 2 * group; ++s) sums[s] += weight[s / 2] * x[s % 2];
  }
#pragma GCC unroll 2
  for (std::size_t v = 0; v < 2; ++v) {
    Lanes total;
    lanes::load(total, &block.projected[row + v * width]);
#pragma GCC unroll 6
    for (std::size_t c = 0; c < group; ++c) total += sums[2 * c + v] * sums[2 * c + v];
    lanes::store(&block.projected[row + v * width], total);
  }
}

template <class Lanes>
[[gnu::always_inline]] inline void sum_projections(const std::vector<arma::mat>& groups, Residuals& block) {
  block.projected.fill(0);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const arma::mat& next = groups[std::min(g + 1, groups.size() - 1)];
    for (std::size_t row = 0; row < block.count; row += 2 * lanes::width<Lanes>) {
      // Each panel fetches its share of the next group.
      add_squares<Lanes>({groups[g].memptr(), groups[g].n_elem},
                         next.memptr() + row / panel_rows * next.n_cols, row, block);
    }
  }
}

CLEAVE_VECTORIZED void project_residuals(const std::vector<arma::mat>& groups, Residuals& block) {
  if (lanes::are_wide()) return sum_projections<lanes::Wide>(groups, block);
  sum_projections<lanes::Narrow>(groups, block);
}

CLEAVE_VECTORIZED void take_residuals(const double* rows, const double* mean, const double* precision,
                                      Residuals& block) {
  const std::size_t features = block.features();
  block.diagonal.fill(0);
  for (std::size_t first = 0; first < block.count; first += panel_rows) {
    // A short last panel repeats its last row.
    const double* row[panel_rows];
    for (std::size_t i = 0; i < panel_rows; ++i)
      row[i] = rows + std::min(first + i, block.count - 1) * features;
    double* __restrict line = block.first_line(first);
    double* __restrict diagonal = &block.diagonal[first];
    for (std::size_t j = 0; j < features; ++j, line += panel_rows) {
      const double centre = mean[j];
      for (std::size_t i = 0; i < panel_rows; ++i) line[i] = row[i][j] - centre;
      if (precision == nullptr) continue;
      for (std::size_t i = 0; i < panel_rows; ++i) diagonal[i] += precision[j] * line[i] * line[i];
    }
  }
}

}  // namespace

Gaussian::Gaussian(arma::vec mean, const arma::mat& directions, arma::vec precision, double constant)
    : mean_(std::move(mean)), precision_(std::move(precision)), constant_(constant) {
  if (directions.n_rows != mean_.n_elem || (!precision_.is_empty() && precision_.n_elem != mean_.n_elem)) {
    throw InputError("the parts of a Gaussian differ in length");
  }
  for (std::size_t first = 0; first < directions.n_cols; first += group) {
    const auto some = directions.cols(first, std::min<std::size_t>(first + group, directions.n_cols) - 1);
    std::size_t length = some.n_rows;
    while (length > 1 && some.row(length - 1).is_zero()) --length;
    arma::mat& weights = groups_.emplace_back(group, length);
    for (std::size_t c = 0; c < some.n_cols; ++c) {
      for (std::size_t j = 0; j < length; ++j) weights.at(c, j) = some.at(j, c);
    }
  }
}

Gaussian::Gaussian(const Value& saved)
    : Gaussian(saved.at("mean").numbers(), to_matrix(saved.at("directions")), saved.at("precision").numbers(),
               saved.at("constant").number()) {}

arma::mat Gaussian::scores(std::span<const Gaussian> gaussians, const arma::mat& rows) {
  arma::mat result(gaussians.size(), rows.n_cols);
  Residuals block(rows.n_rows);
  for (std::size_t k = 0; k < gaussians.size(); ++k) {
    const Gaussian& own = gaussians[k];
    if (rows.n_rows != own.mean_.n_elem) throw InputError("the rows and the model differ in their features");
    const bool low_rank = !own.precision_.is_empty();
    for (std::size_t first = 0; first < rows.n_cols; first += panels * panel_rows) {
      block.count = std::min<std::size_t>(panels * panel_rows, rows.n_cols - first);
      take_residuals(rows.colptr(first), own.mean_.memptr(), low_rank ? own.precision_.memptr() : nullptr,
                     block);
      project_residuals(own.groups_, block);
      for (std::size_t i = 0; i < block.count; ++i) {
        const double distance = low_rank ? block.diagonal[i] - block.projected[i] : block.projected[i];
        result(k, first + i) = own.constant_ - distance / 2;
      }
    }
  }
  return result;
}

Value Gaussian::save() const {
  Value::List directions;
  for (const arma::mat& weights : groups_) {
    for (std::size_t c = 0; c < group; ++c)
      directions.push_back(list_value(arma::mat(arma::resize(weights.row(c), 1, mean_.n_elem))));
  }
  return Value::Map{{"mean", list_value(mean_)},
                    {"directions", std::move(directions)},
                    {"precision", list_value(precision_)},
                    {"constant", constant_}};
}

}  // namespace cleave::gaussian
