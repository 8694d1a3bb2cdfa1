#include "sample/source.hpp"

namespace cleave::detail {
namespace {

class TableSource : public Source {
 public:
  explicit TableSource(Matrix values) : Source(values.columns()), values_(std::move(values)) {}
  void gather(std::span<const RowId> rows, double* out) const override { values_.gather(rows, out); }
  bool has_small_integers() const override { return values_.scan().small_integers; }

 private:
  Matrix values_;
};

// Map is an Affine or a FeatureMap.
template <class Map>
class TransformedSource : public Source {
 public:
  TransformedSource(SourcePtr parent, std::shared_ptr<const Map> map, bool in_place)
      : Source(map->outputs()), parent_(std::move(parent)), map_(std::move(map)), in_place_(in_place) {}

  void gather(std::span<const RowId> rows, double* out) const override {
    if (!in_place_) {
      return visit_blocks(*parent_, rows, block_rows(map_->inputs()),
                          [&](const arma::mat& block, std::size_t first) {
                            map_->apply(block.memptr(), block.n_cols, out + first * features());
                          });
    }
    const std::size_t step = std::max<std::size_t>(16, 4096 / features());
    for (std::size_t first = 0; first < rows.size(); first += step, out += step * features()) {
      const std::size_t count = std::min(step, rows.size() - first);
      parent_->gather(rows.subspan(first, count), out);
      map_->apply(out, count, out);
    }
  }

 private:
  SourcePtr parent_;
  std::shared_ptr<const Map> map_;
  bool in_place_;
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

SourcePtr table_source(Matrix values) { return std::make_shared<TableSource>(std::move(values)); }

SourcePtr mapped_source(SourcePtr parent, std::shared_ptr<const Affine> map) {
  const bool in_place = map->kind() == Affine::Kind::diagonal;
  return std::make_shared<TransformedSource<Affine>>(std::move(parent), std::move(map), in_place);
}

SourcePtr expanded_source(SourcePtr parent, FeatureMapPtr map) {
  return std::make_shared<TransformedSource<FeatureMap>>(std::move(parent), std::move(map), false);
}

SourcePtr stored_source(arma::mat columns, const std::vector<RowId>& rows) {
  return std::make_shared<StoredSource>(std::move(columns), rows);
}

}  // namespace cleave::detail
