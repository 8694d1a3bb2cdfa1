#pragma once

#include "rows.hpp"

#include <cleave/classifier.hpp>
#include <cleave/random.hpp>

#include <optional>

namespace cleave::online {

// Takes sweeps through a sample's rows. The orders depend on the sample's seed and size alone.
class Epochs {
 public:
  Epochs(Sample sample, bool shuffles);

  // With so many copies of each function's weights.
  static std::size_t memory(const Shape& shape, std::size_t copies);

  const Rows& rows() const { return *rows_; }
  std::size_t count() const { return count_; }

  // The next epoch, in a new order if shuffling. Feeds the sample's trace.
  void train(Sweep& sweep);
  // A pass in the latest order, which does not count as an epoch.
  void visit(Sweep& sweep);

  void trace(const Sweep& sweep, std::size_t function, std::optional<RowId> row) const;
  // `count` functions from `first` as columns, each with its bias last.
  arma::mat columns(const Functions& functions, std::size_t first, std::size_t count) const;

 private:
  Sample sample_;
  bool shuffles_;
  std::unique_ptr<Rows> rows_;
  std::vector<std::uint32_t> order_;
  Random random_;
  std::size_t count_ = 0;
};

// The linear model of such columns. A constant feature has acted as a bias, so its weight moves there.
// Throws if a weight is not finite.
ModelPtr model_of_columns(const arma::mat& columns, const Sample& sample);

}  // namespace cleave::online
