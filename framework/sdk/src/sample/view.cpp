#include "sample/view.hpp"

#include "numerics/blas.hpp"
#include "sample/scatter.hpp"

#include <algorithm>
#include <stdexcept>

namespace cleave::detail {
namespace {

class PlainView : public View {
 public:
  PlainView(SourcePtr source, Classes classes, const ViewPtr& same_rows)
      : View(std::move(source), std::move(classes), same_rows->reuse(), rows_of(same_rows)),
        same_rows_(same_rows) {}

  const SparseRows& sparse_rows() const override {
    return source() == same_rows_->source() ? same_rows_->sparse_rows() : View::sparse_rows();
  }

 private:
  ViewPtr same_rows_;
};

}  // namespace

View::View(SourcePtr source, Classes classes, bool reuse, RowsFn rows)
    : source_(std::move(source)),
      classes_(std::move(classes)),
      reuse_(reuse),
      size_(arma::accu(classes_.tally.rows)),
      rows_(std::move(rows)) {
  if (features() == 0) throw std::invalid_argument("a sample needs at least one feature");
}

std::vector<RowId> View::rows_of_class(ClassId k) const {
  if (k == no_class) return rows();
  std::vector<RowId> members;
  std::ranges::copy_if(rows(), std::back_inserter(members),
                       [&](RowId row) { return classes_.labelling(row) == k; });
  return members;
}

const std::vector<ClassId>& View::labels() const {
  return labels_.get([this] {
    std::vector<ClassId> labels(size_);
    std::transform(rows().begin(), rows().end(), labels.begin(), std::cref(classes_.labelling));
    return labels;
  });
}

const arma::vec& View::weights() const {
  return weights_.get([this] {
    arma::vec weights(size_, arma::fill::ones);
    if (classes_.labelling.is_weighted())
      std::ranges::transform(rows(), weights.begin(),
                             [this](RowId row) { return classes_.labelling.weight(row); });
    return weights;
  });
}

const SparseRows& View::sparse_rows() const {
  return sparse_rows_.get([this] { return source_->sparse_block(rows()); });
}

const Summary& View::summary() const {
  return summary_.get([this] { return compute_summary(); });
}

Summary View::compute_summary() const { return summarize(*source_, rows(), classes_.labelling); }

const arma::mat& View::scatter(ClassId k) const {
  return scatters_[k].get([&] {
    require_matrix_side(features(), "features");
    return compute_scatter(k);
  });
}

arma::mat View::compute_scatter(ClassId k) const {
  arma::mat scatter;
  if (k == no_class) {
    scatter = lower_scatter(*source_, rows(), classes_.labelling, summary());
  } else {
    const std::vector<RowId> members = rows_of_class(k);
    const Labelling one_class = classes_.labelling.as_one_class();
    scatter = lower_scatter(*source_, members, one_class, summarize(*source_, members, one_class));
  }
  mirror_lower(scatter);
  return scatter;
}

const arma::mat& View::root(ClassId k) const {
  return roots_[k].get([&] { return compute_root(k); });
}

arma::mat View::compute_root(ClassId k) const {
  arma::mat root(features(), features(), arma::fill::zeros);
  add_rows_to_root(root, *source_, rows_of_class(k), classes_.labelling, means());
  return root;
}

Summary View::overall() const {
  // The classes' means could take far more room than sparse rows.
  if (source_->sparse() != nullptr) return summarize(*source_, rows(), classes_.labelling.as_one_class());
  const arma::mat& class_means = means();
  const arma::vec zero(features());
  Summary all(features(), 1);
  for (std::size_t k = 0; k < class_means.n_cols; ++k)
    all.merge_class(0, counts()[k], class_means.colptr(k), zero.memptr());
  all.squares += within_squares();
  return all;
}

const View::Totals& View::totals() const {
  return totals_.get([this] {
    const Summary all = overall();
    Totals totals{all.means, all.squares};
    for (std::size_t j = 0; j < features(); ++j) {
      const double least_spread = 1e-12 * totals.mean[j];
      if (totals.squares[j] <= least_spread * least_spread * all.counts[0]) totals.squares[j] = 0;
    }
    if (!totals.squares.is_finite())
      throw std::runtime_error("the features are too large: their squares overflow");
    return totals;
  });
}

arma::mat View::centred_means() const {
  const Totals& all = totals();
  arma::mat centred = means().each_col() - all.mean;
  centred.rows(arma::find(all.squares == 0)).zeros();
  return centred;
}

arma::mat View::between_factor() const {
  arma::mat factor = centred_means();
  for (std::size_t k = 0; k < factor.n_cols; ++k) factor.col(k) *= std::sqrt(counts()[k]);
  return factor;
}

arma::mat View::total_scatter() const {
  arma::mat total = scatter(no_class);
  const arma::mat between = between_factor();
  add_outer_products(total, between.memptr(), between.n_cols);
  mirror_lower(total);
  return total;
}

const std::shared_ptr<const Gram>& View::own_gram() const {
  return gram_.get([this] { return std::make_shared<const Gram>(source_, rows()); });
}

View::RowsFn rows_of(ViewPtr parent) {
  return [held = std::move(parent)]() -> const std::vector<RowId>& { return held->rows(); };
}

ViewPtr plain_view(SourcePtr source, Classes classes, const ViewPtr& same_rows) {
  return std::make_shared<PlainView>(std::move(source), std::move(classes), same_rows);
}

ViewPtr listed_view(SourcePtr source, Classes classes, bool reuse, std::vector<RowId> rows) {
  classes.tally = Tally(classes.labelling, rows);
  return std::make_shared<View>(std::move(source), std::move(classes), reuse,
                                [held = std::move(rows)]() -> const std::vector<RowId>& { return held; });
}

}  // namespace cleave::detail
