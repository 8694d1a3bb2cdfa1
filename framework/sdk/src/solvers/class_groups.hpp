#pragma once

#include <armadillo>

namespace cleave::solvers {

// For each class, one of `groups` groups of about one size, given the classes' probabilities in each row.
// Classes that share rows come together. There must be more classes than groups.
arma::uvec group_confused_classes(const arma::mat& probabilities, std::size_t groups);

}  // namespace cleave::solvers
