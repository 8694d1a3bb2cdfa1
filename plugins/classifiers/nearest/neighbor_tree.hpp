#pragma once

#include <cleave/distances.hpp>
#include <cleave/types.hpp>

#include <vector>

namespace cleave::nearest {

// A k-d tree whose leaves are panels of Points. Queries go through it in groups, so that where many features
// defeat its pruning it is as fast as comparing with every row.
class NeighborTree {
 public:
  NeighborTree(const arma::mat& rows, const std::vector<ClassId>& labels);

  const Points& points() const { return points_; }
  const std::vector<ClassId>& labels() const { return labels_; }  // in the order of the points

  // The classes of each query's k nearest rows, query after query. Of rows at one distance, those of the
  // earlier class come first. Throws if a distance is not finite.
  std::vector<ClassId> nearest_classes(const arma::mat& queries, std::size_t k) const;

 private:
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
  std::vector<ClassId> labels_;
  std::vector<Split> splits_;
};

}  // namespace cleave::nearest
