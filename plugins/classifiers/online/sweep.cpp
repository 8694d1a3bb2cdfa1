#include "sweep.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace cleave::online {
namespace {

struct RowBatch {
  const double* const* rows;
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

// The scores of `Rows` consecutive rows. Scoring them together reads the weights once for all, and a
// function is scored again when it changes, so the result is exactly that of taking one row at a time.
template <class Lanes, std::size_t Rows>
class Tile {
 public:
  explicit Tile(Sweep& sweep)
      : sweep_(sweep), stride_(sweep.scored->weights.stride()), products_(sweep.active.size() * Rows) {
    slots.reserve(sweep.active.size());
    weights_.reserve(sweep.active.size());
    for (const std::size_t f : sweep.active) {
      slots.push_back(
          {f, static_cast<double>(f) + sweep.first_class, &sweep.scored->bias[f], &sweep.tallies[f]});
      weights_.push_back(sweep.scored->weights[f]);
    }
  }

  // A short last tile repeats its last row.
  [[gnu::always_inline]] void score_rows(const RowBatch& batch, std::size_t first) {
    count = std::min(Rows, batch.positions.size() - first);
    positions_ = &batch.positions[first];
    row_weights_ = batch.row_weights;
#pragma GCC unroll 4
    for (std::size_t r = 0; r < Rows; ++r) {
      rows_[r] = batch.rows[first + std::min(r, count - 1)];
      labels[r] = batch.labels[positions_[std::min(r, count - 1)]];
    }
    constexpr std::size_t group = Rows == 1 ? 4 : lanes::width<Lanes> / 2;
    std::size_t s = 0;
    for (; s + group <= slots.size(); s += group) score<group>(s);
    for (; s + 2 <= slots.size(); s += 2) score<2>(s);
    if (s < slots.size()) score<1>(s);
  }

  [[gnu::always_inline]] const double* products(std::size_t s) const { return &products_[s * Rows]; }
  [[gnu::always_inline]] double g(std::size_t s, std::size_t r) const {
    return products(s)[r] + *slots[s].bias;
  }
  [[gnu::always_inline]] double target(std::size_t s, std::size_t r) const {
    return std::copysign(1.0, 0.5 - std::abs(slots[s].label - labels[r]));  // 1 if equal, with no branch
  }

  [[gnu::always_inline]] double row_weight(std::size_t r) const {
    return row_weights_ == nullptr ? 1 : row_weights_[positions_[r]];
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
    if (Rows > 1 && sweep_.corrected == sweep_.scored) score<1>(s);
    if (sweep_.lagged != nullptr) add(*sweep_.lagged, f, r, amount * static_cast<double>(sweep_.steps + r));
    if (sweep_.after_correction) sweep_.after_correction(f, positions_[r]);
  }

  std::vector<Slot> slots;
  std::size_t count = 0;
  double labels[Rows] = {};

 private:
  template <std::size_t Count>
  [[gnu::always_inline]] void score(std::size_t s) {
    lanes::dot_tile<Lanes, Count, Rows>(&weights_[s], rows_, stride_, &products_[s * Rows]);
  }

  [[gnu::always_inline]] void add(Functions& functions, std::size_t f, std::size_t r, double amount) {
    double* const weights = functions.weights[f];
    lanes::add_tile<Lanes, 1, 1>(&weights, rows_ + r, &amount, stride_);
    functions.bias[f] += amount;
  }

  Sweep& sweep_;
  std::size_t stride_;
  std::vector<const double*> weights_;
  std::vector<double> products_;
  const double* rows_[Rows] = {};
  const std::uint32_t* positions_ = nullptr;
  const double* row_weights_ = nullptr;
};

// A row is an error when t g(x) <= margin, and then adds rate t x. The functions are independent, so each
// tests all four rows at once.
struct PerceptronRule {
  static constexpr std::size_t rows = 4;

  explicit PerceptronRule(std::size_t functions) : queue(functions * rows + 1) {}

  // A bit for each row.
  template <class Scored>
  [[gnu::always_inline]] static unsigned errors(const Scored& tile, std::size_t s, double margin) {
    lanes::Narrow g;
    lanes::load(g, tile.products(s));
    g += *tile.slots[s].bias;
    const lanes::Narrow labels{tile.labels[0], tile.labels[1], tile.labels[2], tile.labels[3]};
    const auto right = (labels == tile.slots[s].label ? g : -g) > margin;
    const auto bits = ~right & decltype(right){1, 2, 4, 8};
    const auto pair = __builtin_shufflevector(bits, bits, 0, 1) | __builtin_shufflevector(bits, bits, 2, 3);
    return static_cast<unsigned>(pair[0] | pair[1]);
  }

