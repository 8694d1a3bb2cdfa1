#include "sample/scatter.hpp"

#include "numerics/blas.hpp"
#include "numerics/loops.hpp"
#include "numerics/qr.hpp"

#include <cleave/routes.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::detail {
namespace {

// 256 products of integers up to 255 add up to less than 2^24, and so are exact in single precision.
constexpr std::size_t product_rows = 256;

CLEAVE_VECTORIZED void centre_in_place(double* __restrict row, const double* __restrict centre, double scale,
                                       std::size_t size) {
  for (std::size_t j = 0; j < size; ++j) row[j] = scale * (row[j] - centre[j]);
}

// Calls visit(block) on rows less their centres, each times the root of its weight.
template <class Visit>
void visit_residuals(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                     const arma::mat& centres, const Visit& visit) {
  visit_blocks(source, rows, product_rows, [&](arma::mat& block, std::size_t first) {
    for (std::size_t i = 0; i < block.n_cols; ++i) {
      const RowId row = rows[first + i];
      const double scale = labelling.is_weighted() ? std::sqrt(labelling.weight(row)) : 1;
      centre_in_place(block.colptr(i), centres.colptr(labelling(row)), scale, block.n_rows);
    }
    visit(block);
  });
}

void add_residual_products(arma::mat& lower, const Source& source, std::span<const RowId> rows,
                           const Labelling& labelling, const arma::mat& centres) {
  visit_residuals(source, rows, labelling, centres,
                  [&](const arma::mat& block) { add_outer_products(lower, block.memptr(), block.n_cols); });
}

arma::mat scatter_chunk(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                        const arma::mat& centres) {
  arma::mat scatter(source.features(), source.features(), arma::fill::zeros);
  add_residual_products(scatter, source, rows, labelling, centres);
  return scatter;
}

CLEAVE_VECTORIZED void centre_as_floats(const double* __restrict row, const double* __restrict centre,
                                        std::size_t size, float* __restrict out) {
  for (std::size_t j = 0; j < size; ++j) out[j] = static_cast<float>(row[j] - centre[j]);
}

CLEAVE_VECTORIZED void add_lower_floats(const float* __restrict part, std::size_t side, double weight,
                                        double* __restrict sum) {
  for (std::size_t j = 0; j < side; ++j) {
    for (std::size_t i = j * side + j; i < (j + 1) * side; ++i) sum[i] += weight * part[i];
  }
}

// Products are exact only before they are weighted, so each block holds rows of one weight.
arma::mat integer_scatter_chunk(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                                const arma::mat& centres) {
  const std::size_t size = source.features();
  arma::mat scatter(size, size, arma::fill::zeros);
  arma::fmat centred(size, product_rows, arma::fill::none);
  arma::fmat products(size, size, arma::fill::none);
  while (!rows.empty()) {
    const double weight = labelling.weight(rows.front());
    const std::span<const RowId> most = rows.first(std::min(product_rows, rows.size()));
    const std::span<const RowId> part(
        most.begin(), std::ranges::find_if(most, [&](RowId row) { return labelling.weight(row) != weight; }));
    rows = rows.subspan(part.size());
    visit_blocks(source, part, 32, [&](const arma::mat& block, std::size_t first) {
      for (std::size_t i = 0; i < block.n_cols; ++i) {
        centre_as_floats(block.colptr(i), centres.colptr(labelling(part[first + i])), size,
                         centred.colptr(first + i));
      }
    });
    set_outer_products(products.memptr(), size, centred.memptr(), part.size());
    add_lower_floats(products.memptr(), size, weight, scatter.memptr());
  }
  return scatter;
}

// The rows in runs of equal weight, if they suit single precision and the runs are long enough. Else none.
std::vector<RowId> runs_for_floats(const Source& source, std::span<const RowId> rows,
                                   const Labelling& labelling) {
  const RoutePolicy& policy = route_policy();
  if (!source.has_small_integers() || source.features() < policy.float_features ||
      rows.size() < policy.float_rows)
    return {};
  std::vector<RowId> sorted(rows.begin(), rows.end());
  if (!labelling.is_weighted()) return sorted;
  std::ranges::stable_sort(sorted, {}, [&](RowId row) { return labelling.weight(row); });
  std::size_t runs = 1;
  for (std::size_t i = 1; i < sorted.size(); ++i)
    runs += static_cast<std::size_t>(labelling.weight(sorted[i]) != labelling.weight(sorted[i - 1]));
  if (sorted.size() < runs * policy.float_rows) sorted.clear();
  return sorted;
}

// Whether so few cells are not 0, as with text of many values, that it pays to multiply only those.
bool is_mostly_zero(const SparseRows& rows) {
  return static_cast<double>(rows.nonzeros()) <=
         route_policy().sparse_share * static_cast<double>(rows.rows() * rows.columns());
}

arma::vec unlisted_value(const Source& source) {
  return source.sparse() != nullptr ? source.zero() : arma::vec(source.features());
}

void add_cell_products(arma::mat& lower, const SparseRows::Row& row, double weight) {
  for (std::size_t b = 0; b < row.size(); ++b) {
    double* column = lower.colptr(row.columns[b]);
    const double factor = weight * row.values[b];
    for (std::size_t a = b; a < row.size(); ++a) column[row.columns[a]] += factor * row.values[a];
  }
}

arma::mat sparse_scatter(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                         const arma::mat& centres) {
  constexpr std::size_t step = 4 * product_rows;
  std::vector<std::vector<RowId>> members(labelling.classes);
  for (const RowId row : rows) members[labelling(row)].push_back(row);
  arma::mat scatter(source.features(), source.features(), arma::fill::zeros);
  for (std::size_t k = 0; k < members.size(); ++k) {
    const auto shift = arma::conv_to<std::vector<double>>::from(unlisted_value(source) - centres.col(k));
    const auto centred = arma::conv_to<std::vector<std::uint32_t>>::from(arma::find(arma::vec(shift)));
    for (std::size_t first = 0; first < members[k].size(); first += step) {
      const std::span<const RowId> part =
          std::span(members[k]).subspan(first, std::min(step, members[k].size() - first));
      const SparseRows residuals = source.sparse_block(part).shifted(shift).spelled_out(centred);
      if (!is_mostly_zero(residuals)) {
        add_residual_products(scatter, source, part, labelling, centres);
        continue;
      }
      for (std::size_t i = 0; i < part.size(); ++i)
        add_cell_products(scatter, residuals[i], labelling.weight(part[i]));
    }
  }
  return scatter;
}

// Centres at the unlisted value keep cells unlisted, and cost no digits where a mean is near it beside the
// spread. Empty if the rows do not look sparse.
arma::mat sparse_centres(const Source& source, std::span<const RowId> rows, const Summary& summary) {
  if (source.features() < route_policy().sparse_features ||
      !is_mostly_zero(source.sparse_block(rows.first(std::min<std::size_t>(rows.size(), 8)))))
    return {};
  const arma::vec unlisted = unlisted_value(source);
  arma::mat centres = summary.means;
  for (std::size_t k = 0; k < centres.n_cols; ++k) {
    const arma::uvec near =
        arma::find(summary.counts[k] * arma::square(centres.col(k) - unlisted) <= summary.squares.col(k));
    for (const arma::uword j : near) centres.at(j, k) = unlisted[j];
  }
  return centres;
}

}  // namespace

