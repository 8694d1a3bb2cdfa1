#pragma once

// What a fitted model is made of, for `cleave explain`, `predict` and `plot`, and for stored weights.

#include <cleave/model.hpp>
#include <cleave/sample.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

// name_k = weights.col(k)' terms + constants(k).
struct Formulas {
  std::vector<std::string> names;
  std::vector<std::string> terms;
  arma::mat weights;
  arma::vec constants;
  bool one_term_each = false;  // then `weights` is one column, and formula k uses only term k
  bool log_odds = false;       // they are the classes' log-odds, but for a constant
  std::vector<std::optional<std::size_t>> features{};  // for each term, the one feature that it stands for
};

struct Explanation {
  std::vector<Formulas> formulas;  // later ones may use the names of earlier ones
  std::vector<std::string> rules;
};

// The model in terms of the named features, in their own units wherever its stages allow.
Explanation explain(const Model& model, const std::vector<std::string>& features,
                    const std::vector<std::string>& classes);

// For each of the explanation's Formulas, its terms' standard deviations in the rows that the model was
// fitted on. One is empty if its terms overflow.
std::vector<arma::vec> term_spreads(const Model& model, const Sample& training);

// The functions of a model that decides by linear functions of the features, and their names.
struct Hyperplanes {
  Affine functions;
  std::vector<std::string> names;
};
std::optional<Hyperplanes> find_hyperplanes(const Model& model, const std::vector<std::string>& classes);

// Each feature's weight times its standard deviation in the rows that the model was fitted on: a column for
// each class, or one for two classes. Behind an elementwise map, both are those of the feature's image.
// Nothing if the model has no such function for each class.
std::optional<arma::mat> standardized_weights(const Model& model, const Sample& training);

// A model's stages up to and including its last projection, and its scores for projected rows.
struct Projection {
  std::function<arma::mat(const arma::mat&)> apply;
  std::function<arma::mat(const arma::mat&)> scores;
};
std::optional<Projection> find_projection(const Model& model);

}  // namespace cleave
