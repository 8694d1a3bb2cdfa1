#include <cleave/loss.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>

namespace cleave::solvers {
namespace {

CLEAVE_VECTORIZED void apply_softmax_hessian(const double* __restrict p, std::size_t stride,
                                             std::size_t classes, const double* __restrict curvatures,
                                             std::size_t count, double* __restrict values) {
  constexpr std::size_t step = 128;
  for (std::size_t first = 0; first < count; first += step) {
    const std::size_t length = std::min(step, count - first);
    double means[step] = {};
    for (std::size_t k = 0; k < classes; ++k) {
      for (std::size_t i = 0; i < length; ++i)
        means[i] += p[k * stride + first + i] * values[k * count + first + i];
    }
    for (std::size_t k = 0; k < classes; ++k) {
      double* const own = values + k * count + first;
      for (std::size_t i = 0; i < length; ++i)
        own[i] = curvatures[first + i] * p[k * stride + first + i] * (own[i] - means[i]);
    }
  }
}

CLEAVE_VECTORIZED void multiply_each(const double* __restrict factors, std::size_t count,
                                     double* __restrict values) {
  for (std::size_t i = 0; i < count; ++i) values[i] *= factors[i];
}

CLEAVE_VECTORIZED void softmax_curvatures(const double* p, const double* curvatures, std::size_t count,
                                          double* __restrict out) {
  for (std::size_t i = 0; i < count; ++i) out[i] = curvatures[i] * p[i] * (1 - p[i]);
}

// A row's slopes are its weight times p less its label's indicator, so the least is that of its own class.
CLEAVE_VECTORIZED void lean_rows(const double* __restrict slopes, const double* __restrict weights,
                                 std::size_t rows, std::size_t classes, double share, double* __restrict p) {
  constexpr std::size_t step = 256;
  for (std::size_t first = 0; first < rows; first += step) {
    const std::size_t length = std::min(step, rows - first);
    double amounts[step] = {};
    for (std::size_t k = 0; k < classes; ++k) {
      const double* const own = slopes + k * rows + first;
      for (std::size_t i = 0; i < length; ++i) amounts[i] = own[i] < amounts[i] ? own[i] : amounts[i];
    }
    for (std::size_t i = 0; i < length; ++i)
      amounts[i] = share * amounts[i] / weights[first + i] / weights[first + i];
    for (std::size_t k = 0; k < classes; ++k) {
      for (std::size_t i = 0; i < length; ++i)
        p[k * rows + first + i] += amounts[i] * slopes[k * rows + first + i];
    }
  }
}

}  // namespace

void LossAt::apply_hessian(Positions rows, double* moves) const {
  if (!probabilities.is_empty()) {
    return apply_softmax_hessian(&probabilities[rows.front()], probabilities.n_rows, probabilities.n_cols,
                                 &curvatures[rows.front()], rows.size(), moves);
  }
  if (rows.back() - rows.front() + 1 == rows.size())
    return multiply_each(&curvatures[rows.front()], rows.size(), moves);
  for (std::size_t i = 0; i < rows.size(); ++i) moves[i] *= curvatures[rows[i]];
}

void LossAt::lean_to_labels(double promise) {
  if (promise <= 0.01) return;
  const double share = std::min(promise, 0.3);
  lean_rows(slopes.memptr(), curvatures.memptr(), probabilities.n_rows, probabilities.n_cols, share,
            probabilities.memptr());
}

arma::vec LossAt::own_curvatures(std::size_t function) const {
  if (probabilities.is_empty()) return curvatures;
  arma::vec own(curvatures.n_elem, arma::fill::none);
  softmax_curvatures(probabilities.colptr(function), curvatures.memptr(), own.n_elem, own.memptr());
  return own;
}

arma::mat LossAt::hessian_diagonals() const {
  arma::mat diagonals(arma::size(slopes), arma::fill::none);
  for (std::size_t f = 0; f < diagonals.n_cols; ++f) diagonals.col(f) = own_curvatures(f);
  return diagonals;
}

std::vector<std::uint32_t> LossAt::active_rows() const {
  std::vector<std::uint32_t> rows(curvatures.n_elem);
  std::size_t count = 0;
  for (std::uint32_t row = 0; row < curvatures.n_elem; ++row) {
    rows[count] = row;
    count += static_cast<std::size_t>(curvatures[row] != 0);
  }
  rows.resize(count);
  return rows;
}

LossAt Loss::at_best_constants(std::size_t rows) const {
  const arma::mat values = arma::repmat(best_constants.t(), rows, 1);
  LossAt found;
  move(values, values, 0, found);
  return found;
}

}  // namespace cleave::solvers