  // Errors are unpredictable, so they join a queue without a branch, and their corrections can overlap.
  template <class Scored>
  [[gnu::always_inline]] void apply(const Sweep& sweep, Scored& tile) {
    const unsigned all_rows = (1U << tile.count) - 1;
    std::size_t end = 0;
    const auto enqueue = [this, &end](std::size_t s, unsigned wrong) {
      queue[end] = {s, wrong};
      end += static_cast<std::size_t>(wrong != 0);
    };
    for (std::size_t s = 0; s < tile.slots.size(); ++s) enqueue(s, errors(tile, s, sweep.margin) & all_rows);
    for (std::size_t next = 0; next < end; ++next) {
      const std::size_t s = queue[next].first;
      const auto r = static_cast<std::size_t>(std::countr_zero(queue[next].second));
      tile.count_error(s, r);
      tile.correct(s, r, sweep.rate * tile.target(s, r));
      enqueue(s, errors(tile, s, sweep.margin) & all_rows & (~1U << r));
    }
  }

  std::vector<std::pair<std::size_t, unsigned>> queue;  // a slot, and the rows that it has wrong
};

// Each rival j with g_j(x) + margin >= g_i(x) loses rate x, and the row's own class i gains it once.
struct MachineRule {
  static constexpr std::size_t rows = 4;

  template <class Scored>
  [[gnu::always_inline]] static void apply(const Sweep& sweep, Scored& tile) {
    for (std::size_t r = 0; r < tile.count; ++r) {
      const auto own = static_cast<std::size_t>(tile.labels[r]);
      const double to_beat = tile.g(own, r);
      std::size_t beaten = 0;
      for (std::size_t s = 0; s < tile.slots.size(); ++s) {
        beaten += static_cast<std::size_t>(tile.g(s, r) + sweep.margin < to_beat);
      }
      if (beaten + 1 == tile.slots.size()) continue;
      for (std::size_t s = 0; s < tile.slots.size(); ++s) {
        if (s != own && tile.g(s, r) + sweep.margin >= to_beat) tile.correct(s, r, -sweep.rate);
      }
      tile.count_error(0, r);
      tile.correct(own, r, sweep.rate);
    }
  }
};

// Every row adds rate (t - g(x)) x, so there is nothing to gain from scoring ahead.
struct WidrowHoffRule {
  static constexpr std::size_t rows = 1;

  template <class Scored>
  [[gnu::always_inline]] static void apply(const Sweep& sweep, Scored& tile) {
    const double rate =
        sweep.divides_rate_by_step ? sweep.rate / static_cast<double>(sweep.steps + 1) : sweep.rate;
    for (std::size_t s = 0; s < tile.slots.size(); ++s) {
      const double residual = tile.target(s, 0) - tile.g(s, 0);
      tile.slots[s].tally->loss += tile.row_weight(0) * residual * residual;
      tile.correct(s, 0, rate * residual);
    }
  }
};

// Shuffled rows lie anywhere, so the processor cannot guess which come next.
template <std::size_t Rows>
[[gnu::always_inline]] inline void fetch_ahead(const RowBatch& batch, std::size_t first, std::size_t stride) {
  const std::size_t next = first + 12;
  if (next + Rows > batch.positions.size()) return;
  for (std::size_t j = 0; j < stride && j < 128; j += 8) {
#pragma GCC unroll 4
    for (std::size_t r = 0; r < Rows; ++r) __builtin_prefetch(batch.rows[next + r] + j);
  }
}

template <class Lanes, class Policy>
[[gnu::always_inline]] inline void sweep_with(Policy policy, Sweep& sweep, const RowBatch& batch) {
  Tile<Lanes, Policy::rows> tile(sweep);
  for (std::size_t first = 0; first < batch.positions.size(); first += Policy::rows) {
    fetch_ahead<Policy::rows>(batch, first, sweep.scored->weights.stride());
    tile.score_rows(batch, first);
    policy.apply(sweep, tile);
    sweep.steps += tile.count;
  }
}

template <class Lanes>
[[gnu::always_inline]] inline void sweep_by_rule(Sweep& sweep, const RowBatch& batch) {
  switch (sweep.rule) {
    case Rule::perceptron:
      return sweep_with<Lanes>(PerceptronRule(sweep.active.size()), sweep, batch);
    case Rule::linear_machine:
      return sweep_with<Lanes>(MachineRule(), sweep, batch);
    case Rule::widrow_hoff:
      return sweep_with<Lanes>(WidrowHoffRule(), sweep, batch);
  }
}

CLEAVE_VECTORIZED void sweep_batch(Sweep& sweep, const RowBatch& batch) {
  if (lanes::are_wide()) return sweep_by_rule<lanes::Wide>(sweep, batch);
  sweep_by_rule<lanes::Narrow>(sweep, batch);
}

}  // namespace

void sweep_rows(Sweep& sweep, const double* const* rows, std::span<const std::uint32_t> positions,
                const ClassId* labels, const double* row_weights) {
  sweep_batch(sweep, {rows, positions, labels, row_weights});
}

}  // namespace cleave::online
