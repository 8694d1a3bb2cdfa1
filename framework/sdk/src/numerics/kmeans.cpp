#include <cleave/distances.hpp>
#include <cleave/errors.hpp>
#include <cleave/kmeans.hpp>
#include <cleave/parallel.hpp>
#include <cleave/random.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

// Each point's nearest centre among those offered so far, padded to whole panels.
struct Assignment {
  explicit Assignment(const Points& points)
      : distances(points.panels() * Points::panel_size, HUGE_VAL), centres(distances.size()) {}

  std::vector<double> distances;
  std::vector<std::size_t> centres;
};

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

void offer_centres(const Points& points, const arma::mat& centres, std::size_t first, std::size_t count,
                   Assignment& assignment) {
  std::vector<const double*> queries(count);
  for (std::size_t c = 0; c < count; ++c) queries[c] = centres.colptr(first + c);
  std::vector<double> offered(count * Points::panel_size);
  for (std::size_t panel = 0; panel < points.panels(); ++panel) {
    points.measure(panel, queries, offered.data());
    const std::size_t point = panel * Points::panel_size;
    keep_nearer(offered.data(), first, count, &assignment.distances[point], &assignment.centres[point]);
  }
}

// An index, drawn in proportion to its weight.
std::size_t draw_weighted(const arma::vec& weights, Random& random) {
  double left = random.uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t index = 0;
  for (; index + 1 < weights.size() && left >= weights[index]; ++index) left -= weights[index];
  return index;
}

// Each row's weight times its squared distance to its centre.
arma::vec row_costs(const Assignment& assignment, const arma::vec& weights) {
  return arma::vec(assignment.distances.data(), weights.n_elem) % weights;
}

// Arthur and Vassilvitskii's start: each centre is a row, drawn by what it costs with those before.
arma::mat spread_centres(const arma::mat& rows, const arma::vec& weights, const Points& points,
                         std::size_t count, Random& random, Assignment& assignment) {
  arma::mat centres(rows.n_rows, count);
  for (std::size_t c = 0; c < count; ++c) {
    centres.col(c) = rows.col(draw_weighted(c == 0 ? weights : row_costs(assignment, weights), random));
    offer_centres(points, centres, c, 1, assignment);
  }
  return centres;
}

CLEAVE_VECTORIZED void add_offset(const double* row, const double* centre, double weight,
                                  std::size_t features, double* __restrict total) {
  for (std::size_t j = 0; j < features; ++j) total[j] += weight * (row[j] - centre[j]);
}

// Moves each centre to the mean of its rows, and gives the fall in the sum of squared distances.
double move_centres(const arma::mat& rows, const arma::vec& weights, const Assignment& assignment,
                    arma::mat& centres) {
  arma::mat offsets(centres.n_rows, centres.n_cols);
  std::vector<double> members(centres.n_cols);
  for (std::size_t i = 0; i < rows.n_cols; ++i) {
    const std::size_t c = assignment.centres[i];
    add_offset(rows.colptr(i), centres.colptr(c), weights[i], rows.n_rows, offsets.colptr(c));
    members[c] += weights[i];
  }
  double fall = 0;
  for (std::size_t c = 0; c < centres.n_cols; ++c) {
    if (members[c] == 0) continue;
    fall += arma::dot(offsets.col(c), offsets.col(c)) / members[c];
    centres.col(c) += offsets.col(c) / members[c];
  }
  return fall;
}

}  // namespace

std::size_t kmeans_rows(std::size_t count) { return std::max<std::size_t>(4096, 64 * count); }

std::size_t kmeans_bytes(std::size_t rows, std::size_t features, std::size_t count) {
  return 2 * (std::min(rows, kmeans_rows(count)) + count) * features * sizeof(double);
}

Clustering kmeans(const Sample& sample, std::vector<std::uint32_t> positions, std::size_t count,
                  std::uint64_t seed) {
  if (count > positions.size()) {
    throw Infeasible(
        fmt::format("{} centres cannot be found among {} training rows", count, positions.size()));
  }
  Random random(seed);
  if (positions.size() > kmeans_rows(count)) {
    random.shuffle(positions);
    positions.resize(kmeans_rows(count));
  }
  arma::mat rows(sample.features(), positions.size(), arma::fill::none);
  sample.gather(positions, rows.memptr());
  const Points points(rows);
  const arma::vec weights = sample.weights()(arma::conv_to<arma::uvec>::from(positions));

  Assignment assignment(points);
  Clustering result{.centres = spread_centres(rows, weights, points, count, random, assignment)};
  constexpr std::size_t max_iterations = 300;
  constexpr double tolerance = 1e-4;
  while (++result.iterations < max_iterations) {
    const double total = arma::accu(row_costs(assignment, weights));
    result.converged = move_centres(rows, weights, assignment, result.centres) <= tolerance * total;
    if (result.converged) break;
    assignment = Assignment(points);
    offer_centres(points, result.centres, 0, count, assignment);
  }
  return result;
}

}  // namespace cleave
