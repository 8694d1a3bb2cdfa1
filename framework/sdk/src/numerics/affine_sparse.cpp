// Affine maps of sparse rows. A centre becomes part of the rows' shift, so that their zeros stay unlisted.

#include <cleave/affine.hpp>
#include <cleave/parallel.hpp>

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace cleave {
namespace {

SparseRows scaled_sparse(const SparseRows& rows, const double* scales) {
  SparseRows::Cells cells = rows.cells();
  for (std::size_t at = 0; at < cells.values.size(); ++at) cells.values[at] *= scales[cells.columns[at]];
  std::vector<double> shift(rows.shift().begin(), rows.shift().end());
  for (std::size_t j = 0; j < shift.size(); ++j) shift[j] *= scales[j];
  return SparseRows(rows.columns(), std::move(cells)).shifted(std::move(shift));
}

// `rows` are centred already.
void project_sparse(const SparseRows& rows, const Affine& map, std::size_t output, arma::mat& out) {
  const double* weights = map.weights().colptr(output);
  double constant = map.offset()[output];
  for (std::size_t j = 0; j < rows.shift().size(); ++j) constant += weights[j] * rows.shift()[j];
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const SparseRows::Row row = rows[i];
    double sum = 0;
    for (std::size_t at = 0; at < row.size(); ++at) sum += weights[row.columns[at]] * row.values[at];
    out.at(i, output) = sum + constant;
  }
}

void require_inputs(const Affine& map, const SparseRows& rows) {
  if (rows.columns() == map.inputs()) return;
  throw std::invalid_argument(
      fmt::format("an affine map needs {} features, but got {}", map.inputs(), rows.columns()));
}

}  // namespace

arma::mat Affine::apply(const SparseRows& rows) const {
  require_inputs(*this, rows);
  if (kind_ != Kind::dense)
    return dense(pull_back(arma::eye(outputs(), outputs())), centre(), offset_).apply(rows);
  const SparseRows residuals = rows.less(centre(), [this](std::uint32_t j, double shift) {
    constexpr double largest_cancelled_term = 1024;
    for (std::size_t k = 0; k < outputs(); ++k) {
      if (shift * std::abs(weights_.at(j, k)) > largest_cancelled_term) return true;
    }
    return false;
  });
  arma::mat out(rows.rows(), outputs(), arma::fill::none);
  parallel_for(outputs(), [&](std::size_t output) { project_sparse(residuals, *this, output, out); });
  return out.t();
}

SparseRows Affine::apply_sparse(const SparseRows& rows) const {
  require_inputs(*this, rows);
  if (!keeps_sparse()) throw std::invalid_argument("only a diagonal map or a selection keeps rows sparse");
  if (kind_ == Kind::selection) return rows.select(columns_);
  // A standardised column whose mean is past 2 has cells in over four rows of five.
  const auto is_far = [this](std::uint32_t j, double shift) { return shift * std::abs(weights_[j]) > 2; };
  return scaled_sparse(rows.less(centre(), is_far), weights_.memptr());
}

}  // namespace cleave
