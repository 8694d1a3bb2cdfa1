#pragma once

#include <cleave/sample.hpp>

namespace cleave::solvers {

// The rows z of a sparse sample: its features that vary, scaled, and then a 1. The bias has no penalty, so
// any centre gives the same model, and a feature is centred only if most rows list it anyway.
struct SparseScaling {
  explicit SparseScaling(const Sample& sample);

  arma::uvec features;  // that vary
  arma::vec scales;     // for each of those
  arma::vec centres;
  SparseRows::Cells cells;
};

}  // namespace cleave::solvers
