#include "gaussian.hpp"

#include <cleave/affine.hpp>
#include <cleave/errors.hpp>
#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>

namespace cleave::gaussian {
namespace {

constexpr std::size_t scored_together = 32;

// Some rows on their way to being scored.
struct Residuals {
  explicit Residuals(std::size_t features) : rows(scored_together, features), weighted(1, features) {}

  PaddedRows rows;
  PaddedRows weighted;
  std::size_t count = 0;
  std::array<double, scored_together> diagonal{};   // sum_j precision_j r_j^2
  std::array<double, scored_together> projected{};  // |W'r|^2
};

template <class Lanes>
[[gnu::always_inline]] inline void sum_projections(const PaddedRows& directions, const std::size_t* lengths,
                                                   Residuals& block) {
  constexpr std::size_t together = lanes::width<Lanes> / 2;
  block.projected.fill(0);
  for (std::size_t first = 0; first < directions.size(); first += together) {
    const double* left[together];
    for (std::size_t a = 0; a < together; ++a) left[a] = directions[first + a];
    for (std::size_t i = 0; i < block.count; i += 4) {
      const double* const right[]{block.rows[i], block.rows[i + 1], block.rows[i + 2], block.rows[i + 3]};
      double products[together * 4];
      lanes::dot_tile<Lanes, together, 4>(left, right, lengths[first / 4], products);
      lanes::Narrow total;
      lanes::load(total, &block.projected[i]);
      for (std::size_t a = 0; a < together; ++a) {
        lanes::Narrow values;
        lanes::load(values, products + 4 * a);
        total += values * values;
      }
      lanes::store(&block.projected[i], total);
    }
  }
}

CLEAVE_VECTORIZED void project_residuals(const PaddedRows& directions, const std::size_t* lengths,
                                         Residuals& block) {
  if (lanes::are_wide()) return sum_projections<lanes::Wide>(directions, lengths, block);
  sum_projections<lanes::Narrow>(directions, lengths, block);
}

CLEAVE_VECTORIZED void take_residuals(const double* rows, const double* mean, const double* precision,
                                      Residuals& block) {
  const std::size_t features = block.rows.length();
  double* const weighted = block.weighted[0];
  for (std::size_t i = 0; i < block.count; ++i, rows += features) {
    double* const residual = block.rows[i];
    for (std::size_t j = 0; j < features; ++j) residual[j] = rows[j] - mean[j];
    if (precision == nullptr) continue;
    for (std::size_t j = 0; j < features; ++j) weighted[j] = precision[j] * residual[j];
    lanes::dot_tile<lanes::Narrow, 1, 1>(&weighted, &residual, block.rows.stride(), &block.diagonal[i]);
  }
}

}  // namespace

Gaussian::Gaussian(arma::vec mean, const arma::mat& directions, arma::vec precision, double constant)
    : mean_(std::move(mean)),
      directions_((directions.n_cols + 3) / 4 * 4, directions.n_rows),
      lengths_(directions_.size() / 4),
      precision_(std::move(precision)),
      constant_(constant) {
  if (directions.n_rows != mean_.n_elem || (!precision_.is_empty() && precision_.n_elem != mean_.n_elem)) {
    throw InputError("the parts of a Gaussian differ in length");
  }
  for (std::size_t c = 0; c < directions.n_cols; ++c) {
    std::size_t length = directions.n_rows;
    while (length > 0 && directions.at(length - 1, c) == 0) --length;
    std::copy_n(directions.colptr(c), length, directions_[c]);
    lengths_[c / 4] = std::max(lengths_[c / 4], (length + 7) / 8 * 8);
  }
}

Gaussian::Gaussian(const Value& saved)
    : Gaussian(saved.at("mean").numbers(), to_matrix(saved.at("directions")), saved.at("precision").numbers(),
               saved.at("constant").number()) {}

arma::rowvec Gaussian::scores(const arma::mat& rows) const {
  if (rows.n_rows != mean_.n_elem) throw InputError("the rows and the model differ in their features");
  const bool low_rank = !precision_.is_empty();
  arma::rowvec result(rows.n_cols);
  Residuals block(rows.n_rows);
  for (std::size_t first = 0; first < rows.n_cols; first += scored_together) {
    block.count = std::min<std::size_t>(scored_together, rows.n_cols - first);
    take_residuals(rows.colptr(first), mean_.memptr(), low_rank ? precision_.memptr() : nullptr, block);
    project_residuals(directions_, lengths_.data(), block);
    for (std::size_t i = 0; i < block.count; ++i) {
      result[first + i] =
          constant_ - (low_rank ? block.diagonal[i] - block.projected[i] : block.projected[i]) / 2;
    }
  }
  return result;
}

Value Gaussian::save() const {
  Value::List directions;
  for (std::size_t c = 0; c < directions_.size(); ++c)
    directions.push_back(list_value(std::span(directions_[c], mean_.n_elem)));
  return Value::Map{{"mean", list_value(mean_)},
                    {"directions", std::move(directions)},
                    {"precision", list_value(precision_)},
                    {"constant", constant_}};
}

}  // namespace cleave::gaussian
