#include "sample/gaps.hpp"

#include <cleave/parallel.hpp>
#include <cleave/routes.hpp>

#include <cmath>

namespace cleave::detail {
namespace {

CLEAVE_VECTORIZED void fill_gaps(double* __restrict rows, std::size_t count, const double* __restrict fill,
                                 std::size_t size) {
  for (std::size_t i = 0; i < count; ++i, rows += size) {
    for (std::size_t j = 0; j < size; ++j) {
      const double value = rows[j];
      const double other = fill[j];
      rows[j] = std::isnan(value) ? other : value;
    }
  }
}

class FilledSource : public Source {
 public:
  FilledSource(SourcePtr parent, arma::vec fill)
      : Source(fill.n_elem), parent_(std::move(parent)), fill_(std::move(fill)) {}

  void gather(std::span<const RowId> rows, double* out) const override {
    parent_->gather(rows, out);
    fill_gaps(out, rows.size(), fill_.memptr(), features());
  }

 private:
  SourcePtr parent_;
  arma::vec fill_;
};

class FlaggedSource : public Source {
 public:
  FlaggedSource(SourcePtr parent, arma::vec fill, arma::uvec flagged)
      : Source(fill.n_elem + flagged.n_elem),
        parent_(std::move(parent)),
        fill_(std::move(fill)),
        flagged_(std::move(flagged)) {}

  void gather(std::span<const RowId> rows, double* out) const override {
    const std::size_t size = fill_.n_elem;
    visit_blocks(*parent_, rows, 32, [&](const arma::mat& block, std::size_t /*first*/) {
      for (std::size_t i = 0; i < block.n_cols; ++i) {
        const double* row = block.colptr(i);
        std::copy_n(row, size, out);
        fill_gaps(out, 1, fill_.memptr(), size);
        out += size;
        for (const arma::uword j : flagged_) *out++ = static_cast<double>(std::isnan(row[j]));
      }
    });
  }

 private:
  SourcePtr parent_;
  arma::vec fill_;
  arma::uvec flagged_;
};

// Sums are taken from each feature's first value, so that a constant's mean is exactly that constant.
CLEAVE_VECTORIZED void add_present(const double* __restrict row, double weight, std::size_t size,
                                   double* __restrict origin, double* __restrict sums,
                                   double* __restrict counts) {
  for (std::size_t j = 0; j < size; ++j) {
    const double known = origin[j];
    const double value = row[j];
    origin[j] = std::isnan(known) ? value : known;
    const double difference = value - origin[j];
    sums[j] += std::isnan(difference) ? 0 : weight * difference;
    counts[j] += std::isnan(difference) ? 0 : weight;
  }
}

struct PresentMeans {
  PresentMeans(const Source& source, std::span<const RowId> rows, const Labelling& labelling)
      : means(source.features(), arma::fill::value(arma::datum::nan)), counts(source.features()) {
    const std::size_t size = source.features();
    arma::vec sums(size);
    visit_blocks(source, rows, block_rows(size), [&](const arma::mat& block, std::size_t first) {
      for (std::size_t i = 0; i < block.n_cols; ++i)
        add_present(block.colptr(i), labelling.weight(rows[first + i]), size, means.memptr(), sums.memptr(),
                    counts.memptr());
    });
    for (std::size_t j = 0; j < size; ++j) means[j] = counts[j] > 0 ? means[j] + sums[j] / counts[j] : 0;
  }

  arma::vec means;
  arma::vec counts;
};

SourcePtr filled_sparse_source(const SparseRows& table, const RowSet& rows) {
  SparseRows::Cells cells = table.cells();
  std::vector<std::uint32_t> gapped;
  for (std::size_t at = 0; at < cells.values.size(); ++at) {
    if (std::isnan(cells.values[at])) gapped.push_back(cells.columns[at]);
  }
  std::ranges::sort(gapped);
  gapped.erase(std::unique(gapped.begin(), gapped.end()), gapped.end());
  const PresentMeans present(*sparse_source(table.select(gapped)), rows.rows(), rows.labelling());
  for (std::size_t at = 0; at < cells.values.size(); ++at) {
    if (std::isnan(cells.values[at]))
      cells.values[at] = present.means[std::ranges::lower_bound(gapped, cells.columns[at]) - gapped.begin()];
  }
  return sparse_source({table.columns(), std::move(cells)});
}

// Null if a test row has dragged a centre so far from the training mean that the map would cancel digits.
ViewPtr view_through_flags(const Origin& table, const RowSetPtr& rows, const Classes& classes) {
  const FlaggedGaps& gaps = table.gaps();
  const ViewPtr flagged = fold_view(gaps.origin, rows, classes);
  const View::Totals& totals = flagged->totals();
  const std::size_t features = gaps.centres.n_elem;
  const double size = flagged->total_weight();
  arma::vec fill = gaps.centres;
  std::vector<std::vector<Affine::Term>> terms(features);
  for (std::uint32_t j = 0; j < features; ++j) terms[j] = {{j, 1}};
  for (std::size_t flag = features; flag < flagged->features(); ++flag) {
    const std::size_t j = gaps.flagged[flag - features];
    const double missing = totals.mean[flag];
    const double shift = missing < 1 ? (totals.mean[j] - fill[j]) / (1 - missing) : -fill[j];
    if (shift * shift > totals.squares[j] / size) return nullptr;
    fill[j] += shift;
    terms[j].push_back({static_cast<std::uint32_t>(flag), shift});
  }
  note_route(Route::flagged_gaps);
  Detour detour{flagged, Affine::sparse(flagged->features(), std::move(terms), arma::zeros(features))};
  return detoured_view(std::make_shared<FilledSource>(table.source(), std::move(fill)), flagged,
                       [detour] { return detour; });
}

}  // namespace

FlaggedGaps::FlaggedGaps(const Origin& table) {
  PresentMeans present(*table.source(), table.all_rows(), {});
  centres = std::move(present.means);
  flagged = arma::find(present.counts < static_cast<double>(table.rows()));
  origin = std::make_shared<const Origin>(std::make_shared<FlaggedSource>(table.source(), centres, flagged),
                                          table.rows());
}

ViewPtr filled_view(const Origin& table, const RowSetPtr& rows, const Classes& classes, bool reuse) {
  if (const SparseRows* sparse = table.source()->sparse())
    return listed_view(filled_sparse_source(*sparse, *rows), classes, reuse, rows->rows());
  const bool may_share = reuse && route_policy().flagged_rows_per_feature * table.source()->features() <=
                                      std::min(rows->size(), max_matrix_side);
  if (ViewPtr shared = may_share ? view_through_flags(table, rows, classes) : nullptr) return shared;
  SourcePtr filled = std::make_shared<FilledSource>(
      table.source(), PresentMeans(*table.source(), rows->rows(), rows->labelling()).means);
  return listed_view(std::move(filled), classes, reuse, rows->rows());
}

}  // namespace cleave::detail
