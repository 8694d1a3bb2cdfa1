#include "sample/source.hpp"

#include <cstring>

namespace cleave::detail {
namespace {

class TableSource : public Source {
 public:
  explicit TableSource(Matrix values) : Source(values.columns()), values_(std::move(values)) {}
  void gather(std::span<const RowId> rows, double* out) const override { values_.gather(rows, out); }
  bool has_small_integers() const override { return values_.scan().small_integers; }

  void gather_columns(std::span<const RowId> rows, std::span<const std::uint32_t> columns,
                      double* out) const override {
    const std::vector<Matrix::Part>& parts = values_.parts();
    const auto holds_doubles = [](const Matrix::Part& part) {
      return part.type == NumberType::f64 && !part.byte_swapped;
    };
    if (!std::ranges::all_of(parts, holds_doubles)) return Source::gather_columns(rows, columns, out);
    for (std::size_t row : rows) {
      auto part = parts.begin();
      for (; row >= part->rows; ++part) row -= part->rows;
      const std::byte* cells = part->data + row * part->row_stride;
      for (const std::uint32_t j : columns)
        std::memcpy(out++, cells + j * part->column_stride, sizeof(double));
    }
  }

 private:
  Matrix values_;
};

class SparseSource : public Source {
 public:
  explicit SparseSource(SparseRows rows) : Source(rows.columns()), rows_(std::move(rows)) {}
  void gather(std::span<const RowId> rows, double* out) const override { rows_.gather(rows, out); }
  const SparseRows* sparse() const override { return &rows_; }
  arma::vec zero() const override {
    return rows_.shift().empty() ? Source::zero() : arma::vec(rows_.shift().data(), features());
  }

 private:
  SparseRows rows_;
};

class SelectedSource : public Source {
 public:
  SelectedSource(SourcePtr parent, std::vector<std::uint32_t> columns)
      : Source(columns.size()), parent_(std::move(parent)), columns_(std::move(columns)) {}

  void gather(std::span<const RowId> rows, double* out) const override {
    parent_->gather_columns(rows, columns_, out);
  }
  bool has_small_integers() const override { return parent_->has_small_integers(); }
  arma::vec integer_units() const override {
    const arma::vec units = parent_->integer_units();
    return units.is_empty() ? units : arma::vec(units(arma::conv_to<arma::uvec>::from(columns_)));
  }
  arma::vec zero() const override { return parent_->zero()(arma::conv_to<arma::uvec>::from(columns_)); }

  void gather_columns(std::span<const RowId> rows, std::span<const std::uint32_t> columns,
                      double* out) const override {
    std::vector<std::uint32_t> in_parent(columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) in_parent[j] = columns_[columns[j]];
    parent_->gather_columns(rows, in_parent, out);
  }

 private:
  SourcePtr parent_;
  std::vector<std::uint32_t> columns_;
};

// A diagonal map, applied in place.
class ScaledSource : public Source {
 public:
  ScaledSource(SourcePtr parent, std::shared_ptr<const Affine> map)
      : Source(map->outputs()), parent_(std::move(parent)), map_(std::move(map)) {}

  arma::vec integer_units() const override {
    const arma::vec units = parent_->integer_units();
    return units.is_empty() ? units : arma::vec(units % map_->weights());
  }
  arma::vec zero() const override { return map_->apply(parent_->zero()); }

  void gather(std::span<const RowId> rows, double* out) const override {
    const std::size_t step = std::max<std::size_t>(16, 4096 / features());
    for (std::size_t first = 0; first < rows.size(); first += step, out += step * features()) {
      const std::size_t count = std::min(step, rows.size() - first);
      parent_->gather(rows.subspan(first, count), out);
      map_->apply(out, count, out);
    }
  }

  void gather_columns(std::span<const RowId> rows, std::span<const std::uint32_t> columns,
                      double* out) const override {
    parent_->gather_columns(rows, columns, out);
    arma::uvec kept(columns.size());
    std::copy(columns.begin(), columns.end(), kept.begin());
    Affine::diagonal(map_->weights()(kept), map_->centre()(kept)).apply(out, rows.size(), out);
  }

