#include "ho_kashyap.hpp"

#include <cleave/covariance.hpp>

#include <algorithm>

namespace cleave::newton {
namespace {

// The features of z are centred, so its least squares splits into theirs and the mean of the targets.
arma::mat least_squares_weights(const LeastSquares& solver, const arma::mat& target_sums, std::size_t rows) {
  const std::size_t features = target_sums.n_rows - 1;
  arma::mat weights(features + 1, 1);
  weights.head_rows(features) = solver.solve(target_sums.head_rows(features));
  weights(features) = target_sums(features) / static_cast<double>(rows);
  return weights;
}

struct MarginErrors {
  std::size_t misclassified = 0;
  double highest = 0;
  double lowest = 0;
  double squares = 0;
  std::vector<std::uint32_t> raised{};  // the rows with e > 0
};

// Raises the margins, and leaves in `values` how much each raised row's target t b has changed.
MarginErrors raise_margins(const arma::rowvec& signs, double rate, arma::mat& values, arma::rowvec& margins) {
  MarginErrors errors{.raised = std::vector<std::uint32_t>(signs.n_elem)};
  std::size_t raised = 0;
  for (std::uint32_t i = 0; i < signs.n_elem; ++i) {
    const double achieved = signs[i] * values[i];
    const double error = achieved - margins[i];
    const double rise = rate * (error + std::abs(error));
    errors.misclassified += static_cast<std::size_t>(achieved <= 1e-9);  // a rounded 0 proves nothing
    errors.highest = std::max(errors.highest, error);
    errors.lowest = std::min(errors.lowest, error);
    errors.squares += error * error;
    errors.raised[raised] = i;
    raised += static_cast<std::size_t>(error > 0);
    margins[i] += rise;
    values[i] = signs[i] * rise;
  }
  errors.raised.resize(raised);
  return errors;
}

}  // namespace

HoKashyap::HoKashyap(Parameters& parameters)
    : rate_(parameters.number("rate", 0.9, {.low = 0, .high = 1, .excludes_low = true},
                              "The step by which the margins rise")),
      max_iterations_(parameters.value({.name = "iterations",
                                        .type = Parameter::Type::integer,
                                        .fallback = "auto",
                                        .range = {.low = 1},
                                        .words = {"auto"},
                                        .help = "The most steps before it is undecided; auto is from 1,000 "
                                                "on large tables to 100,000 on small"})),
      tolerance_(
          parameters.number("tolerance", 1e-6, {.low = 0, .high = 1},
                            "A positive error counts as 0 below this share of the most negative one")) {}

std::size_t HoKashyap::memory(const Shape& shape) const {
  return Design::memory(shape) + 3 * scatter_bytes(shape);
}

ModelPtr HoKashyap::fit_class(const Design& design, ClassId second) const {
  const Sample& sample = design.standardized();
  const auto solver =
      sample.shared<LeastSquares>("ho_kashyap", [&sample] { return LeastSquares(sample, 0); });
  const arma::rowvec signs = class_signs(design, second);
  arma::rowvec margins(design.size(), arma::fill::ones);
  arma::mat target_sums = design.sum_rows(signs, design.all());

  // A verdict can take tens of thousands of steps, which a small table affords.
  const std::size_t affordable =
      std::clamp<std::size_t>(50'000'000 / (design.size() * design.width()), 1000, 100'000);
  const std::size_t limit = max_iterations_.is_number() ? max_iterations_.count() : affordable;
  arma::mat weights;
  MarginErrors errors;
  Separability verdict = Separability::undecided;
  std::size_t iterations = 0;
  while (verdict == Separability::undecided && iterations < limit) {
    weights = least_squares_weights(*solver, target_sums, design.size());
    arma::mat values = design.values(weights);
    errors = raise_margins(signs, rate_, values, margins);
    target_sums += design.sum_rows(values, errors.raised);
    design.trace(weights, second, ++iterations, errors.squares);
    if (errors.misclassified == 0) {
      verdict = Separability::separable;
    } else if (errors.highest <= -tolerance_ * errors.lowest) {
      verdict = Separability::not_separable;
    }
  }

  ModelPtr model = design.model(weights);
  model->record("rank", static_cast<double>(solver->rank()));
  model->record("iterations", static_cast<double>(iterations));
  model->record("converged", verdict == Separability::undecided ? "no" : "yes");
  model->record("criterion", errors.squares);
  model->record("training_errors", static_cast<double>(errors.misclassified));
  record_verdict(*model, verdict, design, second);
  return model;
}

}  // namespace cleave::newton
