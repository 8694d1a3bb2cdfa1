#include "rules.hpp"

#include <cleave/errors.hpp>
#include <cleave/expression.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

namespace cleave::decisions {
namespace {

// A row for each map.
arma::mat scores_to_map(arma::mat scores, std::size_t maps) {
  if (maps == 1) return two_class_values(scores);
  if (scores.n_rows != maps) throw std::runtime_error("a calibration needs a score for each class");
  return scores;
}

Expressions scores_to_map(const Expressions& scores) {
  return scores.size() == 2 ? Expressions{scores[1] - scores[0]} : scores;
}

std::string likeliest_rule(const std::vector<std::string>& classes) {
  if (classes.size() > 2) return "The likeliest class wins.";
  return fmt::format("A probability above 0.5 means {}, and otherwise {}.", classes.at(1), classes.at(0));
}

// Its scores are the log-odds for two classes, and for more the logs of the sigmoids.
class SigmoidModel : public FollowingModel {
 public:
  SigmoidModel(ModelPtr inner_model, arma::vec slopes, arma::vec intercepts)
      : FollowingModel(std::move(inner_model)),
        slopes_(std::move(slopes)),
        intercepts_(std::move(intercepts)) {
    if (slopes_.is_empty() || slopes_.n_elem != intercepts_.n_elem)
      throw InputError("each sigmoid needs a slope and an intercept");
  }
  SigmoidModel(const Value& saved, const Loader& loader)
      : SigmoidModel(loader.model(saved.at("of")), saved.at("slopes").numbers(),
                     saved.at("intercepts").numbers()) {}

  arma::mat rescore(arma::mat inner_scores) const override {
    arma::mat values = scores_to_map(std::move(inner_scores), slopes_.n_elem);
    values.each_col() %= slopes_;
    values.each_col() += intercepts_;
    if (values.n_rows > 1)
      values.transform([](double z) { return std::min(z, 0.0) - std::log1p(std::exp(-std::abs(z))); });
    return values;
  }
  std::optional<Line> line() const override {
    return slopes_.n_elem == 1 ? std::optional(Line{slopes_[0], intercepts_[0]}) : std::nullopt;
  }
  arma::mat log_probabilities(const arma::mat& values) const override { return log_softmax(values); }

  Value save() const override {
    return Value::Map{{"type", "sigmoid"},
                      {"slopes", list_value(slopes_)},
                      {"intercepts", list_value(intercepts_)},
                      {"of", inner().save()}};
  }

  std::string describe_scores(const std::vector<std::string>& classes) const override {
    if (slopes_.n_elem == 1) {
      return fmt::format(
          "Calibration makes the score a log-odds: g takes in its factor, {:.6g}, and its shift, {:.6g}.",
          slopes_[0], intercepts_[0]);
    }
    std::string text =
        "Calibration gives each class a share 1 / (1 + exp(-z)) of the probability, where z is";
    for (std::size_t k = 0; k < slopes_.n_elem; ++k)
      text += fmt::format("{} {:.6g} g {:+.6g} for {}", k == 0 ? "" : ",", slopes_[k], intercepts_[k],
                          classes.at(k));
    return text + ".";
  }
  Description describe(const std::vector<std::string>& classes) const override {
    return {.rule = likeliest_rule(classes), .log_odds = true};
  }

  Expressed express(const Expressions& inputs) const override {
    Expressions values = scores_to_map(inner().express(inputs).scores);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const Expression z = slopes_(k) * values[k] + intercepts_(k);
      // Beyond this, the log of the sigmoid is z or 0 to the last bit that matters.
      constexpr double far = 600;
      const Expression exact =
          -1.0 * Expression(Expression::Kind::ln, {1.0 + Expression(Expression::Kind::exp, {-1.0 * z})});
      values[k] = values.size() == 1 ? z : when(z > far, 0.0, when(z > -far, exact, z));
    }
    return {values, largest_score(values), softmax(values)};
  }

