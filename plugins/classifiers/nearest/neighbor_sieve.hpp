#pragma once

#include "neighbors.hpp"

#include <cstdint>

namespace cleave::nearest {

// For rows with many features. |x|^2 + |q|^2 - 2 x'q in single precision, less all that rounding could have
// added, is a quick lower bound on a squared distance. Only rows that it cannot rule out are measured
// exactly.
class NeighborSieve final : public NeighborIndex {
 public:
  explicit NeighborSieve(Voters all);

 private:
  void search(const double* queries, std::span<Neighbors> found) const override;
  // Writes factor times the centred and scaled row, and gives that row's squared length less the rounding.
  double shrink(const double* row, float factor, float* out, std::size_t stride) const;
  void sift(const double* query, double length, std::span<const float> bounds, std::size_t first_point,
            Neighbors& found) const;

  arma::vec centre_;
  double scale_ = 1;
  std::vector<std::uint32_t>
      voter_of_point_;  // shuffled, so that the first points already give a tight radius
  arma::fmat panels_;   // each holds some points' lengths, then their first features, their second, and so on
};

}  // namespace cleave::nearest
