#include "sample/gram.hpp"

#include "numerics/blas.hpp"
#include "numerics/large_matrix.hpp"
#include "numerics/loops.hpp"
#include "sample/moments.hpp"

#include <cleave/errors.hpp>
#include <cleave/parallel.hpp>
#include <cleave/routes.hpp>
#include <cleave/sparse_algebra.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace cleave::detail {
namespace {

arma::mat centred_block(const Source& source, std::span<const RowId> rows, const arma::mat& mean) {
  constexpr std::size_t step = 4;
  arma::mat block = large_unfilled(arma::size(source.features(), rows.size()));
  parallel_for((rows.size() + step - 1) / step, [&](std::size_t i) {
    const std::span<const RowId> part = rows.subspan(i * step, std::min(step, rows.size() - i * step));
    double* out = block.colptr(i * step);
    source.gather(part, out);
    subtract_centre(out, mean.memptr(), block.n_rows, part.size(), out);
  });
  return block;
}

// In fixed slices of the features, so that the sum does not depend on the threads.
arma::mat sliced_products(const arma::mat& a, const arma::mat& b) {
  const std::size_t slices = std::clamp<std::size_t>(a.n_rows / 2048, 1, 8);
  std::vector<arma::mat> parts(slices);
  parallel_for(slices, [&](std::size_t i) {
    parts[i] = inner_products(a, b, a.n_rows * i / slices, a.n_rows * (i + 1) / slices);
  });
  for (std::size_t i = 1; i < slices; ++i) parts[0] += parts[i];
  return std::move(parts[0]);
}

}  // namespace

void require_matrix_side(std::size_t side, const char* what) {
  if (side <= max_matrix_side) return;
  throw Infeasible(
      fmt::format("{} {} need a larger matrix than the limit of {} a side; put a stage that keeps fewer "
                  "features, such as select, in front",
                  side, what, max_matrix_side));
}

Gram::Gram(SourcePtr source, std::vector<RowId> rows) : source_(std::move(source)), rows_(std::move(rows)) {
  std::sort(rows_.begin(), rows_.end());
  rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());
  require_matrix_side(rows_.size(), "rows with even more features");
  note_route(Route::gram);
  // Any point among the rows serves as the centre, since each training set centres the products again.
  std::vector<RowId> few;
  for (std::size_t i = 0; i < rows_.size(); i += rows_.size() / 8 + 1) few.push_back(rows_[i]);
  centre_ = summarize(*source_, few, {}).means;
  if (source_->sparse() != nullptr) {
    note_route(Route::sparse_rows);
    products_ = cell_products(centred(source_->sparse_block(rows_), centre_));
    return;
  }

  const std::size_t most = std::clamp<std::size_t>(gram_block_cells / source_->features(), 1, 1024);
  const std::size_t blocks = (rows_.size() + most - 1) / most;
  const auto begin = [&](std::size_t i) { return rows_.size() * i / blocks; };
  const auto load = [&](std::size_t i) {
    return centred_block(*source_, std::span(rows_).subspan(begin(i), begin(i + 1) - begin(i)), centre_);
  };
  products_ = large_unfilled(arma::size(rows_.size(), rows_.size()));
  for (std::size_t i = 0; i < blocks; ++i) {
    const arma::mat block = load(i);
    for (std::size_t j = 0; j <= i; ++j) {
      products_.submat(begin(i), begin(j), begin(i + 1) - 1, begin(j + 1) - 1) =
          j == i ? sliced_products(block, block) : sliced_products(block, load(j));
    }
  }
  mirror_lower(products_);
}

const Reflections& Gram::reflections() const {
  return reflections_.get([this] { return Reflections(centred_block(*source_, rows_, centre_)); });
}

std::optional<arma::uvec> Gram::positions(std::span<const RowId> rows) const {
  arma::uvec found(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto at = std::lower_bound(rows_.begin(), rows_.end(), rows[i]);
    if (at == rows_.end() || *at != rows[i]) return std::nullopt;
    found[i] = static_cast<arma::uword>(at - rows_.begin());
  }
  return found;
}

}  // namespace cleave::detail
