#include "held_out.hpp"
#include "rules.hpp"
#include "wrappers.hpp"

#include <cleave/parallel.hpp>

#include <cmath>

namespace cleave::decisions {
namespace {

// Platt (1999): logistic regression of the class on the score, with the targets (N+ + 1) / (N+ + 2) and
// 1 / (N- + 2) in place of 1 and 0, so that separable scores still give a finite slope.
class PlattFit {
 public:
  explicit PlattFit(const std::vector<HeldOut::Step>& steps)
      : scores_(steps.size()), members_(steps.size()), weights_(steps.size()) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      scores_[i] = steps[i].score;
      members_[i] = steps[i].members;
      weights_[i] = steps[i].members + steps[i].others;
    }
    const double total = arma::accu(weights_);
    const double positives = arma::accu(members_);
    line_ = {0, std::log((positives + 1) / (total - positives + 1))};
    members_ =
        members_ * ((positives + 1) / (positives + 2)) + (weights_ - members_) / (total - positives + 2);
    // Standardised, so that the answer does not depend on the scores' units.
    centre_ = arma::dot(weights_, scores_) / total;
    scores_ -= centre_;
    const double spread = std::sqrt(arma::dot(weights_, arma::square(scores_)) / total);
    scale_ = steps.size() > 1 && spread > 0 ? 1 / spread : 0;
    scores_ *= scale_;
    minimise(total);
  }

  double slope() const { return line_[0] * scale_; }
  double intercept() const { return line_[1] - slope() * centre_; }

 private:
  struct Objective {
    double loss = 0;
    arma::vec2 gradient{arma::fill::zeros};
    arma::mat22 hessian{arma::fill::zeros};
  };

  Objective at(const arma::vec2& line) const {
    Objective sum;
    for (std::size_t i = 0; i < scores_.n_elem; ++i) {
      const double s = scores_[i];
      const double odds = line[0] * s + line[1];
      const double small = std::exp(-std::abs(odds));
      const double residual = weights_[i] * (odds > 0 ? 1 : small) / (1 + small) - members_[i];
      const double curvature = weights_[i] * small / ((1 + small) * (1 + small));
      sum.loss += weights_[i] * (std::max(odds, 0.0) + std::log1p(small)) - members_[i] * odds;
      sum.gradient[0] += residual * s;
      sum.gradient[1] += residual;
      sum.hessian.at(0, 0) += curvature * s * s;
      sum.hessian.at(1, 0) += curvature * s;
      sum.hessian.at(1, 1) += curvature;
    }
    sum.hessian.at(0, 1) = sum.hessian.at(1, 0);
    return sum;
  }

  // Newton's steps, halved until they lower the loss.
  void minimise(double total) {
    Objective now = at(line_);
    for (int iteration = 0; iteration < 200; ++iteration) {
      arma::vec step = arma::pinv(arma::mat(now.hessian)) * now.gradient;
      if (arma::dot(step, now.gradient) < 1e-13 * total) {
        line_ -= step;
        return;
      }
      Objective next = at(line_ - step);
      for (int halvings = 0; !(next.loss < now.loss); ++halvings, next = at(line_ - step)) {
        if (halvings == 40) return;
        step /= 2;
      }
      line_ -= step;
      now = next;
    }
  }

  arma::vec scores_;
  arma::vec members_;  // each step's weight times its target
  arma::vec weights_;
  double centre_ = 0;
  double scale_ = 0;
  arma::vec2 line_;  // the slope and the intercept, on the standardised scores
};

// The rising function nearest to the classes in squared error, by pooling adjacent violators.
Polyline isotonic_fit(const std::vector<HeldOut::Step>& steps) {
  struct Level {
    double first;
    double last;
    double members;
    double weight;
  };
  std::vector<Level> levels;
  for (const HeldOut::Step& step : steps) {
    Level level{step.score, step.score, step.members, step.members + step.others};
    for (; !levels.empty() && levels.back().members / levels.back().weight >= level.members / level.weight;
         levels.pop_back()) {
      level = {levels.back().first, level.last, levels.back().members + level.members,
               levels.back().weight + level.weight};
    }
    levels.push_back(level);
  }
  Polyline line;
  for (const Level& level : levels) {
    line.scores.push_back(level.first);
    if (level.last > level.first) line.scores.push_back(level.last);
    line.probabilities.resize(line.scores.size(), level.members / level.weight);
  }
  return line;
}

class Calibrate : public Wrapper {
 public:
  explicit Calibrate(Parameters& parameters)
      : isotonic_(
            parameters.choice<bool>("method", {{"sigmoid", false}, {"isotonic", true}},
                                    "The map from score to probability: a logistic curve, or any rising "
                                    "one, which needs a thousand rows or so")) {}

  bool gives_probabilities(const Shape& /*shape*/, bool /*rest_does*/) const override { return true; }
  std::size_t memory(const Shape& shape) const override {
    return (3 * shape.classes + 16) * shape.rows * sizeof(double);
  }

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    const HeldOut held(sample, rest);
    const std::size_t functions = held.scores.n_rows;
    if (isotonic_) {
      std::vector<Polyline> maps(functions);
      parallel_for(functions, [&](std::size_t k) { maps[k] = isotonic_fit(held.steps(k)); });
      return polyline_model(held.model, std::move(maps));
    }
    arma::vec slopes(functions);
    arma::vec intercepts(functions);
    parallel_for(functions, [&](std::size_t k) {
      const PlattFit platt(held.steps(k));
      slopes[k] = platt.slope();
      intercepts[k] = platt.intercept();
    });
    return sigmoid_model(held.model, std::move(slopes), std::move(intercepts));
  }

 private:
  bool isotonic_;
};

}  // namespace

void add_calibrate(Registrar& registry) {
  registry.add<Calibrate>(
      "calibrate", "Turns scores into probabilities, learned on inner folds",
      {.probabilities = true, .weights = true, .depends_on_order = true, .validates = true, .sparse = true});
}

}  // namespace cleave::decisions
