#include "numerics/blas.hpp"

#include <cleave/parallel.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>

namespace cleave {

SparseRows centred(const SparseRows& rows, const arma::vec& centre) {
  const std::vector<RowId> counts = rows.listed_counts();
  return rows.less(centre, [&](std::uint32_t j, double) { return counts[j] > rows.rows() / 2; });
}

arma::mat combine_rows(const SparseRows& rows, const arma::mat& amounts) {
  arma::mat sums(rows.columns(), amounts.n_cols);
  parallel_for(amounts.n_cols, [&](std::size_t k) {
    double* sum = sums.colptr(k);
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      const SparseRows::Row row = rows[i];
      const double amount = amounts(i, k);
      for (std::size_t at = 0; at < row.size(); ++at) sum[row.columns[at]] += amount * row.values[at];
    }
    const double total = arma::accu(amounts.col(k));
    for (std::size_t j = 0; j < rows.shift().size(); ++j) sum[j] += total * rows.shift()[j];
  });
  return sums;
}

arma::mat cell_products(const SparseRows& rows) {
  const SparseRows holders = rows.transposed();
  arma::mat products(rows.rows(), rows.rows());
  parallel_for(rows.rows(), [&](std::size_t i) {
    double* column = products.colptr(i);
    const SparseRows::Row row = rows[i];
    for (std::size_t at = 0; at < row.size(); ++at) {
      const SparseRows::Row others = holders[row.columns[at]];
      for (std::size_t o = others.size(); o-- > 0 && others.columns[o] >= i;)
        column[others.columns[o]] += row.values[at] * others.values[o];
    }
  });
  detail::mirror_lower(products);
  return products;
}

}  // namespace cleave
