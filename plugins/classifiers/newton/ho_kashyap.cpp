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

// The margins b, and the errors e = Y w - b that last raised them.
struct Margins {
  explicit Margins(arma::rowvec row_signs)
      : signs(std::move(row_signs)),
        wanted(signs.n_elem, arma::fill::ones),
        achieved(signs.n_elem),
        errors(signs.n_elem) {}

  // Turns each row's g into the change in its target t b.
  void raise(Positions rows, double rate, double* values) {
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const std::uint32_t i = rows[r];
      const double error = (achieved[i] = signs[i] * values[r]) - wanted[i];
      const double rise = rate * (error + std::abs(error));
      errors[i] = error;
      wanted[i] += rise;
      values[r] = signs[i] * rise;
    }
  }

  static bool is_wrong(double margin) { return margin <= 1e-9; }  // a rounded 0 proves nothing

  Separability verdict(double tolerance) const {
    if (std::none_of(achieved.begin(), achieved.end(), is_wrong)) return Separability::separable;
    const double negligible = -tolerance * errors.min();
    const bool rising =
        std::any_of(errors.begin(), errors.end(), [negligible](double e) { return e > negligible; });
    return rising ? Separability::undecided : Separability::not_separable;
  }

  arma::rowvec signs;
  arma::rowvec wanted;
  arma::rowvec achieved;
  arma::rowvec errors;
};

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
  Margins margins(class_signs(design, second));
  const Design::Change raise = [&](Positions rows, double* values) { margins.raise(rows, rate_, values); };
  arma::mat target_sums = design.sum_rows(margins.signs, design.all());

  // A verdict can take tens of thousands of steps, which a small table affords.
  const std::size_t affordable =
      std::clamp<std::size_t>(50'000'000 / (design.size() * design.width()), 1000, 100'000);
  const std::size_t limit = max_iterations_.is_number() ? max_iterations_.count() : affordable;
  arma::mat weights;
  Separability verdict = Separability::undecided;
  std::size_t iterations = 0;
  while (verdict == Separability::undecided && iterations < limit) {
    weights = least_squares_weights(*solver, target_sums, design.size());
    target_sums += design.sum_changed(weights, design.all(), raise);
    design.trace(weights, second, ++iterations, arma::dot(margins.errors, margins.errors));
    verdict = margins.verdict(tolerance_);
  }

  ModelPtr model = design.model(weights);
  model->record("rank", static_cast<double>(solver->rank()));
  model->record("iterations", static_cast<double>(iterations));
  model->record("converged", verdict == Separability::undecided ? "no" : "yes");
  model->record("criterion", arma::dot(margins.errors, margins.errors));
  model->record("training_errors", static_cast<double>(std::count_if(
                                       margins.achieved.begin(), margins.achieved.end(), Margins::is_wrong)));
  record_verdict(*model, verdict, design, second);
  return model;
}

}  // namespace cleave::newton
