#include "epochs.hpp"

#include <cleave/entry.hpp>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace cleave::online {
namespace {

// Larger samples are read again in each epoch, from a table that is often smaller than their copy.
constexpr std::size_t max_copy_bytes = std::size_t{128} << 20U;

std::size_t rows_held(std::size_t rows, std::size_t features) {
  if (PaddedRows::bytes(rows, features) <= max_copy_bytes) return rows;
  return 4 * std::clamp<std::size_t>(4096 / features, 1, 128);
}

}  // namespace

Epochs::Epochs(Sample sample, bool shuffles)
    : sample_(std::move(sample)),
      shuffles_(shuffles),
      copied_(rows_held(sample_.size(), sample_.features()) == sample_.size()),
      rows_(copied_ ? PaddedRows(sample_)
                    : PaddedRows(rows_held(sample_.size(), sample_.features()), sample_.features())),
      order_(sample_.size()),
      random_(sample_.seed()) {
  std::iota(order_.begin(), order_.end(), 0U);
}

std::size_t Epochs::memory(const Shape& shape) {
  constexpr std::size_t copies_of_weights = 5;
  const std::size_t rows = rows_held(shape.rows, shape.features) + copies_of_weights * shape.classes;
  return PaddedRows::bytes(rows, shape.features) + shape.rows * sizeof(std::uint32_t);
}

void Epochs::train(Sweep& sweep) {
  ++count_;
  if (shuffles_) random_.shuffle(order_);
  if (sample_.trace() != nullptr && sweep.corrected == sweep.scored) {
    sweep.after_correction = [this, &sweep](std::size_t function, std::uint32_t position) {
      trace(sweep, function, sample_.row_ids()[position]);
    };
  }
  visit(sweep);
}

void Epochs::visit(Sweep& sweep) {
  sweep.tallies.assign(sweep.scored->bias.size(), {});
  std::vector<const double*> rows(std::min<std::size_t>(rows_.size(), 1024));
  for (std::size_t first = 0; first < order_.size(); first += rows.size()) {
    const auto positions = std::span(order_).subspan(first, std::min(rows.size(), order_.size() - first));
    if (!copied_) rows_.gather(sample_, positions);
    for (std::size_t i = 0; i < positions.size(); ++i) rows[i] = rows_[copied_ ? positions[i] : i];
    sweep_rows(sweep, rows.data(), positions, sample_.labels().data(),
               sample_.is_weighted() ? sample_.weights().memptr() : nullptr);
  }
}

void Epochs::trace(const Sweep& sweep, std::size_t function, std::optional<RowId> row) const {
  if (sample_.trace() == nullptr) return;
  (*sample_.trace())({.function = sample_.class_name(sweep.first_class + static_cast<ClassId>(function)),
                      .iteration = count_,
                      .row = row,
                      .weights = {sweep.scored->weights[function], sample_.features()},
                      .bias = sweep.scored->bias[function]});
}

arma::mat function_columns(const Functions& functions, std::size_t first, std::size_t count) {
  const std::size_t features = functions.weights.length();
  arma::mat columns(features + 1, count, arma::fill::none);
  for (std::size_t c = 0; c < count; ++c) {
    std::copy_n(functions.weights[first + c], features, columns.colptr(c));
    columns(features, c) = functions.bias[first + c];
  }
  return columns;
}

ModelPtr model_of_columns(const arma::mat& columns, const Sample& sample) {
  if (!columns.is_finite()) {
    throw std::runtime_error("the weights diverged; lower `rate`, or put `standardize` first");
  }
  const std::size_t features = sample.features();
  arma::mat weights = columns.head_rows(features);
  arma::vec bias = columns.row(features).t();
  const arma::vec squares = sample.total_squares();
  const arma::vec mean = sample.mean();
  std::size_t constant = 0;
  for (std::size_t j = 0; j < features; ++j) {
    if (squares(j) > 0) continue;
    for (std::size_t c = 0; c < weights.n_cols; ++c) bias(c) += mean(j) * std::exchange(weights(j, c), 0.0);
    ++constant;
  }
  ModelPtr model = linear_model(std::move(weights), std::move(bias));
  if (constant > 0) model->record("constant_features", static_cast<double>(constant));
  return model;
}

}  // namespace cleave::online

CLEAVE_PLUGIN(registry) {
  cleave::online::add_perceptrons(registry);
  cleave::online::add_widrow_hoff(registry);
}
