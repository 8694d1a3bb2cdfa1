#include "numerics/loops.hpp"

#include <cleave/hessians.hpp>
#include <cleave/parallel.hpp>
#include <cleave/random.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::solvers {
namespace {

// Some terms of a scatter matrix, drawn with their chances.
struct Terms {
  void add(std::uint32_t row, double curvature, double chance) {
    rows.push_back(row);
    weights.push_back(curvature / std::min(chance, 1.0));
  }

  std::vector<std::uint32_t> rows;
  std::vector<double> weights;
};

// Systematic sampling: the chances are laid end to end, and a term is drawn if a tooth of the comb falls in
// its stretch. A run of terms between two teeth is passed over at once.
class Comb {
 public:
  explicit Comb(double start) : gap_(start) {}

  bool passes(double chances) {
    if (!(chances <= gap_)) return false;
    gap_ -= chances;
    return true;
  }
  bool draws(double chance) {
    if (passes(chance)) return false;
    if (chance < 1) gap_ += 1 - chance;
    return true;
  }

 private:
  double gap_;
};

// diag(p) - p p' is the sum over pairs of classes of p_k p_l (e_k - e_l)(e_k - e_l)', and few pairs matter in
// any one row. Gives the terms of the pair k < l at l (l - 1) / 2 + k. `rated` is each
// row's sum of rate times own curvature, over the classes.
std::vector<Terms> draw_pairs(const LossAt& loss, Positions active, const arma::vec& rates,
                              const arma::vec& rated, const arma::vec& sizes) {
  const std::size_t classes = rates.n_elem;
  std::vector<Terms> pairs(classes * (classes - 1) / 2);
  Random random(classes);
  std::vector<double> p(classes);
  for (const std::uint32_t row : active) {
    const double size = sizes[row] / 2;
    Comb comb(random.uniform());
    if (comb.passes(size * rated[row])) continue;
    for (std::size_t k = 0; k < classes; ++k) p[k] = loss.probabilities.at(row, k);
    double earlier = 0;
    double earlier_rated = 0;
    for (std::size_t l = 1; l < classes; ++l) {
      earlier += p[l - 1];
      earlier_rated += rates[l - 1] * p[l - 1];
      const double own = loss.curvatures[row] * p[l];
      if (comb.passes(size * own * (earlier_rated + rates[l] * earlier))) continue;
      for (std::size_t k = 0; k < l; ++k) {
        const double chance = size * own * p[k] * (rates[k] + rates[l]);
        if (comb.draws(chance)) pairs[l * (l - 1) / 2 + k].add(row, own * p[k], chance);
      }
    }
  }
  return pairs;
}

}  // namespace

Hessians::Hessians(const RowOperator& rows)
    : rows_(rows),
      sizes_(1 + rows.squared_lengths() / static_cast<double>(rows.width())),
      capped_sizes_(arma::clamp(sizes_, 0, 100)) {}

bool Hessians::is_exact(std::size_t active_rows, std::size_t functions, double terms) {
  return static_cast<double>(active_rows * std::max<std::size_t>(functions - 1, 2)) <= 2 * terms;
}

// The factor that turns a term's size times its curvature into its chance.
double Hessians::chance_per_curvature(const arma::vec& curvatures, double terms, bool exact) const {
  constexpr double certain = 1e100;
  return exact ? certain : terms / (arma::dot(curvatures, capped_sizes_) + 1 / certain);
}

void Hessians::blocks(const LossAt& loss, Positions active, double terms, Precision precision,
                      const std::function<void(std::size_t, arma::mat)>& take) const {
  parallel_for(loss.slopes.n_cols, [&](std::size_t f) {
    const arma::vec curvatures = loss.own_curvatures(f);
    const double rate =
        chance_per_curvature(curvatures, terms, loss.slopes.n_cols == 1 && is_exact(active.size(), 1, terms));
    Terms drawn;
    Comb comb(Random(f).uniform());
    for (const std::uint32_t row : active) {
      const double chance = rate * sizes_[row] * curvatures[row];
      if (comb.draws(chance)) drawn.add(row, curvatures[row], chance);
    }
    take(f, rows_.scatter(drawn.rows, drawn.weights, precision));
  });
}

arma::mat Hessians::whole(const LossAt& loss, Positions active, double terms, Precision precision) const {
  const std::size_t functions = loss.slopes.n_cols;
  arma::mat hessian;
  if (functions == 1) {
    blocks(loss, active, terms, precision,
           [&hessian](std::size_t /*function*/, arma::mat block) { hessian = std::move(block); });
    return hessian;
  }
  arma::vec rates(functions);
  arma::vec rated(rows_.size());
  for (std::size_t k = 0; k < functions; ++k) {
    const arma::vec curvatures = loss.own_curvatures(k);
    rates[k] = chance_per_curvature(curvatures, terms, is_exact(active.size(), functions, terms));
    detail::add_scaled(rated.memptr(), curvatures.memptr(), rates[k], rated.n_elem);
  }
  const std::vector<Terms> pairs = draw_pairs(loss, active, rates, rated, sizes_);
  const std::size_t width = rows_.width();
  const auto of = [width](std::size_t k) { return arma::span(k * width, (k + 1) * width - 1); };
  hessian.zeros(functions * width, functions * width);
  for (std::size_t l = 1; l < functions; ++l) {
    for (std::size_t k = 0; k < l; ++k) {
      const Terms& pair = pairs[l * (l - 1) / 2 + k];
      if (pair.rows.empty()) continue;
      const arma::mat scatter = rows_.scatter(pair.rows, pair.weights, precision);
      hessian(of(k), of(k)) += scatter;
      hessian(of(l), of(l)) += scatter;
      hessian(of(k), of(l)) = -scatter;
      hessian(of(l), of(k)) = -scatter;
    }
  }
  return hessian;
}

}  // namespace cleave::solvers
