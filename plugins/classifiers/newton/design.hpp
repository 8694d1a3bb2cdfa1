#pragma once

#include <cleave/classifier.hpp>
#include <cleave/padded_rows.hpp>

#include <functional>
#include <optional>
#include <span>

namespace cleave::newton {

using Positions = std::span<const std::uint32_t>;

// A sample's rows as the solvers see them: z = (x standardised, 1), and for wide data x is first moved into
// the span of the rows. Weights have a column per function, and values a row per function.
class Design {
 public:
  explicit Design(const Sample& sample);

  static std::size_t memory(const Shape& shape);

  std::size_t size() const { return rows_.size(); }
  std::size_t width() const { return rows_.length(); }
  Positions all() const { return all_; }
  const Sample& standardized() const { return standardized_; }
  const arma::mat& scales() const { return scaling_.weights(); }  // z_j = scale_j (x_j - mean_j)

  // W'z for every row.
  arma::mat values(const arma::mat& weights) const;
  // The sums of z a' and of (z squared entrywise) a' over some rows, where a is the row's column of
  // `amounts`.
  arma::mat sum_rows(const arma::mat& amounts, Positions rows) const;
  arma::mat sum_squared_rows(const arma::mat& amounts, Positions rows) const;
  // The sum of z change(W'z)', in one pass. `change` rewrites the values of a few rows, from any thread.
  using Change = std::function<void(Positions rows, double* values)>;
  arma::mat sum_changed(const arma::mat& weights, Positions rows, const Change& change) const;
  // The sum of weight z z'.
  arma::mat scatter(Positions rows, std::span<const double> weights) const;

  // The weights as a model of the sample's own rows.
  ModelPtr model(const arma::mat& weights, Scores scores = Scores::plain) const;
  // Feeds the sample's trace, if it has one. Function f stands for class first_class + f.
  void trace(const arma::mat& weights, ClassId first_class, std::size_t iteration, double criterion) const;

 private:
  enum class Sum { none, rows, squared_rows };
  arma::mat pass(const arma::mat* weights, std::size_t functions, Positions rows, const Change& change,
                 Sum sum) const;

  Sample sample_;
  std::optional<RowSpan> span_;
  Affine scaling_;
  Sample standardized_;
  PaddedRows rows_;
  std::vector<std::uint32_t> all_;
};

// A two-class method that shares one Design among its fits of each class against the rest.
class TwoClassMethod : public Classifier {
 public:
  bool two_classes_only() const final { return true; }
  ModelPtr fit(const Sample& sample) const final { return fit_class(Design(sample), 1); }
  std::vector<ModelPtr> fit_against_rest(const Sample& sample) const final;

 protected:
  virtual ModelPtr fit_class(const Design& design, ClassId second) const = 0;
};

// t for each row: 1 in the class `second`, else -1.
arma::rowvec class_signs(const Design& design, ClassId second);

enum class Separability { separable, not_separable, undecided };
void record_verdict(Model& model, Separability verdict, const Design& design, ClassId second);

}  // namespace cleave::newton
