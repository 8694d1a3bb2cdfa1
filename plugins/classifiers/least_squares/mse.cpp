#include "descent.hpp"
#include "iterative.hpp"
#include "left_out.hpp"
#include "problem.hpp"

#include <cleave/lasso.hpp>
#include <cleave/least_squares.hpp>
#include <cleave/paths.hpp>
#include <cleave/plugin.hpp>
#include <cleave/routes.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace cleave::least_squares {
namespace {

// Sparse rows with more features than this are fitted sooner without their scatter.
constexpr std::size_t widest_sparse_scatter = 512;
// With up to so many rows or features, one factorisation is still quicker than a fit for each row.
constexpr std::size_t largest_sparse_closed_form = 4096;

class Mse : public Classifier {
 public:
  explicit Mse(Parameters& parameters)
      : ridge_(parameters.number(
            "ridge", 0, non_negative,
            "The penalty on the weights: on their squared length, unless there is an l1_ratio")),
        l1_ratio_(solvers::declare_l1_ratio(parameters)),
        margin_(parameters.value({.name = "margin",
                                  .type = Parameter::Type::class_numbers,
                                  .fallback = "ones",
                                  .range = positive,
                                  .words = {"ones", "fisher"},
                                  .help = "The size of the targets: 1, N over the class's rows (which gives "
                                          "Fisher's direction), or one for each class"})),
        by_gradient_(parameters.choice<bool>(
            "solver", {{"direct", false}, {"gradient", true}},
            "Solve the normal equations, or descend the gradient to the same solution")) {
    parameters.offer_candidates("ridge", solvers::most_penalties);
    if (l1_ratio_ > 0 && by_gradient_)
      throw InputError("`solver: gradient` cannot take an L1 penalty; leave out `solver`");
  }

  bool two_classes_only() const override { return margin_.is_word("fisher"); }

  void check(const Shape& shape) const override {
    if (margin_.is_map()) check_class_numbers("margin", margin_, shape);
    if (is_iterative(shape.nonzeros > 0, shape.features)) return;
    if (shape.nonzeros > 0 && std::min(shape.rows, shape.features) > max_matrix_side) {
      throw Infeasible(
          fmt::format("without a ridge, {} sparse rows of {} features need a larger matrix than the limit of "
                      "{} a side; set `ridge`, such as 1",
                      shape.rows, shape.features, max_matrix_side));
    }
    check_scatter_fits(shape);
  }

  std::size_t memory(const Shape& shape) const override {
    if (!is_iterative(shape.nonzeros > 0, shape.features)) return Classifier::memory(shape);
    const std::size_t functions = shape.classes == 2 ? 1 : shape.classes;
    return solvers::memory_to_minimize(shape, 1, l1_ratio_) + 3 * shape.features * functions * sizeof(double);
  }

  ModelPtr fit(const Sample& sample) const override {
    if (is_iterative(sample))
      return fit_iteratively(sample, targets(sample), std::vector{Penalty{ridge_, l1_ratio_}}).front();
    return fit_in_span(sample, [this](const Sample& rows) {
      const LeastSquares solver(rows, ridge_);
      const Problem problem(rows, targets(rows));
      // Descent works on the scatter, and would never find a direction that it has lost.
      if (by_gradient_ && !solver.needed_rows()) return fit_by_gradient(problem);
      ModelPtr model = model_of(problem, solver.solve(problem.right));
      if (ridge_ == 0) model->record("rank", static_cast<double>(solver.rank()));
      return model;
    });
  }

  std::vector<ModelPtr> fit_each(const Sample& sample,
                                 std::span<const Classifier* const> settings) const override {
    std::vector<double> ridges;
    for (const Classifier* setting : settings) {
      const auto& other = dynamic_cast<const Mse&>(*setting);
      if (other.by_gradient_ || other.margin_ != margin_) return {};
      ridges.push_back(other.ridge_);
    }
    std::vector<ModelPtr> models(settings.size());
    for (const bool lassos : {true, false}) {
      std::vector<Penalty> penalties;
      std::vector<std::size_t> places;
      for (std::size_t i = 0; i < settings.size(); ++i) {
        const auto& other = dynamic_cast<const Mse&>(*settings[i]);
        if (!other.is_iterative(sample) || other.is_lasso() != lassos) continue;
        penalties.push_back({other.ridge_, other.l1_ratio_});
        places.push_back(i);
      }
      if (places.empty()) continue;
      const std::vector<ModelPtr> fitted = fit_iteratively(sample, targets(sample), penalties);
      for (std::size_t p = 0; p < places.size(); ++p) models[places[p]] = fitted[p];
    }
    if (std::ranges::all_of(models, std::logical_not())) return fit_ridges(sample, settings, ridges);
    for (std::size_t i = 0; i < settings.size(); ++i) {
      if (!models[i]) models[i] = settings[i]->fit(sample);
    }
    return models;
  }

  Value::List candidates(const std::string& /*parameter*/, const Sample& sample) const override {
    const bool is_against_rest = two_classes_only() && sample.classes() > 2;
    double steepest = 0;
    for (std::size_t k = 0; k < (is_against_rest ? sample.classes() : 1); ++k) {
      const Sample rows = is_against_rest ? sample.against_rest(static_cast<ClassId>(k)) : sample;
      steepest = std::max(steepest, 2 * arma::abs(Problem(rows, targets(rows)).right).max());
    }
    Value::List ridges;
    // Three digits, rounded up so that the first still leaves no feature in the model.
    for (const double c : solvers::penalty_path(sample, l1_ratio_, steepest)) {
      const std::string digits = fmt::format("{:.2e}", 1.005 / (2 * c));
      double ridge = 0;
      std::from_chars(digits.data(), digits.data() + digits.size(), ridge);
      ridges.emplace_back(ridge);
    }
    return ridges;
  }

