#pragma once

#include <cleave/lazy.hpp>
#include <cleave/padded_rows.hpp>
#include <cleave/row_operator.hpp>

namespace cleave::solvers {

// The row operator of dense data. A subclass gives a few rows z at a time, laid out for the kernels of
// lanes.hpp: as doubles, or in single precision as pairs of floats.
class DenseRows : public RowOperator {
 public:
  arma::mat scatter(Positions rows, std::span<const double> weights, Precision precision) const final;
  arma::vec squared_lengths() const final;
  std::unique_ptr<RowOperator> select(Positions entries) const final;

 protected:
  using RowOperator::RowOperator;

  // Of a row, in doubles.
  std::size_t length_in(Precision precision) const {
    return precision == Precision::full ? width() : (width() + 1) / 2;
  }
  virtual PaddedRows room_for(std::size_t /*rows*/, Precision /*precision*/) const { return {0, 0}; }
  // Points `starts` at the rows, which it may write out in `room`.
  virtual void fetch(Positions rows, Precision precision, PaddedRows& room, const double** starts) const = 0;

 private:
  arma::mat pass(const arma::mat* weights, std::size_t functions, Positions rows, const Change& change,
                 Sum sum, Precision precision) const final;
  arma::mat lower_scatter(Positions rows, std::span<const double> weights, Precision precision) const;
  std::size_t block_rows(std::size_t functions) const;
  // Calls visit(i, z) on the row at each rows[i].
  template <class Visit>
  void visit_rows(Positions rows, const Visit& visit) const;
};

// A copy of the rows, and another in single precision once that is asked for.
class CopiedRows final : public DenseRows {
 public:
  explicit CopiedRows(PaddedRows rows) : DenseRows(rows.size(), rows.length()), rows_(std::move(rows)) {}

 private:
  void fetch(Positions rows, Precision precision, PaddedRows& room, const double** starts) const override;
  const PaddedRows& rows_in(Precision precision) const;

  PaddedRows rows_;
  detail::Lazy<PaddedRows> floats_;
};

}  // namespace cleave::solvers
