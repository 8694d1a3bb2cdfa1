#include "left_out.hpp"

#include <cleave/plugin.hpp>
#include <cleave/routes.hpp>
#include <cleave/sparse_algebra.hpp>

#include <cmath>

namespace cleave::fisher {
namespace {

enum class Threshold { bayes, midpoint, mean };

// J = w' S_b w / w' S_w w, and the textbook's (difference of means)^2 / (sum of scatters).
void record_criterion(const Sample& sample, const arma::vec& direction, bool needs_rows, Model& model) {
  const arma::mat means = sample.centred_means();
  const double difference = arma::dot(direction, means.col(1) - means.col(0));
  const double within = needs_rows
                            ? sample.mapped(Affine::dense(direction, sample.mean())).within_scatter()[0]
                            : arma::dot(direction, arma::vec(sample.within_scatter() * direction));
  const double ratio = difference * difference / within;
  if (!std::isfinite(ratio)) return;
  model.record("criterion", ratio * arma::prod(sample.class_counts()) / sample.total_weight());
  model.record("textbook_criterion", ratio);
}

// What Sigma^-1 multiplies: the centred class means, or for two classes their difference.
arma::mat contrasts(const Sample& sample) {
  arma::mat means = sample.centred_means();
  if (sample.classes() > 2) return means;
  return means.col(1) - means.col(0);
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
    if (sample.is_sparse() && !shrinkage_.automatic) {
      if (const std::optional<arma::mat> weights =
              solve_pooled_on_cells(sample, shrinkage_.amount, contrasts(sample)))
        return with_criterion(sample, *weights, true);
    }
    return with_pooled_covariance(
        sample, shrinkage_, [this](const Sample& rows, const Covariance& covariance) {
          const arma::mat weights = covariance.factor.solve(contrasts(rows));
          return covariance.decisive ? discriminant(rows, weights, true)
                                     : with_criterion(rows, weights, covariance.needed_rows);
        });
  }

  // The shrunk covariance is (1 - a) / N (S_w + shift I), with shift = a / (1 - a) tr S_w / d.
  std::vector<ModelPtr> fit_each(const Sample& sample,
                                 std::span<const Classifier* const> settings) const override {
    const auto setting = [&](std::size_t i) -> const Fisher& {
      return dynamic_cast<const Fisher&>(*settings[i]);
    };
    std::vector<std::size_t> on_path;
    for (std::size_t i = 0; i < settings.size(); ++i) {
      if (setting(i).shrinkage_.amount > 0 && setting(i).shrinkage_.amount < 1) on_path.push_back(i);
    }
    if (on_path.size() < route_policy().fewest_path_shifts) return {};
    const std::optional<RowSpan> span = sample.is_wide() ? std::optional(sample.span()) : std::nullopt;
    const Sample& rows = span ? span->sample() : sample;
    const arma::mat& scatter = rows.within_scatter();
    if (!arma::any(scatter.diag() > 1e-10 * rows.total_squares() && rows.total_squares() > 0)) return {};

    std::vector<double> shifts;
    for (const std::size_t i : on_path) {
      const double amount = setting(i).shrinkage_.amount;
      shifts.push_back(amount / (1 - amount) * arma::trace(scatter) / static_cast<double>(sample.features()));
    }
    std::vector<arma::mat> solutions = solve_shifted(scatter, contrasts(rows), shifts);
    std::vector<ModelPtr> models(settings.size());
    for (std::size_t p = 0; p < on_path.size(); ++p) {
      if (solutions[p].is_empty()) continue;
      const Fisher& fisher = setting(on_path[p]);
      solutions[p].rows(arma::find(rows.total_squares() == 0)).zeros();
      ModelPtr model = fisher.discriminant(
          rows, rows.total_weight() / (1 - fisher.shrinkage_.amount) * solutions[p], false);
      models[on_path[p]] = span ? span->lift(std::move(model)) : std::move(model);
    }
    for (std::size_t i = 0; i < models.size(); ++i) {
      if (!models[i]) models[i] = setting(i).fit(sample);
    }
    return models;
  }

  Value::List candidates(const std::string& /*parameter*/, const Sample& sample) const override {
    return Shrinkage::candidates(sample);
  }

  std::unique_ptr<LeaveOneOut> leave_one_out(const Sample& sample) const override {
    if (threshold_ != Threshold::bayes || sample.is_wide()) return nullptr;
    return shrinkage_.automatic ? left_out_with_ledoit_wolf(sample, priors_)
                                : left_out_scores(sample, shrinkage_.amount, priors_);
  }

 private:
  // `weights` is Sigma^-1 times the contrasts.
  ModelPtr discriminant(const Sample& sample, const arma::mat& weights, bool decisive) const {
    const arma::mat means = sample.centred_means();
    const Scores kind = threshold_ == Threshold::bayes && !decisive ? Scores::log_odds : Scores::plain;
    const arma::vec log_priors = priors_.log_priors(sample);
    if (sample.classes() > 2) {
      arma::vec bias = log_priors - 0.5 * arma::sum(means % weights, 0).t();
      return linear_model(Affine::dense(weights, sample.mean(), std::move(bias)), kind);
    }
    double bias = threshold_ == Threshold::mean ? 0 : -0.5 * arma::dot(weights, means.col(0) + means.col(1));
    if (threshold_ == Threshold::bayes) bias += log_priors[1] - log_priors[0];
    return linear_model(Affine::dense(weights, sample.mean(), {bias}), kind);
  }

  ModelPtr with_criterion(const Sample& sample, const arma::mat& weights, bool needs_rows) const {
    ModelPtr model = discriminant(sample, weights, false);
    if (sample.classes() == 2) record_criterion(sample, weights, needs_rows, *model);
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
                                       {.probabilities = true, .weights = true, .sparse = true});
}
