#include "ho_kashyap.hpp"

#include <cleave/preconditioner.hpp>

#include <algorithm>

namespace cleave::newton {
namespace {

// The weighted scatter of z. An entry that is always 0 is set apart.
Cholesky factor_scatter(const solvers::Design& design) {
  const arma::vec& weights = design.sample().weights();
  arma::mat scatter = design.rows().scatter(design.rows().all(), {weights.memptr(), weights.n_elem},
                                            solvers::Precision::full);
  scatter.diag() += arma::join_cols(1 - arma::sign(design.scales()), arma::vec{0});
  return solvers::factor_with_damping(std::move(scatter));
}

// The margins b, and the errors e = Y w - b that last raised them.
struct Margins {
  Margins(const solvers::Design& design, ClassId second)
      : weights(design.sample().weights()),
        reaches(arma::clamp(
            arma::sqrt(design.rows().squared_lengths() / static_cast<double>(design.rows().width())) / 100, 1,
            HUGE_VAL)),
        signs(solvers::class_signs(design.sample(), second)),
        wanted(signs.n_elem, arma::fill::ones),
        achieved(signs.n_elem),
        errors(signs.n_elem) {}

  // Turns each row's g into the change in its weighted target t b.
  void raise(solvers::Positions rows, double rate, double* values) {
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const std::uint32_t i = rows[r];
      const double error = (achieved[i] = signs[i] * values[r]) - wanted[i];
      const double rise = rate * (error + std::abs(error));
      errors[i] = error;
      wanted[i] += rise;
      values[r] = weights[i] * signs[i] * rise;
    }
  }

  static bool is_wrong(double margin) { return margin <= 1e-9; }  // a rounded 0 proves nothing

  Separability verdict(double tolerance) const {
    if (std::none_of(achieved.begin(), achieved.end(), is_wrong)) return Separability::separable;
    const double negligible = -tolerance * errors.min();
    bool rising = false;
    for (std::size_t i = 0; i < errors.n_elem && !rising; ++i) rising = errors[i] * reaches[i] > negligible;
    return rising ? Separability::undecided : Separability::not_separable;
  }

  double criterion() const { return arma::dot(arma::square(errors), weights); }

  const arma::vec& weights;
  arma::vec reaches;  // 1, but more for a far outlier, whose slightest error can hold a feature back
  arma::vec signs;
  arma::vec wanted;
  arma::vec achieved;
  arma::vec errors;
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
  return solvers::Design::memory_of_any_axes(in_full(shape), 1);
}

ModelPtr HoKashyap::fit_class(const solvers::Design& design, ClassId second) const {
  const Sample& sample = design.sample();
  const solvers::RowOperator& rows = design.rows();
  const auto factor = sample.shared<Cholesky>("ho_kashyap", [&design] { return factor_scatter(design); });
  Margins margins(design, second);
  const auto raise = [&](solvers::Positions some, double* values) { margins.raise(some, rate_, values); };
  arma::mat target_sums = rows.sum_rows(margins.signs % sample.weights(), rows.all());

  // A verdict can take tens of thousands of steps, which a small table affords.
  const double cells =
      std::max(static_cast<double>(rows.size()), sample.total_weight()) * static_cast<double>(rows.width());
  const auto affordable = static_cast<std::size_t>(std::clamp(5e7 / cells, 1e3, 1e5));
  const std::size_t limit = max_iterations_.is_number() ? max_iterations_.count() : affordable;
  arma::mat weights;
  Separability verdict = Separability::undecided;
  std::size_t iterations = 0;
  while (verdict == Separability::undecided && iterations < limit) {
    weights = factor->solve(target_sums);
    target_sums += rows.sum_changed(weights, rows.all(), raise);
    design.trace(weights, second, ++iterations, margins.criterion());
    verdict = margins.verdict(tolerance_);
  }

  ModelPtr model = design.model(weights);
  model->record("rank", static_cast<double>(arma::accu(design.scales() != 0)));
  model->record("iterations", static_cast<double>(iterations));
  model->record("converged", verdict == Separability::undecided ? "no" : "yes");
  model->record("criterion", margins.criterion());
  model->record("training_errors", static_cast<double>(std::count_if(
                                       margins.achieved.begin(), margins.achieved.end(), Margins::is_wrong)));
  record_verdict(*model, verdict, sample, second);
  return model;
}

}  // namespace cleave::newton
