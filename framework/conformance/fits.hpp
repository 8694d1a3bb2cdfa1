#pragma once

// What the checks of classifiers and wrappers share.

#include "conformance/check.hpp"
#include "conformance/problem.hpp"
#include "engine/chain.hpp"

namespace cleave::conformance {

Problem ordinary_problem(std::size_t classes, std::uint64_t seed = 0);

// The plugin as a config would run it. A wrapper is followed by a classifier that takes any data.
ClassifierPtr as_chain(const Subject& subject);
ModelPtr fitted(const Classifier& classifier, const Problem& problem, const Registry& registry);

// The scores of the problem's test rows, which must be finite and of the right shape.
arma::mat checked_scores(const Model& model, const Problem& problem);
bool agree(const arma::mat& a, const arma::mat& b, double tolerance);
// Scores relative to the first class's, since adding the same to all changes nothing.
arma::mat contrasts(const arma::mat& scores);

// That each shortcut gives what plain fits would, that a weight is so many copies of a row, and that sparse
// rows are the same as dense ones.
std::vector<Check> equivalence_checks();

}  // namespace cleave::conformance
