#include "ho_kashyap.hpp"
#include "penalised.hpp"

#include <cleave/entry.hpp>
#include <cleave/newton.hpp>

namespace cleave::newton {
namespace {

// The loss is sum max(0, 1 - t g(x))^2.
class LinearSvm : public Penalised {
 public:
  using Penalised::Penalised;

  bool two_classes_only() const override { return true; }

 private:
  solvers::Loss loss(const Sample& sample, ClassId second) const override {
    return solvers::squared_hinge_loss(sample, second);
  }
  double steepness() const override { return 4; }
  Scores scores() const override { return Scores::plain; }

  Diagnostics describe(const Sample& sample, ClassId second, const arma::mat& values) const override {
    return {{"support_vectors",
             static_cast<double>(arma::accu(solvers::class_signs(sample, second) % values < 1))}};
  }
};

// The loss is the cross-entropy: of one function for two classes, else of the softmax of K.
class Logistic : public Penalised {
 public:
  using Penalised::Penalised;

 private:
  solvers::Loss loss(const Sample& sample, ClassId /*second*/) const override {
    return solvers::cross_entropy_loss(sample);
  }
  double steepness() const override { return 1; }
  Scores scores() const override { return Scores::log_odds; }
};

// Minimises sum max(0, 1 - t g(x))^2. The minimum is 0 if the classes are separable, and else some row is
// misclassified and adds at least its weight.
class MinErrors : public SeparabilityTest {
 public:
  explicit MinErrors(Parameters& parameters) : stopping_(solvers::declare_stopping(parameters)) {}

  std::size_t memory(const Shape& shape) const override { return solvers::Newton::memory(in_full(shape), 1); }

 private:
  ModelPtr fit_class(const solvers::Design& design, ClassId second) const override {
    const Sample& sample = design.sample();
    const solvers::Loss loss = solvers::squared_hinge_loss(sample, second);
    const solvers::Solution solution = solvers::Newton(design, loss).minimize(std::nullopt, stopping_);
    ModelPtr model = design.model(solution.weights);
    model->record_all(solution.diagnostics());
    model->record(
        "training_errors",
        static_cast<double>(arma::accu(solvers::class_signs(sample, second) % solution.values <= 0)));
    const bool separated = solution.criterion < 0.5 * sample.weights().min();
    const Separability otherwise = solution.converged ? Separability::not_separable : Separability::undecided;
    record_verdict(*model, separated ? Separability::separable : otherwise, sample, second);
    return model;
  }

  solvers::Stopping stopping_;
};

}  // namespace
}  // namespace cleave::newton

CLEAVE_PLUGIN(registry) {
  using namespace cleave::newton;
  registry.add<LinearSvm>("linear_svm", "The widest soft margin, with the squared hinge loss",
                          {.weights = true, .sparse = true});
  registry.add<Logistic>("logistic", "Penalised logistic regression, or its softmax for more classes",
                         {.probabilities = true, .weights = true, .sparse = true});
  registry.add<MinErrors>(
      "min_errors", "Fewest misclassified rows in tractable form; tells whether the classes are separable",
      {.weights = true});
  registry.add<HoKashyap>("ho_kashyap",
                          "Least squares with rising margins; tells whether the classes are separable",
                          {.weights = true});
}
