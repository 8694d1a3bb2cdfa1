// The fast routes for other rows, classes or weights: views that add up moments instead of reading rows.

#include "numerics/blas.hpp"
#include "sample/view.hpp"

#include <cleave/routes.hpp>

#include <algorithm>
#include <stdexcept>

namespace cleave::detail {
namespace {

// A training set that merges the moments of its folds.
class FoldView : public View {
 public:
  FoldView(std::shared_ptr<const Origin> origin, RowSetPtr rows, Classes classes)
      : View(origin->source(), std::move(classes), true,
             [set = rows.get()]() -> const std::vector<RowId>& { return set->rows(); }),
        origin_(std::move(origin)),
        rows_(std::move(rows)) {}

  const arma::mat& means() const override { return rows_->summary(*source()).means; }
  const arma::mat& class_squares() const override { return rows_->summary(*source()).squares; }
  std::optional<Shared> shared() const override { return Shared{origin_, rows_, classes()}; }

  std::shared_ptr<const Gram> gram() const override {
    const RoutePolicy& policy = route_policy();
    if (origin_->rows() >
        std::clamp(policy.shared_gram_factor * size(), policy.shared_gram_rows, max_matrix_side))
      return own_gram();
    note_route(Route::shared_gram);
    return origin_->gram();
  }

 private:
  arma::mat compute_scatter(ClassId k) const override {
    arma::mat scatter = rows_->merged_scatter(*source(), k);
    mirror_lower(scatter);
    return scatter;
  }

  arma::mat compute_root(ClassId k) const override { return rows_->merged_root(*source(), k); }

  std::shared_ptr<const Origin> origin_;
  RowSetPtr rows_;
};

// Classes left out or joined. Pairs share the scatters of their classes.
class RegroupedView : public View {
 public:
  RegroupedView(const ViewPtr& parent, Classes classes, RowsFn rows, std::vector<ClassId> new_class)
      : View(parent->source(), std::move(classes), true, std::move(rows)),
        parent_(parent),
        new_class_(std::move(new_class)) {}

  const arma::mat& means() const override { return joined().means; }

  arma::vec within_squares() const override {
    if (size() == parent_->size()) return parent_->within_squares() + arma::sum(joined().squares, 1);
    return View::within_squares();
  }

  std::shared_ptr<const Gram> gram() const override {
    return parent_->size() <= std::max(size(), route_policy().class_gram_rows) ? parent_->gram() : own_gram();
  }

 private:
  // The new classes' means, and the spread of the old means about them.
  const Summary& joined() const {
    return joined_.get([this] {
      const arma::vec zero(features());
      Summary summary(features(), classes().labelling.classes);
      for (std::size_t k = 0; k < new_class_.size(); ++k) {
        if (new_class_[k] != no_class)
          summary.merge_class(new_class_[k], parent_->counts()[k], parent_->means().colptr(k), zero.memptr());
      }
      return summary;
    });
  }

  Summary compute_summary() const override {
    Summary summary = joined();
    for (std::size_t k = 0; k < new_class_.size(); ++k) {
      if (new_class_[k] != no_class) summary.squares.col(new_class_[k]) += parent_->class_squares().col(k);
    }
    return summary;
  }

  arma::mat compute_scatter(ClassId wanted) const override {
    const bool is_pooled = wanted == no_class && size() == parent_->size();
    if (!is_pooled && !route_policy().holds_class_scatters(new_class_.size(), features()))
      return View::compute_scatter(wanted);
    if (!is_pooled) note_route(Route::class_scatters);
    ScatterSum sum(features());
    if (is_pooled) sum.add_scatter(parent_->scatter(no_class));
    for (std::size_t k = 0; k < new_class_.size(); ++k) {
      if (new_class_[k] == no_class || (wanted != no_class && new_class_[k] != wanted)) continue;
      if (!is_pooled) sum.add_scatter(parent_->scatter(static_cast<ClassId>(k)));
      sum.add_shift(parent_->counts()[k], parent_->means().colptr(k), means().colptr(new_class_[k]));
    }
    arma::mat scatter = sum.finish();
    mirror_lower(scatter);
    return scatter;
  }

  ViewPtr parent_;
  std::vector<ClassId> new_class_;
  Lazy<Summary> joined_;
};

// Each class's weights times a factor, which changes no mean.
class ClassWeightedView : public View {
 public:
  ClassWeightedView(const ViewPtr& parent, Classes classes, arma::vec factors)
      : View(parent->source(), std::move(classes), true, rows_of(parent)),
        parent_(parent),
        factors_(std::move(factors)) {}

