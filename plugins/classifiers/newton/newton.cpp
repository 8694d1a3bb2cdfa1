#include "ho_kashyap.hpp"
#include "solver.hpp"

#include <cleave/covariance.hpp>
#include <cleave/entry.hpp>

namespace cleave::newton {
namespace {

double declare_c(Parameters& parameters) {
  return parameters.number("c", 1, positive, "The weight of the loss against |w|^2 / 2; smaller is smoother");
}

// Minimises |w|^2 / 2 + c sum max(0, 1 - t g(x))^2.
class LinearSvm : public TwoClassMethod {
 public:
  explicit LinearSvm(Parameters& parameters) : c_(declare_c(parameters)), solver_(parameters) {}

  std::size_t memory(const Shape& shape) const override { return Solver::memory(shape, 1); }

 private:
  ModelPtr fit_class(const Design& design, ClassId second) const override {
    const arma::rowvec signs = class_signs(design, second);
    const Solution solution =
        solver_.minimize(design, {.loss = squared_hinge_loss(signs), .c = c_, .first_class = second});
    ModelPtr model = design.model(solution.weights);
    solution.record_in(*model);
    model->record("support_vectors", static_cast<double>(arma::accu(signs % solution.values < 1)));
    return model;
  }

  double c_;
  Solver solver_;
};

// Minimises sum max(0, 1 - t g(x))^2. The minimum is 0 if the classes are separable, and else at least 1.
class MinErrors : public TwoClassMethod {
 public:
  explicit MinErrors(Parameters& parameters) : solver_(parameters) {}

  std::size_t memory(const Shape& shape) const override { return Solver::memory(shape, 1); }

 private:
  ModelPtr fit_class(const Design& design, ClassId second) const override {
    const arma::rowvec signs = class_signs(design, second);
    const Solution solution =
        solver_.minimize(design, {.loss = squared_hinge_loss(signs), .first_class = second});
    ModelPtr model = design.model(solution.weights);
    solution.record_in(*model);
    model->record("training_errors", static_cast<double>(arma::accu(signs % solution.values <= 0)));
    const Separability otherwise = solution.converged ? Separability::not_separable : Separability::undecided;
    record_verdict(*model, solution.criterion < 0.5 ? Separability::separable : otherwise, design, second);
    return model;
  }

  Solver solver_;
};

// Fisher's discriminant estimates the same log-odds, from moments that the folds share. On a large table,
// starting there saves the first steps.
arma::mat fisher_weights(const Design& design) {
  const Sample& sample = design.standardized();
  if (sample.size() < 100 * sample.features() || sample.features() > 2048) return {};
  const Covariance covariance = shrunk_covariance(sample.within_scatter(), static_cast<double>(sample.size()),
                                                  1e-3, sample, sample.features());
  const arma::mat means = sample.centred_means();
  arma::mat weights = covariance.factor.solve(means);
  weights =
      arma::join_cols(weights, arma::log(sample.class_counts()).t() - 0.5 * arma::sum(means % weights, 0));
  if (sample.classes() == 2) return weights.col(1) - weights.col(0);
  return weights.each_col() - arma::vec(arma::mean(weights, 1));
}

// Minimises |W|^2 / 2 + c sum cross-entropy: one function for two classes, else the softmax of K.
class Logistic : public Classifier {
 public:
  explicit Logistic(Parameters& parameters) : c_(declare_c(parameters)), solver_(parameters) {}

  std::size_t memory(const Shape& shape) const override { return Solver::memory(shape, shape.classes); }

  ModelPtr fit(const Sample& sample) const override {
    const Design design(sample);
    Problem problem =
        sample.classes() == 2
            ? Problem{.loss = logistic_loss(class_signs(design, 1)), .c = c_, .first_class = 1}
            : Problem{.loss = softmax_loss(sample.labels()), .c = c_, .functions = sample.classes()};
    problem.guess = fisher_weights(design);
    const Solution solution = solver_.minimize(design, problem);
    ModelPtr model = design.model(solution.weights, Scores::log_odds);
    solution.record_in(*model);
    return model;
  }

 private:
  double c_;
  Solver solver_;
};

}  // namespace
}  // namespace cleave::newton

CLEAVE_PLUGIN(registry) {
  using namespace cleave::newton;
  registry.add<LinearSvm>("linear_svm", "The widest soft margin, with the squared hinge loss");
  registry.add<Logistic>("logistic", "Penalised logistic regression, or its softmax for more classes",
                         {.probabilities = true});
  registry.add<MinErrors>(
      "min_errors", "Fewest misclassified rows in tractable form; tells whether the classes are separable");
  registry.add<HoKashyap>("ho_kashyap",
                          "Least squares with rising margins; tells whether the classes are separable");
}
