// The fast routes for other features: views that map moments instead of reading rows.

#include "sample/view.hpp"

#include <cleave/parallel.hpp>
#include <cleave/routes.hpp>

#include <algorithm>

namespace cleave::detail {
namespace {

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
    if (!maps_scatter()) return View::compute_scatter(k);
    const arma::mat& before = parent_->scatter(k);
    arma::mat mapped = map_->map_scatter(before);
    if (map_->kind() == Affine::Kind::dense) {
      const arma::vec uncancelled = arma::square(map_->weights()).t() * before.diag();
      if (arma::any(mapped.diag() < route_policy().least_uncancelled_share * uncancelled))
        return View::compute_scatter(k);
    }
    note_route(Route::mapped_scatter);
    return mapped;
  }

  arma::mat compute_root(ClassId k) const override {
    if (!is_diagonal()) return View::compute_root(k);
    return parent_->root(k).each_row() % map_->weights().t();
  }

  ViewPtr parent_;
  std::shared_ptr<const Affine> map_;
  Lazy<arma::mat> means_;
  Lazy<arma::mat> squares_;
};

// Some of the parent's features.
class SelectedView : public View {
 public:
  SelectedView(const ViewPtr& parent, const std::vector<std::uint32_t>& columns, Dropped dropped)
      : View(selected_source(parent->source(), columns), parent->classes(), true, rows_of(parent)),
        parent_(parent),
        columns_(arma::conv_to<arma::uvec>::from(columns)),
        dropped_(dropped) {}

  const arma::mat& means() const override {
    return means_.get([this] { return arma::mat(parent_->means().rows(columns_)); });
  }

  const arma::mat& class_squares() const override {
    return squares_.get([this] { return arma::mat(parent_->class_squares().rows(columns_)); });
  }

  arma::vec within_squares() const override { return parent_->within_squares()(columns_); }

  // A constant feature adds nothing to the products of centred rows.
  std::shared_ptr<const Gram> gram() const override {
    return dropped_ == Dropped::constant ? parent_->gram() : own_gram();
  }

 private:
  arma::mat compute_scatter(ClassId k) const override {
    const std::size_t all = parent_->features();
    const bool is_most =
        static_cast<double>(features()) >= route_policy().least_selected_share * static_cast<double>(all);
    if (!is_most || parent_->is_wide() || all > max_matrix_side) return View::compute_scatter(k);
    note_route(Route::selected_scatter);
    // Nothing else asks for the scatter of features that no fit may see, so that one is not kept.
    if (dropped_ == Dropped::constant) return parent_->compute_scatter(k)(columns_, columns_);
    return parent_->scatter(k)(columns_, columns_);
  }

  ViewPtr parent_;
  arma::uvec columns_;
  Dropped dropped_;
  Lazy<arma::mat> means_;
  Lazy<arma::mat> squares_;
};

// Rows from its own source, and moments by a detour if there is one.
class DetouredView : public View {
 public:
  DetouredView(SourcePtr source, const ViewPtr& like, DetourFn find_detour)
      : View(std::move(source), like->classes(), true, rows_of(like)), find_detour_(std::move(find_detour)) {}

  const arma::mat& means() const override {
    if (!detour()) return View::means();
    return means_.get([this] { return detour()->map.apply(detour()->from->means()); });
  }

  arma::vec within_squares() const override {
    return features() <= route_policy().mapped_squares_features && detour()
               ? arma::vec(scatter(no_class).diag())
               : View::within_squares();
  }

  const arma::mat& class_squares() const override {
    if (features() > route_policy().mapped_class_squares_features || !detour()) return View::class_squares();
    return squares_.get([this] {
      arma::mat squares(features(), counts().n_elem);
      parallel_for(squares.n_cols,
                   [&](std::size_t k) { squares.col(k) = scatter(static_cast<ClassId>(k)).diag(); });
      return squares;
    });
  }

 private:
  arma::mat compute_scatter(ClassId k) const override {
    return detour() ? detour()->map.map_scatter(detour()->from->compute_scatter(k))
                    : View::compute_scatter(k);
  }

  const std::optional<Detour>& detour() const { return detour_.get(find_detour_); }

