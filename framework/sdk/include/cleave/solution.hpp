#pragma once

#include <cleave/diagnostics.hpp>

#include <armadillo>

#include <cstddef>
#include <optional>

namespace cleave::solvers {

struct Stopping {
  std::size_t iterations = 500;
  double tolerance = 1e-7;  // a share of the criterion
};

struct Solution {
  arma::mat weights;  // of a design's rows
  arma::mat values;
  double criterion = 0;
  std::size_t iterations = 0;
  bool converged = false;
  std::optional<std::size_t> features_used{};  // under an L1 penalty, those with a weight in some function

  Diagnostics diagnostics() const {
    Diagnostics facts{{"iterations", static_cast<double>(iterations)},
                      {"converged", converged ? "yes" : "no"},
                      {"criterion", criterion}};
    if (features_used) facts.push_back({"features_used", static_cast<double>(*features_used)});
    if (!converged)
      facts.push_back({std::string(attention_key), "the solver did not converge; raise `iterations`"});
    return facts;
  }
};

}  // namespace cleave::solvers
