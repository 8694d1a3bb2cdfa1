// The fast routes: views that derive their moments from other moments instead of from the rows.

#include "numerics/blas.hpp"
#include "sample/view.hpp"

#include <cleave/parallel.hpp>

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
  std::optional<Shared> shared() const override { return Shared{origin_, rows_, nullptr}; }

  std::shared_ptr<const Gram> gram() const override {
    const bool pays = origin_->rows() <= std::clamp<std::size_t>(2 * size(), 512, max_matrix_side);
    return pays ? origin_->gram() : own_gram();
  }

 private:
  arma::mat compute_scatter(ClassId k) const override {
    arma::mat scatter = rows_->merged_scatter(*source(), k);
    mirror_lower(scatter);
    return scatter;
  }

  std::shared_ptr<const Origin> origin_;
  RowSetPtr rows_;
};

// mean -> A mean + b, and scatter -> A S A'.
class MappedView : public View {
 public:
  MappedView(const ViewPtr& parent, std::shared_ptr<const Affine> map)
      : View(mapped_source(parent->source(), map), parent->classes(), true, rows_of(parent)),
        parent_(parent),
        map_(std::move(map)) {}

  const arma::mat& means() const override {
    return means_.get([this] { return map_->apply(parent_->means()); });
  }

  const arma::mat& class_squares() const override {
    if (!is_diagonal()) return View::class_squares();
    return squares_.get([this] { return arma::mat(parent_->class_squares().each_col() % square_scales()); });
  }

  arma::vec within_squares() const override {
    if (is_diagonal()) return parent_->within_squares() % square_scales();
    return maps_scatter() ? arma::vec(scatter(no_class).diag()) : View::within_squares();
  }

  std::optional<Shared> shared() const override {
    std::optional<Shared> form = parent_->shared();
    if (!form || form->scaling || !is_diagonal()) return std::nullopt;
    form->scaling = map_;
    return form;
  }

 private:
  bool is_diagonal() const { return map_->kind() == Affine::Kind::diagonal; }
  arma::vec square_scales() const { return arma::square(map_->weights()); }
  bool maps_scatter() const {
    return is_diagonal() ||
           (!parent_->is_wide() && std::max(parent_->features(), features()) <= max_matrix_side);
  }
  arma::mat compute_scatter(ClassId k) const override {
    return maps_scatter() ? map_->map_scatter(parent_->scatter(k)) : View::compute_scatter(k);
  }

  ViewPtr parent_;
  std::shared_ptr<const Affine> map_;
  Lazy<arma::mat> means_;
  Lazy<arma::mat> squares_;
};

// Rows from its own source, and moments by a route if there is one.
class RoutedView : public View {
 public:
  RoutedView(SourcePtr source, const ViewPtr& like, RouteFn find_route)
      : View(std::move(source), like->classes(), true, rows_of(like)), find_route_(std::move(find_route)) {}

  const arma::mat& means() const override {
    if (!route()) return View::means();
    return means_.get([this] { return route()->map.apply(route()->from->means()); });
  }

  // The route needs whole scatter matrices for these two, which pays only while they are small.
  arma::vec within_squares() const override {
    return features() <= 2048 && route() ? arma::vec(scatter(no_class).diag()) : View::within_squares();
  }

  const arma::mat& class_squares() const override {
    if (features() > 512 || !route()) return View::class_squares();
    return squares_.get([this] {
      arma::mat squares(features(), classes().counts.n_elem);
      parallel_for(squares.n_cols,
                   [&](std::size_t k) { squares.col(k) = scatter(static_cast<ClassId>(k)).diag(); });
      return squares;
    });
  }

 private:
  arma::mat compute_scatter(ClassId k) const override {
    return route() ? route()->map.map_scatter(route()->from->compute_scatter(k)) : View::compute_scatter(k);
  }

  const std::optional<Route>& route() const { return route_.get(find_route_); }

  RouteFn find_route_;
  Lazy<std::optional<Route>> route_;
  Lazy<arma::mat> means_;
  Lazy<arma::mat> squares_;
};

