#pragma once

#include <cleave/affine.hpp>
#include <cleave/value.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

class Expression;

// A non-linear map of each row, such as its monomials. Samples apply it block by block.
class FeatureMap {
 public:
  virtual ~FeatureMap() = default;

  virtual std::size_t inputs() const = 0;
  virtual std::size_t outputs() const = 0;
  // Maps `count` rows, which lie one after another, as do their images in `out`.
  virtual void apply(const double* rows, std::size_t count, double* out) const = 0;
  // A map that takes sparse rows to sparse rows says so, and may then be given them.
  virtual bool keeps_sparse() const { return false; }
  virtual SparseRows apply_sparse(const SparseRows& rows) const;

  // A map with a "type" that the plugin registers with add_feature_map.
  virtual Value save() const = 0;
  // What `cleave explain` calls the outputs.
  virtual std::vector<std::string> names(const std::vector<std::string>& input_names) const = 0;
  // For `cleave explain --format sql`: the outputs as formulas. By default it throws InputError.
  virtual std::vector<Expression> express(const std::vector<Expression>& inputs) const;
  // Whether output j stands for input j, so that its weight is that feature's.
  virtual bool is_elementwise() const { return false; }

  // If the map does not depend on the training rows, a text that tells it from all others. Folds then
  // share its moments.
  virtual std::optional<std::string> identity() const { return std::nullopt; }

  // If there is one, the map T with this(scale * x + shift) = T(this(x)), and a bound on the factor by
  // which T magnifies rounding errors.
  struct Commuted {
    Affine map;
    double error_growth;
  };
  virtual std::optional<Commuted> commute(const arma::vec& /*scale*/, const arma::vec& /*shift*/) const {
    return std::nullopt;
  }
};

using FeatureMapPtr = std::shared_ptr<const FeatureMap>;

}  // namespace cleave
