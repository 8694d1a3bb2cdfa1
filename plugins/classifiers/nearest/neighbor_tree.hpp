#pragma once

#include "neighbor_index.hpp"

#include <cleave/distances.hpp>

namespace cleave::nearest {

// A k-d tree whose leaves are panels of Points, for rows with few features. Queries go through it in groups,
// so that where its pruning fails it is as fast as comparing with every row.
class NeighborTree final : public DenseIndex {
 public:
  NeighborTree(arma::mat training_rows, Voters all);

 private:
  void search(const double* queries, std::span<Neighbors> found) const override;

  // Divides panels [first, last) at (first + last) / 2, and is kept at that index. Along `axis`, the rows
  // before that panel are at most `value` and the others at least, all within [low, high].
  struct Split {
    std::size_t axis = 0;
    double value = 0;
    double low = 0;
    double high = 0;
  };
  struct Builder;
  class Search;

  Points points_;
  std::vector<std::uint32_t> voter_of_point_;
  std::vector<Split> splits_;
};

}  // namespace cleave::nearest
