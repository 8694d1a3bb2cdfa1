#include "sample/scatter.hpp"

#include "numerics/blas.hpp"
#include "numerics/large_matrix.hpp"
#include "numerics/loops.hpp"
#include "numerics/qr.hpp"
#include "sample/products.hpp"

#include <cleave/routes.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::detail {
namespace {

constexpr std::size_t product_rows = 256;

CLEAVE_VECTORIZED void centre_in_place(double* __restrict row, const double* __restrict centre, double scale,
                                       std::size_t size) {
  for (std::size_t j = 0; j < size; ++j) row[j] = scale * (row[j] - centre[j]);
}

// Moves the next few of `rows` into `block`: less their centres, each times the root of its weight.
void take_residuals(const Source& source, std::span<const RowId>& rows, const Labelling& labelling,
                    const arma::mat& centres, arma::mat& block) {
  block.set_size(source.features(), std::min(product_rows, rows.size()));
  source.gather(rows.first(block.n_cols), block.memptr());
  for (std::size_t i = 0; i < block.n_cols; ++i) {
    const double scale = labelling.is_weighted() ? std::sqrt(labelling.weight(rows[i])) : 1;
    centre_in_place(block.colptr(i), centres.colptr(labelling(rows[i])), scale, block.n_rows);
  }
  rows = rows.subspan(block.n_cols);
}

}  // namespace

void add_dense_products(arma::mat& lower, const Source& source, std::span<const RowId> rows,
                        const Labelling& labelling, const arma::mat& centres) {
  for (arma::mat block; !rows.empty();) {
    take_residuals(source, rows, labelling, centres, block);
    add_outer_products(lower, block.memptr(), block.n_cols);
  }
}

void add_lower(arma::mat& sum, const arma::mat& lower) {
  const std::size_t side = sum.n_rows;
  if (side <= 64) return add_scaled(sum.memptr(), lower.memptr(), 1, sum.n_elem);
  for (std::size_t j = 0; j < side; ++j) add_scaled(sum.colptr(j) + j, lower.colptr(j) + j, 1, side - j);
}

arma::mat lower_scatter(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                        const Summary& summary) {
  note_route(Route::rows_multiplied, rows.size());
  auto* add_products = add_dense_products;
  std::size_t chunk = std::max<std::size_t>(8192, 4 * source.features());
  arma::mat centres = sparse_centres(source, rows, summary);
  std::vector<RowId> runs;
  if (!centres.is_empty()) {
    note_route(Route::sparse_rows);
    add_products = add_sparse_products;
    chunk = std::max(chunk, source.features() * source.features() / 16);  // each chunk fills a whole matrix
  } else if (runs = integer_runs(source, rows, labelling); !runs.empty()) {
    note_route(Route::small_integers);
    add_products = add_integer_products;
    centres = arma::round(summary.means);
    rows = runs;
  }
  const auto of_chunk = [&](std::span<const RowId> part) {
    arma::mat lower = large_zeros(arma::size(source.features(), source.features()));
    add_products(lower, source, part, labelling, centres.is_empty() ? summary.means : centres);
    return lower;
  };
  arma::mat scatter = reduce_rows(rows, chunk, of_chunk, add_lower);
  if (centres.is_empty()) return scatter;
  // From those centres to the true means, which are near.
  arma::mat shifts = summary.means - centres;
  shifts.each_row() %= arma::sqrt(summary.counts).t();
  add_outer_products(scatter, shifts.memptr(), shifts.n_cols, -1);
  return scatter;
}

void add_rows_to_root(arma::mat& root, const Source& source, std::span<const RowId> rows,
                      const Labelling& labelling, const arma::mat& centres) {
  note_route(Route::rows_multiplied, rows.size());
  for (arma::mat block; !rows.empty();) {
    take_residuals(source, rows, labelling, centres, block);
    extend_root(root, block.t());
  }
}

}  // namespace cleave::detail
