#include "models/composites.hpp"
#include "sample/basis.hpp"
#include "sample/view.hpp"

#include <cleave/hash.hpp>
#include <cleave/sample.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace cleave {
namespace {

detail::ViewPtr require_rows_in_each_class(detail::ViewPtr view) {
  const arma::uvec& rows = view->classes().tally.rows;
  if (rows.is_empty() || rows.min() == 0) throw std::invalid_argument("each class of a sample needs a row");
  return view;
}

detail::ViewPtr table_view(Matrix values, std::vector<ClassId> labels) {
  if (labels.empty() || labels.size() != values.rows() || std::ranges::min(labels) < 0)
    throw std::invalid_argument("a sample needs a class, from 0, for each row");
  std::vector<std::string> names(std::ranges::max(labels) + std::size_t{1});
  for (std::size_t k = 0; k < names.size(); ++k) names[k] = std::to_string(k + 1);
  detail::Classes classes;
  classes.labelling = {.of_row = std::make_shared<const std::vector<ClassId>>(std::move(labels)),
                       .classes = names.size()};
  classes.dataset = std::make_shared<detail::DatasetClasses>(detail::DatasetClasses{std::move(names)});
  std::vector<RowId> rows(values.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return require_rows_in_each_class(
      listed_view(detail::table_source(std::move(values)), std::move(classes), true, std::move(rows)));
}

using ContextPtr = std::shared_ptr<const detail::FitContext>;

ContextPtr first_context(std::uint64_t seed, std::size_t features) {
  return std::make_shared<detail::FitContext>(
      detail::FitContext{.seed = seed, .lineage = {.feature_names = detail::numbered_names('x', features)}});
}

// For a view that the memo does not hold: its address could come to mean another view.
ContextPtr unshared(const ContextPtr& context) {
  auto changed = std::make_shared<detail::FitContext>(*context);
  changed->memo.reset();
  return changed;
}

ContextPtr with_lineage(const ContextPtr& context, detail::Lineage lineage) {
  return std::make_shared<detail::FitContext>(
      detail::FitContext{context->seed, context->trace, context->memo, std::move(lineage)});
}

detail::ViewPtr as_view(const std::shared_ptr<const void>& shared) {
  return std::static_pointer_cast<const detail::View>(shared);
}

std::vector<RowId> rows_at(const detail::View& view, std::span<const std::uint32_t> positions) {
  const std::vector<RowId>& all = view.rows();
  std::vector<RowId> rows(positions.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = all.at(positions[i]);
  return rows;
}

void require_features(std::size_t found, std::size_t expected) {
  if (found != expected)
    throw std::invalid_argument(fmt::format("a map of {} features was applied to {}", found, expected));
}

}  // namespace

Sample::Sample(const arma::mat& rows, std::vector<ClassId> labels, std::uint64_t seed)
    : view_(
          table_view(Matrix(rows.n_rows, std::vector<double>(rows.begin(), rows.end())), std::move(labels))),
      context_(first_context(seed, rows.n_rows)) {}

Sample::Sample(SparseRows rows, std::vector<ClassId> labels, std::uint64_t seed)
    : view_(table_view(Matrix(std::move(rows)), std::move(labels))),
      context_(first_context(seed, view_->features())) {}

Sample::Sample(std::shared_ptr<const detail::View> view, std::shared_ptr<const detail::FitContext> context)
    : view_(std::move(view)), context_(std::move(context)) {}

std::size_t Sample::size() const { return view_->size(); }
double Sample::total_weight() const { return view_->total_weight(); }
bool Sample::is_weighted() const { return view_->classes().labelling.is_weighted(); }
std::size_t Sample::features() const { return view_->features(); }
std::size_t Sample::classes() const { return view_->classes().labelling.classes; }
std::uint64_t Sample::seed() const { return context_->seed; }
const std::shared_ptr<const Protocol>& Sample::protocol() const { return context_->lineage.protocol; }
const Trace* Sample::trace() const { return context_->trace ? &context_->trace : nullptr; }

std::vector<std::string> Sample::feature_names() const { return context_->lineage.feature_names(); }

std::vector<std::string> Sample::class_members(ClassId k) const {
  const std::vector<std::string>& names = view_->classes().dataset->names;
  const std::vector<ClassId>& renumbered = view_->classes().labelling.renumbered;
  if (renumbered.empty()) return {names.at(k)};
  std::vector<std::string> members;
  for (std::size_t old = 0; old < names.size(); ++old) {
    if (renumbered[old] == k) members.push_back(names[old]);
  }
  return members;
}

arma::mat Sample::costs() const {
  const std::vector<double>& given = view_->classes().dataset->costs;
  if (given.empty()) return 1 - arma::eye(classes(), classes());
  const detail::Labelling& labelling = view_->classes().labelling;
  const std::size_t all = labelling.dataset_classes();
  arma::mat sums(classes(), classes());
  arma::mat pairs(classes(), classes());
  for (std::size_t truth = 0; truth < all; ++truth) {
    for (std::size_t predicted = 0; predicted < all; ++predicted) {
      const ClassId k = labelling.renumber(truth);
      const ClassId j = labelling.renumber(predicted);
      // To name a joined class is right for each of its members.
      if (k == no_class || j == no_class || (k == j && truth != predicted)) continue;
      sums(k, j) += given[truth * all + predicted];
      ++pairs(k, j);
    }
  }
  return sums / pairs;
}

std::string Sample::class_name(ClassId k) const {
  return fmt::format("{}", fmt::join(class_members(k), " + "));
}

const std::vector<ClassId>& Sample::labels() const { return view_->labels(); }
const arma::vec& Sample::weights() const { return view_->weights(); }
const std::vector<RowId>& Sample::row_ids() const { return view_->rows(); }

void Sample::for_each_block(const BlockFn& visit) const {
  detail::visit_blocks(*view_->source(), view_->rows(), detail::block_rows(features()), visit);
}

void Sample::gather(std::span<const std::uint32_t> positions, double* out) const {
  view_->source()->gather(rows_at(*view_, positions), out);
}

arma::mat Sample::rows() const { return view_->source()->block(view_->rows()); }

bool Sample::is_sparse() const { return view_->source()->sparse() != nullptr; }
const SparseRows& Sample::sparse_rows() const { return view_->sparse_rows(); }

std::vector<std::uint32_t> Sample::word_features() const {
  const std::shared_ptr<const detail::TextValues>& values = context_->lineage.text_values;
  return values ? values->words() : std::vector<std::uint32_t>();
}

const arma::vec& Sample::class_counts() const { return view_->counts(); }
const arma::uvec& Sample::class_rows() const { return view_->classes().tally.rows; }
const arma::mat& Sample::class_means() const { return view_->means(); }
arma::vec Sample::mean() const { return view_->totals().mean; }
arma::vec Sample::within_squares() const { return view_->within_squares(); }
arma::vec Sample::total_squares() const { return view_->totals().squares; }
arma::mat Sample::centred_means() const { return view_->centred_means(); }
const arma::mat& Sample::within_scatter() const { return view_->scatter(no_class); }

const arma::mat& Sample::class_scatter(ClassId k) const {
  if (k < 0 || static_cast<std::size_t>(k) >= classes())
    throw std::invalid_argument("the sample has no such class");
  return view_->scatter(k);
}

arma::mat Sample::between_factor() const { return view_->between_factor(); }
arma::mat Sample::total_scatter() const { return view_->total_scatter(); }

Sample Sample::select(std::span<const ClassId> kept) const {
  std::vector<ClassId> new_class(classes(), no_class);
  for (std::size_t i = 0; i < kept.size(); ++i) new_class.at(kept[i]) = static_cast<ClassId>(i);
  return regroup(std::move(new_class));
}

Sample Sample::regroup(std::vector<ClassId> new_class) const {
  std::vector<ClassId> unchanged(classes());
  std::iota(unchanged.begin(), unchanged.end(), 0);
  if (new_class == unchanged) return *this;
  return {require_rows_in_each_class(detail::regrouped_view(view_, std::move(new_class))),
          unshared(context_)};
}

Sample Sample::against_rest(ClassId k) const {
  std::vector<ClassId> new_class(classes(), 0);
  new_class.at(k) = 1;
  return regroup(std::move(new_class));
}

Sample Sample::subset(std::span<const std::uint32_t> positions) const {
  return {require_rows_in_each_class(
              listed_view(view_->source(), view_->classes(), view_->reuse(), rows_at(*view_, positions))),
          unshared(context_)};
}

Sample Sample::weighted_by_class(const arma::vec& factors) const {
  if (factors.n_elem != classes() || !factors.is_finite() || factors.min() <= 0)
    throw std::invalid_argument("each class needs a positive factor for its weights");
  if (arma::all(factors == 1)) return *this;
  const std::string key = "class weights " + Hasher().add_array(factors).digest().hex();
  return {as_view(shared_value(key, [&] { return class_weighted_view(view_, factors); })), context_};
}

Sample Sample::weighted(const arma::vec& factors) const {
  if (factors.n_elem != size() || !factors.is_finite() || factors.min() < 0)
    throw std::invalid_argument("each position needs a factor of at least 0 for its weight");
  detail::Classes classes = view_->classes();
  std::vector<double> of_row(classes.labelling.of_row->size());
  std::vector<std::uint32_t> copies(of_row.size());
  std::vector<RowId> rows;
  for (std::size_t i = 0; i < size(); ++i) {
    if (factors[i] == 0) continue;
    const RowId row = rows.emplace_back(row_ids()[i]);
    of_row[row] += (factors[i] * weights()[i] - of_row[row]) / ++copies[row];
  }
  classes.labelling.weights = std::make_shared<const std::vector<double>>(std::move(of_row));
  classes.labelling.factors.clear();
  return {require_rows_in_each_class(
              listed_view(view_->source(), std::move(classes), view_->reuse(), std::move(rows))),
          unshared(context_)};
}

Sample Sample::mapped(const Affine& map) const {
  require_features(map.inputs(), features());
  if (map.kind() == Affine::Kind::selection) {
    const auto select = [&] { return selected_view(view_, map.columns(), detail::Dropped::any); };
    return {as_view(shared_value("selected " + Hasher().add_array(map.columns()).digest().hex(), select)),
            with_lineage(context_, context_->lineage.selected(map.columns()))};
  }
  const auto make = [&] { return detail::mapped_view(view_, std::make_shared<const Affine>(map)); };
  if (map.kind() != Affine::Kind::diagonal)
    return {make(), unshared(with_lineage(context_, context_->lineage.mixed(map.outputs())))};
  const Hash key = Hasher().add_array(map.weights()).add_array(map.centre()).digest();
  return {as_view(shared_value("scaled " + key.hex(), make)), context_};
}

Sample Sample::expanded(const FeatureMapPtr& map) const {
  require_features(map->inputs(), features());
  const auto make = [&] { return detail::expanded_view(view_, map); };
  const std::optional<std::string> identity = map->identity();
  const ContextPtr context = with_lineage(context_, context_->lineage.expanded(map));
  if (!identity) return {make(), unshared(context)};
  return {as_view(shared_value("expanded " + *identity, make)), context};
}

RowSpan Sample::span() const {
  auto basis = std::static_pointer_cast<const detail::Basis>(
      shared_value("span", [this] { return detail::span_basis(view_); }));
  return {Sample(basis->coordinates(), with_lineage(context_, context_->lineage.mixed(basis->rank()))),
          basis};
}

std::shared_ptr<const void> Sample::shared_value(
    const std::string& key, const std::function<std::shared_ptr<const void>()>& make) const {
  const std::shared_ptr<detail::Memo> memo = context_->memo.lock();
  return memo ? (*memo)[{view_.get(), key}].get(make) : make();
}

RowSpan::RowSpan(Sample coordinates, std::shared_ptr<const detail::Basis> basis)
    : coordinates_(std::move(coordinates)), basis_(std::move(basis)) {}

ModelPtr RowSpan::lift(ModelPtr model) const {
  return std::make_shared<detail::SpanModel>(basis_, std::move(model));
}

arma::mat RowSpan::lift_directions(const arma::mat& directions) const {
  require_features(directions.n_rows, basis_->rank());
  return basis_->lift(directions);
}

ModelPtr fit_in_span(const Sample& sample, const std::function<ModelPtr(const Sample&)>& fit) {
  if (!sample.is_wide()) return fit(sample);
  const RowSpan span = sample.span();
  return span.lift(fit(span.sample()));
}

}  // namespace cleave
