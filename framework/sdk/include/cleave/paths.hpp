#pragma once

// Minimises c loss + (1 - l1_ratio) |W|^2 / 2 + l1_ratio |W|_1, with W in the features' own units and the
// biases unpenalised, by the solver that suits the penalty and the rows.

#include <cleave/design.hpp>
#include <cleave/loss.hpp>
#include <cleave/solution.hpp>

namespace cleave::solvers {

struct Setting {
  double c = 1;
  double l1_ratio = 0;
  Stopping stopping{};
};

// Either all the settings have an L1 penalty or none has. Each starts from the last, so c should rise.
using Path = std::span<const Setting>;

Design design_for(const Sample& sample, Path path);

// Some losses of one rule, such as those of each class against the rest. They are made when they are needed.
struct Losses {
  std::size_t count;
  std::function<Loss(std::size_t)> make;
};

// Hands over each loss's solutions in the path's order. Those of different losses may arrive at once.
using TakeSolution = std::function<void(std::size_t loss, std::size_t setting, const Solution& solution)>;
void minimize_along(Path path, const Design& design, const Losses& losses, const TakeSolution& take);

// For one loss with so many functions, or for one of each class. The design's is included.
std::size_t memory_to_minimize(const Shape& shape, std::size_t functions, double l1_ratio);

}  // namespace cleave::solvers
