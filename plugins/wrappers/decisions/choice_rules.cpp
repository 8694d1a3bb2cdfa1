#include "rules.hpp"

#include <cleave/errors.hpp>
#include <cleave/expression.hpp>

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace cleave::decisions {
namespace {

class CutModel : public FollowingModel {
 public:
  CutModel(ModelPtr inner_model, double cut) : FollowingModel(std::move(inner_model)), cut_(cut) {}
  CutModel(const Value& saved, const Loader& loader)
      : CutModel(loader.model(saved.at("of")), saved.at("cut").number()) {}

  arma::mat rescore(arma::mat inner_scores) const override { return shifted(std::move(inner_scores), -cut_); }
  std::optional<Line> line() const override { return Line{1, -cut_}; }
  std::vector<ClassId> decide(const arma::mat& values) const override {
    return Model::decide(two_class_values(values));
  }
  arma::mat log_probabilities(const arma::mat& values) const override {
    return inner().log_probabilities(shifted(values, cut_));
  }

  Value save() const override { return Value::Map{{"type", "cut"}, {"cut", cut_}, {"of", inner().save()}}; }

  std::string describe_scores(const std::vector<std::string>& classes) const override {
    const std::string text = fmt::format("g is the score less its cut, {:.6g}", cut_);
    if (!inner().describe(classes).log_odds) return text + ".";
    return fmt::format("{}. Before that it is the log-odds: at the cut, {} has the probability {:.6g}.", text,
                       classes.at(1), std::exp(log_probabilities(arma::zeros(1, 1))(1)));
  }
  Description describe(const std::vector<std::string>& classes) const override {
    return {.rule = fmt::format("g > 0 means {}, and otherwise {}.", classes.at(1), classes.at(0)),
            .log_odds = inner().describe(classes).log_odds};
  }

  Expressed express(const Expressions& inputs) const override {
    Expressed result = inner().express(inputs);
    result.scores.back() = result.scores.back() - cut_;
    const Expression g = result.scores.size() == 1 ? result.scores[0] : result.scores[1] - result.scores[0];
    result.decision = largest_score({g});
    return result;
  }

 private:
  // Scores keep their shape, of one row or two, so that the inner model can read them.
  static arma::mat shifted(arma::mat values, double shift) {
    values.tail_rows(1) += shift;
    return values;
  }

  double cut_;
};

class LeastCostModel : public FollowingModel {
 public:
  LeastCostModel(ModelPtr inner_model, arma::mat costs)
      : FollowingModel(std::move(inner_model)), costs_(std::move(costs)) {
    if (!costs_.is_square() || costs_.n_rows < 2)
      throw InputError("costs need a row and a column for each class");
  }
  LeastCostModel(const Value& saved, const Loader& loader)
      : LeastCostModel(loader.model(saved.at("of")), to_matrix(saved.at("costs"))) {}

  arma::mat rescore(arma::mat inner_scores) const override { return inner_scores; }
  arma::mat log_probabilities(const arma::mat& values) const override {
    return inner().log_probabilities(values);
  }

  std::vector<ClassId> decide(const arma::mat& values) const override {
    const arma::mat probabilities = arma::exp(log_probabilities(values));
    if (probabilities.n_rows != costs_.n_rows) throw std::runtime_error(no_probabilities);
    arma::mat gains(arma::size(probabilities));
    for (std::size_t i = 0; i < gains.n_cols; ++i) {
      for (std::size_t j = 0; j < gains.n_rows; ++j)
        gains(j, i) = -arma::dot(costs_.col(j), probabilities.col(i));
    }
    return Model::decide(gains);
  }

  Value save() const override {
    return Value::Map{{"type", "least_cost"}, {"costs", matrix_value(costs_)}, {"of", inner().save()}};
  }

  Description describe(const std::vector<std::string>& classes) const override {
    Description description{.rule = "The class with the least expected cost wins.",
                            .log_odds = inner().describe(classes).log_odds};
    const double false_alarm = costs_(0, 1) - costs_(0, 0);
    const double miss = costs_(1, 0) - costs_(1, 1);
    if (classes.size() == 2 && false_alarm > 0 && miss > 0) {
      description.rule += fmt::format(" That is {} where its probability is above {:.6g}, and otherwise {}.",
                                      classes[1], false_alarm / (false_alarm + miss), classes[0]);
      return description;
    }
    for (std::size_t k = 0; k < classes.size(); ++k) {
      for (std::size_t j = 0; j < classes.size(); ++j) {
        if (costs_(k, j) != (k == j ? 0 : 1))
          description.rule +=
              fmt::format(" Taking {} for {} costs {:.6g}.", classes[k], classes[j], costs_(k, j));
      }
    }
    description.rule += " Other errors cost 1.";
    return description;
  }

  Expressed express(const Expressions& inputs) const override {
    Expressed result = inner().express(inputs);
    if (result.probabilities.size() != costs_.n_rows) throw InputError(no_probabilities);
    result.decision = largest_score(mapped(Affine::dense(-costs_), result.probabilities));
    return result;
  }

 private:
  static constexpr const char* no_probabilities =
      "least_cost needs probabilities, and this fit gave none; put calibrate after least_cost";

  arma::mat costs_;
};

}  // namespace

ModelPtr cut_model(ModelPtr inner, double cut) { return std::make_shared<CutModel>(std::move(inner), cut); }

ModelPtr least_cost_model(ModelPtr inner, arma::mat costs) {
  return std::make_shared<LeastCostModel>(std::move(inner), std::move(costs));
}

void add_choice_models(Registrar& registry) {
  registry.add_model<CutModel>("cut");
  registry.add_model<LeastCostModel>("least_cost");
}

}  // namespace cleave::decisions
