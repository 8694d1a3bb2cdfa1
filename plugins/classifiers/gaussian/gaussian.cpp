#include "gaussian.hpp"

#include <cleave/affine.hpp>
#include <cleave/errors.hpp>
#include <cleave/lanes.hpp>
#include <cleave/parallel.hpp>

#include <algorithm>
#include <array>

namespace cleave::gaussian {
namespace {

// Rows are scored side by side, one in each lane, so that none depends on its neighbours.
constexpr std::size_t panel_rows = 24;
constexpr std::size_t panels = 2;

// Some rows on their way to being scored. Line j of a panel holds feature j of each of its rows.
struct Residuals {
  explicit Residuals(std::size_t features) : lines(panels * features, panel_rows) {}

  std::size_t features() const { return lines.size() / panels; }
  double* first_line(std::size_t row) { return lines[row / panel_rows * features()] + row % panel_rows; }

  PaddedRows lines;
  std::size_t count = 0;
  std::array<double, panels * panel_rows> diagonal{};   // sum_j precision_j r_j^2
  std::array<double, panels * panel_rows> projected{};  // |W'r|^2
};

// Adds to the products of four directions with three vectors of a panel's rows, over `length` features.
template <class Lanes>
[[gnu::always_inline]] inline void add_products(const double* directions, std::size_t stride,
                                                std::size_t length, const double* lines, double* products) {
  constexpr std::size_t width = lanes::width<Lanes>;
  Lanes sums[12];
#pragma GCC unroll 12
  for (std::size_t s = 0; s < 12; ++s) lanes::load(sums[s], products + s / 3 * panel_rows + s % 3 * width);
  for (std::size_t j = 0; j < length; ++j, lines += panel_rows) {
    Lanes x[3];
#pragma GCC unroll 3
    for (std::size_t v = 0; v < 3; ++v) lanes::load(x[v], lines + v * width);
#pragma GCC unroll 12
    for (std::size_t s = 0; s < 12; ++s) sums[s] += directions[s / 3 * stride + j] * x[s % 3];
  }
#pragma GCC unroll 12
  for (std::size_t s = 0; s < 12; ++s) lanes::store(products + s / 3 * panel_rows + s % 3 * width, sums[s]);
}

// A slice of a panel stays in the nearest cache while a group of directions passes over it.
template <class Lanes>
[[gnu::always_inline]] inline void sum_projections(const PaddedRows& directions, const std::size_t* lengths,
                                                   Residuals& block) {
  constexpr std::size_t slice = 96;
  constexpr std::size_t group = 24;
  block.projected.fill(0);
  for (std::size_t first = 0; first < directions.size(); first += group) {
    const std::size_t count = std::min(group, directions.size() - first);
    for (std::size_t row = 0; row < block.count; row += panel_rows) {
      alignas(64) double products[group * panel_rows];
      std::fill_n(products, count * panel_rows, 0.0);
      for (std::size_t j = 0; j < block.features(); j += slice) {
        for (std::size_t c = 0; c < count; c += 4) {
          const std::size_t length = lengths[(first + c) / 4];
          for (std::size_t i = 0; j < length && i < std::min(panel_rows, block.count - row);
               i += 3 * lanes::width<Lanes>) {
            add_products<Lanes>(directions[first + c] + j, directions.stride(), std::min(slice, length - j),
                                block.first_line(row + i) + j * panel_rows, products + c * panel_rows + i);
          }
        }
      }
      for (std::size_t c = 0; c < count; ++c) {
        for (std::size_t i = 0; i < panel_rows; ++i)
          block.projected[row + i] += products[c * panel_rows + i] * products[c * panel_rows + i];
      }
    }
  }
}

CLEAVE_VECTORIZED void project_residuals(const PaddedRows& directions, const std::size_t* lengths,
                                         Residuals& block) {
  if (lanes::are_wide()) return sum_projections<lanes::Wide>(directions, lengths, block);
  sum_projections<lanes::Narrow>(directions, lengths, block);
}

CLEAVE_VECTORIZED void take_residuals(const double* rows, const double* mean, const double* precision,
                                      Residuals& block) {
  const std::size_t features = block.features();
  block.diagonal.fill(0);
  for (std::size_t first = 0; first < block.count; first += panel_rows) {
    const std::size_t count = std::min(panel_rows, block.count - first);
    double* __restrict line = block.first_line(first);
    double* __restrict diagonal = &block.diagonal[first];
    for (std::size_t j = 0; j < features; ++j, line += panel_rows) {
      for (std::size_t i = 0; i < count; ++i) line[i] = rows[(first + i) * features + j] - mean[j];
      if (precision == nullptr) continue;
      for (std::size_t i = 0; i < panel_rows; ++i) diagonal[i] += precision[j] * line[i] * line[i];
    }
  }
}

}  // namespace

Gaussian::Gaussian(arma::vec mean, const arma::mat& directions, arma::vec precision, double constant)
    : mean_(std::move(mean)),
      directions_((directions.n_cols + 3) / 4 * 4, directions.n_rows),
      lengths_(directions_.size() / 4),
      precision_(std::move(precision)),
      constant_(constant) {
  if (directions.n_rows != mean_.n_elem || (!precision_.is_empty() && precision_.n_elem != mean_.n_elem)) {
    throw InputError("the parts of a Gaussian differ in length");
  }
  for (std::size_t c = 0; c < directions.n_cols; ++c) {
    std::size_t length = directions.n_rows;
    while (length > 0 && directions.at(length - 1, c) == 0) --length;
    std::copy_n(directions.colptr(c), length, directions_[c]);
    lengths_[c / 4] = std::max(lengths_[c / 4], length);
  }
}

Gaussian::Gaussian(const Value& saved)
    : Gaussian(saved.at("mean").numbers(), to_matrix(saved.at("directions")), saved.at("precision").numbers(),
               saved.at("constant").number()) {}

arma::rowvec Gaussian::scores(const arma::mat& rows) const {
  if (rows.n_rows != mean_.n_elem) throw InputError("the rows and the model differ in their features");
  const bool low_rank = !precision_.is_empty();
  arma::rowvec result(rows.n_cols);
  Residuals block(rows.n_rows);
  for (std::size_t first = 0; first < rows.n_cols; first += panels * panel_rows) {
    block.count = std::min<std::size_t>(panels * panel_rows, rows.n_cols - first);
    take_residuals(rows.colptr(first), mean_.memptr(), low_rank ? precision_.memptr() : nullptr, block);
    project_residuals(directions_, lengths_.data(), block);
    for (std::size_t i = 0; i < block.count; ++i) {
      result[first + i] =
          constant_ - (low_rank ? block.diagonal[i] - block.projected[i] : block.projected[i]) / 2;
    }
  }
  return result;
}

Value Gaussian::save() const {
  Value::List directions;
  for (std::size_t c = 0; c < directions_.size(); ++c)
    directions.push_back(list_value(std::span(directions_[c], mean_.n_elem)));
  return Value::Map{{"mean", list_value(mean_)},
                    {"directions", std::move(directions)},
                    {"precision", list_value(precision_)},
                    {"constant", constant_}};
}

}  // namespace cleave::gaussian
