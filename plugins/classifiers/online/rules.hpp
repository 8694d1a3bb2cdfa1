#pragma once

// The update rules. Each reads a Tile's scores and corrects its functions, whatever the form of the rows.

#include "sweep.hpp"

#include <cleave/lanes.hpp>

#include <bit>
#include <utility>

namespace cleave::online {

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

}  // namespace cleave::online
