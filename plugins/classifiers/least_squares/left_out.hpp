#pragma once

#include <cleave/classifier.hpp>

#include <memory>

namespace cleave::least_squares {

// Leave-one-out in closed form, for a row of `targets` for each class.
std::unique_ptr<LeaveOneOut> left_out_fit(const Sample& sample, const arma::mat& targets, double ridge);

}  // namespace cleave::least_squares
