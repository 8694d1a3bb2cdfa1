#include "engine/loaded_dataset.hpp"

namespace cleave {
namespace {

// Weights that balance or favour a class belong to the label, and the rest of a weight to its row. So a row
// that changes class scales its weight by the ratio of the two classes' mean weights.
std::vector<double> weights_under(const std::vector<ClassId>& labels, const Table& table) {
  std::vector<double> weights = table.weights;
  std::vector<arma::running_stat<double>> of_class(weights.empty() ? 0 : table.classes.size());
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] > 0) of_class[table.labels[row]](weights[row]);
  }
  for (std::size_t row = 0; row < weights.size(); ++row) {
    const double now = of_class[labels[row]].mean();
    if (weights[row] > 0 && now > 0) weights[row] *= now / of_class[table.labels[row]].mean();
  }
  return weights;
}

}  // namespace

LoadedDataset::LoadedDataset(DatasetSpec spec, std::shared_ptr<const LoadedTable> loaded,
                             const Experiment& experiment, const Registry& registry)
    : spec_(std::move(spec)),
      loaded_(std::move(loaded)),
      scheme_(outer_scheme(spec_.validation, table(), registry, spec_.source.where)),
      inner_(std::make_shared<const InnerValidation>(experiment, registry, table(), scheme_)),
      data_(loaded_->data.with_protocol(inner_)),
      seed_(experiment.seed),
      rows_(scheme_.rows(table())) {}

bool LoadedDataset::has_ordered_rows() const {
  return scheme_.traits().ordered || table().in_series || !table().times.empty();
}

Folds LoadedDataset::draw(const LabelledRows& data, std::uint64_t seed) const {
  return {data, rows_, scheme_.draw(scheme_.population(table(), data.labels(), rows_), seed), seed};
}

const Repeat& LoadedDataset::SharedRepeat::get() const {
  return *repeat_.get([this] {
    return std::make_unique<const Repeat>(
        dataset_.table(), dataset_.draw(dataset_.data_, repeat_seed(dataset_.seed_, number_)));
  });
}

std::shared_ptr<const LoadedDataset::SharedRepeat> LoadedDataset::repeat(std::size_t number) const {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const SharedRepeat> shared = repeats_[number].lock();
  if (!shared) repeats_[number] = shared = std::make_shared<const SharedRepeat>(*this, number);
  return shared;
}

const LabelShuffler& LoadedDataset::shuffler() const {
  return shuffler_.get([this] { return LabelShuffler(population(), has_ordered_rows()); });
}

void LoadedDataset::for_each_permuted_repeat(std::size_t permutation,
                                             const std::function<void(const Repeat&)>& visit) const {
  const std::uint64_t seed = derive_seed(~seed_, permutation);
  const std::vector<std::uint32_t> donors = shuffler().donors(seed);
  std::vector<ClassId> labels = table().labels;
  for (std::size_t i = 0; i < rows_.size(); ++i) labels[rows_[i]] = table().labels[rows_[donors[i]]];
  std::vector<double> weights = weights_under(labels, table());
  const LabelledRows data = data_.relabelled(std::move(labels), std::move(weights));
  for (std::size_t number = 0; number < scheme_.traits().repeats; ++number)
    visit(Repeat(table(), draw(data, repeat_seed(seed, number))));
}

}  // namespace cleave
