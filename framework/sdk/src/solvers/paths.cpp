#include "solvers/dual_ascent.hpp"

#include <cleave/lasso.hpp>
#include <cleave/newton.hpp>
#include <cleave/parallel.hpp>
#include <cleave/paths.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>

namespace cleave::solvers {
namespace {

// Up to this width, Newton's method factors its Hessians in the time of a few sweeps.
constexpr std::size_t widest_without_sweeps = 256;
// So many functions' weights for a feature fill two cache lines. More would leave other threads idle.
constexpr std::size_t losses_in_a_sweep = 16;

// The rest of one loss's path, from its setting number `first`.
struct Unfinished {
  std::size_t first = 0;
  arma::mat start{};  // weights that may be near that solution
};

void finish_by_newton(Path path, const Design& design, const Loss& loss, std::size_t number, Unfinished rest,
                      const TakeSolution& take) {
  Newton newton(design, loss);
  for (std::size_t s = rest.first; s < path.size(); ++s)
    take(number, s, newton.minimize(path[s].c, path[s].stopping, std::exchange(rest.start, {})));
}

// Takes each loss as far along the path as sweeps converge.
std::vector<std::optional<Unfinished>> sweep_along(Path path, const Design& design, const DualRows& rows,
                                                   std::span<const Loss> losses, std::size_t first_number,
                                                   const TakeSolution& take) {
  std::vector<std::optional<Unfinished>> left(losses.size());
  DualAscent ascent(design, rows, losses);
  Solution solution;  // a new one for each class would leave a hole in the heap beside each model
  for (std::size_t s = 0;
       s < path.size() && std::ranges::count(left, false, &std::optional<Unfinished>::has_value) > 0; ++s) {
    ascent.ascend(path[s].c, path[s].stopping);
    for (std::size_t l = 0; l < losses.size(); ++l) {
      if (left[l]) continue;
      ascent.read_solution(l, solution);
      if (!solution.converged) {
        left[l] = {s, solution.weights};
        continue;
      }
      design.trace(solution.weights, losses[l].first_class, solution.iterations, solution.criterion);
      take(first_number + l, s, solution);
    }
  }
  return left;
}

void minimize_by_sweeps(Path path, const Design& design, const Losses& losses, const TakeSolution& take) {
  const DualRows rows(design);
  const auto fit_group = [&](std::size_t group) {
    const std::size_t first = group * losses_in_a_sweep;
    std::vector<Loss> own;
    for (std::size_t l = first; l < std::min(first + losses_in_a_sweep, losses.count); ++l)
      own.push_back(losses.make(l));
    std::vector<std::optional<Unfinished>> left = sweep_along(path, design, rows, own, first, take);
    for (std::size_t l = 0; l < own.size(); ++l) {
      if (std::optional<Unfinished>& rest = left[l])
        finish_by_newton(path, design, own[l], first + l, std::move(*rest), take);
    }
  };
  const std::size_t groups = (losses.count + losses_in_a_sweep - 1) / losses_in_a_sweep;
  if (design.sample().trace() == nullptr) return parallel_for(groups, fit_group);
  for (std::size_t group = 0; group < groups; ++group) fit_group(group);
}

// Each function uses no more features than there are rows, and the working set holds twice those in use.
std::size_t memory_of_pure_lasso(const Shape& shape, std::size_t functions) {
  Shape working = shape;
  working.features = std::min(shape.features, 2 * functions * (shape.rows + 32));
  return Design::memory_of_features(shape, functions) + Lasso::memory(working, functions) -
         Design::memory_of_features(working, functions);
}

}  // namespace

Design design_for(const Sample& sample, Path path) {
  return path.back().l1_ratio > 0 ? Design::of_features(sample)
                                  : Design::of_any_axes(sample, 1 / path.back().c);
}

void minimize_along(Path path, const Design& design, const Losses& losses, const TakeSolution& take) {
  const bool has_l1 = path.front().l1_ratio > 0;
  if (!has_l1 && design.rows().sparse() != nullptr && design.rows().width() > widest_without_sweeps)
    return minimize_by_sweeps(path, design, losses, take);
  for (std::size_t l = 0; l < losses.count; ++l) {
    const Loss loss = losses.make(l);
    if (!has_l1) {
      finish_by_newton(path, design, loss, l, {}, take);
      continue;
    }
    Lasso lasso(design, loss);
    for (std::size_t s = 0; s < path.size(); ++s)
      take(l, s, lasso.minimize(path[s].c, path[s].l1_ratio, path[s].stopping));
  }
}

std::size_t memory_to_minimize(const Shape& shape, std::size_t functions, double l1_ratio) {
  if (l1_ratio == 1) return memory_of_pure_lasso(shape, functions);
  if (l1_ratio > 0) return Lasso::memory(shape, functions);
  if (shape.nonzeros == 0) return Newton::memory(shape, functions);
  // Newton's method needs more for each function than the sweeps, which have ended by then.
  const std::size_t swept =
      functions > 1 ? 0 : std::clamp<std::size_t>(shape.labels.size(), 4, losses_in_a_sweep);
  const std::size_t used = std::min(shape.features, shape.nonzeros);
  return Newton::memory(shape, functions) + sparse_bytes(shape) + shape.rows * sizeof(DualRows::Row) +
         swept * (4 * shape.rows + used) * sizeof(double);
}

}  // namespace cleave::solvers
