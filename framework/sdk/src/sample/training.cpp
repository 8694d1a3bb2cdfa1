#include "models/composites.hpp"
#include "sample/gaps.hpp"
#include "sample/merge_tree.hpp"
#include "sample/view.hpp"

#include <cleave/training.hpp>

namespace cleave {
namespace {

detail::Labelling labelling_of(const std::shared_ptr<const std::vector<ClassId>>& labels,
                               std::size_t classes) {
  return {labels, {}, classes};
}

}  // namespace

LabelledRows::LabelledRows(const Table& table, bool reuse)
    : origin_(std::make_shared<detail::Origin>(detail::table_source(table.values), table.values.rows())),
      labels_(std::make_shared<const std::vector<ClassId>>(table.labels)),
      class_names_(std::make_shared<const std::vector<std::string>>(table.classes)),
      reuse_(reuse),
      has_missing_(table.values.scan().missing > 0) {}

LabelledRows LabelledRows::relabelled(std::vector<ClassId> labels) const {
  LabelledRows copy = *this;
  copy.labels_ = std::make_shared<const std::vector<ClassId>>(std::move(labels));
  return copy;
}

TrainingSet::TrainingSet(const LabelledRows& data, std::vector<RowId> rising_rows, std::uint64_t seed,
                         Trace trace)
    : TrainingSet(data,
                  std::make_shared<detail::RowSet>(labelling_of(data.labels_, data.classes()),
                                                   std::move(rising_rows)),
                  seed, std::move(trace)) {}

TrainingSet::TrainingSet(const LabelledRows& data, const detail::RowSetPtr& rows, std::uint64_t seed,
                         Trace trace)
    : memo_(data.reuse_ ? std::make_shared<detail::Memo>() : nullptr), sample_(detail::ViewPtr(), nullptr) {
  detail::Classes all{rows->labelling(), rows->counts(), data.class_names_};
  detail::ViewPtr view;
  if (data.has_missing_) {
    view = filled_view(*data.origin_, rows, all, data.reuse_);
  } else if (data.reuse_) {
    view = fold_view(data.origin_, rows, std::move(all));
  } else {
    view = listed_view(data.origin_->source(), std::move(all), false, rows->rows());
  }
  source_ = view->source();
  std::vector<ClassId> new_class(data.classes(), no_class);
  for (std::size_t k = 0; k < new_class.size(); ++k) {
    if (rows->counts()[k] == 0) continue;
    new_class[k] = static_cast<ClassId>(classes_.size());
    classes_.push_back(static_cast<ClassId>(k));
  }
  if (classes_.size() < new_class.size()) view = regrouped_view(view, std::move(new_class));
  sample_ = Sample(std::move(view),
                   std::make_shared<detail::FitContext>(detail::FitContext{seed, std::move(trace), memo_}));
}

std::size_t TrainingSet::block_rows() const { return detail::block_rows(source_->features()); }

arma::mat TrainingSet::gather(std::span<const RowId> rows) const { return source_->block(rows); }

arma::mat TrainingSet::scores(const Model& model, std::span<const RowId> rows) const {
  if (const auto* stage = dynamic_cast<const detail::Stage*>(&model)) {
    if (std::optional<arma::mat> known = stage->known_scores(*source_, rows)) return std::move(*known);
  }
  return model.scores(gather(rows));
}

Partition::Partition(LabelledRows data, Parts parts)
    : data_(std::move(data)),
      tree_(std::make_shared<detail::MergeTree>(std::move(parts),
                                                labelling_of(data_.labels_, data_.classes()))) {}

const Parts& Partition::parts() const { return tree_->parts(); }

TrainingSet Partition::of(std::span<const std::uint32_t> rising_parts, std::uint64_t seed) const {
  return {data_, tree_->union_of(rising_parts), seed, {}};
}

TrainingSet Partition::without(std::size_t part, std::uint64_t seed) const {
  return {data_, tree_->all_but(part), seed, {}};
}

}  // namespace cleave
