#pragma once

#include <cleave/model.hpp>
#include <cleave/sample.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cleave {

// What is known of a training set before any fit.
struct Shape {
  std::size_t rows = 0;  // of the smallest training set
  std::size_t features = 0;
  std::size_t classes = 0;
  std::vector<std::string> labels{};  // all of the dataset's classes
  bool weighted = false;              // a wrapper that weights rows sets this for the rest
  std::size_t nonzeros = 0;           // of sparse rows, for a plugin that declares `sparse`; else 0
};

// Predicts training rows as if each had been left out of the fit.
class LeaveOneOut {
 public:
  virtual ~LeaveOneOut() = default;
  // Scores as Model::scores gives them. A column that is not finite asks for that row to be refitted.
  virtual arma::mat scores(const arma::mat& rows, std::span<const ClassId> labels) const = 0;
  // The same for rows with weights, each of which is left out whole. By default all are refitted.
  virtual arma::mat weighted_scores(const arma::mat& rows, std::span<const ClassId> /*labels*/,
                                    std::span<const double> /*weights*/) const {
    return {1, rows.n_cols, arma::fill::value(arma::datum::nan)};
  }
  // The same by position in the sample. It is tried first on wide data, whose rows are slow to read.
  virtual std::optional<arma::mat> scores_at(std::span<const std::uint32_t> /*positions*/) const {
    return std::nullopt;
  }
  virtual Scores kind() const { return Scores::plain; }
  // If so, a row that alone has some text value needs no refit without that feature.
  virtual bool ignores_constant_features() const { return false; }
};

// A plugin that ends a chain. `fit` is called from several threads at once, always with at least two
// classes. Whatever it throws fails that one result.
class Classifier {
 public:
  virtual ~Classifier() = default;

  virtual ModelPtr fit(const Sample& sample) const = 0;

  // If true, cleave puts one_vs_rest before it whenever there are more classes.
  virtual bool two_classes_only() const { return false; }

  // For a plugin that declares `probabilities`: false if these parameters leave it without them.
  virtual bool gives_probabilities() const { return true; }

  // Called before anything is computed. Throws Infeasible if such data cannot meet the parameters.
  virtual void check(const Shape& /*shape*/) const {}

  // The bytes a fit needs beyond the table, for the memory budget. By default, a few scatter matrices.
  virtual std::size_t memory(const Shape& shape) const;

  // fit(sample.against_rest(k)) for each class. Override it to read each row once for all of them.
  virtual std::vector<ModelPtr> fit_against_rest(const Sample& sample) const;

  // A closed form for leave-one-out on this sample, or null to refit for each row.
  virtual std::unique_ptr<LeaveOneOut> leave_one_out(const Sample& /*sample*/) const { return nullptr; }

  // For tuning: fit(sample) for each of `settings`, sharing work between them, as along a path of penalties.
  // They are of this one's type, and may be in any order. Nothing, if each is as quickly fitted alone.
  virtual std::vector<ModelPtr> fit_each(const Sample& /*sample*/,
                                         std::span<const Classifier* const> /*settings*/) const {
    return {};
  }

  // The values that {tune: auto} tries for a parameter that offers them, the simplest model first. The
  // sample may have more than two classes, whatever two_classes_only says.
  virtual Value::List candidates(const std::string& /*parameter*/, const Sample& /*sample*/) const {
    return {};
  }
};

// A plugin that is a classifier once it is handed the rest of the chain.
class Wrapper {
 public:
  virtual ~Wrapper() = default;

  virtual ModelPtr fit(const Sample& sample, const Classifier& rest) const = 0;

  // The shape that the rest of the chain will see. Throws Infeasible as Classifier::check does.
  virtual Shape check(const Shape& shape) const { return shape; }

  // The bytes that this stage itself needs.
  virtual std::size_t memory(const Shape& /*shape*/) const { return 0; }

  // Whether its models give probabilities, given whether the rest's do. Throws Infeasible if it needs them.
  virtual bool gives_probabilities(const Shape& /*shape*/, bool rest_does) const { return rest_does; }

  // As Classifier::candidates.
  virtual Value::List candidates(const std::string& /*parameter*/, const Sample& /*sample*/) const {
    return {};
  }
};

// The bytes of one scatter matrix, or of the Gram matrix if the data is wide.
std::size_t scatter_bytes(const Shape& shape);
// Throws Infeasible if that matrix would be past max_matrix_side.
void check_scatter_fits(const Shape& shape);

}  // namespace cleave
