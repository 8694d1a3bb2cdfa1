#include "sweep.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>

namespace cleave::online {
namespace {

// The scores of `Rows` consecutive rows. Scoring them together reads the weights once for all, and a
// function is scored again when it changes, so the result is exactly that of taking one row at a time.
template <class Lanes, std::size_t Rows>
class Tile {
 public:
  explicit Tile(Sweep& sweep) : sweep_(sweep), scores_(sweep.active.size() * Rows) {
    for (const std::size_t f : sweep.active) weights_.push_back(sweep.scored->weights[f]);
  }

  // A short last tile repeats its last row.
  [[gnu::always_inline]] void score_rows(const double* const* rows, std::size_t count) {
    for (std::size_t r = 0; r < Rows; ++r) rows_[r] = rows[std::min(r, count - 1)];
    constexpr std::size_t group = Rows == 1 ? 4 : 2;
    std::size_t slot = 0;
    for (; slot + group <= size(); slot += group) score<group>(slot);
    for (; slot < size(); ++slot) score<1>(slot);
  }

  // A slot is an index among the active functions.
  [[gnu::always_inline]] std::size_t size() const { return sweep_.active.size(); }
  [[gnu::always_inline]] double g(std::size_t slot, std::size_t r) const {
    return scores_[slot * Rows + r] + sweep_.scored->bias[sweep_.active[slot]];
  }
  [[gnu::always_inline]] double target(std::size_t slot, ClassId label) const {
    const bool own = static_cast<ClassId>(sweep_.active[slot]) + sweep_.first_class == label;
    return static_cast<double>(2 * static_cast<int>(own) - 1);
  }

  [[gnu::always_inline]] void correct(std::size_t slot, std::size_t r, double amount,
                                      std::uint32_t position) {
    if (sweep_.corrected == nullptr) return;
    const std::size_t f = sweep_.active[slot];
    add(*sweep_.corrected, f, r, amount);
    if (sweep_.corrected == sweep_.scored && r + 1 < Rows) score<1>(slot);
    if (sweep_.lagged != nullptr) add(*sweep_.lagged, f, r, amount * static_cast<double>(sweep_.steps));
    if (sweep_.after_correction) sweep_.after_correction(f, position);
  }

 private:
  template <std::size_t Count>
  [[gnu::always_inline]] void score(std::size_t slot) {
    lanes::dot_tile<Lanes, Count, Rows>(&weights_[slot], rows_, sweep_.scored->weights.stride(),
                                        &scores_[slot * Rows]);
  }

  [[gnu::always_inline]] void add(Functions& functions, std::size_t f, std::size_t r, double amount) {
    double* const weights = functions.weights[f];
    lanes::add_tile<Lanes, 1, 1>(&weights, rows_ + r, &amount, functions.weights.stride());
    functions.bias[f] += amount;
  }

  Sweep& sweep_;
  std::vector<const double*> weights_;
  std::vector<double> scores_;
  const double* rows_[Rows] = {};
};

// A row is an error when t g(x) <= margin, and then adds rate t x.
struct PerceptronRule {
  static constexpr std::size_t rows = 4;

  template <class Scored>
  [[gnu::always_inline]] static void apply(Sweep& sweep, Scored& tile, std::size_t r, ClassId label,
                                           std::uint32_t position) {
    for (std::size_t slot = 0, count = tile.size(); slot < count; ++slot) {
      const double t = tile.target(slot, label);
      if (t * tile.g(slot, r) > sweep.margin) [[likely]] {
        continue;
      }
      ++sweep.tallies[sweep.active[slot]].errors;
      tile.correct(slot, r, sweep.rate * t, position);
    }
  }
};

// Each rival j with g_j(x) + margin >= g_i(x) loses rate x, and the row's own class i gains it once.
struct MachineRule {
  static constexpr std::size_t rows = 4;

