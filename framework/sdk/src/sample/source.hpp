#pragma once

#include <cleave/affine.hpp>
#include <cleave/feature_map.hpp>
#include <cleave/matrix.hpp>
#include <cleave/types.hpp>

#include <algorithm>
#include <memory>
#include <span>

namespace cleave::detail {

// The features of a table's rows, read or computed on demand.
class Source {
 public:
  explicit Source(std::size_t features) : features_(features) {}
  virtual ~Source() = default;

  std::size_t features() const { return features_; }
  virtual void gather(std::span<const RowId> rows, double* out) const = 0;
  // All the table's rows, if they are held sparsely.
  virtual const SparseRows* sparse() const { return nullptr; }
  virtual bool has_small_integers() const { return false; }
  // If the features are small integers, perhaps moved and rescaled: what one unit of each has become.
  virtual arma::vec integer_units() const { return arma::ones(has_small_integers() ? features_ : 0); }
  // Where the numbers were 0 before they were centred.
  virtual arma::vec zero() const { return arma::zeros(features_); }
  // As gather, but only these features. By default it reads them all.
  virtual void gather_columns(std::span<const RowId> rows, std::span<const std::uint32_t> columns,
                              double* out) const;

  arma::mat block(std::span<const RowId> rows) const;
  SparseRows sparse_block(std::span<const RowId> rows) const;

 private:
  std::size_t features_;
};

using SourcePtr = std::shared_ptr<const Source>;

// How many rows of this width make a block that stays in cache. Very wide rows come fewer at a time.
inline std::size_t block_rows(std::size_t features) {
  const std::size_t width = std::max<std::size_t>(features, 1);
  return std::max(std::min<std::size_t>(48, 1 + (1U << 20U) / width),
                  std::min<std::size_t>(480, 32768 / width / 24 * 24));
}

// Calls visit(block, first) on `rows`, `size` at a time. The block may be changed.
template <class Visit>
void visit_blocks(const Source& source, std::span<const RowId> rows, std::size_t size, const Visit& visit) {
  arma::mat buffer(source.features(), std::min(size, rows.size()), arma::fill::none);
  for (std::size_t first = 0; first < rows.size(); first += size) {
    arma::mat block(buffer.memptr(), buffer.n_rows, std::min(size, rows.size() - first), false, true);
    source.gather(rows.subspan(first, block.n_cols), block.memptr());
    visit(block, first);
  }
}

SourcePtr table_source(Matrix values);
SourcePtr sparse_source(SparseRows rows);
// A sparse parent is mapped at once, and a dense one as its rows are read.
SourcePtr mapped_source(SourcePtr parent, std::shared_ptr<const Affine> map);
SourcePtr selected_source(SourcePtr parent, std::vector<std::uint32_t> columns);
SourcePtr expanded_source(SourcePtr parent, FeatureMapPtr map);
// Column i of `columns` as the features of the row rows[i].
SourcePtr stored_source(arma::mat columns, const std::vector<RowId>& rows);

}  // namespace cleave::detail
