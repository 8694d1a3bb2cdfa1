#pragma once

#include <cleave/metric.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace cleave {

// These two are of one class against the rest. Different models' scores are not on one scale, so each is the
// mean of the folds' own curves, and is empty if no fold has rows on both sides.

// The true positive rate at the false positive rates 0, 1/steps, ... 1.
std::vector<double> mean_roc(std::span<const Outcomes> folds, std::size_t target, std::size_t steps);
// The precision at the first cut that reaches each recall 0, 1/steps, ... 1. A fold counts by its rows of the
// class, so the area is the pooled average precision.
std::vector<double> mean_precision(std::span<const Outcomes> folds, std::size_t target, std::size_t steps);

struct CalibrationBin {
  double predicted = 0;  // the mean probability of the class
  double observed = 0;   // its share of the rows
};

// Rows of like probability, from the lowest. A bin holds a tenth of the rows or of the scale, and enough rows
// to mean something. The scores must be log-probabilities.
std::vector<CalibrationBin> calibration_bins(const Outcomes& outcomes, std::size_t target);

}  // namespace cleave
