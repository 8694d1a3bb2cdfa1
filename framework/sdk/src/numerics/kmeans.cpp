#include "numerics/assignment.hpp"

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

using detail::Assignment;

// An index, drawn in proportion to its weight.
std::size_t draw_weighted(const arma::vec& weights, Random& random) {
  double left = random.uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t index = 0;
  for (; index + 1 < weights.size() && left >= weights[index]; ++index) left -= weights[index];
  return index;
}

// Arthur and Vassilvitskii's start: each centre is a row, drawn by what it costs with those before. To spare
// a pass for each, a row is drawn by its cost with fewer centres, and kept with the share of that which is
// left.
arma::mat spread_centres(const arma::mat& rows, const arma::vec& weights, std::size_t count, Random& random,
                         Assignment& assignment) {
  constexpr std::size_t most_misses = 4;
  arma::mat centres(rows.n_rows, count);
  centres.col(0) = rows.col(draw_weighted(weights, random));
  for (std::size_t offered = 0, drawn = 1; offered < count;) {
    assignment.offer(centres, offered, drawn);
    offered = drawn;
    const arma::vec squares = assignment.squared_distances();
    const arma::vec costs = squares % weights;
    for (std::size_t misses = 0; drawn < count && misses < most_misses;) {
      const std::size_t row = draw_weighted(costs, random);
      const double needed = random.uniform() * squares[row];
      bool is_kept = true;
      for (std::size_t c = offered; c < drawn && is_kept; ++c)
        is_kept = detail::squared_distance(rows.colptr(row), centres.colptr(c), rows.n_rows) >= needed;
      misses = is_kept ? 0 : misses + 1;
      if (is_kept) centres.col(drawn++) = rows.col(row);
    }
  }
  return centres;
}

CLEAVE_VECTORIZED void add_offset(const double* row, const double* centre, double weight,
                                  std::size_t features, double* __restrict total) {
  for (std::size_t j = 0; j < features; ++j) total[j] += weight * (row[j] - centre[j]);
}

struct Moves {
  arma::vec lengths;
  double fall = 0;  // in the sum of squared distances
};

// Each to the mean of its rows.
Moves move_centres(const arma::mat& rows, const arma::vec& weights, const Assignment& assignment,
                   arma::mat& centres) {
  arma::mat offsets(centres.n_rows, centres.n_cols);
  std::vector<double> members(centres.n_cols);
  for (std::size_t i = 0; i < rows.n_cols; ++i) {
    const std::size_t c = assignment.centre(i);
    add_offset(rows.colptr(i), centres.colptr(c), weights[i], rows.n_rows, offsets.colptr(c));
    members[c] += weights[i];
  }
  Moves moves{arma::vec(centres.n_cols)};
  for (std::size_t c = 0; c < centres.n_cols; ++c) {
    if (members[c] == 0) continue;
    const double square = arma::dot(offsets.col(c), offsets.col(c));
    moves.lengths[c] = std::sqrt(square) / members[c];
    moves.fall += square / members[c];
    centres.col(c) += offsets.col(c) / members[c];
  }
  return moves;
}

}  // namespace

std::size_t kmeans_rows(std::size_t count) { return std::max<std::size_t>(4096, 64 * count); }

std::size_t kmeans_bytes(std::size_t rows, std::size_t features, std::size_t count) {
  const std::size_t drawn = std::min(rows, kmeans_rows(count));
  return (drawn + 2 * count) * features * sizeof(double) + Assignment::bytes(drawn, features, count);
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
  const arma::vec weights = sample.weights()(arma::conv_to<arma::uvec>::from(positions));

  Assignment assignment(rows, count);
  Clustering result{.centres = spread_centres(rows, weights, count, random, assignment)};
  constexpr std::size_t max_iterations = 300;
  constexpr double tolerance = 1e-4;
  while (++result.iterations < max_iterations) {
    const double total = arma::dot(assignment.squared_distances(), weights);
    const Moves moves = move_centres(rows, weights, assignment, result.centres);
    result.converged = moves.fall <= tolerance * total;
    if (result.converged) break;
    assignment.follow(result.centres, moves.lengths);
  }
  return result;
}

}  // namespace cleave
