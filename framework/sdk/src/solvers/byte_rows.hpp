#pragma once

#include "solvers/dense_rows.hpp"

#include <cleave/sample.hpp>

namespace cleave::solvers {

// Rescaled pixels or counts, as a byte each: z = origin + unit byte. A pass over a large table waits for
// memory, and writing a few rows out at a time is quicker than reading all as floats.
class ByteRows final : public DenseRows {
 public:
  // Null unless the sample is large and its features were small integers. `scaling` is diagonal.
  static std::unique_ptr<ByteRows> of(const Sample& sample, const Affine& scaling);

  // `units` is what one unit of each integer is in the sample.
  ByteRows(const Sample& sample, const arma::vec& units, const Affine& scaling);

 private:
  PaddedRows room_for(std::size_t rows, Precision precision) const override;
  void fetch(Positions rows, Precision precision, PaddedRows& room, const double** starts) const override;

  // A column for each row. A word has a byte of each quarter of the row, so that unpacking moves none between
  // lanes.
  arma::Mat<std::uint32_t> words_;
  arma::vec origins_;
  arma::vec units_;
  arma::fvec float_origins_;
  arma::fvec float_units_;
};

}  // namespace cleave::solvers
