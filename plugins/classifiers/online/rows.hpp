#pragma once

#include "sweep.hpp"

#include <cleave/classifier.hpp>

#include <memory>
#include <span>

namespace cleave::online {

// A sample's rows, in a dense or a sparse form. Each form lays out the weights to suit its rows.
class Rows {
 public:
  virtual ~Rows() = default;

  virtual Functions zero_functions(std::size_t count) const = 0;
  // Gives a function that is still zero a weight for each feature.
  virtual void start_weights(Functions& functions, std::size_t f, const double* weights) const = 0;
  virtual void read_weights(const Functions& functions, std::size_t f, double* weights) const = 0;

  virtual arma::vec squared_lengths() const = 0;
  // Continues a sweep with the rows at these positions.
  virtual void sweep(Sweep& sweep, std::span<const std::uint32_t> positions) = 0;
};

std::unique_ptr<Rows> dense_form(const Sample& sample);
std::size_t dense_form_bytes(const Shape& shape);

std::unique_ptr<Rows> sparse_form(const Sample& sample);
std::size_t sparse_form_bytes(const Shape& shape);

}  // namespace cleave::online
