#include "numerics/outer_cells.hpp"
#include "sample/products.hpp"

#include <cleave/routes.hpp>

#include <algorithm>

namespace cleave::detail {
namespace {

// Whether so few cells are not 0, as with text of many values, that it pays to multiply only those.
bool is_mostly_zero(const SparseRows& rows) {
  return static_cast<double>(rows.nonzeros()) <=
         route_policy().sparse_share * static_cast<double>(rows.rows() * rows.columns());
}

arma::vec unlisted_value(const Source& source) {
  return source.sparse() != nullptr ? source.zero() : arma::vec(source.features());
}

}  // namespace

void add_sparse_products(arma::mat& lower, const Source& source, std::span<const RowId> rows,
                         const Labelling& labelling, const arma::mat& centres) {
  constexpr std::size_t step = 1024;
  std::vector<std::vector<RowId>> members(labelling.classes);
  for (const RowId row : rows) members[labelling(row)].push_back(row);
  for (std::size_t k = 0; k < members.size(); ++k) {
    const auto shift = arma::conv_to<std::vector<double>>::from(unlisted_value(source) - centres.col(k));
    const auto centred = arma::conv_to<std::vector<std::uint32_t>>::from(arma::find(arma::vec(shift)));
    for (std::size_t first = 0; first < members[k].size(); first += step) {
      const std::span<const RowId> part =
          std::span(members[k]).subspan(first, std::min(step, members[k].size() - first));
      const SparseRows residuals = source.sparse_block(part).shifted(shift).spelled_out(centred);
      if (!is_mostly_zero(residuals)) {
        add_dense_products(lower, source, part, labelling, centres);
        continue;
      }
      for (std::size_t i = 0; i < part.size(); ++i)
        add_cell_products(lower, residuals[i], labelling.weight(part[i]));
    }
  }
}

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

}  // namespace cleave::detail
