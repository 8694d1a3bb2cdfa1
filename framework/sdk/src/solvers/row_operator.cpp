#include <cleave/row_operator.hpp>

#include <algorithm>
#include <numeric>

namespace cleave::solvers {
namespace {

RowOperator::Change copy_columns_of(const arma::mat& amounts) {
  return [&amounts](Positions rows, double* values) {
    if (rows.back() - rows.front() + 1 == rows.size()) {
      std::copy_n(amounts.colptr(rows.front()), rows.size() * amounts.n_rows, values);
      return;
    }
    for (const std::uint32_t row : rows) {
      for (std::size_t f = 0; f < amounts.n_rows; ++f) *values++ = amounts.at(f, row);
    }
  };
}

}  // namespace

RowOperator::RowOperator(std::size_t rows, std::size_t width) : width_(width), all_(rows) {
  std::iota(all_.begin(), all_.end(), 0U);
}

arma::mat RowOperator::values(const arma::mat& weights) const {
  arma::mat result(weights.n_cols, size(), arma::fill::none);
  const auto keep = [&result](Positions rows, double* found) {
    std::copy_n(found, rows.size() * result.n_rows, result.colptr(rows.front()));
  };
  pass(&weights, weights.n_cols, all_, keep, Sum::none);
  return result;
}

arma::mat RowOperator::sum_rows(const arma::mat& amounts, Positions rows) const {
  return pass(nullptr, amounts.n_rows, rows, copy_columns_of(amounts), Sum::rows);
}

arma::mat RowOperator::sum_squared_rows(const arma::mat& amounts, Positions rows) const {
  return pass(nullptr, amounts.n_rows, rows, copy_columns_of(amounts), Sum::squared_rows);
}

arma::mat RowOperator::sum_changed(const arma::mat& weights, Positions rows, const Change& change) const {
  return pass(&weights, weights.n_cols, rows, change, Sum::rows);
}

}  // namespace cleave::solvers
