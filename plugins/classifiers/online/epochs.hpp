#pragma once

#include "sweep.hpp"

#include <cleave/classifier.hpp>
#include <cleave/random.hpp>
#include <cleave/registrar.hpp>

#include <optional>

namespace cleave::online {

// Takes sweeps through a sample's rows. The orders depend on the sample's seed and size alone.
class Epochs {
 public:
  Epochs(Sample sample, bool shuffles);

  static std::size_t memory(const Shape& shape);

  std::size_t count() const { return count_; }

  // The next epoch, in a new order if shuffling. Feeds the sample's trace.
  void train(Sweep& sweep);
  // A pass in the latest order, which does not count as an epoch.
  void visit(Sweep& sweep);

  void trace(const Sweep& sweep, std::size_t function, std::optional<RowId> row) const;

 private:
  Sample sample_;
  bool shuffles_;
  bool copied_;  // whether rows_ holds the whole sample, or one batch at a time
  PaddedRows rows_;
  std::vector<std::uint32_t> order_;
  Random random_;
  std::size_t count_ = 0;
};

// `count` functions from `first` as columns, each with its bias last.
arma::mat function_columns(const Functions& functions, std::size_t first, std::size_t count);

// The linear model of such columns. A constant feature has acted as a bias, so its weight moves there.
// Throws if a weight is not finite.
ModelPtr model_of_columns(const arma::mat& columns, const Sample& sample);

inline Capabilities online_capabilities() { return {.weights = true, .depends_on_order = true}; }

void add_perceptrons(Registrar& registry);
void add_widrow_hoff(Registrar& registry);

}  // namespace cleave::online
