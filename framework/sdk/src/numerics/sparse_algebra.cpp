#include "numerics/blas.hpp"

#include <cleave/parallel.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>

namespace cleave {

SparseRows centred(const SparseRows& rows, const arma::vec& centre) {
  std::vector<std::uint32_t> listed(rows.columns());
  for (const std::uint32_t j : rows.cells().columns) ++listed[j];
  std::vector<double> shift(rows.shift().begin(), rows.shift().end());
  shift.resize(rows.columns());
  std::vector<std::uint32_t> full;
  for (std::uint32_t j = 0; j < shift.size(); ++j) {
    shift[j] -= centre(j);
    if (listed[j] > rows.rows() / 2) full.push_back(j);
  }
  return rows.shifted(std::move(shift)).spelled_out(full);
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
