#pragma once

#include <cleave/design.hpp>
#include <cleave/loss.hpp>
#include <cleave/parameters.hpp>
#include <cleave/solution.hpp>

namespace cleave::solvers {

// Minimises c loss + (1 - r) |W|^2 / 2 + r |W|_1 for an `l1_ratio` r above 0, with W in the features' own
// units and the biases unpenalised. It takes proximal Newton steps on a working set of features, which grows
// until every other feature meets the conditions for a minimum. Weights that are 0 are exactly 0.
class Lasso {
 public:
  // The design must be Design::of_features. It and the loss must outlive the solver.
  Lasso(const Design& design, const Loss& loss);
  ~Lasso();

  static std::size_t memory(const Shape& shape, std::size_t functions);  // the design's included

  // Starts from the last solution, so a path is quickest with c rising.
  Solution minimize(double c, double l1_ratio, const Stopping& stopping = {});

 private:
  class WorkingSet;
  struct Point;
  struct Penalties;

  const Design& design_;
  const Loss& loss_;
  std::unique_ptr<Point> point_;
  std::unique_ptr<WorkingSet> working_;
  arma::mat gradient_;  // of the loss at point_, by all the weights
};

double declare_l1_ratio(Parameters& parameters);

inline constexpr std::size_t most_penalties = 30;

// Values of c for {tune: auto}, rising, to three digits. At the first, an L1 penalty leaves no feature in the
// model. `steepest` is the loss's largest slope by a feature's weight, at the best model without features.
std::vector<double> penalty_path(const Sample& sample, double l1_ratio, double steepest);

// That slope for the cross-entropy: the largest N_k |m_kj - m_j|. For squared losses on targets of 1 and -1
// it is four times as much.
double steepest_class_slope(const Sample& sample);

}  // namespace cleave::solvers
