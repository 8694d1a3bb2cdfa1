#pragma once

// Three ways to add the outer products of rows, each less its class's centre, to a lower triangle.

#include "sample/moments.hpp"

namespace cleave::detail {

void add_dense_products(arma::mat& lower, const Source& source, std::span<const RowId> rows,
                        const Labelling& labelling, const arma::mat& centres);

// Exact, for small integers with whole centres. Rows of one weight should follow one another.
void add_integer_products(arma::mat& lower, const Source& source, std::span<const RowId> rows,
                          const Labelling& labelling, const arma::mat& centres);
// The rows in runs of equal weight, if they are small integers and the runs are long enough. Else none.
std::vector<RowId> integer_runs(const Source& source, std::span<const RowId> rows,
                                const Labelling& labelling);

// Multiplies only the cells that differ from their centres.
void add_sparse_products(arma::mat& lower, const Source& source, std::span<const RowId> rows,
                         const Labelling& labelling, const arma::mat& centres);
// Centres at the unlisted value keep cells unlisted, and cost no digits where a mean is near it beside the
// spread. Empty if the rows do not look sparse.
arma::mat sparse_centres(const Source& source, std::span<const RowId> rows, const Summary& summary);

}  // namespace cleave::detail
