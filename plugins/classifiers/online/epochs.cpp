#include "epochs.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

namespace cleave::online {

Epochs::Epochs(Sample sample, bool shuffles)
    : sample_(std::move(sample)),
      shuffles_(shuffles),
      rows_(sample_.is_sparse() ? sparse_form(sample_) : dense_form(sample_)),
      order_(sample_.size()),
      random_(sample_.seed()) {
  std::iota(order_.begin(), order_.end(), 0U);
}

std::size_t Epochs::memory(const Shape& shape, std::size_t copies) {
  const std::size_t functions = copies * (shape.classes == 2 ? 1 : shape.classes);
  const std::size_t moments = 6;  // the means and squares that find constant features
  return (shape.nonzeros > 0 ? sparse_form_bytes(shape) : dense_form_bytes(shape)) +
         PaddedRows::bytes(functions + moments, shape.features) + shape.rows * sizeof(std::uint32_t);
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
  rows_->sweep(sweep, order_);
}

void Epochs::trace(const Sweep& sweep, std::size_t function, std::optional<RowId> row) const {
  if (sample_.trace() == nullptr) return;
  const arma::mat column = columns(*sweep.scored, function, 1);
  (*sample_.trace())({.function = sample_.class_name(sweep.first_class + static_cast<ClassId>(function)),
                      .iteration = count_,
                      .row = row,
                      .weights = {column.memptr(), sample_.features()},
                      .bias = sweep.scored->bias[function]});
}

arma::mat Epochs::columns(const Functions& functions, std::size_t first, std::size_t count) const {
  arma::mat result(sample_.features() + 1, count, arma::fill::none);
  for (std::size_t c = 0; c < count; ++c) {
    rows_->read_weights(functions, first + c, result.colptr(c));
    result(sample_.features(), c) = functions.bias[first + c];
  }
  return result;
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
