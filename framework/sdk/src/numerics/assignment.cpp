#include "numerics/assignment.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::detail {
namespace {

// Short rows are measured as soon as their bounds are read, and many centres' bounds would dwarf the rows.
bool keeps_bounds(std::size_t features, std::size_t centres) {
  return features >= 48 && centres <= 4 * features;
}

CLEAVE_VECTORIZED void keep_nearer(const double* __restrict offered, std::size_t first_centre,
                                   std::size_t count, double* __restrict distances,
                                   std::size_t* __restrict centres) {
  for (std::size_t c = 0; c < count; ++c, offered += Points::panel_size) {
#pragma GCC unroll 1
    for (std::size_t i = 0; i < Points::panel_size; ++i) {
      const bool nearer = offered[i] < distances[i];
      centres[i] = nearer ? first_centre + c : centres[i];
      distances[i] = nearer ? offered[i] : distances[i];
    }
  }
}

}  // namespace

CLEAVE_VECTORIZED double squared_distance(const double* a, const double* b, std::size_t size) {
  lanes::Narrow sums[4]{};
  std::size_t j = 0;
  for (; j + 16 <= size; j += 16) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < 4; ++v) {
      lanes::Narrow x, y;
      lanes::load(x, a + j + 4 * v);
      lanes::load(y, b + j + 4 * v);
      sums[v] += (x - y) * (x - y);
    }
  }
  const lanes::Narrow sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  double total = (sum[0] + sum[1]) + (sum[2] + sum[3]);
  for (; j < size; ++j) total += (a[j] - b[j]) * (a[j] - b[j]);
  return total;
}

Assignment::Assignment(const arma::mat& rows, std::size_t centres)
    : rows_(rows),
      points_(rows),
      squares_(points_.panels() * Points::panel_size, HUGE_VAL),
      nearest_(squares_.size()),
      bounds_(keeps_bounds(rows.n_rows, centres) ? centres : 0, squares_.size()) {}

std::size_t Assignment::bytes(std::size_t rows, std::size_t features, std::size_t centres) {
  return rows * (features + (keeps_bounds(features, centres) ? centres : 0)) * sizeof(double);
}

void Assignment::offer(const arma::mat& centres, std::size_t first, std::size_t last) {
  std::vector<const double*> queries(last - first);
  for (std::size_t c = 0; c < queries.size(); ++c) queries[c] = centres.colptr(first + c);
  std::vector<double> offered(queries.size() * Points::panel_size);
  for (std::size_t panel = 0; panel < points_.panels(); ++panel) {
    points_.measure(panel, queries, offered.data());
    const std::size_t row = panel * Points::panel_size;
    keep_nearer(offered.data(), first, queries.size(), &squares_[row], &nearest_[row]);
    for (std::size_t at = 0; at < offered.size() && !bounds_.is_empty(); ++at)
      bounds_.at(first + at / Points::panel_size, row + at % Points::panel_size) = std::sqrt(offered[at]);
  }
}

void Assignment::follow(const arma::mat& centres, const arma::vec& shifts) {
  if (!bounds_.is_empty()) return follow_by_bounds(centres, shifts);
  std::ranges::fill(squares_, HUGE_VAL);
  offer(centres, 0, centres.n_cols);
}

// A centre has come at most its shift nearer, so few need to be measured again.
void Assignment::follow_by_bounds(const arma::mat& centres, const arma::vec& shifts) {
  for (std::size_t i = 0; i < rows_.n_cols; ++i) {
    double* const bounds = bounds_.colptr(i);
    const std::size_t own = nearest_[i];
    if (shifts[own] > 0) squares_[i] = squared_distance(rows_.colptr(i), centres.colptr(own), rows_.n_rows);
    double least = bounds[own] = std::sqrt(squares_[i]);
    for (std::size_t c = 0; c < centres.n_cols; ++c) {
      if (c == own || (bounds[c] -= shifts[c]) >= least) continue;
      const double square = squared_distance(rows_.colptr(i), centres.colptr(c), rows_.n_rows);
      bounds[c] = std::sqrt(square);
      if (square >= squares_[i]) continue;
      least = bounds[c];
      squares_[i] = square;
      nearest_[i] = c;
    }
  }
}

}  // namespace cleave::detail
