#include "numerics/large_matrix.hpp"
#include "solvers/elementary.hpp"

#include <cleave/loss.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace cleave::solvers {
namespace {

constexpr std::size_t loss_block_rows = 128;

// What some consecutive rows add to the loss, from the values `from` + length `moves`.
struct Stretch {
  const double* targets;  // of the softmax, the labels
  const double* weights;
  const double* from;
  const double* moves;
  double length;
  double* values;
  double* slopes;
  double* curvatures;
  double* probabilities;
  std::size_t stride;  // from one function to the next
  std::size_t functions;
  std::size_t count;
  std::size_t rows_left;  // in a column, these included

  // Past the last row these read 0, which as a weight adds nothing.
  [[gnu::always_inline]] void read(Four& to, const double* column, std::size_t i) const {
    if (i + 4 <= count) return lanes::load(to, column + i);
    to = Four{column[i], i + 1 < count ? column[i + 1] : 0, i + 2 < count ? column[i + 2] : 0, 0};
  }
  [[gnu::always_inline]] void write(double* column, std::size_t i, const Four& numbers) const {
    if (i + 4 <= count) return lanes::store(column + i, numbers);
    column[i] = numbers[0];
    if (i + 1 < count) column[i + 1] = numbers[1];
    if (i + 2 < count) column[i + 2] = numbers[2];
  }
  // The functions' columns are more streams than a processor follows by itself.
  [[gnu::always_inline]] void prefetch(std::size_t function, std::size_t i) const {
    const std::size_t next = function * stride + std::min(i + loss_block_rows, rows_left);
    __builtin_prefetch((i % 8 == 0 ? from : moves) + next);
    __builtin_prefetch((i % 8 == 0 ? values : probabilities) + next);
    __builtin_prefetch(slopes + function * stride + i);
  }
  [[gnu::always_inline]] void advance(std::size_t function, std::size_t i, Four& g, Four& move) const {
    read(g, from + function * stride, i);
    read(move, moves + function * stride, i);
    g += length * move;
    write(values + function * stride, i, g);
  }
};

using Sums = std::array<double, 3>;  // the total, the rise and the bend
using Kernel = Sums (*)(Stretch);

[[gnu::always_inline]] inline Sums sums_of(const Four (&parts)[3]) {
  Sums sums{};
  lanes::sum_lanes(parts, sums.data());
  return sums;
}

// Each rule turns g and the target t into the loss and its two derivatives, by way of a `gap`.
struct SquaredGap {
  [[gnu::always_inline]] static void measure(const Four& g, const Four& t, Four& gap) { gap = g - t; }
  [[gnu::always_inline]] static void at(const Four& /*margin*/, const Four& /*t*/, const Four& gap,
                                        Four& loss, Four& slope, Four& curvature) {
    loss = gap * gap;
    slope = 2 * gap;
    curvature = Four{} + 2;
  }
};

struct SquaredHinge : SquaredGap {
  [[gnu::always_inline]] static void at(const Four& margin, const Four& /*t*/, const Four& gap, Four& loss,
                                        Four& slope, Four& curvature) {
    curvature = margin < 1 ? Four{} + 2 : Four{};
    slope = curvature * gap;
    loss = slope * slope / 4;
  }
};

struct LogisticRule {
  // The odds of the less likely class.
  [[gnu::always_inline]] static void measure(const Four& g, const Four& /*t*/, Four& odds) {
    odds = g > 0 ? -g : g;
    exponentiate(odds);
  }
  [[gnu::always_inline]] static void at(const Four& margin, const Four& t, const Four& odds, Four& loss,
                                        Four& slope, Four& curvature) {
    const Four likelier = 1 / (1 + odds);
    slope = -t * (margin > 0 ? odds * likelier : likelier);
    curvature = odds * likelier * likelier;
    loss = odds;
    log_one_plus(loss);
    loss = margin > 0 ? loss : loss - margin;
  }
};

// In two loops, each short enough for the processor to overlap several of its turns.
template <class Rule>
[[gnu::always_inline]] inline Sums apply_rule(const Stretch& rows) {
  Four gaps[loss_block_rows / 4];
  Four g{}, move{}, target{}, weight{}, loss{}, slope{}, curvature{}, sums[3]{};
  for (std::size_t i = 0; i < rows.count; i += 4) {
    rows.advance(0, i, g, move);
    rows.read(target, rows.targets, i);
    Rule::measure(g, target, gaps[i / 4]);
  }
  for (std::size_t i = 0; i < rows.count; i += 4) {
    rows.read(g, rows.values, i);
    rows.read(move, rows.moves, i);
    rows.read(target, rows.targets, i);
    rows.read(weight, rows.weights, i);
    Rule::at(target * g, target, gaps[i / 4], loss, slope, curvature);
    rows.write(rows.slopes, i, weight * slope);
    rows.write(rows.curvatures, i, weight * curvature);
    sums[0] += weight * loss;
    sums[1] += weight * slope * move;
    sums[2] += weight * curvature * move * move;
  }
  return sums_of(sums);
}

CLEAVE_VECTORIZED Sums squared_rows(Stretch rows) { return apply_rule<SquaredGap>(rows); }
CLEAVE_VECTORIZED Sums hinge_rows(Stretch rows) { return apply_rule<SquaredHinge>(rows); }
CLEAVE_VECTORIZED Sums logistic_rows(Stretch rows) { return apply_rule<LogisticRule>(rows); }

// Works with the odds against the row's own class, which keep their digits when its probability is near 1.
CLEAVE_VECTORIZED Sums softmax_rows(Stretch rows) {
  struct Group {
    Four label, weight, top, own_value, own, others, share, mean_move;
  } groups[loss_block_rows / 4];
  Four g{}, move{}, sums[3]{};
  for (std::size_t i = 0; i < rows.count; i += 4) {
    Group& group = groups[i / 4];
    group.weight = group.label = group.own_value = group.own = group.others = group.mean_move = Four{};
    group.top = Four{} - HUGE_VAL;
    rows.read(group.label, rows.targets, i);
    rows.read(group.weight, rows.weights, i);
    rows.write(rows.curvatures, i, group.weight);
  }
  for (std::size_t k = 0; k < rows.functions; ++k) {
    for (std::size_t i = 0; i < rows.count; i += 4) {
      Group& group = groups[i / 4];
      rows.advance(k, i, g, move);
      group.top = g > group.top ? g : group.top;
      group.own_value += group.label == static_cast<double>(k) ? g : Four{};
    }
  }
  for (std::size_t k = 0; k < rows.functions; ++k) {
    for (std::size_t i = 0; i < rows.count; i += 4) {
      Group& group = groups[i / 4];
      rows.prefetch(k, i);
      rows.read(g, rows.values + k * rows.stride, i);
      g -= group.top;
      exponentiate(g);
      const Four own = group.label == static_cast<double>(k) ? g : Four{};
      group.own += own;
      group.others += g - own;
      rows.write(rows.probabilities + k * rows.stride, i, g);
    }
  }
  for (std::size_t i = 0; i < rows.count; i += 4) {
    Group& group = groups[i / 4];
    group.share = 1 / (group.own + group.others);
    Four excess = group.others + (group.own - 1);
    log_one_plus(excess);
    sums[0] += group.weight * (excess + (group.top - group.own_value));
  }
  for (std::size_t k = 0; k < rows.functions; ++k) {
    for (std::size_t i = 0; i < rows.count; i += 4) {
      Group& group = groups[i / 4];
      rows.read(g, rows.probabilities + k * rows.stride, i);
      rows.read(move, rows.moves + k * rows.stride, i);
      const Four p = g * group.share;
      const Four slope =
          group.weight * (group.label == static_cast<double>(k) ? -group.others * group.share : p);
      rows.write(rows.probabilities + k * rows.stride, i, p);
      rows.write(rows.slopes + k * rows.stride, i, slope);
      group.mean_move += p * move;
      sums[1] += slope * move;
      sums[2] += group.weight * p * move * move;
    }
  }
  for (std::size_t i = 0; i < rows.count; i += 4)
    sums[2] -= groups[i / 4].weight * groups[i / 4].mean_move * groups[i / 4].mean_move;
  return sums_of(sums);
}

arma::vec row_targets(const Sample& sample, const arma::vec& class_targets) {
  return class_targets(arma::conv_to<arma::uvec>::from(sample.labels()));
}

Loss loss_of(Loss::Rule rule, Kernel kernel, const Sample& sample, const arma::vec& class_targets,
             arma::vec best_constants, ClassId first_class) {
  auto move = [kernel, targets = row_targets(sample, class_targets), weights = arma::vec(sample.weights())](
                  const arma::mat& from, const arma::mat& moves, double length, LossAt& to) {
    const std::size_t size = from.n_rows;
    const bool is_softmax = from.n_cols > 1;
    detail::set_large_size(to.values, arma::size(from));
    detail::set_large_size(to.slopes, arma::size(from));
    to.curvatures.set_size(size);
    if (is_softmax) detail::set_large_size(to.probabilities, arma::size(from));
    arma::mat sums(3, std::clamp<std::size_t>(from.n_elem >> 16U, 1, 16));
    parallel_for(sums.n_cols, [&](std::size_t part) {
      const std::size_t end = size * (part + 1) / sums.n_cols;
      for (std::size_t i = size * part / sums.n_cols; i < end; i += loss_block_rows) {
        const Sums found =
            kernel({&targets[i], &weights[i], &from[i], &moves[i], length, &to.values[i], &to.slopes[i],
                    &to.curvatures[i], is_softmax ? &to.probabilities[i] : nullptr, size, from.n_cols,
                    std::min(loss_block_rows, end - i), size - i});
        for (std::size_t s = 0; s < found.size(); ++s) sums.at(s, part) += found[s];
      }
    });
    const arma::vec all = arma::sum(sums, 1);
    to.total = all[0];
    to.rise = all[1];
    to.bend = all[2];
  };
  return {rule, class_targets, std::move(move), std::move(best_constants), first_class};
}

arma::vec mean_target(const Sample& sample, const arma::vec& class_targets) {
  return arma::vec{arma::dot(class_targets, sample.class_counts()) / sample.total_weight()};
}

arma::vec signs_of_classes(const Sample& sample, ClassId second) {
  arma::vec signs(sample.classes(), arma::fill::value(-1));
  signs(second) = 1;
  return signs;
}

}  // namespace

arma::vec class_signs(const Sample& sample, ClassId second) {
  return row_targets(sample, signs_of_classes(sample, second));
}

Loss squared_hinge_loss(const Sample& sample, ClassId second) {
  const arma::vec signs = signs_of_classes(sample, second);
  return loss_of(Loss::Rule::squared_hinge, hinge_rows, sample, signs, mean_target(sample, signs), second);
}

Loss squared_loss(const Sample& sample, const arma::vec& class_targets, ClassId own) {
  return loss_of(Loss::Rule::squared, squared_rows, sample, class_targets, mean_target(sample, class_targets),
                 own);
}

Loss cross_entropy_loss(const Sample& sample) {
  constexpr Loss::Rule rule = Loss::Rule::cross_entropy;
  const arma::vec logs = arma::log(sample.class_counts());
  if (sample.classes() == 2)
    return loss_of(rule, logistic_rows, sample, signs_of_classes(sample, 1), arma::vec{logs[1] - logs[0]}, 1);
  return loss_of(rule, softmax_rows, sample, arma::regspace(0, static_cast<double>(logs.n_elem - 1)),
                 logs - arma::mean(logs), 0);
}

}  // namespace cleave::solvers
