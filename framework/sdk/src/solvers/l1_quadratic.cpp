#include "solvers/l1_quadratic.hpp"

#include "numerics/blas.hpp"
#include "numerics/loops.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cleave::solvers {
namespace {

// (out, spare) <- (c in + s spare, c spare - s in)
CLEAVE_VECTORIZED void rotate_into(double* __restrict out, const double* __restrict in,
                                   double* __restrict spare, double cosine, double sine, std::size_t length) {
  for (std::size_t i = 0; i < length; ++i) {
    out[i] = cosine * in[i] + sine * spare[i];
    spare[i] = cosine * spare[i] - sine * in[i];
  }
}

}  // namespace

// H is singular with more active entries than rows, and for the softmax. A little damping turns a flat
// direction into a long step, which ends where an entry reaches 0.
ActiveSet::ActiveSet(arma::mat hessian)
    : hessian_(std::move(hessian)), factor_(arma::size(hessian_), arma::fill::none) {
  hessian_.diag() += 1e-13 * hessian_.diag() + 1e-100;
}

void ActiveSet::admit(const arma::uvec& entries) {
  if (entries.is_empty()) return;
  const std::size_t old = active_.size();
  arma::mat across = hessian_(arma::uvec(active_), entries);
  detail::solve_lower(factor_, across);
  arma::inplace_trans(across);
  arma::mat own = hessian_(entries, entries);
  const arma::vec diagonal = own.diag();
  detail::add_outer_products(own, across.memptr(), old, -1);
  arma::mat corner = own;
  for (int exponent = -12; !detail::factor_lower(corner); ++exponent) {
    if (exponent > 6) throw std::runtime_error("the solver diverged: its Hessian is not finite");
    corner = own + arma::diagmat(std::pow(10.0, exponent) * diagonal);
  }
  if (old > 0) factor_(old, 0, arma::size(across)) = across;
  factor_(old, old, arma::size(corner)) = corner;
  active_.insert(active_.end(), entries.begin(), entries.end());
}

// Without its row, the entry's column is spare. Rotations fold it into the later columns, which move up and
// left.
void ActiveSet::drop(std::size_t place) {
  const std::size_t size = active_.size();
  std::vector<double> spare(factor_.colptr(place), factor_.colptr(place) + size);
  for (std::size_t j = 0; j < place; ++j)
    std::copy(factor_.colptr(j) + place + 1, factor_.colptr(j) + size, factor_.colptr(j) + place);
  for (std::size_t j = place + 1; j < size; ++j) {
    const double pivot = factor_.at(j, j);
    const double length = std::sqrt(pivot * pivot + spare[j] * spare[j]);
    rotate_into(factor_.colptr(j - 1) + j - 1, factor_.colptr(j) + j, &spare[j], pivot / length,
                spare[j] / length, size - j);
  }
  active_.erase(active_.begin() + static_cast<std::ptrdiff_t>(place));
}

void ActiveSet::solve_with_signs(const arma::vec& slopes, const arma::vec& signs, const arma::vec& l1,
                                 arma::vec& x) {
  arma::vec pull = -arma::vec(slopes + l1 % signs).elem(arma::uvec(active_));
  while (!active_.empty()) {
    arma::mat step = pull;
    detail::solve_lower(factor_, step);
    detail::solve_lower_transposed(factor_, step);
    double length = 1;
    std::size_t blocker = active_.size();
    for (std::size_t i = 0; i < active_.size(); ++i) {
      const arma::uword j = active_[i];
      const double fall = -signs[j] * step[i];
      if (l1[j] == 0 || fall <= 0 || std::abs(x[j]) > length * fall) continue;
      length = std::abs(x[j]) / fall;
      blocker = i;
    }
    for (std::size_t i = 0; i < active_.size(); ++i) x[active_[i]] += length * step[i];
    if (blocker == active_.size()) return;
    x[active_[blocker]] = 0;
    pull *= 1 - length;
    pull.shed_row(blocker);
    drop(blocker);
  }
}

arma::vec ActiveSet::minimize(const arma::vec& gradient, const arma::vec& start, const arma::vec& l1) {
  arma::vec x = start;
  arma::vec signs = arma::sign(x);
  arma::uvec wanted = x != 0 || l1 == 0;
  for (std::size_t place = active_.size(); place-- > 0;) {
    if (std::exchange(wanted[active_[place]], 0) == 0) drop(place);
  }
  admit(arma::find(wanted));

  arma::vec slopes = gradient;
  constexpr int max_rounds = 200;
  for (int round = 0; round < max_rounds; ++round) {
    const arma::vec before = x;
    solve_with_signs(slopes, signs, l1, x);
    const arma::uvec moved = arma::find(x != before);
    if (round > 0 && moved.is_empty()) break;
    for (const arma::uword j : moved)
      detail::add_scaled(slopes.memptr(), hessian_.colptr(j), x[j] - before[j], x.n_elem);

    arma::vec excess = arma::abs(slopes) / (l1 + 1e-300);
    excess(arma::uvec(active_)).zeros();
    arma::uvec entering = arma::find(excess > 1 + slope_slack);
    if (entering.is_empty()) break;
    // Of many admitted at once, most would only be dropped again.
    entering = entering(arma::stable_sort_index(excess(entering), "descend"));
    entering.resize(std::min<std::size_t>(entering.n_elem, 8 + active_.size() / 4));
    signs(entering) = -arma::sign(slopes(entering));
    admit(entering);
  }
  return x;
}

arma::vec minimize_by_products(const std::function<arma::vec(const arma::vec&)>& multiply,
                               const arma::vec& diagonal, const arma::vec& gradient, const arma::vec& start,
                               const arma::vec& l1) {
  constexpr int max_products = 2000;
  constexpr double share_left = 1e-3;  // of the first step's squared size
  arma::vec x = start;
  arma::vec slopes = gradient;
  arma::vec ahead = x;  // x with its momentum. Slopes are linear in x, so its own need no product.
  arma::vec ahead_slopes = slopes;
  double stiffness = 1;
  double steps = 0;
  double goal = -1;
  for (int product = 0; product < max_products; ++product) {
    const arma::vec metric = stiffness * diagonal;
    arma::vec next = ahead - ahead_slopes / metric;
    next = arma::sign(next) % arma::clamp(arma::abs(next) - l1 / metric, 0, HUGE_VAL);
    const arma::vec move = next - ahead;
    const arma::vec curved = multiply(move);
    const double size = arma::dot(move, metric % move);
    const double overshoot = arma::dot(move, curved) / size;
    if (overshoot > 1) {
      stiffness *= std::max(overshoot, 1.5);
      continue;
    }
    if (goal < 0) goal = share_left * stiffness * size;
    if (stiffness * size <= goal) return next;
    steps = arma::dot(metric % move, next - x) < 0 ? 0 : steps + 1;
    const double momentum = steps / (steps + 3);
    arma::vec next_slopes = ahead_slopes + curved;
    ahead = next + momentum * (next - x);
    ahead_slopes = next_slopes + momentum * (next_slopes - slopes);
    x = std::move(next);
    slopes = std::move(next_slopes);
  }
  return x;
}

}  // namespace cleave::solvers
