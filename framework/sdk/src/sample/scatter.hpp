#pragma once

// The products of rows: the one place where a scatter is made from them.

#include "sample/moments.hpp"

#include <cleave/parallel.hpp>

#include <array>
#include <optional>

namespace cleave::detail {

// The scatter of the rows about their classes' means, in the lower triangle. `summary` must be theirs.
arma::mat lower_scatter(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                        const Summary& summary);

// Adds to `root` the rows' scatter about the `centres` of their classes, without squaring them.
void add_rows_to_root(arma::mat& root, const Source& source, std::span<const RowId> rows,
                      const Labelling& labelling, const arma::mat& centres);

void add_lower(arma::mat& sum, const arma::mat& lower);

// Halves the rows down to chunks, in parallel. The tree depends only on the rows, so the rounding does too.
template <class Compute, class Merge>
auto reduce_rows(std::span<const RowId> rows, std::size_t chunk, const Compute& compute, const Merge& merge)
    -> decltype(compute(rows)) {
  if (rows.size() <= chunk) return compute(rows);
  const std::array halves{rows.first(rows.size() / 2), rows.subspan(rows.size() / 2)};
  std::array<std::optional<decltype(compute(rows))>, 2> results;
  parallel_for(2, [&](std::size_t i) { results[i] = reduce_rows(halves[i], chunk, compute, merge); });
  merge(*results[0], *results[1]);
  return std::move(*results[0]);
}

}  // namespace cleave::detail
