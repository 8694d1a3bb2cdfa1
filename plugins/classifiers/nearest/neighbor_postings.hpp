#pragma once

#include "neighbor_index.hpp"

namespace cleave::nearest {

// For sparse rows. The list of each feature's holders gives |x|^2 + |q|^2 - 2 x'q from the cells that a query
// shares with them. Only rows that this cannot rule out are measured exactly. A shift changes no distance.
class NeighborPostings final : public NeighborIndex {
 public:
  NeighborPostings(SparseRows training_rows, Voters all);

  Value saved_rows() const override;
  static SparseRows load_rows(const Value& saved);

 private:
  void search(const double* queries, std::span<Neighbors> found) const override;
  void search_sparse(const SparseRows& queries, std::size_t first, std::span<Neighbors> found) const override;
  void search_cells(SparseRows::Row query, std::vector<double>& bounds, Neighbors& found) const;

  SparseRows rows_;
  SparseRows holders_;           // a row for each feature
  std::vector<double> lengths_;  // squared, less the rounding
};

}  // namespace cleave::nearest
