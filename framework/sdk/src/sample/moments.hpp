#pragma once

// Moments computed from rows, and merged. Everything is centred: raw sums of squares would lose all
// their digits to a large offset, and subtracting one set from another would lose them to an outlier.

#include "sample/labelling.hpp"
#include "sample/source.hpp"

#include <memory>
#include <span>
#include <vector>

namespace cleave::detail {

// For each class: its weight, its means, and its sums of squares about them. An empty class is all zero.
struct Summary {
  Summary(std::size_t features, std::size_t classes)
      : counts(classes), means(features, classes), squares(features, classes) {}

  void merge(const Summary& other);
  void merge_class(std::size_t k, double count, const double* other_means, const double* other_squares);

  arma::vec counts;
  arma::mat means;
  arma::mat squares;
};

Summary summarize(const Source& source, std::span<const RowId> rows, const Labelling& labelling);

// The summary and the scatter at once, for many rows of few features: there, reading the rows a second time
// would cost as much as multiplying them. The summary is summarize's to the last bit.
struct Moments {
  Summary summary;
  arma::mat lower_scatter;
};
bool suits_one_pass(const Source& source, std::size_t rows, const Labelling& labelling);
Moments one_pass_moments(const Source& source, std::span<const RowId> rows, const Labelling& labelling);

// Adds up the scatters of some sets into the scatter of their union (Chan, Golub and LeVeque):
//   S = sum of S_i + sum of n_i (m_i - m)(m_i - m)'
class ScatterSum {
 public:
  explicit ScatterSum(std::size_t features) : features_(features) {}

  void add_scatter(const arma::mat& lower);
  void add_scatter(arma::mat&& lower);
  void add_shift(double count, const double* mean, const double* union_mean);
  void add_shifts(const Summary& part, const Summary& whole);  // of every class
  arma::mat finish();                                          // in the lower triangle

 private:
  std::size_t features_;
  arma::mat sum_;
  std::vector<double> shifts_;
};

}  // namespace cleave::detail
