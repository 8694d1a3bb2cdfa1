#pragma once

#include "grid_products.hpp"
#include "neighbor_index.hpp"

namespace cleave::nearest {

// For dense rows with many features. Each row is drawn into a ball, which brings no two rows further apart,
// and rounded to a grid of whole numbers, which moves it by at most sqrt(d) / 2. So the quick distance on
// the grid, less sqrt(d), is a lower bound. Only rows that it cannot rule out are measured exactly.
class NeighborSieve final : public DenseIndex {
 public:
  NeighborSieve(arma::mat training_rows, Voters all);

 private:
  struct Query {
    const double* row;
    std::int32_t length;  // squared, on the grid
    Neighbors& found;
  };

  void search(const double* queries, std::span<Neighbors> found) const override;
  // Writes the pairs of factor times the row's grid point, and gives that point's squared length.
  std::int32_t round_to_grid(const double* row, std::int32_t factor, grid::Pair* out,
                             std::size_t stride) const;
  // `sums` are |x|^2 - 2 x'q on the grid, for the points from `first_point` on.
  void sift(const Query& query, std::span<const std::int32_t> sums, std::size_t first_point) const;
  // A point whose sum is greater lies outside the query's radius.
  std::int32_t limit_of(const Query& query) const;

  std::size_t pairs() const { return (features() + 1) / 2; }

  // Shuffled, so that the first points already give a tight radius.
  std::vector<std::uint32_t> voter_of_point_;
  arma::vec centre_;
  double scale_ = 1;
  arma::Mat<grid::Pair> panels_;
};

}  // namespace cleave::nearest
