#pragma once

#include <cleave/row_operator.hpp>
#include <cleave/sparse.hpp>

namespace cleave::solvers {

// The row operator of sparse data. Its rows z have no shift, and list their last entry like any other.
class ListedRows final : public RowOperator {
 public:
  explicit ListedRows(SparseRows rows) : RowOperator(rows.rows(), rows.columns()), rows_(std::move(rows)) {}

  const SparseRows* sparse() const override { return &rows_; }
  arma::mat scatter(Positions rows, std::span<const double> weights, Precision precision) const override;
  arma::vec squared_lengths() const override;
  std::unique_ptr<RowOperator> select(Positions entries) const override;

 private:
  arma::mat pass(const arma::mat* weights, std::size_t functions, Positions rows, const Change& change,
                 Sum sum, Precision precision) const override;

  SparseRows rows_;
};

}  // namespace cleave::solvers
