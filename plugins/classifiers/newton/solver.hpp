#pragma once

#include "loss.hpp"

#include <cleave/parameters.hpp>

namespace cleave::newton {

// Minimise c loss + |W|^2 / 2, with W in the features' own units and the biases unpenalised; without c, the
// loss alone.
struct Problem {
  Loss loss;
  std::optional<double> c{};
  ClassId first_class = 0;  // the class that the first function stands for
  std::size_t functions = 1;
  arma::mat guess{};  // weights to search towards before the first step, if any
};

struct Solution {
  arma::mat weights;  // of the design's rows
  arma::mat values;
  double criterion = 0;
  std::size_t iterations = 0;
  bool converged = false;

  void record_in(Model& model) const;
};

// Newton's method with a line search.
class Solver {
 public:
  explicit Solver(Parameters& parameters);

  static std::size_t memory(const Shape& shape, std::size_t functions);

  Solution minimize(const Design& design, const Problem& problem) const;

 private:
  std::size_t max_iterations_;
  double tolerance_;
};

}  // namespace cleave::newton
