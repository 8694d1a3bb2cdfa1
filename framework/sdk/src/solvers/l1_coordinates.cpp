#include "solvers/l1_coordinates.hpp"

#include "solvers/l1_quadratic.hpp"

#include <cleave/random.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::solvers {
namespace {

struct Coordinate {
  std::uint32_t column;
  double slope;  // at the start
  double l1;
  double l2;
  double curvature;
  double start;
  double x;
};

// An active row, as one function sees it.
struct RowUnderDescent {
  double slope = 0;  // what the moves so far add to it
  double curvature = 0;
  double move = 0;
};

struct FunctionUnderDescent {
  std::vector<Coordinate> coordinates;
  std::vector<RowUnderDescent> rows;
};

// Gives the sum of its steps' squared sizes.
double descend_columns(const SparseRows& columns, FunctionUnderDescent& function) {
  RowUnderDescent* const rows = function.rows.data();
  double size = 0;
  for (Coordinate& own : function.coordinates) {
    const SparseRows::Row column = columns[own.column];
    double slope = own.slope + own.l2 * (own.x - own.start);
    for (std::size_t at = 0; at < column.size(); ++at)
      slope += column.values[at] * rows[column.columns[at]].slope;
    const double free = own.x - slope / own.curvature;
    const double next = std::copysign(std::max(std::abs(free) - own.l1 / own.curvature, 0.0), free) + 0.0;
    const double step = next - std::exchange(own.x, next);
    if (step == 0) continue;
    size += own.curvature * step * step;
    for (std::size_t at = 0; at < column.size(); ++at) {
      RowUnderDescent& row = rows[column.columns[at]];
      row.move += step * column.values[at];
      row.slope += step * column.values[at] * row.curvature;
    }
  }
  return size;
}

// The softmax ties a row's functions together through the mean of their moves under p. `others` holds it, and
// during a function's turn that function's part is taken out.
double descend_softmax_columns(const SparseRows& columns, const double* p, const double* weights,
                               FunctionUnderDescent& function, std::vector<double>& others) {
  for (std::size_t i = 0; i < others.size(); ++i) {
    RowUnderDescent& row = function.rows[i];
    row.slope = weights[i] * p[i] * (row.move - others[i]);
    others[i] -= p[i] * row.move;
  }
  const double size = descend_columns(columns, function);
  for (std::size_t i = 0; i < others.size(); ++i) others[i] += p[i] * function.rows[i].move;
  return size;
}

}  // namespace

arma::vec minimize_by_coordinates(const SparseRows& rows, const LossAt& loss, Positions active,
                                  const arma::vec& gradient, const arma::vec& start, const arma::vec& l1,
                                  const arma::vec& l2) {
  const SparseRows columns = rows.subset(active).transposed();
  const double least_curvature = 1e-15 * (arma::accu(loss.curvatures) + loss.total) + 1e-100;
  std::vector<FunctionUnderDescent> functions(loss.slopes.n_cols);
  for (std::size_t f = 0; f < functions.size(); ++f) {
    const arma::vec curvatures = loss.own_curvatures(f);
    functions[f].rows.reserve(active.size());
    for (const std::uint32_t i : active) functions[f].rows.push_back({.curvature = curvatures[i]});
    for (std::uint32_t j = 0; j < columns.rows(); ++j) {
      const std::size_t entry = f * columns.rows() + j;
      if (start[entry] == 0 && std::abs(gradient[entry]) <= (1 + slope_slack) * l1[entry]) continue;
      const SparseRows::Row column = columns[j];
      double curvature = l2[entry] + least_curvature;
      for (std::size_t at = 0; at < column.size(); ++at)
        curvature += column.values[at] * column.values[at] * functions[f].rows[column.columns[at]].curvature;
      functions[f].coordinates.push_back(
          {j, gradient[entry], l1[entry], l2[entry], curvature, start[entry], start[entry]});
    }
  }

  constexpr int max_sweeps = 1000;
  constexpr double share_left = 1e-3;  // of the first sweep's size
  Random random(0);
  std::vector<double> mean_moves(active.size());
  double goal = 0;
  for (int sweep = 0; sweep < max_sweeps; ++sweep) {
    double size = 0;
    for (std::size_t f = 0; f < functions.size(); ++f) {
      random.shuffle(functions[f].coordinates);
      size += functions.size() == 1
                  ? descend_columns(columns, functions[f])
                  : descend_softmax_columns(columns, loss.probabilities.colptr(f), loss.curvatures.memptr(),
                                            functions[f], mean_moves);
    }
    if (sweep == 0) goal = share_left * size;
    if (size <= goal) break;
  }

  arma::vec x = start;
  for (std::size_t f = 0; f < functions.size(); ++f) {
    for (const Coordinate& own : functions[f].coordinates) x[f * columns.rows() + own.column] = own.x;
  }
  return x;
}

}  // namespace cleave::solvers
