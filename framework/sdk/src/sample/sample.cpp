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
  const arma::vec& counts = view->classes().counts;
  if (counts.is_empty() || counts.min() == 0)
    throw std::invalid_argument("each class of a sample needs a row");
  return view;
}

detail::ViewPtr numbered_classes_view(detail::SourcePtr source, bool reuse, std::vector<RowId> rows,
                                      std::span<const ClassId> labels) {
  if (rows.empty() || labels.size() != rows.size() || *std::min_element(labels.begin(), labels.end()) < 0) {
    throw std::invalid_argument("a sample needs a class, from 0, for each row");
  }
  std::vector<ClassId> of_row(*std::max_element(rows.begin(), rows.end()) + std::size_t{1});
  for (std::size_t i = 0; i < rows.size(); ++i) of_row[rows[i]] = labels[i];
  std::vector<std::string> names(*std::max_element(labels.begin(), labels.end()) + std::size_t{1});
  for (std::size_t k = 0; k < names.size(); ++k) names[k] = std::to_string(k + 1);
  detail::Classes classes{
      {std::make_shared<const std::vector<ClassId>>(std::move(of_row)), {}, names.size()}, {}, nullptr};
  classes.names = std::make_shared<const std::vector<std::string>>(std::move(names));
  return require_rows_in_each_class(
      listed_view(std::move(source), std::move(classes), reuse, std::move(rows)));
}

detail::ViewPtr matrix_view(const arma::mat& columns, std::span<const ClassId> labels) {
  std::vector<RowId> rows(columns.n_cols);
  std::iota(rows.begin(), rows.end(), 0);
  Matrix values(columns.n_rows, std::vector<double>(columns.begin(), columns.end()));
  return numbered_classes_view(detail::table_source(std::move(values)), true, std::move(rows), labels);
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

Sample::Sample(const arma::mat& rows, std::vector<ClassId> labels,
               std::uint64_t seed)  // NOLINT(performance-unnecessary-value-param)
    : view_(matrix_view(rows, labels)),
      context_(std::make_shared<detail::FitContext>(detail::FitContext{seed})) {}

Sample::Sample(std::shared_ptr<const detail::View> view, std::shared_ptr<const detail::FitContext> context)
    : view_(std::move(view)), context_(std::move(context)) {}

std::size_t Sample::size() const { return view_->size(); }
std::size_t Sample::features() const { return view_->features(); }
std::size_t Sample::classes() const { return view_->classes().labelling.classes; }
std::uint64_t Sample::seed() const { return context_->seed; }
const Trace* Sample::trace() const { return context_->trace ? &context_->trace : nullptr; }

std::vector<std::string> Sample::class_members(ClassId k) const {
  const std::vector<std::string>& names = *view_->classes().names;
  const std::vector<ClassId>& renumbered = view_->classes().labelling.renumbered;
  if (renumbered.empty()) return {names.at(k)};
  std::vector<std::string> members;
  for (std::size_t old = 0; old < names.size(); ++old) {
    if (renumbered[old] == k) members.push_back(names[old]);
  }
  return members;
}

std::string Sample::class_name(ClassId k) const {
  return fmt::format("{}", fmt::join(class_members(k), " + "));
}

const std::vector<ClassId>& Sample::labels() const { return view_->labels(); }
const std::vector<RowId>& Sample::row_ids() const { return view_->rows(); }

void Sample::for_each_block(const BlockFn& visit) const {
  detail::visit_blocks(*view_->source(), view_->rows(), detail::block_rows(features()), visit);
}

void Sample::gather(std::span<const std::uint32_t> positions, double* out) const {
  view_->source()->gather(rows_at(*view_, positions), out);
}

arma::mat Sample::rows() const { return view_->source()->block(view_->rows()); }

const arma::vec& Sample::class_counts() const { return view_->classes().counts; }
const arma::mat& Sample::class_means() const { return view_->means(); }
arma::vec Sample::mean() const { return view_->totals().mean; }
arma::vec Sample::within_squares() const { return view_->within_squares(); }
arma::vec Sample::total_squares() const { return view_->totals().squares; }
arma::mat Sample::centred_means() const { return view_->totals().centred_means; }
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
  return unshared(require_rows_in_each_class(detail::regrouped_view(view_, std::move(new_class))));
}

Sample Sample::against_rest(ClassId k) const {
  std::vector<ClassId> new_class(classes(), 0);
  new_class.at(k) = 1;
  return regroup(std::move(new_class));
}

Sample Sample::relabel(std::span<const ClassId> new_labels) const {
  return unshared(numbered_classes_view(view_->source(), view_->reuse(), view_->rows(), new_labels));
}

Sample Sample::subset(std::span<const std::uint32_t> positions) const {
  return unshared(require_rows_in_each_class(
      listed_view(view_->source(), view_->classes(), view_->reuse(), rows_at(*view_, positions))));
}

Sample Sample::mapped(const Affine& map) const {
  require_features(map.inputs(), features());
  const auto make = [&] { return detail::mapped_view(view_, std::make_shared<const Affine>(map)); };
  if (map.kind() != Affine::Kind::diagonal) return unshared(make());
  const Hash key = Hasher().add_array(map.weights()).add_array(map.centre()).digest();
  return {std::static_pointer_cast<const detail::View>(shared_value("scaled " + key.hex(), make)), context_};
}

Sample Sample::expanded(const FeatureMapPtr& map) const {
  require_features(map->inputs(), features());
  const auto make = [&] { return detail::expanded_view(view_, map); };
  const std::optional<std::string> identity = map->identity();
  if (!identity) return unshared(make());
  return {std::static_pointer_cast<const detail::View>(shared_value("expanded " + *identity, make)),
          context_};
}

RowSpan Sample::span() const {
  auto basis = std::static_pointer_cast<const detail::Basis>(
      shared_value("span", [this] { return detail::span_basis(view_); }));
  return {Sample(basis->coordinates(), context_), basis};
}

std::shared_ptr<const void> Sample::shared_value(
    const std::string& key, const std::function<std::shared_ptr<const void>()>& make) const {
  const std::shared_ptr<detail::Memo> memo = context_->memo.lock();
  return memo ? (*memo)[{view_.get(), key}].get(make) : make();
}

Sample Sample::unshared(std::shared_ptr<const detail::View> view) const {
  return {std::move(view),
          std::make_shared<detail::FitContext>(detail::FitContext{context_->seed, context_->trace})};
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

}  // namespace cleave
