#pragma once

#include <cleave/classifier.hpp>
#include <cleave/parameters.hpp>

#include <optional>

namespace cleave::projections {

// Orthonormal coordinates for the span of a sample's centred rows, in which S_t is not singular.
class Frame {
 public:
  // Throws Infeasible if every feature is constant.
  explicit Frame(const Sample& sample);

  static std::size_t memory(const Shape& shape, std::size_t components);

  std::size_t rank() const { return reduced_->between_factor.n_rows; }
  const arma::mat& between_factor() const { return reduced_->between_factor; }
  arma::mat within() const;
  arma::mat total() const;
  // A matrix of the sample's own features, in these coordinates.
  arma::mat restrict(const arma::mat& matrix) const;

  // Holds what methods on this frame share.
  const Sample& base() const { return span_ ? span_->sample() : sample_; }

  // Directions in these coordinates as directions among the sample's features.
  arma::mat lift(const arma::mat& directions) const;

  enum class Signs { by_weights, by_classes };
  // The rest of the chain, fitted on the rows' projections.
  ModelPtr project(const arma::mat& directions, Signs signs, const Classifier& rest) const;

 private:
  struct Reduced {
    arma::uvec varying;                 // the base's features that are not constant
    arma::mat basis;                    // of their span; empty if their own scatter serves
    std::optional<Sample> coordinates;  // in that basis
    arma::mat between_factor;
  };
  static Reduced find_span(const Sample& base);
  arma::mat reduce(const arma::mat& base_matrix) const;
  arma::mat to_base(const arma::mat& directions) const;

  Sample sample_;
  std::optional<RowSpan> span_;
  std::shared_ptr<const Reduced> reduced_;
};

// 1 or -1 for each direction, to make its largest weight positive.
arma::rowvec signs_by_weights(const arma::mat& directions);

// Changes the signs to put the first class's mean on the negative side, or else the next that is on a side.
void prefer_class_order(const arma::mat& directions, const Sample& sample, arma::rowvec& signs);

// The `components` of a discriminant projection: at most K - 1, and at most the rank of S_t.
class Components {
 public:
  explicit Components(Parameters& parameters);

  // Throws Infeasible if the count that was asked for is above either limit.
  std::size_t count(std::size_t classes, std::size_t rank) const;
  Shape check(Shape shape) const;
  static Value::List candidates(const Sample& sample);

 private:
  Value value_;
};

// For {tune: auto}: 1, 2, 3 and so on, in ever larger steps, up to `most`.
Value::List rising_counts(std::size_t most);
inline constexpr std::size_t most_rising_counts = 36;  // up to max_matrix_side

// The highest rank that data of this shape can have.
std::size_t highest_rank(const Shape& shape);

// Throws Infeasible if `count` is above `rank`, or the rank is 0.
void require_rank(std::size_t count, std::size_t rank);

}  // namespace cleave::projections
