#pragma once

#include <cleave/padded_rows.hpp>

#include <armadillo>

#include <cstddef>
#include <span>

namespace cleave {

// Points laid out for measuring squared Euclidean distances to them. A distance is summed from the
// differences, so it loses nothing far from the origin and depends on its two ends alone.
class Points {
 public:
  static constexpr std::size_t panel_size = 32;  // consecutive points that are measured together

  Points(std::size_t count, std::size_t features);
  explicit Points(const arma::mat& columns);

  std::size_t size() const { return count_; }
  std::size_t features() const { return features_; }
  std::size_t panels() const { return panels_.size(); }

  void set(std::size_t point, const double* values);
  arma::mat columns() const;

  // Writes panel_size distances for each query. Those past the last point mean nothing.
  void measure(std::size_t panel, std::span<const double* const> queries, double* out) const;
  // Writes size() distances for each of `count` queries, which lie one after another.
  void measure_all(const double* queries, std::size_t count, double* out) const;

 private:
  std::size_t count_;
  std::size_t features_;
  PaddedRows panels_;  // each holds its points' first features, then their second, and so on
};

}  // namespace cleave
