#include "modelling/plane.hpp"

#include <cleave/anatomy.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cleave {
namespace {

Plane plane_of_features(const SavedModel& saved) {
  const Model& model = *saved.model;
  return {[](const arma::mat& rows) { return rows; }, saved.features, SavedModel::Gives::rows,
          [&model](const arma::mat& points) { return model.decide(model.scores(points)); }};
}

Plane plane_of_projection(const Projection& projection, const SavedModel& saved) {
  const std::size_t components = projection.apply(saved.fill).n_rows;
  const std::size_t shown = std::min<std::size_t>(components, 2);
  Plane plane{[projection, shown](const arma::mat& rows) {
                return arma::mat(projection.apply(rows).head_rows(shown));
              },
              {"component 1", "component 2"},
              SavedModel::Gives::rows};
  plane.axes.resize(shown);
  if (components == shown) {
    plane.decide = [projection, &saved](const arma::mat& points) {
      return saved.model->decide(projection.scores(points));
    };
  }
  return plane;
}

Plane plane_of_g(const SavedModel& saved) {
  const Model& model = *saved.model;
  Plane plane{[](const arma::mat& scores) { return arma::mat(two_class_values(scores)); },
              {"the model's score g(x)"}};
  if (model.scores(saved.fill).n_rows == 1)
    plane.decide = [&model](const arma::mat& points) { return model.decide(points); };
  return plane;
}

// The leads of the second and third classes over the first, which settle which score is largest.
Plane plane_of_three_scores(const SavedModel& saved) {
  const Model& model = *saved.model;
  const auto lead = [&saved](std::size_t k) {
    return fmt::format("the score of {} less that of {}", saved.classes[k], saved.classes[0]);
  };
  Plane plane{[](const arma::mat& scores) {
                return arma::mat(arma::mat(scores.tail_rows(2)).each_row() - scores.row(0));
              },
              {lead(1), lead(2)}};
  // Other rules, such as rejection, also look at the scores' level.
  if (model.describe(saved.classes).log_odds) {
    plane.decide = [&model](const arma::mat& points) {
      return model.decide(arma::join_cols(arma::zeros(1, points.n_cols), points));
    };
  }
  return plane;
}

// Each class's score pulls a row in that class's own direction, and the directions are evenly spaced.
Plane plane_of_many_scores(const SavedModel& saved) {
  const std::size_t classes = saved.classes.size();
  const arma::rowvec angles = arma::regspace<arma::rowvec>(0, static_cast<double>(classes - 1)) *
                              (2 * std::numbers::pi / static_cast<double>(classes));
  const arma::mat directions = arma::join_cols(arma::cos(angles), arma::sin(angles));
  return {[directions](const arma::mat& scores) { return arma::mat(directions * scores); },
          {"the model's scores, each along its class's direction", ""}};
}

}  // namespace

Plane plane_of(const SavedModel& saved) {
  if (saved.features.size() <= 2) return plane_of_features(saved);
  if (const std::optional<Projection> projection = find_projection(*saved.model))
    return plane_of_projection(*projection, saved);
  if (saved.classes.size() <= 2) return plane_of_g(saved);
  return saved.classes.size() == 3 ? plane_of_three_scores(saved) : plane_of_many_scores(saved);
}

}  // namespace cleave
