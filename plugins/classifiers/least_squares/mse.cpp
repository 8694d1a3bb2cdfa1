#include "descent.hpp"

#include <cleave/plugin.hpp>

#include <optional>

namespace cleave::least_squares {
namespace {

// Least squares on centred rows. With T(k, f) the target of function f for a row of class k,
//   (S_t + ridge I) W = sum of N_k (m_k - m) T(k, :),  and g at the mean m is the mean target.
struct Problem {
  Problem(const Sample& rows, arma::mat class_targets) : sample(rows), targets(std::move(class_targets)) {
    const arma::mat totals = targets.each_col() % sample.class_counts();
    right = sample.centred_means() * totals;
    mean_target = arma::sum(totals, 0).t() / static_cast<double>(sample.size());
  }

  // Sum of (g - t)^2 + ridge |w|^2 at the minimum, over all the functions.
  double criterion(const arma::mat& weights) const {
    const arma::vec spread = arma::sum(arma::square(targets.each_row() - mean_target.t()), 1);
    return std::max(arma::dot(spread, sample.class_counts()) - arma::dot(weights, right), 0.0);
  }

  Affine functions(arma::mat weights) const {
    return Affine::dense(std::move(weights), sample.mean(), mean_target);
  }

  const Sample& sample;
  arma::mat targets;
  arma::mat right;
  arma::vec mean_target;
};

// With the leverage h = 1/N + (x - m)' (S_t + ridge I)^-1 (x - m), the fit without a row gives it
// (g - h t) / (1 - h).
class LeftOutFit : public LeaveOneOut {
 public:
  LeftOutFit(const Problem& problem, double ridge, std::optional<Affine> to_span)
      : solver_(problem.sample, ridge),
        functions_(problem.functions(solver_.solve(problem.right))),
        targets_(problem.targets.t()),
        to_span_(std::move(to_span)),
        rows_(static_cast<double>(problem.sample.size())) {}

  arma::mat scores(const arma::mat& rows, std::span<const ClassId> labels) const override {
    arma::mat points = to_span_ ? to_span_->apply(rows) : rows;
    arma::mat result = functions_.apply(points);
    points.each_col() -= functions_.centre();
    const arma::rowvec distances = arma::sum(points % solver_.solve(points), 0);
    for (std::size_t i = 0; i < rows.n_cols; ++i) {
      const double leverage = 1 / rows_ + distances[i];
      const double left = 1 - leverage > 1e-6 ? 1 - leverage : arma::datum::nan;
      result.col(i) = (result.col(i) - leverage * targets_.col(labels[i])) / left;
    }
    return result;
  }

 private:
  LeastSquares solver_;
  Affine functions_;
  arma::mat targets_;
  std::optional<Affine> to_span_;
  double rows_;
};

class Mse : public Classifier {
 public:
  explicit Mse(Parameters& parameters)
      : ridge_(
            parameters.number("ridge", 0, non_negative, "The penalty on the squared length of the weights")),
        margin_(parameters.value({.name = "margin",
                                  .type = Parameter::Type::class_numbers,
                                  .fallback = "ones",
                                  .range = positive,
                                  .words = {"ones", "fisher"},
                                  .help = "The size of the targets: 1, N over the class's rows (which gives "
                                          "Fisher's direction), or one for each class"})),
        by_gradient_(parameters.choice<bool>(
            "solver", {{"direct", false}, {"gradient", true}},
            "Solve the normal equations, or descend the gradient to the same solution")) {}

  bool two_classes_only() const override { return margin_.is_word("fisher"); }

  void check(const Shape& shape) const override {
    if (margin_.is_map()) check_class_numbers("margin", margin_, shape);
    check_scatter_fits(shape);
  }

  ModelPtr fit(const Sample& sample) const override {
    if (sample.is_wide()) {
      const RowSpan span = sample.span();
      return span.lift(fit(span.sample()));
    }
    return by_gradient_ ? fit_by_gradient(Problem(sample, targets(sample))) : fit_directly(sample);
  }

  std::unique_ptr<LeaveOneOut> leave_one_out(const Sample& sample) const override {
    // Fisher's margins change with the counts. Without a ridge, nearly every wide row has a leverage of 1.
    if (by_gradient_ || margin_.is_word("fisher") || (sample.is_wide() && ridge_ == 0)) return nullptr;
    if (!sample.is_wide())
      return std::make_unique<LeftOutFit>(Problem(sample, targets(sample)), ridge_, std::nullopt);
    const RowSpan span = sample.span();
    const std::size_t rank = span.sample().features();
    return std::make_unique<LeftOutFit>(
        Problem(span.sample(), targets(sample)), ridge_,
        Affine::dense(span.lift_directions(arma::eye(rank, rank)), sample.mean()));
  }

 private:
  double margin(const Sample& sample, ClassId k) const {
    if (margin_.is_word("ones")) return 1;
    if (margin_.is_word("fisher")) return static_cast<double>(sample.size()) / sample.class_counts()[k];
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

  ModelPtr fit_directly(const Sample& sample) const {
    const LeastSquares solver(sample, ridge_);
    const Problem problem(sample, targets(sample));
    arma::mat weights = solver.solve(problem.right);
    const double criterion = problem.criterion(weights);
    ModelPtr model = linear_model(problem.functions(std::move(weights)));
    model->record("criterion", criterion);
    if (ridge_ == 0) model->record("rank", static_cast<double>(solver.rank()));
    const arma::uword constant = arma::accu(sample.total_squares() == 0);
    if (constant > 0) model->record("constant_features", static_cast<double>(constant));
    return model;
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
  Value margin_;
  bool by_gradient_;
};

}  // namespace
}  // namespace cleave::least_squares

CLEAVE_PLUGIN(registry) {
  registry.add<cleave::least_squares::Mse>("mse",
                                           "Least squares on targets of +1 and -1, with an optional ridge");
}
