#pragma once

// The loop that applies a rule to the rows. It reaches their numbers through a Form<Count>, which holds
// Count rows at a time:
//   take(first)               the rows from that place in the batch; past the end, the last one again
//   multiply(products)        products[s * Count + r] = w . x_r, for the s-th active function
//   multiply(s, products)     the same for one function
//   add(functions, f, r, a)   w_f += a x_r

#include "rules.hpp"

#include <cleave/sample.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace cleave::online {

// Some positions of a sample, in the order of the sweep.
struct Batch {
  Batch(const Sample& sample, std::span<const std::uint32_t> order)
      : positions(order),
        labels(sample.labels().data()),
        row_weights(sample.is_weighted() ? sample.weights().memptr() : nullptr) {}

  std::size_t clamp(std::size_t place) const { return std::min(place, positions.size() - 1); }

  std::span<const std::uint32_t> positions;
  const ClassId* labels;
  const double* row_weights;
};

// An active function, with all that the loop needs of it in one place.
struct Slot {
  std::size_t function;
  double label;  // of the class that it stands for
  const double* bias;
  Tally* tally;
};

// The scores of `Count` consecutive rows. Scoring them together reads the weights once for all, and a
// function is scored again when it changes, so the result is exactly that of taking one row at a time.
template <class Form, std::size_t Count>
class Tile {
 public:
  template <class AnyBatch>
  Tile(Sweep& sweep, const AnyBatch& batch)
      : sweep_(sweep), batch_(batch), form_(sweep, batch), products_(sweep.active.size() * Count) {
    slots.reserve(sweep.active.size());
    for (const std::size_t f : sweep.active) {
      slots.push_back(
          {f, static_cast<double>(f) + sweep.first_class, &sweep.scored->bias[f], &sweep.tallies[f]});
    }
  }

  [[gnu::always_inline]] void score_rows(std::size_t first) {
    count = std::min(Count, batch_.positions.size() - first);
    positions_ = &batch_.positions[first];
#pragma GCC unroll 4
    for (std::size_t r = 0; r < Count; ++r) labels[r] = batch_.labels[positions_[std::min(r, count - 1)]];
    form_.take(first);
    form_.multiply(products_.data());
  }

  [[gnu::always_inline]] const double* products(std::size_t s) const { return &products_[s * Count]; }
  [[gnu::always_inline]] double g(std::size_t s, std::size_t r) const {
    return products(s)[r] + *slots[s].bias;
  }
  [[gnu::always_inline]] double target(std::size_t s, std::size_t r) const {
    return std::copysign(1.0, 0.5 - std::abs(slots[s].label - labels[r]));  // 1 if equal, with no branch
  }

  [[gnu::always_inline]] double row_weight(std::size_t r) const {
    return batch_.row_weights == nullptr ? 1 : batch_.row_weights[positions_[r]];
  }
  [[gnu::always_inline]] void count_error(std::size_t s, std::size_t r) {
    ++slots[s].tally->errors;
    slots[s].tally->loss += row_weight(r);
  }

  [[gnu::always_inline]] void correct(std::size_t s, std::size_t r, double amount) {
    if (sweep_.corrected == nullptr) return;
    amount *= row_weight(r);
    const std::size_t f = slots[s].function;
    add(*sweep_.corrected, f, r, amount);
    if (Count > 1 && sweep_.corrected == sweep_.scored) form_.multiply(s, products_.data());
    if (sweep_.lagged != nullptr) add(*sweep_.lagged, f, r, amount * static_cast<double>(sweep_.steps + r));
    if (sweep_.after_correction) sweep_.after_correction(f, positions_[r]);
  }

  std::vector<Slot> slots;
  std::size_t count = 0;
  double labels[Count] = {};

 private:
  [[gnu::always_inline]] void add(Functions& functions, std::size_t f, std::size_t r, double amount) {
    form_.add(functions, f, r, amount);
    functions.bias[f] += amount;
  }

  Sweep& sweep_;
  const Batch& batch_;
  Form form_;
  std::vector<double> products_;
  const std::uint32_t* positions_ = nullptr;
};

template <template <std::size_t> class Form, class Policy, class AnyBatch>
[[gnu::always_inline]] inline void sweep_with(Policy policy, Sweep& sweep, const AnyBatch& batch) {
  Tile<Form<Policy::rows>, Policy::rows> tile(sweep, batch);
  for (std::size_t first = 0; first < batch.positions.size(); first += Policy::rows) {
    tile.score_rows(first);
    policy.apply(sweep, tile);
    sweep.steps += tile.count;
  }
}

template <template <std::size_t> class Form, class AnyBatch>
[[gnu::always_inline]] inline void sweep_by_rule(Sweep& sweep, const AnyBatch& batch) {
  switch (sweep.rule) {
    case Rule::perceptron:
      return sweep_with<Form>(PerceptronRule(sweep.active.size()), sweep, batch);
    case Rule::linear_machine:
      return sweep_with<Form>(MachineRule(), sweep, batch);
    case Rule::widrow_hoff:
      return sweep_with<Form>(WidrowHoffRule(), sweep, batch);
  }
}

}  // namespace cleave::online
