#pragma once

#include <cleave/lazy.hpp>
#include <cleave/padded_rows.hpp>
#include <cleave/row_operator.hpp>

namespace cleave::solvers {

// The row operator of dense data: a copy of the rows z, laid out for the kernels of lanes.hpp.
class DenseRows final : public RowOperator {
 public:
  explicit DenseRows(PaddedRows rows) : RowOperator(rows.size(), rows.length()), rows_(std::move(rows)) {}

  arma::mat scatter(Positions rows, std::span<const double> weights, Precision precision) const override;
  arma::vec squared_lengths() const override;
  std::unique_ptr<RowOperator> select(Positions entries) const override;

 private:
  arma::mat pass(const arma::mat* weights, std::size_t functions, Positions rows, const Change& change,
                 Sum sum, Precision precision) const override;
  const PaddedRows& rows_in(Precision precision) const;

  PaddedRows rows_;
  detail::Lazy<PaddedRows> floats_;  // in pairs
};

}  // namespace cleave::solvers
