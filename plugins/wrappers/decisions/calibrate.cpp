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
  PlattFit(const HeldOut& held, std::size_t function)
      : scores_(held.scores.row(function).t()), members_(held.weights), weights_(held.weights) {
    for (std::size_t row = 0; row < held.truth.size(); ++row) {
      if (held.truth[row] != held.member(function)) members_[row] = 0;
    }
    const bool varies = scores_.min() < scores_.max();
    const double total = arma::accu(weights_);
    const double positives = arma::accu(members_);
    line_ = {0, std::log((positives + 1) / (total - positives + 1))};
    members_ =
        members_ * ((positives + 1) / (positives + 2)) + (weights_ - members_) / (total - positives + 2);
    // Standardised, so that the answer does not depend on the scores' units.
    centre_ = arma::dot(weights_, scores_) / total;
    scores_ -= centre_;
    const double spread = std::sqrt(arma::dot(weights_, arma::square(scores_)) / total);
    scale_ = varies && spread > 0 ? 1 / spread : 0;
    scores_ *= scale_;
    reach_ = arma::abs(scores_).max();
    minimise(total);
  }

  double slope() const { return line_[0] * scale_; }
  double intercept() const { return line_[1] - slope() * centre_; }

 private:
  struct Derivatives {
    arma::vec2 gradient{arma::fill::zeros};
    arma::mat22 hessian{arma::fill::zeros};
  };

  Derivatives at(const arma::vec2& line) const {
    Derivatives sum;
    for (std::size_t i = 0; i < scores_.n_elem; ++i) {
      const double s = scores_[i];
      const double odds = line[0] * s + line[1];
      const double small = std::exp(-std::abs(odds));
      const double larger = 1 / (1 + small);  // of the two classes' probabilities
      const double residual = weights_[i] * (odds > 0 ? 1 : small) * larger - members_[i];
      const double curvature = weights_[i] * small * larger * larger;
      sum.gradient[0] += residual * s;
      sum.gradient[1] += residual;
      sum.hessian.at(0, 0) += curvature * s * s;
      sum.hessian.at(1, 0) += curvature * s;
      sum.hessian.at(1, 1) += curvature;
    }
    sum.hessian.at(0, 1) = sum.hessian.at(1, 0);
    return sum;
  }

  // The loss is convex, so a step has lowered it if it still falls at the step's end. So has a Newton step
  // that moves no log-odds by more than 1, along which the curvature changes at most e-fold.
  bool has_lowered(const arma::vec2& step, const Derivatives& at_end) const {
    return arma::dot(step, at_end.gradient) >= 0 || std::abs(step[0]) * reach_ + std::abs(step[1]) <= 1;
  }

  // Newton's steps, halved until they lower the loss.
  void minimise(double total) {
    Derivatives now = at(line_);
    for (int iteration = 0; iteration < 200; ++iteration) {
      arma::vec step = arma::pinv(arma::mat(now.hessian)) * now.gradient;
      if (arma::dot(step, now.gradient) < 1e-13 * total) {
        line_ -= step;
        return;
      }
      Derivatives next = at(line_ - step);
      for (int halvings = 0; !has_lowered(step, next); ++halvings, next = at(line_ - step)) {
        if (halvings == 40) return;
        step /= 2;
      }
      line_ -= step;
      now = next;
    }
  }

  arma::vec scores_;
  arma::vec members_;  // each row's weight times its target
  arma::vec weights_;
  double centre_ = 0;
  double scale_ = 0;
  double reach_ = 0;  // the largest standardised score
  arma::vec2 line_;   // the slope and the intercept, on the standardised scores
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
    const std::size_t functions = shape.classes == 2 ? 1 : shape.classes;
    return (3 * functions + 5) * shape.rows * sizeof(double);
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
      const PlattFit platt(held, k);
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
