#include "estimate.hpp"

#include <cleave/class_positions.hpp>
#include <cleave/dense_limit.hpp>
#include <cleave/plugin.hpp>

#include <algorithm>
#include <optional>

namespace cleave::gaussian {
namespace {

class GaussianModel : public Model {
 public:
  GaussianModel(std::vector<Gaussian> classes, bool has_probabilities)
      : classes_(std::move(classes)), has_probabilities_(has_probabilities) {}
  explicit GaussianModel(const Value& saved) : has_probabilities_(saved.at("probabilities").flag()) {
    for (const Value& entry : saved.at("classes").list()) classes_.emplace_back(entry);
    if (classes_.size() < 2) throw InputError("a Gaussian model needs two classes or more");
  }

  arma::mat scores(const arma::mat& rows) const override {
    arma::mat result = Gaussian::scores(classes_, rows);
    if (classes_.size() == 2) return result.row(1) - result.row(0);
    return result;
  }

  arma::mat log_probabilities(const arma::mat& scores) const override {
    return has_probabilities_ ? log_softmax(scores) : arma::mat();
  }

  Value save() const override {
    Value::List classes;
    for (const Gaussian& gaussian : classes_) classes.push_back(gaussian.save());
    return Value::Map{
        {"type", "gaussians"}, {"probabilities", has_probabilities_}, {"classes", std::move(classes)}};
  }

  Description describe(const std::vector<std::string>& /*classes*/) const override {
    return {
        "The class k with the largest log prior_k - log det(C_k) / 2 - (x - m_k)' C_k^-1 (x - m_k) / 2, "
        "for its mean m_k and covariance C_k."};
  }

 private:
  std::vector<Gaussian> classes_;
  bool has_probabilities_;
};

// Bayes' rule for a Gaussian per class, with covariance S_k / N_k shrunk as for `fisher`.
class GaussianBayes : public Classifier {
 public:
  explicit GaussianBayes(Parameters& parameters)
      : shrinkage_(Shrinkage::declare(parameters)), priors_(Priors::declare(parameters)) {}

  void check(const Shape& shape) const override {
    priors_.check(shape);
    if (has_low_rank_form(shape.rows / shape.classes, shape.rows, shape.features)) {
      check_dense_fits(shape, shape.rows, "rows");
    } else {
      check_scatter_fits(shape);
    }
  }

  std::size_t memory(const Shape& shape) const override {
    if (has_low_rank_form(shape.rows / shape.classes, shape.rows, shape.features)) {
      return 3 * shape.rows * shape.features * sizeof(double);
    }
    return (2 * shape.classes + 3) * scatter_bytes(shape);
  }

  Value::List candidates(const std::string& /*parameter*/, const Sample& sample) const override {
    Value::List amounts = Shrinkage::candidates(sample);
    // Each class has a covariance of its own, from fewer rows.
    if (amounts.back().number() == 0 && sample.class_rows().min() < 2 * sample.features() + 2)
      amounts.pop_back();
    return amounts;
  }

  ModelPtr fit(const Sample& sample) const override {
    const arma::vec log_priors = priors_.log_priors(sample);
    const auto positions = class_positions(sample);
    std::vector<std::optional<FittedGaussian>> fits(sample.classes());
    parallel_for(fits.size(), [&](std::size_t k) {
      fits[k] = fit_gaussian(sample, static_cast<ClassId>(k), positions[k], shrinkage_);
    });
    std::vector<Gaussian> classes;
    double shrinkage = 0;
    std::size_t singular = 0;
    for (std::size_t k = 0; k < sample.classes(); ++k) {
      FittedGaussian& fitted = fits[k].value();
      fitted.gaussian.add_log_prior(log_priors(k));
      classes.push_back(std::move(fitted.gaussian));
      shrinkage = std::max(shrinkage, fitted.shrinkage);
      singular += static_cast<std::size_t>(fitted.singular);
    }

    auto model = std::make_shared<GaussianModel>(std::move(classes), singular == 0);
    model->record("shrinkage", shrinkage);
    model->record("singular_classes", static_cast<double>(singular));
    const arma::uword constant = arma::accu(sample.total_squares() == 0);
    if (constant > 0) model->record("constant_features", static_cast<double>(constant));
    if (singular > 0) {
      model->attention(std::string("a class's covariance is singular, so there are no probabilities") +
                       (shrinkage_.automatic ? "" : "; try `shrinkage: auto`"));
    }
    return model;
  }

 private:
  Shrinkage shrinkage_;
  Priors priors_;
};

}  // namespace
}  // namespace cleave::gaussian

CLEAVE_PLUGIN(registry) {
  using namespace cleave::gaussian;
  registry.add<GaussianBayes>("gaussian_bayes", "The quadratic discriminant: a Gaussian for each class",
                              {.probabilities = true, .weights = true});
  registry.add_model<GaussianModel>("gaussians");
}
