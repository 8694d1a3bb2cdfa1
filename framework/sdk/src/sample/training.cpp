#include "models/composites.hpp"
#include "sample/gaps.hpp"
#include "sample/merge_tree.hpp"
#include "sample/population.hpp"

#include <cleave/classifier.hpp>
#include <cleave/errors.hpp>
#include <cleave/routes.hpp>
#include <cleave/training.hpp>

#include <algorithm>
#include <numeric>

namespace cleave {
namespace {

detail::Population table_population(const Table& table, bool reuse) {
  const detail::SourcePtr source = detail::table_source(table.values);
  detail::Population all;
  all.origin = std::make_shared<detail::Origin>(source, table.values.rows());
  all.labels = std::make_shared<const std::vector<ClassId>>(table.labels);
  all.classes.labelling = {.of_row = all.labels, .classes = table.classes.size()};
  if (std::ranges::any_of(table.weights, [](double weight) { return weight != 1; }))
    all.classes.labelling.weights = std::make_shared<const std::vector<double>>(table.weights);
  all.classes.dataset =
      std::make_shared<detail::DatasetClasses>(detail::DatasetClasses{table.classes, table.costs});
  if (!table.value_features.empty()) {
    all.lineage.text_values = std::make_shared<const detail::TextValues>(
        source, table.value_features, table.word_features, table.values.rows());
  }
  all.lineage.feature_names = detail::numbered_names('x', source->features());
  if (!table.feature_names.empty()) {
    all.lineage.feature_names =
        [names = std::make_shared<const std::vector<std::string>>(table.feature_names)] { return *names; };
  }
  if (reuse) {
    auto dependencies = std::make_shared<detail::KnownDependencies>();
    dependencies->table_rows = table.values.rows();
    all.lineage.dependencies = std::move(dependencies);
  }
  all.reuse = reuse;
  all.has_missing = table.values.scan().missing > 0;
  return all;
}

detail::ViewPtr training_view(const detail::Population& all, const detail::RowSetPtr& rows) {
  if (rows->size() == 0) throw Infeasible("every training row has the weight 0");
  detail::Classes classes = all.classes;
  classes.tally = rows->tally();
  if (all.has_missing) return filled_view(*all.origin, rows, classes, all.reuse);
  const detail::SourcePtr& source = all.origin->source();
  if (all.reuse && source->sparse() == nullptr) return fold_view(all.origin, rows, std::move(classes));
  return listed_view(source, std::move(classes), all.reuse, rows->rows());
}

std::optional<arma::mat> scores_by_position(const LeaveOneOut& form, const Sample& sample,
                                            std::span<const RowId> rows) {
  if (!sample.is_wide()) return std::nullopt;
  const std::vector<RowId>& rising = sample.row_ids();
  std::vector<std::uint32_t> positions;
  for (const RowId row : rows) {
    const auto at = std::lower_bound(rising.begin(), rising.end(), row);
    if (at == rising.end() || *at != row) return std::nullopt;
    positions.push_back(static_cast<std::uint32_t>(at - rising.begin()));
  }
  return form.scores_at(positions);
}

}  // namespace

LabelledRows::LabelledRows(const Table& table, bool reuse)
    : population_(std::make_shared<detail::Population>(table_population(table, reuse))) {}

LabelledRows::LabelledRows(const Sample& sample) {
  const detail::ViewPtr& view = detail::Inside::view(sample);
  const detail::Labelling& labelling = view->classes().labelling;
  std::shared_ptr<const std::vector<ClassId>> labels = labelling.of_row;
  if (!labelling.renumbered.empty()) {
    std::vector<ClassId> renumbered(labels->size(), no_class);
    for (const RowId row : view->rows()) renumbered[row] = labelling(row);
    labels = std::make_shared<const std::vector<ClassId>>(std::move(renumbered));
  }
  auto origin =
      std::make_shared<detail::Origin>(view->source(), view->rows(), [view] { return view->gram(); });
  population_ = std::make_shared<detail::Population>(detail::Population{
      std::move(origin), view->classes(), std::move(labels), detail::Inside::lineage(sample), view->reuse()});
}

LabelledRows LabelledRows::relabelled(std::vector<ClassId> labels, std::vector<double> weights) const {
  auto changed = std::make_shared<detail::Population>(*population_);
  if (!changed->classes.labelling.renumbered.empty())
    throw std::invalid_argument("the rows of a regrouped sample cannot be relabelled");
  if (!weights.empty())
    changed->classes.labelling.weights = std::make_shared<const std::vector<double>>(std::move(weights));
  changed->classes.labelling.of_row = changed->labels =
      std::make_shared<const std::vector<ClassId>>(std::move(labels));
  LabelledRows copy = *this;
  copy.population_ = std::move(changed);
  return copy;
}

LabelledRows LabelledRows::with_protocol(std::shared_ptr<const Protocol> protocol) const {
  auto changed = std::make_shared<detail::Population>(*population_);
  changed->lineage.protocol = std::move(protocol);
  LabelledRows copy = *this;
  copy.population_ = std::move(changed);
  return copy;
}

const std::vector<ClassId>& LabelledRows::labels() const { return *population_->labels; }
double LabelledRows::weight(RowId row) const { return population_->classes.labelling.weight(row); }
bool LabelledRows::is_weighted() const { return population_->classes.labelling.is_weighted(); }
std::size_t LabelledRows::classes() const { return population_->classes.labelling.classes; }
bool LabelledRows::allows_closed_forms() const { return population_->reuse && !population_->has_missing; }

TrainingSet::TrainingSet(const LabelledRows& data, std::vector<RowId> rising_rows, std::uint64_t seed,
                         Trace trace)
    : TrainingSet(
          data, std::make_shared<detail::RowSet>(data.population_->classes.labelling, std::move(rising_rows)),
          seed, std::move(trace)) {}

TrainingSet::TrainingSet(const LabelledRows& data, const detail::RowSetPtr& rows, std::uint64_t seed,
                         Trace trace)
    : population_(data.population_),
      memo_(population_->reuse ? std::make_shared<detail::Memo>() : nullptr),
      sample_(detail::ViewPtr(), nullptr) {
  detail::ViewPtr view = training_view(*population_, rows);
  all_features_ = view->source();
  detail::Lineage lineage = population_->lineage;
  if (lineage.text_values) kept_features_ = lineage.text_values->kept_by(*rows);
  if (!kept_features_.empty()) {
    view = selected_view(view, kept_features_, detail::Dropped::constant);
    lineage = lineage.selected(kept_features_);
  }
  std::vector<ClassId> new_class(data.classes(), no_class);
  for (std::size_t k = 0; k < new_class.size(); ++k) {
    if (rows->tally().rows[k] == 0) continue;
    new_class[k] = static_cast<ClassId>(classes_.size());
    classes_.push_back(static_cast<ClassId>(k));
  }
  if (classes_.size() < new_class.size()) view = regrouped_view(view, std::move(new_class));
  sample_ = Sample(std::move(view), std::make_shared<detail::FitContext>(detail::FitContext{
                                        seed, std::move(trace), memo_, std::move(lineage)}));
}

std::vector<std::uint32_t> TrainingSet::features() const {
  if (!kept_features_.empty()) return kept_features_;
  std::vector<std::uint32_t> all(all_features_->features());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

ModelPtr TrainingSet::lift(ModelPtr model) const {
  if (kept_features_.empty()) return model;
  return mapped_model(Affine::selection(all_features_->features(), kept_features_), std::move(model));
}

std::size_t TrainingSet::block_rows() const {
  // Each block costs a pass over a model's weights.
  constexpr std::size_t sparse_block_rows = 1U << 15U;
  return sample_.is_sparse() ? sparse_block_rows : detail::block_rows(all_features_->features());
}

arma::mat TrainingSet::gather(std::span<const RowId> rows) const {
  return detail::Inside::view(sample_)->source()->block(rows);
}

arma::mat TrainingSet::scores(const Model& model, std::span<const RowId> rows) const {
  if (std::optional<arma::mat> known = detail::known_scores(model, *all_features_, rows))
    return std::move(*known);
  if (sample_.is_sparse())
    return model.sparse_scores(detail::Inside::view(sample_)->source()->sparse_block(rows));
  return model.scores(gather(rows));
}

arma::mat TrainingSet::left_out_scores(const LeaveOneOut& form, std::span<const RowId> rows) const {
  note_route(Route::closed_form);
  const detail::Classes& classes = detail::Inside::view(sample_)->classes();
  std::vector<ClassId> labels(rows.size());
  std::vector<double> weights(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    labels[i] = classes.labelling(rows[i]);
    weights[i] = classes.labelling.weight(rows[i]);
  }
  std::optional<arma::mat> known = scores_by_position(form, sample_, rows);
  arma::mat scores = known                             ? std::move(*known)
                     : classes.labelling.is_weighted() ? form.weighted_scores(gather(rows), labels, weights)
                                                       : form.scores(gather(rows), labels);
  // Without such a row, the sample would lose a class or a feature.
  const std::shared_ptr<const detail::TextValues>& values = detail::Inside::lineage(sample_).text_values;
  const std::vector<RowId> sole = values && !form.ignores_constant_features()
                                      ? values->sole_holders(sample_.row_ids())
                                      : std::vector<RowId>();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (classes.tally.rows[labels[i]] == 1 || std::binary_search(sole.begin(), sole.end(), rows[i]))
      scores.col(i).fill(arma::datum::nan);
  }
  return scores;
}

Partition::Partition(LabelledRows data, Parts parts)
    : data_(std::move(data)),
      tree_(std::make_shared<detail::MergeTree>(std::move(parts), data_.population_->classes.labelling)) {}

const Parts& Partition::parts() const { return tree_->parts(); }

TrainingSet Partition::of(std::span<const std::uint32_t> rising_parts, std::uint64_t seed) const {
  return {data_, tree_->union_of(rising_parts), seed, {}};
}

TrainingSet Partition::without(std::size_t part, std::uint64_t seed) const {
  return {data_, tree_->all_but(part), seed, {}};
}

}  // namespace cleave