  DetourFn find_detour_;
  Lazy<std::optional<Detour>> detour_;
  Lazy<arma::mat> means_;
  Lazy<arma::mat> squares_;
};

// The rows and weights of `form`, with the features of another origin.
ViewPtr shared_view(const View::Shared& form, std::shared_ptr<const Origin> origin) {
  ViewPtr view = fold_view(std::move(origin), form.rows, form.classes);
  return form.class_factors.is_empty() ? view : class_weighted_view(view, form.class_factors);
}

// For an expansion of rescaled features z. With u the features as standardised over the whole table,
// z = a u + b, so the expansion of u is made once and each fold maps its moments.
std::optional<Detour> commuted_detour(const View::Shared& form, const FeatureMapPtr& map) {
  const RoutePolicy& policy = route_policy();
  const Affine& basis = *form.origin->standardizer();
  const arma::vec scale = form.scaling->weights() / basis.weights();
  const arma::vec shift = form.scaling->apply(basis.centre());
  // One outlier among the test rows can put the two scalings far apart.
  const auto is_close = [&](double a) {
    return a == 0 || std::max(a, 1 / std::max(a, 0.0)) < policy.expansion_scale_ratio;
  };
  if (!std::all_of(scale.begin(), scale.end(), is_close)) return std::nullopt;
  std::optional<FeatureMap::Commuted> commuted = map->commute(scale, shift);
  if (!commuted || !(commuted->error_growth < policy.expansion_error_growth)) return std::nullopt;
  note_route(Route::rescaled_expansion);
  return Detour{shared_view(form, form.origin->expanded(map, true)), std::move(commuted->map)};
}

// A sparse source is mapped whole. For a small part of it, such as a pair of classes, the rest is left empty.
SourcePtr source_to_map(const View& view) {
  const SparseRows* table = view.source()->sparse();
  if (table == nullptr || 2 * view.size() > table->rows()) return view.source();
  std::vector<std::uint8_t> is_held(table->rows());
  for (const RowId row : view.rows()) is_held[row] = 1;
  SparseRows::Cells cells;
  for (RowId id = 0; id < table->rows(); ++id) {
    const SparseRows::Row row = (*table)[id];
    for (std::size_t at = 0; at < row.size() && is_held[id] == 1; ++at)
      cells.add(row.columns[at], row.values[at]);
    cells.end_row();
  }
  return sparse_source({table->columns(), std::move(cells), {table->shift().begin(), table->shift().end()}});
}

}  // namespace

ViewPtr detoured_view(SourcePtr source, const ViewPtr& like, DetourFn find_detour) {
  return std::make_shared<DetouredView>(std::move(source), like, std::move(find_detour));
}

ViewPtr mapped_view(const ViewPtr& parent, std::shared_ptr<const Affine> map) {
  if (parent->shares_moments()) return std::make_shared<MappedView>(parent, std::move(map));
  return plain_view(mapped_source(source_to_map(*parent), std::move(map)), parent->classes(), parent);
}

ViewPtr selected_view(const ViewPtr& parent, const std::vector<std::uint32_t>& columns, Dropped dropped) {
  if (parent->shares_moments()) return std::make_shared<SelectedView>(parent, columns, dropped);
  // A training set's source also gives its test rows.
  const SourcePtr source = dropped == Dropped::constant ? parent->source() : source_to_map(*parent);
  return plain_view(selected_source(source, columns), parent->classes(), parent);
}

ViewPtr expanded_view(const ViewPtr& parent, const FeatureMapPtr& map) {
  const std::optional<View::Shared> form = map->identity() ? parent->shared() : std::nullopt;
  if (form && !form->scaling) {
    note_route(Route::shared_expansion);
    return shared_view(*form, form->origin->expanded(map, false));
  }
  if (form && map->outputs() <= std::min(parent->size(), max_matrix_side))
    return detoured_view(expanded_source(parent->source(), map), parent,
                         [form, map] { return commuted_detour(*form, map); });
  return plain_view(expanded_source(source_to_map(*parent), map), parent->classes(), parent);
}

}  // namespace cleave::detail