void add_lower(arma::mat& sum, const arma::mat& lower) {
  const std::size_t side = sum.n_rows;
  if (side <= 64) return add_scaled(sum.memptr(), lower.memptr(), 1, sum.n_elem);
  for (std::size_t j = 0; j < side; ++j) add_scaled(sum.colptr(j) + j, lower.colptr(j) + j, 1, side - j);
}

arma::mat lower_scatter(const Source& source, std::span<const RowId> rows, const Labelling& labelling,
                        const Summary& summary) {
  note_route(Route::rows_multiplied, rows.size());
  const std::size_t chunk = std::max<std::size_t>(8192, 4 * source.features());
  const auto about = [&](const arma::mat& centres, std::span<const RowId> ordered, const auto& multiply) {
    return reduce_rows(
        ordered, chunk,
        [&](std::span<const RowId> part) { return multiply(source, part, labelling, centres); }, add_lower);
  };
  arma::mat scatter;
  arma::mat centres = sparse_centres(source, rows, summary);
  if (!centres.is_empty()) {
    note_route(Route::sparse_rows);
    scatter = sparse_scatter(source, rows, labelling, centres);
  } else if (const std::vector<RowId> runs = runs_for_floats(source, rows, labelling); !runs.empty()) {
    note_route(Route::single_precision);
    centres = arma::round(summary.means);
    scatter = about(centres, runs, integer_scatter_chunk);
  } else {
    return about(summary.means, rows, scatter_chunk);
  }
  // From those centres to the true means, which are near.
  arma::mat shifts = summary.means - centres;
  shifts.each_row() %= arma::sqrt(summary.counts).t();
  add_outer_products(scatter, shifts.memptr(), shifts.n_cols, -1);
  return scatter;
}

void add_rows_to_root(arma::mat& root, const Source& source, std::span<const RowId> rows,
                      const Labelling& labelling, const arma::mat& centres) {
  note_route(Route::rows_multiplied, rows.size());
  visit_residuals(source, rows, labelling, centres,
                  [&](const arma::mat& block) { extend_root(root, block.t()); });
}

}  // namespace cleave::detail
