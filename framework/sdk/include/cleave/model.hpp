#pragma once

#include <cleave/affine.hpp>
#include <cleave/diagnostics.hpp>
#include <cleave/feature_map.hpp>
#include <cleave/types.hpp>
#include <cleave/value.hpp>

#include <armadillo>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

struct Expressed;

// Scores that differ by less than this share of their size are a tie, as symmetric examples give them.
inline constexpr double tie_tolerance = 4e-15;

// What a fit gives. All matrices of data hold one row of the table per column.
// A model may be used from several threads at once.
class Model {
 public:
  virtual ~Model() = default;

  // A row of scores per class. With two classes one row will do: g, positive for the second class.
  virtual arma::mat scores(const arma::mat& rows) const = 0;
  // The same for sparse rows. By default `scores` gets them in dense blocks.
  virtual arma::mat sparse_scores(const SparseRows& rows) const;

  // The class of each column of scores, or no_class to reject it. By default the largest score wins, and
  // a tie goes to the earlier class.
  virtual std::vector<ClassId> decide(const arma::mat& scores) const;

  // A row per class; by default empty, for a model without probabilities.
  virtual arma::mat log_probabilities(const arma::mat& scores) const;

  // A map with a "type" that the plugin registers with add_model. By default it throws.
  virtual Value save() const;

  // For `cleave explain`: how the model decides, and, if they have names, what the values it takes are.
  struct Description {
    std::string rule;
    std::vector<std::string> inputs{};
    bool inputs_are_scores = false;  // scores(rows) is rows
    bool log_odds = false;           // adding 1 to a class's score adds 1 to its log-odds
  };
  virtual Description describe(const std::vector<std::string>& classes) const;

  // For `cleave explain --format sql`: all the above as formulas. By default it throws InputError.
  virtual Expressed express(const std::vector<Expression>& inputs) const;

  void record(std::string key, double value);
  void record(std::string key, std::string text);
  // Something the user should know, which the leaderboard shows. Keep per-fold numbers out of the text.
  void attention(std::string message);
  // Takes over the diagnostics of a model that this one wraps.
  void record_all(const Diagnostics& more);
  const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  Diagnostics diagnostics_;
};

using ModelPtr = std::shared_ptr<Model>;

enum class Scores { plain, log_odds };  // log_odds: their softmax gives probabilities

// g_k(x) = weights.col(k)' x + bias(k): a column per class, or a single one for two classes.
ModelPtr linear_model(arma::mat weights, arma::vec bias, Scores scores = Scores::plain);
// The same from a dense map, whose centre keeps the digits of data far from the origin.
ModelPtr linear_model(Affine functions, Scores scores = Scores::plain);

// `inner` applied to mapped rows. Affine maps fold into the weights of a linear `inner`.
ModelPtr mapped_model(Affine map, ModelPtr inner);
ModelPtr expanded_model(FeatureMapPtr map, ModelPtr inner);
// As mapped_model, for the map that `cleave predict --project` and `cleave plot` show.
ModelPtr projected_model(Affine map, ModelPtr inner);

// `rule` applied to the values g of several two-class models. Of the parts' diagnostics it keeps each
// number's largest value and each text's distinct values.
ModelPtr combined_model(std::vector<ModelPtr> parts, ModelPtr rule);

// The base of a model that follows another with a rule on its scores, such as a cut or a calibration.
// Its decisions, probabilities, description and saved form are its own.
class FollowingModel : public Model {
 public:
  explicit FollowingModel(ModelPtr inner);
  const Model& inner() const { return *inner_; }

  arma::mat scores(const arma::mat& rows) const final { return rescore(inner_->scores(rows)); }
  arma::mat sparse_scores(const SparseRows& rows) const final { return rescore(inner_->sparse_scores(rows)); }
  virtual arma::mat rescore(arma::mat inner_scores) const = 0;

  // If its g is slope * the inner g + intercept, with two classes. Shown weights then take that in.
  struct Line {
    double slope = 1;
    double intercept = 0;
  };
  virtual std::optional<Line> line() const { return std::nullopt; }
  // For `cleave explain`: what it does to the scores, if anything. `describe` tells how it decides.
  virtual std::string describe_scores(const std::vector<std::string>& /*classes*/) const { return {}; }

 private:
  ModelPtr inner_;
};

// g, from the scores of a two-class model: its one row, or its second less its first.
arma::rowvec two_class_values(const arma::mat& scores);

// The log of the softmax of each column. A single row g stands for two classes with log-odds g.
arma::mat log_softmax(const arma::mat& scores);

// Rebuilds saved models and feature maps by their "type". Throws InputError.
class Loader {
 public:
  using ModelFactory = std::function<ModelPtr(const Value&, const Loader&)>;
  using FeatureMapFactory = std::function<FeatureMapPtr(const Value&)>;

  Loader();  // knows the models that the functions above make

  ModelPtr model(const Value& saved) const;
  FeatureMapPtr feature_map(const Value& saved) const;

  std::map<std::string, ModelFactory> models;
  std::map<std::string, FeatureMapFactory> feature_maps;
};

}  // namespace cleave
