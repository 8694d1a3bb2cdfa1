#pragma once

#include <cleave/classifier.hpp>
#include <cleave/row_operator.hpp>

#include <optional>

namespace cleave::solvers {

// A sample in the coordinates that the solvers work in, z = (x centred and scaled, 1), and the way back from
// weights of z to models of x.
class Design {
 public:
  // Each entry of z is one feature, as an L1 penalty needs. Sparse rows stay so, without the constant
  // features.
  static Design of_features(const Sample& sample);
  // For a criterion with the penalty ridge |w|^2 / 2 or more, which no turn of the axes changes. Wide data
  // moves into the span of its rows, and features too nearly dependent for that ridge are whitened.
  // Sparse rows keep their features, unless the ridge is 0.
  static Design of_any_axes(const Sample& sample, double ridge);

  // With `functions`, it includes the values, slopes and curvatures that a solver keeps for each row.
  static std::size_t memory_of_features(const Shape& shape, std::size_t functions);
  static std::size_t memory_of_any_axes(const Shape& shape, std::size_t functions);

  const Sample& sample() const { return sample_; }
  const RowOperator& rows() const { return *rows_; }
  // A weight of 1 on z_j adds scale_j to the length of the features' weights. It is 0 if z_j is always 0.
  const arma::vec& scales() const { return scales_; }

  // Whether every entry of z that varies has mean 0 and variance 1. Far outliers and sparse rows prevent it.
  bool is_standardized() const { return is_standardized_; }

  // Weights of z as models of the sample's own rows. Many are quicker together than one by one.
  ModelPtr model(const arma::mat& weights, Scores scores = Scores::plain) const;
  std::vector<ModelPtr> models(std::span<const arma::mat> weights, Scores scores = Scores::plain) const;
  // Feeds the sample's trace, if it has one. Function f stands for class first_class + f.
  void trace(const arma::mat& weights, ClassId first_class, std::size_t iteration, double criterion) const;

 private:
  explicit Design(Sample sparse);
  Design(Sample sample, std::optional<RowSpan> span, std::optional<Affine> whitening);

  Affine functions(const arma::mat& weights) const;  // of the span's coordinates, if there is a span
  Affine lifted(const Affine& map) const;

  Sample sample_;
  std::optional<RowSpan> span_;
  std::optional<Affine> whitening_;
  std::optional<arma::uvec> features_;  // those of a sparse sample that z has
  Affine scaling_;                      // from there to z
  std::shared_ptr<const RowOperator> rows_;
  arma::vec scales_;
  bool is_standardized_ = false;
};

}  // namespace cleave::solvers
