#include "loss.hpp"

#include <algorithm>
#include <cmath>

namespace cleave::newton {
namespace {

LossAt loss_shaped_like(const arma::mat& values) {
  return {.slopes = arma::mat(values.n_rows, values.n_cols, arma::fill::none),
          .curvatures = arma::mat(values.n_rows, values.n_cols, arma::fill::none)};
}

// Works with the odds against the likeliest class, which keep their digits when its probability is near 1.
double softmax_row(const double* g, std::size_t classes, std::size_t label, double* p, double* slopes) {
  const auto top = static_cast<std::size_t>(std::max_element(g, g + classes) - g);
  double odds = 0;
  for (std::size_t k = 0; k < classes; ++k) {
    if (k != top) odds += p[k] = std::exp(g[k] - g[top]);
  }
  p[top] = 1;
  const double share = 1 / (1 + odds);
  for (std::size_t k = 0; k < classes; ++k) slopes[k] = p[k] *= share;
  slopes[label] = label == top ? -odds * share : p[label] - 1;
  return std::log1p(odds) + (g[top] - g[label]);
}

}  // namespace

void LossAt::apply_hessian(Positions rows, double* values) const {
  const std::size_t functions = curvatures.n_rows;
  if (functions == 1) {
    for (std::size_t i = 0; i < rows.size(); ++i) values[i] *= curvatures[rows[i]];
    return;
  }
  for (const std::uint32_t row : rows) {
    const double* p = curvatures.colptr(row);
    double mean = 0;
    for (std::size_t k = 0; k < functions; ++k) mean += p[k] * values[k];
    for (std::size_t k = 0; k < functions; ++k) values[k] = p[k] * (values[k] - mean);
    values += functions;
  }
}

arma::mat LossAt::hessian_diagonals() const {
  if (curvatures.n_rows == 1) return curvatures;
  return curvatures % (1 - curvatures);
}

std::vector<std::uint32_t> LossAt::active_rows() const {
  std::vector<std::uint32_t> rows(slopes.n_cols);
  std::size_t count = 0;
  for (std::uint32_t row = 0; row < slopes.n_cols; ++row) {
    rows[count] = row;
    count += static_cast<std::size_t>(slopes.n_rows > 1 || slopes[row] != 0);
  }
  rows.resize(count);
  return rows;
}

Loss squared_hinge_loss(arma::rowvec signs) {
  return [t = std::move(signs)](const arma::mat& values) {
    LossAt loss = loss_shaped_like(values);
    double total = 0;
    for (std::size_t i = 0; i < values.n_elem; ++i) {
      const double gap = 1 - t[i] * values[i];
      const auto active = static_cast<double>(gap > 0);
      total += active * gap * gap;
      loss.slopes[i] = -2 * t[i] * active * gap;
      loss.curvatures[i] = 2 * active;
    }
    loss.total = total;
    return loss;
  };
}

Loss logistic_loss(arma::rowvec signs) {
  return [t = std::move(signs)](const arma::mat& values) {
    LossAt loss = loss_shaped_like(values);
    for (std::size_t i = 0; i < values.n_elem; ++i) {
      const double margin = t[i] * values[i];
      const double odds = std::exp(-std::abs(margin));
      const double likelier = 1 / (1 + odds);
      loss.total += std::log1p(odds) - std::min(margin, 0.0);
      loss.slopes[i] = -t[i] * (margin > 0 ? odds : 1) * likelier;
      loss.curvatures[i] = odds * likelier * likelier;
    }
    return loss;
  };
}

Loss softmax_loss(std::vector<ClassId> labels) {
  return [classes = std::move(labels)](const arma::mat& values) {
    LossAt loss = loss_shaped_like(values);
    for (std::size_t i = 0; i < values.n_cols; ++i) {
      loss.total += softmax_row(values.colptr(i), values.n_rows, static_cast<std::size_t>(classes[i]),
                                loss.curvatures.colptr(i), loss.slopes.colptr(i));
    }
    return loss;
  };
}

}  // namespace cleave::newton