  template <class Scored>
  [[gnu::always_inline]] static void apply(Sweep& sweep, Scored& tile, std::size_t r, ClassId label,
                                           std::uint32_t position) {
    const auto own = static_cast<std::size_t>(label);
    const double to_beat = tile.g(own, r);
    bool has_rival = false;
    for (std::size_t slot = 0, count = tile.size(); slot < count; ++slot) {
      if ((slot == own) | (tile.g(slot, r) + sweep.margin < to_beat)) [[likely]] {
        continue;
      }
      has_rival = true;
      tile.correct(slot, r, -sweep.rate, position);
    }
    if (!has_rival) return;
    ++sweep.tallies[0].errors;
    tile.correct(own, r, sweep.rate, position);
  }
};

// Every row adds rate (t - g(x)) x, so there is nothing to gain from scoring ahead.
struct WidrowHoffRule {
  static constexpr std::size_t rows = 1;

  template <class Scored>
  [[gnu::always_inline]] static void apply(Sweep& sweep, Scored& tile, std::size_t r, ClassId label,
                                           std::uint32_t position) {
    const double rate =
        sweep.divides_rate_by_step ? sweep.rate / static_cast<double>(sweep.steps + 1) : sweep.rate;
    for (std::size_t slot = 0, count = tile.size(); slot < count; ++slot) {
      const double residual = tile.target(slot, label) - tile.g(slot, r);
      sweep.tallies[sweep.active[slot]].loss += residual * residual;
      tile.correct(slot, r, rate * residual, position);
    }
  }
};

struct RowBatch {
  const double* const* rows;
  std::span<const std::uint32_t> positions;
  const ClassId* labels;
};

// Shuffled rows lie anywhere, so the processor cannot guess which come next.
[[gnu::always_inline]] inline void fetch_ahead(const RowBatch& batch, std::size_t i, std::size_t stride) {
  constexpr std::size_t distance = 12;
  if (i + distance >= batch.positions.size()) return;
  const double* row = batch.rows[i + distance];
  for (std::size_t j = 0; j < stride && j < 128; j += 8) __builtin_prefetch(row + j);
  __builtin_prefetch(batch.labels + batch.positions[i + distance]);
}

template <class Lanes, class Policy>
[[gnu::always_inline]] inline void sweep_with(Sweep& sweep, const RowBatch& batch) {
  Tile<Lanes, Policy::rows> tile(sweep);
  for (std::size_t first = 0; first < batch.positions.size(); first += Policy::rows) {
    const std::size_t count = std::min(Policy::rows, batch.positions.size() - first);
    tile.score_rows(batch.rows + first, count);
    for (std::size_t r = 0; r < count; ++r, ++sweep.steps) {
      fetch_ahead(batch, first + r, sweep.scored->weights.stride());
      const std::uint32_t position = batch.positions[first + r];
      Policy::apply(sweep, tile, r, batch.labels[position], position);
    }
  }
}

template <class Lanes>
[[gnu::always_inline]] inline void sweep_by_rule(Sweep& sweep, const RowBatch& batch) {
  switch (sweep.rule) {
    case Rule::perceptron:
      return sweep_with<Lanes, PerceptronRule>(sweep, batch);
    case Rule::linear_machine:
      return sweep_with<Lanes, MachineRule>(sweep, batch);
    case Rule::widrow_hoff:
      return sweep_with<Lanes, WidrowHoffRule>(sweep, batch);
  }
}

CLEAVE_VECTORIZED void sweep_batch(Sweep& sweep, const RowBatch& batch) {
  if (lanes::are_wide()) return sweep_by_rule<lanes::Wide>(sweep, batch);
  sweep_by_rule<lanes::Narrow>(sweep, batch);
}

}  // namespace

void sweep_rows(Sweep& sweep, const double* const* rows, std::span<const std::uint32_t> positions,
                const ClassId* labels) {
  sweep_batch(sweep, {rows, positions, labels});
}

}  // namespace cleave::online
