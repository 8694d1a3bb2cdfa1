#include "numerics/large_matrix.hpp"

#include <cleave/row_operator.hpp>

#include <algorithm>
#include <numeric>

namespace cleave::solvers {
namespace {

RowOperator::Change copy_columns_of(const arma::mat& amounts) {
  return [&amounts](Positions rows, double* values) {
    const bool consecutive = rows.back() - rows.front() + 1 == rows.size();
    for (std::size_t f = 0; f < amounts.n_cols; ++f) {
      const double* column = amounts.colptr(f);
      values = consecutive ? std::copy_n(column + rows.front(), rows.size(), values)
                           : std::transform(rows.begin(), rows.end(), values,
                                            [column](std::uint32_t i) { return column[i]; });
    }
  };
}

}  // namespace

RowOperator::RowOperator(std::size_t rows, std::size_t width) : width_(width), all_(rows) {
  std::iota(all_.begin(), all_.end(), 0U);
}

arma::mat RowOperator::values(const arma::mat& weights) const {
  arma::mat result = detail::large_unfilled(arma::size(size(), weights.n_cols));
  const auto keep = [&result](Positions rows, double* found) {
    for (std::size_t f = 0; f < result.n_cols; ++f)
      std::copy_n(found + f * rows.size(), rows.size(), result.colptr(f) + rows.front());
  };
  pass(&weights, weights.n_cols, all_, keep, Sum::none, Precision::full);
  return result;
}

arma::mat RowOperator::sum_rows(const arma::mat& amounts, Positions rows, Precision precision) const {
  return pass(nullptr, amounts.n_cols, rows, copy_columns_of(amounts), Sum::rows, precision);
}

arma::mat RowOperator::sum_squared_rows(const arma::mat& amounts, Positions rows) const {
  return pass(nullptr, amounts.n_cols, rows, copy_columns_of(amounts), Sum::squared_rows, Precision::full);
}

arma::mat RowOperator::sum_changed(const arma::mat& weights, Positions rows, const Change& change,
                                   Precision precision) const {
  return pass(&weights, weights.n_cols, rows, change, Sum::rows, precision);
}

}  // namespace cleave::solvers
