#pragma once

// Models that follow another with numbers learned for it: a cut, costs or a calibration.

#include <cleave/model.hpp>
#include <cleave/registrar.hpp>

#include <vector>

namespace cleave::decisions {

// Two classes: the second if g > cut. Its own score is g - cut, and the probabilities stay the inner model's.
ModelPtr cut_model(ModelPtr inner, double cut);

// The class j with the least sum of P(k | x) costs(k, j), the earliest among equals. The scores and
// probabilities stay the inner model's.
ModelPtr least_cost_model(ModelPtr inner, arma::mat costs);

// A calibration has one map for two classes, of g, and otherwise one for each class's score, whose results
// are divided by their sum. The likeliest class wins.

// p = 1 / (1 + exp(-(slope * score + intercept)))
ModelPtr sigmoid_model(ModelPtr inner, arma::vec slopes, arma::vec intercepts);

// Straight lines between points, and level beyond the first and the last.
struct Polyline {
  std::vector<double> scores;         // strictly rising
  std::vector<double> probabilities;  // from 0 to 1
};
ModelPtr polyline_model(ModelPtr inner, std::vector<Polyline> maps);

void add_choice_models(Registrar& registry);       // the first two
void add_calibration_models(Registrar& registry);  // the other two

}  // namespace cleave::decisions
