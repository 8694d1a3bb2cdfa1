#pragma once

#include "sample/source.hpp"

#include <optional>
#include <vector>

namespace cleave::detail {

// The inner products of some rows of a source, each less a common centre.
class Gram {
 public:
  Gram(SourcePtr source, std::vector<RowId> rows);

  const Source& source() const { return *source_; }
  const arma::mat& products() const { return products_; }
  // Where each row is in products(), if all are there.
  std::optional<arma::uvec> positions(std::span<const RowId> rows) const;

 private:
  SourcePtr source_;
  std::vector<RowId> rows_;  // rising
  arma::mat products_;
};

// Throws Infeasible if a square matrix of this side is past the limit. `what` counts the side.
void require_matrix_side(std::size_t side, const char* what);

}  // namespace cleave::detail
