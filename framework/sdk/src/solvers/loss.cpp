#include "solvers/elementary.hpp"

#include <cleave/loss.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave::solvers {
namespace {

struct Labelled {
  std::vector<ClassId> labels;
  arma::rowvec weights;
};

// Rows `first` to `last`, four at a time. Past the last row it repeats that row, with no weight.
struct FourRows {
  [[gnu::always_inline]] FourRows(const Labelled& data, std::size_t first, std::size_t last) {
#pragma GCC unroll 4
    for (std::size_t r = 0; r < 4; ++r) at[r] = std::min(first + r, last - 1);
    const auto label = [&](std::size_t r) { return static_cast<double>(data.labels[at[r]]); };
    labels = Four{label(0), label(1), label(2), label(3)};
    read(weights, data.weights.memptr(), 1);
    counted = Four{0, 1, 2, 3} < static_cast<double>(last - first) ? weights : Four{};
  }
  [[gnu::always_inline]] void read(Four& to, const double* from, std::size_t stride) const {
    to = Four{from[at[0] * stride], from[at[1] * stride], from[at[2] * stride], from[at[3] * stride]};
  }
  [[gnu::always_inline]] void write(double* to, std::size_t stride, const Four& from) const {
#pragma GCC unroll 4
    for (std::size_t r = 0; r < 4; ++r) to[at[r] * stride] = from[r];
  }

  std::size_t at[4];
  Four labels{};
  Four weights{};
  Four counted{};  // the weights, with 0 for a repeat
};

CLEAVE_VECTORIZED double logistic_rows(const Labelled& data, const arma::mat& values, std::size_t first,
                                       std::size_t last, LossAt& loss) {
  Four total{};
  for (; first < last; first += 4) {
    const FourRows rows(data, first, last);
    const Four sign = 2 * rows.labels - 1;
    Four margin{};
    rows.read(margin, values.memptr(), 1);
    margin *= sign;
    Four odds = margin > 0 ? -margin : margin;
    exponentiate(odds);
    const Four likelier = 1 / (1 + odds);
    rows.write(loss.slopes.memptr(), 1, -sign * rows.weights * (margin > 0 ? odds * likelier : likelier));
    rows.write(loss.curvatures.memptr(), 1, rows.weights * odds * likelier * likelier);
    log_one_plus(odds);
    total += rows.counted * (margin > 0 ? odds : odds - margin);
  }
  return total[0] + total[1] + total[2] + total[3];
}

// Works with the odds against the row's own class, which keep their digits when its probability is near 1.
CLEAVE_VECTORIZED double softmax_rows(const Labelled& data, const arma::mat& values, std::size_t first,
                                      std::size_t last, LossAt& loss) {
  const std::size_t classes = values.n_rows;
  std::vector<double> kept(4 * classes);
  Four total{};
  for (; first < last; first += 4) {
    const FourRows rows(data, first, last);
    Four top = Four{} - HUGE_VAL;
    Four g{};
    for (std::size_t k = 0; k < classes; ++k) {
      rows.read(g, values.memptr() + k, classes);
      top = g > top ? g : top;
      lanes::store(&kept[4 * k], g);
    }
    Four others{};
    Four own{};
    Four shortfall{};
    Four k_lanes{};
    for (std::size_t k = 0; k < classes; ++k, k_lanes += 1) {
      lanes::load(g, &kept[4 * k]);
      g -= top;
      const auto is_own = rows.labels == k_lanes;
      shortfall = is_own ? -g : shortfall;
      exponentiate(g);
      own = is_own ? g : own;
      others += is_own ? Four{} : g;
      lanes::store(&kept[4 * k], g);
    }
    const Four share = 1 / (own + others);
    k_lanes = Four{};
    for (std::size_t k = 0; k < classes; ++k, k_lanes += 1) {
      lanes::load(g, &kept[4 * k]);
      rows.write(loss.probabilities.memptr() + k, classes, g * share);
      rows.write(loss.slopes.memptr() + k, classes,
                 (rows.labels == k_lanes ? -others : g) * (rows.weights * share));
    }
    Four excess = others + (own - 1);
    log_one_plus(excess);
    total += rows.counted * (excess + shortfall);
  }
  return total[0] + total[1] + total[2] + total[3];
}

CLEAVE_VECTORIZED void apply_softmax_hessian(const LossAt& loss, Positions rows, double* values) {
  const std::size_t classes = loss.probabilities.n_rows;
  const std::size_t whole = classes / 4 * 4;
  for (const std::uint32_t row : rows) {
    const double* p = loss.probabilities.memptr() + row * classes;
    const double curvature = loss.curvatures.memptr()[row];
    double mean = 0;
    const double* moves = values;
    lanes::dot_tile<Four, 1, 1>(&p, &moves, whole, &mean);
    for (std::size_t k = whole; k < classes; ++k) mean += p[k] * values[k];
    for (std::size_t k = 0; k < whole; k += 4) {
      Four share;
      Four move;
      lanes::load(share, p + k);
      lanes::load(move, values + k);
      lanes::store(values + k, Four(curvature * share * (move - mean)));
    }
    for (std::size_t k = whole; k < classes; ++k) values[k] = curvature * p[k] * (values[k] - mean);
    values += classes;
  }
}

LossAt loss_shaped_like(const arma::mat& values) {
  return {.slopes = arma::mat(values.n_rows, values.n_cols, arma::fill::none),
          .curvatures = arma::rowvec(values.n_cols, arma::fill::none)};
}

LossAt cross_entropy_at(const Labelled& data, const arma::mat& values) {
  LossAt loss = loss_shaped_like(values);
  if (values.n_rows > 1) {
    loss.probabilities.set_size(arma::size(values));
    loss.curvatures = data.weights;
  }
  const auto rows_of = values.n_rows > 1 ? softmax_rows : logistic_rows;
  std::vector<double> totals(std::clamp<std::size_t>(values.n_elem >> 16U, 1, 16));
  parallel_for(totals.size(), [&](std::size_t part) {
    totals[part] = rows_of(data, values, values.n_cols * part / totals.size(),
                           values.n_cols * (part + 1) / totals.size(), loss);
  });
  loss.total = std::accumulate(totals.begin(), totals.end(), 0.0);
  return loss;
}

// (g - t)^2, and with `one_sided` only while g has not passed t.
Loss squared_gap_loss(const Sample& sample, arma::rowvec targets, ClassId own, bool one_sided) {
  arma::rowvec weights = sample.weights().t();
  const double mean = arma::dot(weights, targets) / arma::accu(weights);
  const auto at = [t = std::move(targets), w = std::move(weights), one_sided](const arma::mat& values) {
    LossAt loss = loss_shaped_like(values);
    double total = 0;
    for (std::size_t i = 0; i < values.n_elem; ++i) {
      const double gap = values[i] - t[i];
      const double weight = w[i] * static_cast<double>(!one_sided || gap * t[i] < 0);
      total += weight * gap * gap;
      loss.slopes[i] = 2 * weight * gap;
      loss.curvatures[i] = 2 * weight;
    }
    loss.total = total;
    return loss;
  };
  return {at, arma::vec{mean}, own};
}

}  // namespace

