#pragma once

#include <cleave/distances.hpp>

#include <armadillo>

#include <vector>

namespace cleave::detail {

double squared_distance(const double* a, const double* b, std::size_t size);

// Each row's nearest centre, as centres are added and then move. The rows must outlive it.
class Assignment {
 public:
  Assignment(const arma::mat& rows, std::size_t centres);

  static std::size_t bytes(std::size_t rows, std::size_t features, std::size_t centres);

  std::size_t centre(std::size_t row) const { return nearest_[row]; }
  arma::vec squared_distances() const { return {squares_.data(), rows_.n_cols}; }

  // Takes in the centres from `first` up to `last`.
  void offer(const arma::mat& centres, std::size_t first, std::size_t last);
  // Once all have been offered: each centre has moved by its `shifts`.
  void follow(const arma::mat& centres, const arma::vec& shifts);

 private:
  void follow_by_bounds(const arma::mat& centres, const arma::vec& shifts);

  const arma::mat& rows_;
  Points points_;
  std::vector<double> squares_;  // these two are padded to whole panels
  std::vector<std::size_t> nearest_;
  // For long rows, as Elkan keeps them: the least that each centre's distance from each row can be.
  arma::mat bounds_;
};

}  // namespace cleave::detail
