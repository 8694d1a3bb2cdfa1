#include "engine/repeat.hpp"

#include <cleave/random.hpp>

namespace cleave {

Repeat::Repeat(const Table& table, const LabelledRows& data, std::span<const RowId> rows,
               const Validation& validation, std::uint64_t seed, std::size_t number)
    : Repeat(table, data, validation.scheme, derive_seed(seed, number),
             draw_splits(validation, {table, data.labels(), rows}, derive_seed(seed, number))) {}

Repeat::Repeat(const Table& table, const LabelledRows& data, Validation::Scheme scheme, std::uint64_t seed,
               OldSplits splits)
    : table_(table),
      scheme_(scheme),
      seed_(seed),
      folds_(splits.folds),
      partition_(data, std::move(splits.parts)) {}

std::size_t Repeat::training_size(std::size_t fold) const {
  return partition_.parts().rows.size() -
         (scheme_ == Validation::Scheme::resubstitution ? 0 : test_rows(fold).size());
}

std::size_t Repeat::smallest_training_size() const {
  std::size_t smallest = training_size(0);
  for (std::size_t fold = 1; fold < folds_; ++fold) smallest = std::min(smallest, training_size(fold));
  return smallest;
}

TrainingSet Repeat::training(std::size_t fold) const {
  const std::uint64_t seed = derive_seed(seed_, fold);
  if (scheme_ == Validation::Scheme::resubstitution) return {data(), partition_.parts().rows, seed};
  return partition_.without(fold, seed);
}

const LeaveOneOut* Repeat::closed_form(const Classifier& classifier) const {
  if (scheme_ != Validation::Scheme::leave_one_out || !table_.groups.empty() || !data().allows_closed_forms())
    return nullptr;
  const TrainingSet& all = all_rows();
  if (all.classes().size() < data().classes()) return nullptr;
  return closed_forms_[&classifier].get([&] { return classifier.leave_one_out(all.sample()); }).get();
}

const TrainingSet& Repeat::all_rows() const {
  return all_rows_.get([this] { return TrainingSet(data(), partition_.parts().rows, seed_); });
}

std::shared_ptr<const Repeat> Training::inner_repeat(const Validation& validation, std::size_t number) const {
  const auto draw = [&] {
    const std::vector<RowId>& rows = set_.sample().row_ids();
    const Validation inner = inner_validation(validation, {table_, data_.labels(), rows});
    return std::make_shared<const Repeat>(table_, data_, rows, inner, set_.sample().seed(), number);
  };
  return number == 0 ? first_inner_.get(draw) : draw();
}

}  // namespace cleave
