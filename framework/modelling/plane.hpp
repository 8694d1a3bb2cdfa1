#pragma once

#include "modelling/saved_model.hpp"

#include <functional>
#include <string>
#include <vector>

namespace cleave {

// Where `cleave plot` draws rows: one or two coordinates for each. They come from the model alone, since
// axes fitted to the rows being drawn would part classes that the model does not.
struct Plane {
  std::function<arma::mat(const arma::mat& input)> coordinates;
  std::vector<std::string> axes;
  SavedModel::Gives input = SavedModel::Gives::scores;
  std::function<std::vector<ClassId>(const arma::mat& points)> decide{};  // if a point settles the class
};

// It refers to `saved`, which must outlive it.
Plane plane_of(const SavedModel& saved);

}  // namespace cleave