 private:
  SourcePtr parent_;
  std::shared_ptr<const Affine> map_;
};

// Map is an Affine or a FeatureMap.
template <class Map>
class TransformedSource : public Source {
 public:
  TransformedSource(SourcePtr parent, std::shared_ptr<const Map> map)
      : Source(map->outputs()), parent_(std::move(parent)), map_(std::move(map)) {}

  void gather(std::span<const RowId> rows, double* out) const override {
    visit_blocks(*parent_, rows, block_rows(map_->inputs()), [&](const arma::mat& block, std::size_t first) {
      map_->apply(block.memptr(), block.n_cols, out + first * features());
    });
  }

 private:
  SourcePtr parent_;
  std::shared_ptr<const Map> map_;
};

class StoredSource : public Source {
 public:
  StoredSource(arma::mat columns, const std::vector<RowId>& rows)
      : Source(columns.n_rows), columns_(std::move(columns)) {
    for (std::size_t i = 0; i < rows.size(); ++i) places_.emplace_back(rows[i], i);
    std::sort(places_.begin(), places_.end());
  }

  void gather(std::span<const RowId> rows, double* out) const override {
    for (const RowId row : rows) {
      const auto place = std::lower_bound(places_.begin(), places_.end(), std::pair(row, std::size_t{0}));
      out = std::copy_n(columns_.colptr(place->second), features(), out);
    }
  }

 private:
  arma::mat columns_;
  std::vector<std::pair<RowId, std::size_t>> places_;
};

}  // namespace

arma::mat Source::block(std::span<const RowId> rows) const {
  arma::mat out(features(), rows.size(), arma::fill::none);
  gather(rows, out.memptr());
  return out;
}

SparseRows Source::sparse_block(std::span<const RowId> rows) const {
  if (const SparseRows* held = sparse()) return held->subset(rows);
  SparseRows::Cells cells;
  visit_blocks(*this, rows, block_rows(features()), [&](const arma::mat& block, std::size_t /*first*/) {
    for (std::size_t i = 0; i < block.n_cols; ++i) cells.add_row({block.colptr(i), block.n_rows});
  });
  return {features(), std::move(cells)};
}

void Source::gather_columns(std::span<const RowId> rows, std::span<const std::uint32_t> columns,
                            double* out) const {
  visit_blocks(*this, rows, block_rows(features()), [&](const arma::mat& block, std::size_t /*first*/) {
    for (std::size_t i = 0; i < block.n_cols; ++i) {
      for (const std::uint32_t j : columns) *out++ = block.at(j, i);
    }
  });
}

SourcePtr table_source(Matrix values) {
  if (const SparseRows* rows = values.sparse()) return sparse_source(*rows);
  return std::make_shared<TableSource>(std::move(values));
}

SourcePtr sparse_source(SparseRows rows) { return std::make_shared<SparseSource>(std::move(rows)); }

SourcePtr mapped_source(SourcePtr parent, std::shared_ptr<const Affine> map) {
  if (const SparseRows* rows = parent->sparse()) {
    if (map->keeps_sparse()) return sparse_source(map->apply_sparse(*rows));
    const arma::mat mapped = map->apply(*rows);
    return table_source(Matrix(mapped.n_rows, std::vector<double>(mapped.begin(), mapped.end())));
  }
  if (map->kind() == Affine::Kind::diagonal)
    return std::make_shared<ScaledSource>(std::move(parent), std::move(map));
  return std::make_shared<TransformedSource<Affine>>(std::move(parent), std::move(map));
}

SourcePtr selected_source(SourcePtr parent, std::vector<std::uint32_t> columns) {
  if (const SparseRows* rows = parent->sparse()) return sparse_source(rows->select(columns));
  return std::make_shared<SelectedSource>(std::move(parent), std::move(columns));
}

SourcePtr expanded_source(SourcePtr parent, FeatureMapPtr map) {
  if (parent->sparse() != nullptr && map->keeps_sparse())
    return sparse_source(map->apply_sparse(*parent->sparse()));
  return std::make_shared<TransformedSource<FeatureMap>>(std::move(parent), std::move(map));
}

SourcePtr stored_source(arma::mat columns, const std::vector<RowId>& rows) {
  return std::make_shared<StoredSource>(std::move(columns), rows);
}

}  // namespace cleave::detail