  std::unique_ptr<LeaveOneOut> leave_one_out(const Sample& sample) const override {
    // Fisher's margins change with the counts.
    if (by_gradient_ || is_lasso() || margin_.is_word("fisher")) return nullptr;
    if (is_iterative(sample) && std::min(sample.size(), sample.features()) > largest_sparse_closed_form)
      return nullptr;
    return left_out_fit(sample, targets(sample), ridge_);
  }

 private:
  bool is_lasso() const { return l1_ratio_ > 0 && ridge_ > 0; }
  bool is_iterative(bool is_sparse, std::size_t features) const {
    return is_lasso() || (ridge_ > 0 && is_sparse && features > widest_sparse_scatter);
  }
  bool is_iterative(const Sample& sample) const {
    return is_iterative(sample.is_sparse(), sample.features());
  }

  double margin(const Sample& sample, ClassId k) const {
    if (margin_.is_word("ones")) return 1;
    if (margin_.is_word("fisher")) return sample.total_weight() / sample.class_counts()[k];
    const std::vector<std::string> members = sample.class_members(k);
    for (const std::string& label : members) {
      if (margin_.at(label) == margin_.at(members.front())) continue;
      throw Infeasible("classes with different margins cannot be joined; mse needs no one_vs_rest before it");
    }
    return margin_.at(members.front()).number();
  }

  arma::mat targets(const Sample& sample) const {
    const std::size_t classes = sample.classes();
    arma::mat result =
        classes == 2 ? arma::mat(arma::vec{-1, 1}) : arma::mat(2 * arma::eye(classes, classes) - 1);
    for (std::size_t k = 0; k < classes; ++k) result.row(k) *= margin(sample, static_cast<ClassId>(k));
    return result;
  }

  static ModelPtr model_of(const Problem& problem, arma::mat weights) {
    const arma::uvec constant = arma::find(problem.sample.total_squares() == 0);
    weights.rows(constant).zeros();
    const double criterion = problem.criterion(weights);
    ModelPtr model = linear_model(problem.functions(std::move(weights)));
    model->record("criterion", criterion);
    if (!constant.is_empty()) model->record("constant_features", static_cast<double>(constant.n_elem));
    return model;
  }

  std::vector<ModelPtr> fit_ridges(const Sample& sample, std::span<const Classifier* const> settings,
                                   std::span<const double> ridges) const {
    if (ridges.size() < route_policy().fewest_path_shifts) return {};
    const std::optional<RowSpan> span = sample.is_wide() ? std::optional(sample.span()) : std::nullopt;
    const Sample& rows = span ? span->sample() : sample;
    const arma::mat scatter = rows.total_scatter();
    const Problem problem(rows, targets(rows));
    std::vector<arma::mat> solutions = solve_shifted(scatter, problem.right, ridges);
    std::vector<ModelPtr> models;
    for (std::size_t i = 0; i < settings.size(); ++i) {
      ModelPtr model =
          solutions[i].is_empty() ? settings[i]->fit(rows) : model_of(problem, std::move(solutions[i]));
      models.push_back(span ? span->lift(std::move(model)) : std::move(model));
    }
    return models;
  }

  ModelPtr fit_by_gradient(const Problem& problem) const {
    const Sample& sample = problem.sample;
    arma::mat matrix = sample.total_scatter();
    matrix.diag() = (matrix.diag() + ridge_) % arma::sign(sample.total_squares());
    arma::mat weights(arma::size(problem.right));
    std::size_t iterations = 0;
    bool converged = true;
    for (std::size_t f = 0; f < weights.n_cols; ++f) {
      const Descent descent =
          descend(matrix, problem.right.col(f), [&](std::size_t iteration, const arma::vec& reached) {
            if (sample.trace() == nullptr) return;
            (*sample.trace())(
                {.function = sample.class_name(weights.n_cols == 1 ? 1 : static_cast<ClassId>(f)),
                 .iteration = iteration,
                 .weights = {reached.memptr(), reached.n_elem},
                 .bias = problem.mean_target[f] - arma::dot(reached, sample.mean())});
          });
      weights.col(f) = descent.weights;
      iterations = std::max(iterations, descent.iterations);
      converged = converged && descent.converged;
    }
    ModelPtr model = linear_model(problem.functions(weights));
    model->record("criterion", problem.criterion(weights));
    model->record("iterations", static_cast<double>(iterations));
    model->record("converged", converged ? "yes" : "no");
    if (!converged) model->attention("gradient descent did not converge; use solver: direct");
    return model;
  }

  double ridge_;
  double l1_ratio_;
  Value margin_;
  bool by_gradient_;
};

}  // namespace
}  // namespace cleave::least_squares

CLEAVE_PLUGIN(registry) {
  registry.add<cleave::least_squares::Mse>(
      "mse", "Least squares on targets of +1 and -1, with an optional ridge or lasso",
      {.weights = true, .sparse = true});
}
