#pragma once

#include <cleave/covariance.hpp>

#include <memory>

namespace cleave::fisher {

// Leave-one-out in closed form, or null where the covariance is too near singular for it.
std::unique_ptr<LeaveOneOut> left_out_scores(const Sample& sample, double shrinkage, const Priors& priors);

}  // namespace cleave::fisher
