// Sparse rows. The weights have a line for each feature, so that one read of a cell serves all functions.
//
// A row is x = c + s, for its cells c and the shift s that all rows share. A function's weights are held as
// w = u + m s, where corrections add their cells to u and their amounts to m. Two more lines hold m and u .
// s:
//   w . x = u . c + u . s + m (s . c + s . s)
// So a step takes time only for the row's cells.

#include "rows.hpp"
#include "tile.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>
#include <cleave/sparse_algebra.hpp>

#include <algorithm>
#include <numeric>

namespace cleave::online {
namespace {

// Where the numbers of some functions lie.
struct Lines {
  Lines(std::size_t functions, std::size_t features)
      : width(functions == 1 ? 1 : lanes::covering<lanes::Narrow>(functions)),
        multiple(features * width),
        along(multiple + width) {}

  std::size_t size() const { return along + width; }

  std::size_t width;
  std::size_t multiple;  // the line of m
  std::size_t along;     // the line of u . s
};

struct SparseBatch : Batch {
  const SparseRows& rows;
  std::span<const double> overlaps;  // s . c for each position; empty without a shift
  double shift_square;               // s . s
};

template <std::size_t Count>
class SparseForm {
 public:
  SparseForm(const Sweep& sweep, const SparseBatch& batch)
      : batch_(batch),
        active_(sweep.active),
        lines_(sweep.scored->bias.size(), batch.rows.columns()),
        weights_(sweep.scored->weights[0]),
        sums_(lines_.width) {}

  [[gnu::always_inline]] void take(std::size_t first) {
    for (std::size_t r = 0; r < Count; ++r) {
      fetch_ahead(first + r);
      const std::uint32_t position = position_at(first + r);
      rows_[r] = batch_.rows[position];
      if (is_shifted()) overlaps_[r] = batch_.overlaps[position];
    }
  }

  [[gnu::always_inline]] void multiply(double* products) {
    if (active_.size() == 1) return multiply(0, products);
    for (std::size_t r = 0; r < Count; ++r) {
      std::size_t f = 0;
      for (; f + 16 <= lines_.width; f += 16) sum_vectors<4>(f, r);
      for (; f < lines_.width; f += 4) sum_vectors<1>(f, r);
      for (std::size_t s = 0; s < active_.size(); ++s) products[s * Count + r] = sums_[active_[s]];
    }
  }

  [[gnu::always_inline]] void multiply(std::size_t s, double* products) const {
    for (std::size_t r = 0; r < Count; ++r) {
      double sum[1] = {};
      add_terms(sum, active_[s], r);
      products[s * Count + r] = sum[0];
    }
  }

  [[gnu::always_inline]] void add(Functions& functions, std::size_t f, std::size_t r, double amount) const {
    double* const weights = functions.weights[0] + f;
    const SparseRows::Row row = rows_[r];
    for (std::size_t at = 0; at < row.size(); ++at)
      weights[row.columns[at] * lines_.width] += amount * row.values[at];
    if (!is_shifted()) return;
    weights[lines_.multiple] += amount;
    weights[lines_.along] += amount * overlaps_[r];
  }

 private:
  bool is_shifted() const { return !batch_.overlaps.empty(); }
  std::uint32_t position_at(std::size_t place) const { return batch_.positions[batch_.clamp(place)]; }

  template <class Lanes, std::size_t Vectors>
  [[gnu::always_inline]] static void add_line(Lanes (&sums)[Vectors], const double* line, double times) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < Vectors; ++v) {
      Lanes weights;
      lanes::load(weights, line + v * lanes::width<Lanes>);
      sums[v] += times * weights;
    }
  }

  // w . x_r, for as many functions from f on as the sums have lanes.
  template <class Lanes, std::size_t Vectors>
  [[gnu::always_inline]] void add_terms(Lanes (&sums)[Vectors], std::size_t f, std::size_t r) const {
    const SparseRows::Row row = rows_[r];
    for (std::size_t at = 0; at < row.size(); ++at)
      add_line(sums, weights_ + row.columns[at] * lines_.width + f, row.values[at]);
    if (!is_shifted()) return;
    add_line(sums, weights_ + lines_.along + f, 1);
    add_line(sums, weights_ + lines_.multiple + f, overlaps_[r] + batch_.shift_square);
  }

