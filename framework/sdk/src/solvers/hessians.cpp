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
// any one row. Gives the terms of the pair k < l at l (l - 1) / 2 + k.
std::vector<Terms> draw_pairs(const LossAt& loss, Positions active, const arma::vec& rates,
                              const arma::vec& sizes) {
  const std::size_t classes = rates.n_elem;
  std::vector<Terms> pairs(classes * (classes - 1) / 2);
  Random random(classes);
  for (const std::uint32_t row : active) {
    const double* p = loss.probabilities.colptr(row);
    const double size = sizes[row] / 2;
    Comb comb(random.uniform());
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
    : rows_(rows), sizes_(1 + rows.squared_lengths() / static_cast<double>(rows.width())) {}

bool Hessians::is_exact(std::size_t active_rows, std::size_t functions, double terms) {
  return static_cast<double>(active_rows * std::max<std::size_t>(functions - 1, 2)) <= 2 * terms;
}

// For each function, the factor that turns a term's size times its curvature into its chance.
arma::vec Hessians::chances_per_curvature(const LossAt& loss, Positions active, double terms) const {
  constexpr double certain = 1e100;
  constexpr double largest_size = 100;  // an outlier is sure to be drawn, and must not crowd out the others
  const std::size_t functions = loss.slopes.n_rows;
  if (is_exact(active.size(), functions, terms)) return {functions, arma::fill::value(certain)};
  arma::vec totals(functions);
  for (const std::uint32_t row : active) {
    const double amount = loss.curvatures[row] * std::min(sizes_[row], largest_size);
    if (functions == 1) {
      totals[0] += amount;
      continue;
    }
    const double* p = loss.probabilities.colptr(row);
    for (std::size_t k = 0; k < functions; ++k) totals[k] += amount * p[k] * (1 - p[k]);
  }
  return terms / (totals + 1 / certain);
}

void Hessians::blocks(const LossAt& loss, Positions active, double terms,
                      const std::function<void(std::size_t, arma::mat)>& take) const {
  const arma::vec rates = chances_per_curvature(loss, active, terms);
  const bool is_softmax = rates.n_elem > 1;
  std::vector<Terms> drawn(rates.n_elem);
  Random random(rates.n_elem);
  std::vector<Comb> combs;
  for (std::size_t f = 0; f < rates.n_elem; ++f) combs.emplace_back(random.uniform());
  for (const std::uint32_t row : active) {
    for (std::size_t f = 0; f < rates.n_elem; ++f) {
      const double p = is_softmax ? loss.probabilities.at(f, row) : 0;
      const double curvature = loss.curvatures[row] * (is_softmax ? p * (1 - p) : 1);
      const double chance = rates[f] * sizes_[row] * curvature;
      if (combs[f].draws(chance)) drawn[f].add(row, curvature, chance);
    }
  }
  parallel_for(drawn.size(), [&](std::size_t f) { take(f, rows_.scatter(drawn[f].rows, drawn[f].weights)); });
}

arma::mat Hessians::whole(const LossAt& loss, Positions active, double terms) const {
  const std::size_t functions = loss.slopes.n_rows;
  arma::mat hessian;
  if (functions == 1) {
    blocks(loss, active, terms,
           [&hessian](std::size_t /*function*/, arma::mat block) { hessian = std::move(block); });
    return hessian;
  }
  const std::vector<Terms> pairs =
      draw_pairs(loss, active, chances_per_curvature(loss, active, terms), sizes_);
  const std::size_t width = rows_.width();
  const auto of = [width](std::size_t k) { return arma::span(k * width, (k + 1) * width - 1); };
  hessian.zeros(functions * width, functions * width);
  for (std::size_t l = 1; l < functions; ++l) {
    for (std::size_t k = 0; k < l; ++k) {
      const Terms& pair = pairs[l * (l - 1) / 2 + k];
      if (pair.rows.empty()) continue;
      const arma::mat scatter = rows_.scatter(pair.rows, pair.weights);
      hessian(of(k), of(k)) += scatter;
      hessian(of(l), of(l)) += scatter;
      hessian(of(k), of(l)) = -scatter;
      hessian(of(l), of(k)) = -scatter;
    }
  }
  return hessian;
}

}  // namespace cleave::solvers
