// Dense rows. Each function's weights are a padded row, like the rows that they multiply.

#include "rows.hpp"
#include "tile.hpp"

#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>

namespace cleave::online {
namespace {

struct DenseBatch : Batch {
  const double* const* rows;
};

template <class Lanes, std::size_t Count>
class DenseForm {
 public:
  DenseForm(const Sweep& sweep, const DenseBatch& batch)
      : batch_(batch), stride_(sweep.scored->weights.stride()) {
    weights_.reserve(sweep.active.size());
    for (const std::size_t f : sweep.active) weights_.push_back(sweep.scored->weights[f]);
  }

  [[gnu::always_inline]] void take(std::size_t first) {
    fetch_ahead(first + 12);
#pragma GCC unroll 4
    for (std::size_t r = 0; r < Count; ++r) rows_[r] = batch_.rows[batch_.clamp(first + r)];
  }

  [[gnu::always_inline]] void multiply(double* products) const {
    constexpr std::size_t group = Count == 1 ? 4 : lanes::width<Lanes> / 2;
    std::size_t s = 0;
    for (; s + group <= weights_.size(); s += group) multiply<group>(s, products);
    for (; s + 2 <= weights_.size(); s += 2) multiply<2>(s, products);
    if (s < weights_.size()) multiply(s, products);
  }

  template <std::size_t Group = 1>
  [[gnu::always_inline]] void multiply(std::size_t s, double* products) const {
    lanes::dot_tile<Lanes, Group, Count>(&weights_[s], rows_, stride_, products + s * Count);
  }

  [[gnu::always_inline]] void add(Functions& functions, std::size_t f, std::size_t r, double amount) const {
    double* const weights = functions.weights[f];
    lanes::add_tile<Lanes, 1, 1>(&weights, rows_ + r, &amount, stride_);
  }

 private:
  // Shuffled rows lie anywhere, so the processor cannot guess which come next.
  [[gnu::always_inline]] void fetch_ahead(std::size_t next) const {
    if (next + Count > batch_.positions.size()) return;
    for (std::size_t j = 0; j < stride_ && j < 128; j += 8) {
#pragma GCC unroll 4
      for (std::size_t r = 0; r < Count; ++r) __builtin_prefetch(batch_.rows[next + r] + j);
    }
  }

  const DenseBatch& batch_;
  std::size_t stride_;
  std::vector<const double*> weights_;
  const double* rows_[Count] = {};
};

template <std::size_t Count>
using WideForm = DenseForm<lanes::Wide, Count>;
template <std::size_t Count>
using NarrowForm = DenseForm<lanes::Narrow, Count>;

CLEAVE_VECTORIZED void sweep_dense(Sweep& sweep, const DenseBatch& batch) {
  if (lanes::are_wide()) return sweep_by_rule<WideForm>(sweep, batch);
  sweep_by_rule<NarrowForm>(sweep, batch);
}

// Larger samples are read again in each epoch, from a table that is often smaller than their copy.
std::size_t rows_held(std::size_t rows, std::size_t features) {
  constexpr std::size_t max_copy_bytes = std::size_t{128} << 20U;
  if (PaddedRows::bytes(rows, features) <= max_copy_bytes) return rows;
  return 4 * std::clamp<std::size_t>(4096 / features, 1, 128);
}

class DenseRows final : public Rows {
 public:
  explicit DenseRows(const Sample& sample)
      : sample_(sample),
        copied_(rows_held(sample.size(), sample.features()) == sample.size()),
        rows_(copied_ ? PaddedRows(sample)
                      : PaddedRows(rows_held(sample.size(), sample.features()), sample.features())) {}

  Functions zero_functions(std::size_t count) const override {
    return {PaddedRows(count, sample_.features()), std::vector<double>(count)};
  }
  void start_weights(Functions& functions, std::size_t f, const double* weights) const override {
    std::copy_n(weights, sample_.features(), functions.weights[f]);
  }
  void read_weights(const Functions& functions, std::size_t f, double* weights) const override {
    std::copy_n(functions.weights[f], sample_.features(), weights);
  }

  arma::vec squared_lengths() const override {
    arma::vec lengths(sample_.size());
    sample_.for_each_block([&lengths](const arma::mat& rows, std::size_t first) {
      for (std::size_t i = 0; i < rows.n_cols; ++i) lengths[first + i] = arma::dot(rows.col(i), rows.col(i));
    });
    return lengths;
  }

  void sweep(Sweep& sweep, std::span<const std::uint32_t> positions) override {
    std::vector<const double*> rows(std::min<std::size_t>(rows_.size(), 1024));
    for (std::size_t first = 0; first < positions.size(); first += rows.size()) {
      const auto some = positions.subspan(first, std::min(rows.size(), positions.size() - first));
      if (!copied_) rows_.gather(sample_, some);
      for (std::size_t i = 0; i < some.size(); ++i) rows[i] = rows_[copied_ ? some[i] : i];
      sweep_dense(sweep, {{sample_, some}, rows.data()});
    }
  }

 private:
  Sample sample_;
  bool copied_;  // whether rows_ holds the whole sample, or one batch at a time
  PaddedRows rows_;
};

}  // namespace

std::unique_ptr<Rows> dense_form(const Sample& sample) { return std::make_unique<DenseRows>(sample); }

std::size_t dense_form_bytes(const Shape& shape) {
  return PaddedRows::bytes(rows_held(shape.rows, shape.features), shape.features);
}

}  // namespace cleave::online