// For an expansion of rescaled features z. With u the features as standardised over the whole table,
// z = a u + b, so the expansion of u is made once and each fold maps its moments.
std::optional<Route> commuted_route(const View::Shared& form, const FeatureMapPtr& map,
                                    const Classes& classes) {
  const Affine& basis = *form.origin->standardizer();
  const arma::vec scale = form.scaling->weights() / basis.weights();
  const arma::vec shift = form.scaling->apply(basis.centre());
  // One outlier among the test rows can put the two scalings far apart.
  const auto is_close = [](double a) { return a == 0 || (a > 0.25 && a < 4); };
  if (!std::all_of(scale.begin(), scale.end(), is_close)) return std::nullopt;
  std::optional<FeatureMap::Commuted> commuted = map->commute(scale, shift);
  if (!commuted || !(commuted->error_growth < 30)) return std::nullopt;
  return Route{fold_view(form.origin->expanded(map, true), form.rows, classes), std::move(commuted->map)};
}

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
    return parent_->size() <= std::max<std::size_t>(size(), 4096) ? parent_->gram() : own_gram();
  }

 private:
  // The new classes' means, and the spread of the old means about them.
  const Summary& joined() const {
    return joined_.get([this] {
      const arma::vec zero(features());
      Summary summary(features(), classes().labelling.classes);
      for (std::size_t k = 0; k < new_class_.size(); ++k) {
        if (new_class_[k] != no_class)
          summary.merge_class(new_class_[k], parent_->classes().counts[k], parent_->means().colptr(k),
                              zero.memptr());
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
    constexpr std::size_t most_class_scatter_cells = 1U << 27U;
    const bool is_pooled = wanted == no_class && size() == parent_->size();
    if (!is_pooled && new_class_.size() * features() * features() > most_class_scatter_cells)
      return View::compute_scatter(wanted);
    ScatterSum sum(features());
    if (is_pooled) sum.add_scatter(parent_->scatter(no_class));
    for (std::size_t k = 0; k < new_class_.size(); ++k) {
      if (new_class_[k] == no_class || (wanted != no_class && new_class_[k] != wanted)) continue;
      if (!is_pooled) sum.add_scatter(parent_->scatter(static_cast<ClassId>(k)));
      sum.add_shift(parent_->classes().counts[k], parent_->means().colptr(k), means().colptr(new_class_[k]));
    }
    arma::mat scatter = sum.finish();
    mirror_lower(scatter);
    return scatter;
  }

  ViewPtr parent_;
  std::vector<ClassId> new_class_;
  Lazy<Summary> joined_;
};

Classes regroup_classes(const Classes& old, const std::vector<ClassId>& new_class) {
  if (new_class.size() != old.labelling.classes)
    throw std::invalid_argument("regroup needs a new class for each old one");
  Classes classes = old;
  Labelling& labelling = classes.labelling;
  labelling.classes = static_cast<std::size_t>(*std::max_element(new_class.begin(), new_class.end())) + 1;
  for (ClassId& k : labelling.renumbered) k = k == no_class ? no_class : new_class[k];
  if (labelling.renumbered.empty()) labelling.renumbered = new_class;
  classes.counts.zeros(labelling.classes);
  for (std::size_t k = 0; k < new_class.size(); ++k) {
    if (new_class[k] != no_class) classes.counts(new_class[k]) += old.counts[k];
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

ViewPtr routed_view(SourcePtr source, const ViewPtr& like, RouteFn find_route) {
  return std::make_shared<RoutedView>(std::move(source), like, std::move(find_route));
}

ViewPtr mapped_view(const ViewPtr& parent, std::shared_ptr<const Affine> map) {
  if (parent->reuse()) return std::make_shared<MappedView>(parent, std::move(map));
  return std::make_shared<View>(mapped_source(parent->source(), std::move(map)), parent->classes(), false,
                                rows_of(parent));
}

ViewPtr expanded_view(const ViewPtr& parent, const FeatureMapPtr& map) {
  const std::optional<View::Shared> form = map->identity() ? parent->shared() : std::nullopt;
  if (form && !form->scaling)
    return fold_view(form->origin->expanded(map, false), form->rows, parent->classes());
  if (form && map->outputs() <= std::min(parent->size(), max_matrix_side))
    return routed_view(expanded_source(parent->source(), map), parent,
                       [form, map, parent] { return commuted_route(*form, map, parent->classes()); });
  return std::make_shared<View>(expanded_source(parent->source(), map), parent->classes(), parent->reuse(),
                                rows_of(parent));
}

ViewPtr regrouped_view(const ViewPtr& parent, std::vector<ClassId> new_class) {
  Classes classes = regroup_classes(parent->classes(), new_class);
  const bool keeps_all = arma::accu(classes.counts) == static_cast<double>(parent->size());
  View::RowsFn rows = keeps_all ? rows_of(parent) : rows_kept(parent, classes.labelling);
  if (!parent->reuse())
    return std::make_shared<View>(parent->source(), std::move(classes), false, std::move(rows));
  return std::make_shared<RegroupedView>(parent, std::move(classes), std::move(rows), std::move(new_class));
}

}  // namespace cleave::detail