  template <std::size_t Vectors>
  [[gnu::always_inline]] void sum_vectors(std::size_t f, std::size_t r) {
    lanes::Narrow sums[Vectors] = {};
    add_terms(sums, f, r);
#pragma GCC unroll 4
    for (std::size_t v = 0; v < Vectors; ++v) lanes::store(&sums_[f + 4 * v], sums[v]);
  }

  // Shuffled rows lie anywhere, and only the start of one tells where its cells are.
  [[gnu::always_inline]] void fetch_ahead(std::size_t place) const {
    __builtin_prefetch(&batch_.rows.cells().starts[position_at(place + 24)]);
    const SparseRows::Row later = batch_.rows[position_at(place + 12)];
    for (std::size_t at = 0; at < later.size(); at += 8) {
      __builtin_prefetch(&later.columns[at]);
      __builtin_prefetch(&later.values[at]);
    }
  }

  const SparseBatch& batch_;
  std::span<const std::size_t> active_;
  Lines lines_;
  const double* weights_;
  std::vector<double> sums_;
  SparseRows::Row rows_[Count] = {};
  double overlaps_[Count] = {};
};

CLEAVE_VECTORIZED void sweep_sparse(Sweep& sweep, const SparseBatch& batch) {
  sweep_by_rule<SparseForm>(sweep, batch);
}

class ListedRows final : public Rows {
 public:
  explicit ListedRows(const Sample& sample)
      : sample_(sample),
        rows_(sample.sparse_rows()),
        shift_(rows_.shift()),
        overlaps_(shift_.empty() ? 0 : rows_.rows()),
        shift_square_(along_shift(shift_.data())) {
    for (std::size_t i = 0; i < overlaps_.size(); ++i) {
      const SparseRows::Row row = rows_[i];
      for (std::size_t at = 0; at < row.size(); ++at)
        overlaps_[i] += shift_[row.columns[at]] * row.values[at];
    }
  }

  Functions zero_functions(std::size_t count) const override {
    return {PaddedRows(1, Lines(count, rows_.columns()).size()), std::vector<double>(count)};
  }

  void start_weights(Functions& functions, std::size_t f, const double* weights) const override {
    const Lines lines(functions.bias.size(), rows_.columns());
    double* const held = functions.weights[0] + f;
    for (std::size_t j = 0; j < rows_.columns(); ++j) held[j * lines.width] = weights[j];
    held[lines.along] = along_shift(weights);
  }

  void read_weights(const Functions& functions, std::size_t f, double* weights) const override {
    const Lines lines(functions.bias.size(), rows_.columns());
    const double* const held = functions.weights[0] + f;
    for (std::size_t j = 0; j < rows_.columns(); ++j) weights[j] = held[j * lines.width];
    for (std::size_t j = 0; j < shift_.size(); ++j) weights[j] += held[lines.multiple] * shift_[j];
  }

  arma::vec squared_lengths() const override {
    arma::vec lengths(rows_.rows());
    for (std::size_t i = 0; i < rows_.rows(); ++i) {
      const std::span<const double> cells = rows_[i].values;
      lengths[i] = std::inner_product(cells.begin(), cells.end(), cells.begin(),
                                      shift_.empty() ? 0 : 2 * overlaps_[i] + shift_square_);
    }
    return lengths;
  }

  void sweep(Sweep& sweep, std::span<const std::uint32_t> positions) override {
    sweep_sparse(sweep, {{sample_, positions}, rows_, overlaps_, shift_square_});
  }

 private:
  double along_shift(const double* vector) const {
    return std::inner_product(shift_.begin(), shift_.end(), vector, 0.0);
  }

  Sample sample_;
  SparseRows rows_;
  std::span<const double> shift_;
  std::vector<double> overlaps_;
  double shift_square_;
};

}  // namespace

std::unique_ptr<Rows> sparse_form(const Sample& sample) { return std::make_unique<ListedRows>(sample); }

std::size_t sparse_form_bytes(const Shape& shape) {
  return sparse_bytes(shape) + shape.rows * sizeof(double);
}

}  // namespace cleave::online
