#include <cleave/plugin.hpp>

#include <fmt/core.h>

#include <cmath>
#include <string>

namespace cleave::centroids {
namespace {

constexpr std::size_t tried_thresholds = 30;

// How far each class's mean lies from the overall mean, in standard errors:
//   d_kj = (m_kj - m_j) / (q_k (s_j + s_0)),   q_k = sqrt(1 / N_k - 1 / N),
// where s_j is the pooled standard deviation and s_0 its median.
struct Deviations {
  explicit Deviations(const Sample& sample)
      : mean(sample.mean()), errors(arma::sqrt(1 / sample.class_counts().t() - 1 / sample.total_weight())) {
    const double freedom = sample.total_weight() - static_cast<double>(sample.classes());
    if (freedom <= 0)
      throw Infeasible("shrunken_centroids needs more rows than classes, counting each row by its weight");
    const arma::vec totals = sample.total_squares();
    spreads = arma::sqrt(sample.within_squares() / freedom);
    spreads += arma::median(spreads);
    // The median is 0 where most features have no spread within a class.
    for (std::size_t j = 0; j < spreads.n_elem; ++j) {
      const double overall = std::sqrt(totals[j] / sample.total_weight());
      if (spreads[j] <= 1e-10 * overall || overall == 0) spreads[j] = overall == 0 ? 1 : 1e-4 * overall;
    }
    values = sample.centred_means();
    values.each_col() /= spreads;
    values.each_row() /= errors;
    largest = arma::max(arma::abs(values), 1);
  }

  arma::vec mean;
  arma::rowvec errors;  // q_k
  arma::vec spreads;    // s_j + s_0
  arma::mat values;
  arma::vec largest;  // each feature's largest size
};

std::shared_ptr<const Deviations> deviations_of(const Sample& sample) {
  return sample.shared<Deviations>("shrunken_centroids", [&] { return Deviations(sample); });
}

// The nearest shrunken centroid of Tibshirani, Hastie, Narasimhan and Chu (2002). With d' the deviations
// moved towards 0 by the threshold, and the term that all classes share left out:
//   g_k(x) = sum_j q_k d'_kj (x_j - m_j) / (s_j + s_0) - sum_j (q_k d'_kj)^2 / 2 + log prior_k
class ShrunkenCentroids : public Classifier {
 public:
  explicit ShrunkenCentroids(Parameters& parameters)
      : threshold_(
            parameters.number("threshold", 0, non_negative,
                              "How many standard errors each class mean moves towards the overall mean")),
        priors_(Priors::declare(parameters)) {
    parameters.offer_candidates("threshold", tried_thresholds);
  }

  void check(const Shape& shape) const override { priors_.check(shape); }
  std::size_t memory(const Shape& shape) const override {
    return (4 * shape.classes + 8) * shape.features * sizeof(double);
  }

  // Even steps, from just short of losing the last feature down to 0, in three digits that a config can
  // repeat.
  Value::List candidates(const std::string& /*parameter*/, const Sample& sample) const override {
    const double step = deviations_of(sample)->largest.max() / tried_thresholds;
    Value::List thresholds;
    for (std::size_t steps = step > 0 ? tried_thresholds : 1; steps-- > 0;)
      thresholds.emplace_back(std::stod(fmt::format("{:.3g}", step * static_cast<double>(steps))));
    return thresholds;
  }

  ModelPtr fit(const Sample& sample) const override {
    const std::shared_ptr<const Deviations> all = deviations_of(sample);
    arma::uvec kept = arma::find(all->largest > threshold_);
    const std::size_t survivors = kept.n_elem;
    if (survivors == 0) kept.zeros(1);  // a model needs an input, though it gets no weight

    arma::mat shifts = all->values.rows(kept);
    shifts -= arma::clamp(shifts, -threshold_, threshold_);
    shifts.each_row() %= all->errors;
    arma::vec bias = priors_.log_priors(sample) - 0.5 * arma::sum(arma::square(shifts), 0).t();
    shifts.each_col() /= arma::vec(all->spreads(kept));
    ModelPtr model =
        linear_model(Affine::dense(std::move(shifts), all->mean(kept), std::move(bias)), Scores::log_odds);
    if (kept.n_elem < sample.features())
      model =
          mapped_model(Affine::selection(sample.features(), {kept.begin(), kept.end()}), std::move(model));
    model->record("shrunken_centroids.features", static_cast<double>(survivors));
    return model;
  }

 private:
  double threshold_;
  Priors priors_;
};

}  // namespace
}  // namespace cleave::centroids

CLEAVE_PLUGIN(registry) {
  registry.add<cleave::centroids::ShrunkenCentroids>(
      "shrunken_centroids", "The nearest class mean, shrunk until few features are left",
      {.probabilities = true, .weights = true, .sparse = true});
}