void LossAt::apply_hessian(Positions rows, double* values) const {
  if (!probabilities.is_empty()) return apply_softmax_hessian(*this, rows, values);
  for (std::size_t i = 0; i < rows.size(); ++i) values[i] *= curvatures[rows[i]];
}

arma::mat LossAt::hessian_diagonals() const {
  if (probabilities.is_empty()) return curvatures;
  arma::mat diagonals(arma::size(probabilities), arma::fill::none);
  for (std::size_t i = 0; i < diagonals.n_cols; ++i) {
    const double* p = probabilities.colptr(i);
    double* out = diagonals.colptr(i);
    for (std::size_t k = 0; k < diagonals.n_rows; ++k) out[k] = curvatures[i] * p[k] * (1 - p[k]);
  }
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

arma::rowvec class_signs(const Sample& sample, ClassId second) {
  const std::vector<ClassId>& labels = sample.labels();
  arma::rowvec signs(labels.size(), arma::fill::none);
  std::transform(labels.begin(), labels.end(), signs.begin(),
                 [second](ClassId k) { return k == second ? 1 : -1; });
  return signs;
}

Loss squared_hinge_loss(const Sample& sample, ClassId second) {
  return squared_gap_loss(sample, class_signs(sample, second), second, true);
}

Loss squared_loss(const Sample& sample, const arma::vec& class_targets, ClassId own) {
  arma::rowvec targets(sample.size(), arma::fill::none);
  std::transform(sample.labels().begin(), sample.labels().end(), targets.begin(),
                 [&](ClassId k) { return class_targets(k); });
  return squared_gap_loss(sample, std::move(targets), own, false);
}

Loss cross_entropy_loss(const Sample& sample) {
  const auto at = [data = Labelled{sample.labels(), sample.weights().t()}](const arma::mat& values) {
    return cross_entropy_at(data, values);
  };
  const arma::vec logs = arma::log(sample.class_counts());
  if (sample.classes() == 2) return {at, arma::vec{logs[1] - logs[0]}, 1};
  return {at, logs - arma::mean(logs), 0};
}

}  // namespace cleave::solvers
