#pragma once

// What a fitted model is made of, for `cleave explain`, `predict` and `plot`.

#include <cleave/model.hpp>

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
};

struct Explanation {
  std::vector<Formulas> formulas;  // later ones may use the names of earlier ones
  std::vector<std::string> rules;
};

// The model in terms of the named features, in their own units wherever its stages allow.
Explanation explain(const Model& model, const std::vector<std::string>& features,
                    const std::vector<std::string>& classes);

// The functions of a model that decides by linear functions of the features, and their names.
struct Hyperplanes {
  Affine functions;
  std::vector<std::string> names;
};
std::optional<Hyperplanes> find_hyperplanes(const Model& model, const std::vector<std::string>& classes);

// A model's stages up to and including its last projection, and the model of the projected rows.
struct Projection {
  std::function<arma::mat(const arma::mat&)> apply;
  const Model* rest;
};
std::optional<Projection> find_projection(const Model& model);

}  // namespace cleave
