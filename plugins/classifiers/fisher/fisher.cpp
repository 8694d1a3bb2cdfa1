#include "left_out.hpp"

#include <cleave/plugin.hpp>

#include <cmath>

namespace cleave::fisher {
namespace {

enum class Threshold { bayes, midpoint, mean };

// J = w' S_b w / w' S_w w, and the textbook's (difference of means)^2 / (sum of scatters).
void record_criterion(const Sample& sample, const arma::vec& direction, Model& model) {
  const arma::mat means = sample.centred_means();
  const double difference = arma::dot(direction, means.col(1) - means.col(0));
  const double ratio =
      difference * difference / arma::dot(direction, arma::vec(sample.within_scatter() * direction));
  if (!std::isfinite(ratio)) return;
  model.record("criterion", ratio * arma::prod(sample.class_counts()) / static_cast<double>(sample.size()));
  model.record("textbook_criterion", ratio);
}

// With x and the class means measured from the overall mean, and Sigma = S_w / N:
//   g_k(x) = m_k' Sigma^-1 x - m_k' Sigma^-1 m_k / 2 + log prior_k
class Fisher : public Classifier {
 public:
  explicit Fisher(Parameters& parameters)
      : shrinkage_(Shrinkage::declare(parameters)),
        priors_(Priors::declare(parameters)),
        threshold_(parameters.choice<Threshold>(
            "threshold",
            {{"bayes", Threshold::bayes}, {"midpoint", Threshold::midpoint}, {"mean", Threshold::mean}},
            "Where two classes are cut: by Bayes' rule, between the projected class means, or at the mean of "
            "all rows")) {}

  bool two_classes_only() const override { return threshold_ != Threshold::bayes; }

  void check(const Shape& shape) const override {
    priors_.check(shape);
    check_scatter_fits(shape);
  }

  ModelPtr fit(const Sample& sample) const override {
    return with_pooled_covariance(
        sample, shrinkage_,
        [this](const Sample& rows, const Covariance& covariance) { return discriminant(rows, covariance); });
  }

  std::unique_ptr<LeaveOneOut> leave_one_out(const Sample& sample) const override {
    if (shrinkage_.automatic || threshold_ != Threshold::bayes) return nullptr;
    return left_out_scores(sample, shrinkage_.amount, priors_);
  }

 private:
  ModelPtr discriminant(const Sample& sample, const Covariance& covariance) const {
    const arma::mat means = sample.centred_means();
    const bool has_probabilities = threshold_ == Threshold::bayes && !covariance.decisive;
    const Scores kind = has_probabilities ? Scores::log_odds : Scores::plain;
    const arma::vec log_priors = priors_.log_priors(sample);
    if (sample.classes() > 2) {
      arma::mat weights = covariance.factor.solve(means);
      arma::vec bias = log_priors - 0.5 * arma::sum(means % weights, 0).t();
      return linear_model(Affine::dense(std::move(weights), sample.mean(), std::move(bias)), kind);
    }
    const arma::vec direction = covariance.factor.solve(means.col(1) - means.col(0));
    double bias =
        threshold_ == Threshold::mean ? 0 : -0.5 * arma::dot(direction, means.col(0) + means.col(1));
    if (threshold_ == Threshold::bayes) bias += log_priors[1] - log_priors[0];
    ModelPtr model = linear_model(Affine::dense(direction, sample.mean(), {bias}), kind);
    if (!covariance.decisive) record_criterion(sample, direction, *model);
    return model;
  }

  Shrinkage shrinkage_;
  Priors priors_;
  Threshold threshold_;
};

}  // namespace
}  // namespace cleave::fisher

CLEAVE_PLUGIN(registry) {
  registry.add<cleave::fisher::Fisher>("fisher", "Fisher's linear discriminant (LDA)",
                                       {.probabilities = true});
}
