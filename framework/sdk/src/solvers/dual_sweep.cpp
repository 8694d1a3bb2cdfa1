#include "solvers/dual_sweep.hpp"

#include "basics/pages.hpp"
#include "solvers/cell_products.hpp"
#include "solvers/elementary.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <cmath>

namespace cleave::solvers {
namespace {

// One row. A change in its duals changes its values g by `length` times as much.
struct DualVisit {
  const double* targets;
  const double* duals;
  ClassId label;
  double price;  // c times its weight
  double length;
  double* values;  // a rule may overwrite them
  double* changes;
};

[[gnu::always_inline]] inline void add_four(double* to, const Four& more) {
  Four sum{};
  lanes::load(sum, to);
  sum += more;
  lanes::store(to, sum);
}

[[gnu::always_inline]] inline double sum_of_four(const Four& x) { return (x[0] + x[2]) + (x[1] + x[3]); }

// Each rule sets the changes, adds the row's loss and gap, and says whether the row pulls on some weight.
// Under a squared loss the best u is 2 price (t - g), and the hinge also keeps t u at 0 or more.
template <bool IsHinge>
struct SquaredDual {
  [[gnu::always_inline]] static bool visit(const Sweep& sweep, const DualVisit& row) {
    const double damping = 1 / (1 + 2 * row.price * row.length);
    const double gap_share = 1 / (4 * row.price);
    Four g{}, t{}, u{}, pulls{};
    for (std::size_t f = 0; f < sweep.stride; f += 4) {
      lanes::load(g, row.values + f);
      lanes::load(t, row.targets + f);
      lanes::load(u, row.duals + f);
      Four miss = t - g;
      Four change = damping * (2 * row.price * miss - u);
      Four gap{};
      if constexpr (IsHinge) {
        change = t * (u + change) > 0 ? change : -u;
        gap = t * miss > 0 ? Four{} : -u * miss;
        miss = t * miss > 0 ? miss : Four{};
        pulls += u * u + change * change;
      }
      const Four residual = 2 * row.price * miss - u;
      add_four(sweep.gaps + f, gap + gap_share * residual * residual);
      add_four(sweep.criteria + f, row.price * miss * miss);
      lanes::store(row.changes + f, change);
    }
    return !IsHinge || sum_of_four(pulls) > 0;
  }
};

// The duals stand for probabilities q, with u = price (t - q), which should be the softmax's p. The step is
// Newton's, with the curvature of the larger of the two so that it falls short rather than overshoots.
struct SoftmaxDual {
  [[gnu::always_inline]] static bool visit(const Sweep& sweep, const DualVisit& row) {
    Four g{}, t{}, u{}, tops = Four{} - HUGE_VAL, sums{};
    for (std::size_t f = 0; f < sweep.stride; f += 4) {
      lanes::load(g, row.values + f);
      tops = g > tops ? g : tops;
    }
    const double top = std::max({tops[0], tops[1], tops[2], tops[3]});
    const double own = row.values[row.label] - top;
    for (std::size_t f = 0; f < sweep.stride; f += 4) {
      lanes::load(g, row.values + f);
      g -= top;
      exponentiate(g);
      sums += g;
      lanes::store(row.values + f, g);
    }
    const double total = sum_of_four(sums);
    sweep.criteria[0] += row.price * (std::log(total) - own);

    const double stiffness = row.price * row.length;
    const double per_total = 1 / total;
    const double per_price = 1 / row.price;
    Four gap{}, steps{}, gives{}, step{}, give{};
    for (std::size_t f = 0; f < sweep.stride; f += 4) {
      lanes::load(g, row.values + f);
      lanes::load(t, row.targets + f);
      lanes::load(u, row.duals + f);
      const Four p = g * per_total;
      const Four q = t - u * per_price;
      const Four size = q < 0 ? -q : q;
      const Four larger = p > size ? p : size;
      const Four relative = (p - q) / larger;
      gap += relative * (p - q);  // near the minimum, twice the divergence of q from p
      give = larger / (1 + stiffness * larger);
      steps += relative * give;
      gives += give;
      lanes::store(row.changes + f, relative);
      lanes::store(row.values + f, give);
    }
    sweep.gaps[0] += row.price * sum_of_four(gap) / 2;
    const double common = sum_of_four(steps) / sum_of_four(gives);  // keeps the sum of q at 1
    for (std::size_t f = 0; f < sweep.stride; f += 4) {
      lanes::load(step, row.changes + f);
      lanes::load(give, row.values + f);
      step = row.price * give * (common - step);
      lanes::store(row.changes + f, step);
    }
    return true;
  }
};

[[gnu::always_inline]] inline void prefetch_line(const double* line, std::size_t stride) {
  for (std::size_t f = 0; f < stride; f += 8) __builtin_prefetch(line + f);
}

// Shuffled rows would wait for memory three times: for a row's place, for its cells, and for their weights.
[[gnu::always_inline]] inline void prefetch_visits(const Sweep& sweep, std::span<const std::uint32_t> ahead) {
  if (ahead.size() <= 16) return;
  __builtin_prefetch(&sweep.rows.rows[ahead[16]]);
  __builtin_prefetch(&sweep.rows.rows[ahead[16]].own_length);
  const DualRows::Row& later = sweep.rows.rows[ahead[8]];
  const double* const cells = sweep.rows.cells.data() + later.start;
  const std::uint32_t* const columns = sweep.rows.columns.data();
  __builtin_prefetch(cells);
  __builtin_prefetch(cells + later.size / 2);
  __builtin_prefetch(cells + later.size);
  __builtin_prefetch(columns + later.start);
  __builtin_prefetch(columns + later.start + later.size);
  prefetch_line(sweep.duals + ahead[8] * sweep.stride, sweep.stride);
  const DualRows::Row& soon = sweep.rows.rows[ahead[2]];
  for (std::size_t at = soon.start; at < soon.start + soon.size; ++at)
    prefetch_line(sweep.weights + columns[at] * sweep.stride, sweep.stride);
}

template <class Item>
void reserve_large_pages(std::vector<Item>& items, std::size_t count) {
  items.reserve(count);
  detail::prefer_large_pages(items.data(), count * sizeof(Item));
}

template <class Rule>
[[gnu::always_inline]] inline std::size_t sweep_with(const Sweep& sweep, std::span<std::uint32_t> order) {
  const std::size_t stride = sweep.stride;
  std::vector<double> spare(2 * stride);
  double* const values = spare.data();
  double* const changes = values + stride;
  std::size_t pulling = 0;
  Four g{}, u{}, bias{};
  for (std::size_t place = 0; place < order.size(); ++place) {
    prefetch_visits(sweep, order.subspan(place));
    const std::size_t i = order[place];
    const DualRows::Row row = sweep.rows.rows[i];
    const SparseRows::Row x{{sweep.rows.columns.data() + row.start, row.size},
                            {sweep.rows.cells.data() + row.start, row.size}};
    double* const duals = sweep.duals + i * stride;
    multiply_cells(x, sweep.weights, stride, values);
    for (std::size_t f = 0; f < stride; f += 4) {
      lanes::load(g, values + f);
      lanes::load(u, duals + f);
      lanes::load(bias, sweep.biases + f);
      g += row.own_length * u;
      add_four(sweep.criteria + f, u * g / 2);  // these sum to |w|^2 / 2
      g += bias;
      lanes::store(values + f, g);
    }
    if (sweep.values != nullptr) std::copy_n(values, stride, sweep.values + i * stride);
    const DualVisit visit{sweep.targets + row.label * stride, duals,  row.label, sweep.c * row.weight,
                          row.length + sweep.bias_square,     values, changes};
    if (!Rule::visit(sweep, visit) || sweep.values != nullptr) continue;
    for (std::size_t f = 0; f < stride; f += 4) {
      lanes::load(u, changes + f);
      add_four(duals + f, u);
      add_four(sweep.biases + f, sweep.bias_square * u);
    }
    add_cells(x, changes, stride, sweep.weights);
    std::swap(order[pulling++], order[place]);
  }
  return pulling;
}

CLEAVE_VECTORIZED std::size_t sweep_in_lanes(Sweep sweep, std::span<std::uint32_t> order) {
  if (sweep.rule == Loss::Rule::squared) return sweep_with<SquaredDual<false>>(sweep, order);
  if (sweep.rule == Loss::Rule::squared_hinge) return sweep_with<SquaredDual<true>>(sweep, order);
  return sweep_with<SoftmaxDual>(sweep, order);
}

}  // namespace

std::size_t sweep_rows(Sweep sweep, std::span<std::uint32_t> order) { return sweep_in_lanes(sweep, order); }

DualRows::DualRows(const Design& design) {
  const SparseRows& z = *design.rows().sparse();
  const arma::vec units = 1 / design.scales();
  const std::vector<RowId> counts = z.listed_counts();
  std::vector<std::uint32_t> places(units.n_elem);
  for (std::uint32_t j = 0; j < units.n_elem; ++j) {
    places[j] = static_cast<std::uint32_t>(shared_entries.size());
    if (counts[j] > 1) shared_entries.push_back(j);
  }
  reserve_large_pages(rows, z.rows());
  own_cells.reserve(units.n_elem - shared_entries.size());
  reserve_large_pages(columns, z.nonzeros());
  reserve_large_pages(cells, z.nonzeros());
  const std::vector<ClassId>& labels = design.sample().labels();
  const arma::vec& weights = design.sample().weights();
  for (std::uint32_t i = 0; i < z.rows(); ++i) {
    Row row{cells.size(), 0, labels[i], weights[i], 0, 0};
    const SparseRows::Row listed = z[i];
    for (std::size_t at = 0; at + 1 < listed.size(); ++at) {
      const std::uint32_t j = listed.columns[at];
      const double x = listed.values[at] * units[j];
      row.length += x * x;
      if (counts[j] > 1) {
        columns.push_back(places[j]);
        cells.push_back(x);
        ++row.size;
      } else {
        own_cells.push_back({j, i, x});
        row.own_length += x * x;
      }
    }
    rows.push_back(row);
  }
}

}  // namespace cleave::solvers