 private:
  arma::vec slopes_;
  arma::vec intercepts_;
};

double height(const Polyline& map, double score) {
  if (std::isnan(score)) return score;
  const auto next = static_cast<std::size_t>(std::upper_bound(map.scores.begin(), map.scores.end(), score) -
                                             map.scores.begin());
  if (next == 0) return map.probabilities.front();
  if (next == map.scores.size()) return map.probabilities.back();
  const double along = (score - map.scores[next - 1]) / (map.scores[next] - map.scores[next - 1]);
  return map.probabilities[next - 1] + (map.probabilities[next] - map.probabilities[next - 1]) * along;
}

Expression height(const Polyline& map, const Expression& score) {
  Expressions branches{map.scores.front() > score, map.probabilities.front()};
  for (std::size_t next = 1; next < map.scores.size(); ++next) {
    const Expression along = (score - map.scores[next - 1]) / (map.scores[next] - map.scores[next - 1]);
    branches.push_back(map.scores[next] > score);
    branches.push_back(map.probabilities[next - 1] +
                       (map.probabilities[next] - map.probabilities[next - 1]) * along);
  }
  branches.emplace_back(map.probabilities.back());
  return {Expression::Kind::choice, std::move(branches)};
}

std::vector<Polyline> polylines_of(const Value& saved) {
  std::vector<Polyline> maps;
  for (const Value& map : saved.list())
    maps.push_back({map.at("scores").numbers(), map.at("probabilities").numbers()});
  return maps;
}

// Its scores are the probabilities themselves, since those may be 0.
class PolylineModel : public FollowingModel {
 public:
  PolylineModel(ModelPtr inner_model, std::vector<Polyline> maps)
      : FollowingModel(std::move(inner_model)), maps_(std::move(maps)) {
    const auto is_sound = [](const Polyline& map) {
      return !map.scores.empty() && map.scores.size() == map.probabilities.size() &&
             std::adjacent_find(map.scores.begin(), map.scores.end(), std::greater_equal()) ==
                 map.scores.end();
    };
    if (maps_.empty() || !std::all_of(maps_.begin(), maps_.end(), is_sound))
      throw InputError("a calibration needs rising scores, each with a probability");
  }
  PolylineModel(const Value& saved, const Loader& loader)
      : PolylineModel(loader.model(saved.at("of")), polylines_of(saved.at("maps"))) {}

  arma::mat rescore(arma::mat inner_scores) const override {
    arma::mat shares = scores_to_map(std::move(inner_scores), maps_.size());
    for (std::size_t i = 0; i < shares.n_cols; ++i) {
      for (std::size_t k = 0; k < maps_.size(); ++k) shares(k, i) = height(maps_[k], shares(k, i));
      if (maps_.size() == 1) continue;
      if (arma::accu(shares.col(i)) == 0) shares.col(i).ones();
      shares.col(i) /= arma::accu(shares.col(i));
    }
    return maps_.size() == 1 ? arma::mat(arma::join_cols(1 - shares, shares)) : shares;
  }
  arma::mat log_probabilities(const arma::mat& values) const override { return arma::log(values); }

  Value save() const override {
    Value::List maps;
    for (const Polyline& map : maps_)
      maps.emplace_back(
          Value::Map{{"scores", list_value(map.scores)}, {"probabilities", list_value(map.probabilities)}});
    return Value::Map{{"type", "polyline"}, {"maps", std::move(maps)}, {"of", inner().save()}};
  }

  std::string describe_scores(const std::vector<std::string>& classes) const override {
    std::string text = "Calibration joins these points (score, probability) by straight lines.";
    for (std::size_t k = 0; k < maps_.size(); ++k) {
      text += fmt::format(" For {}:", maps_.size() == 1 ? classes.back() : classes.at(k));
      for (std::size_t i = 0; i < maps_[k].scores.size(); ++i)
        text += fmt::format(" ({:.4g}, {:.4g})", maps_[k].scores[i], maps_[k].probabilities[i]);
      text += '.';
    }
    return maps_.size() == 1 ? text : text + " The results are divided by their sum.";
  }
  Description describe(const std::vector<std::string>& classes) const override {
    return {likeliest_rule(classes)};
  }

  Expressed express(const Expressions& inputs) const override {
    Expressions shares = scores_to_map(inner().express(inputs).scores);
    for (std::size_t k = 0; k < shares.size(); ++k) shares[k] = height(maps_.at(k), shares[k]);
    if (shares.size() == 1) {
      shares.insert(shares.begin(), 1.0 - shares.front());
    } else {
      const Expression total = sum_of(shares);
      for (Expression& share : shares)
        share = when(total > 0.0, share / total, 1 / static_cast<double>(maps_.size()));
    }
    return {shares, largest_score(shares), shares};
  }

 private:
  std::vector<Polyline> maps_;
};

}  // namespace

ModelPtr sigmoid_model(ModelPtr inner, arma::vec slopes, arma::vec intercepts) {
  return std::make_shared<SigmoidModel>(std::move(inner), std::move(slopes), std::move(intercepts));
}

ModelPtr polyline_model(ModelPtr inner, std::vector<Polyline> maps) {
  return std::make_shared<PolylineModel>(std::move(inner), std::move(maps));
}

void add_calibration_models(Registrar& registry) {
  registry.add_model<SigmoidModel>("sigmoid");
  registry.add_model<PolylineModel>("polyline");
}

}  // namespace cleave::decisions
