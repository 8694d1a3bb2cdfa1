#pragma once

#include "numerics/qr.hpp"
#include "sample/source.hpp"

#include <cleave/lazy.hpp>

#include <optional>
#include <vector>

namespace cleave::detail {

// A Gram matrix is made from two blocks of rows at a time (64 MB each): all at once could be a huge
// expansion.
inline constexpr std::size_t gram_block_cells = 1U << 23U;

// The inner products of some rows of a source, each less a common centre.
class Gram {
 public:
  Gram(SourcePtr source, std::vector<RowId> rows);

  const Source& source() const { return *source_; }
  const arma::mat& products() const { return products_; }
  // Where each row is in products(), if all are there.
  std::optional<arma::uvec> positions(std::span<const RowId> rows) const;
  // The same centred rows as Q R, for when their products have lost too many digits. Made on first use.
  const Reflections& reflections() const;

 private:
  SourcePtr source_;
  std::vector<RowId> rows_;  // rising
  arma::mat centre_;
  arma::mat products_;
  Lazy<Reflections> reflections_;
};

// Throws Infeasible if a square matrix of this side is past the limit. `what` counts the side.
void require_matrix_side(std::size_t side, const char* what);

}  // namespace cleave::detail