  const arma::mat& means() const override { return parent_->means(); }
  std::shared_ptr<const Gram> gram() const override { return parent_->gram(); }

  const arma::mat& class_squares() const override {
    return squares_.get([this] { return arma::mat(parent_->class_squares().each_row() % factors_.t()); });
  }

  std::optional<Shared> shared() const override {
    std::optional<Shared> form = parent_->shared();
    if (form)
      form->class_factors =
          form->class_factors.is_empty() ? factors_ : arma::vec(form->class_factors % factors_);
    return form;
  }

 private:
  arma::mat compute_scatter(ClassId wanted) const override {
    if (wanted != no_class) return factors_[wanted] * parent_->scatter(wanted);
    if (!route_policy().holds_class_scatters(factors_.n_elem, features()))
      return View::compute_scatter(wanted);
    note_route(Route::class_scatters);
    arma::mat pooled(features(), features(), arma::fill::zeros);
    for (std::size_t k = 0; k < factors_.n_elem; ++k)
      pooled += factors_[k] * parent_->compute_scatter(static_cast<ClassId>(k));
    return pooled;
  }

  ViewPtr parent_;
  arma::vec factors_;
  Lazy<arma::mat> squares_;
};

Classes regroup_classes(const Classes& old, const std::vector<ClassId>& new_class) {
  if (new_class.size() != old.labelling.classes)
    throw std::invalid_argument("regroup needs a new class for each old one");
  Classes classes = old;
  Labelling& labelling = classes.labelling;
  labelling.classes = static_cast<std::size_t>(*std::max_element(new_class.begin(), new_class.end())) + 1;
  for (ClassId& k : labelling.renumbered) k = k == no_class ? no_class : new_class[k];
  if (labelling.renumbered.empty()) labelling.renumbered = new_class;
  classes.tally = Tally(labelling.classes);
  for (std::size_t k = 0; k < new_class.size(); ++k) {
    if (new_class[k] == no_class) continue;
    classes.tally.rows(new_class[k]) += old.tally.rows[k];
    classes.tally.weights(new_class[k]) += old.tally.weights[k];
  }
  return classes;
}

View::RowsFn rows_kept(const ViewPtr& parent, const Labelling& labelling) {
  return [parent, labelling,
          kept = std::make_shared<Lazy<std::vector<RowId>>>()]() -> const std::vector<RowId>& {
    return kept->get([&] {
      std::vector<RowId> rows;
      std::copy_if(parent->rows().begin(), parent->rows().end(), std::back_inserter(rows),
                   [&](RowId row) { return labelling(row) != no_class; });
      return rows;
    });
  };
}

}  // namespace

ViewPtr fold_view(std::shared_ptr<const Origin> origin, RowSetPtr rows, Classes classes) {
  return std::make_shared<FoldView>(std::move(origin), std::move(rows), std::move(classes));
}

ViewPtr regrouped_view(const ViewPtr& parent, std::vector<ClassId> new_class) {
  Classes classes = regroup_classes(parent->classes(), new_class);
  const bool keeps_all = arma::accu(classes.tally.rows) == parent->size();
  if (keeps_all && !parent->shares_moments()) return plain_view(parent->source(), std::move(classes), parent);
  View::RowsFn rows = keeps_all ? rows_of(parent) : rows_kept(parent, classes.labelling);
  if (!parent->shares_moments())
    return std::make_shared<View>(parent->source(), std::move(classes), parent->reuse(), std::move(rows));
  return std::make_shared<RegroupedView>(parent, std::move(classes), std::move(rows), std::move(new_class));
}

ViewPtr class_weighted_view(const ViewPtr& parent, const arma::vec& factors) {
  Classes classes = parent->classes();
  Labelling& labelling = classes.labelling;
  labelling.factors.resize(labelling.dataset_classes(), 1);
  for (std::size_t old = 0; old < labelling.factors.size(); ++old) {
    if (labelling.renumber(old) != no_class) labelling.factors[old] *= factors[labelling.renumber(old)];
  }
  classes.tally.weights %= factors;
  if (!parent->shares_moments()) return plain_view(parent->source(), std::move(classes), parent);
  return std::make_shared<ClassWeightedView>(parent, std::move(classes), factors);
}

}  // namespace cleave::detail
