#include "engine/repeat.hpp"

namespace cleave {

const LeaveOneOut* Repeat::closed_form(const Classifier& classifier) const {
  if (!leaves_each_row_out() || !data().allows_closed_forms()) return nullptr;
  const TrainingSet& all = all_rows();
  if (all.classes().size() < data().classes()) return nullptr;
  return closed_forms_[&classifier].get([&] { return classifier.leave_one_out(all.sample()); }).get();
}

const TrainingSet& Repeat::all_rows() const {
  return all_rows_.get([this] { return TrainingSet(data(), parts().rows, seed()); });
}

std::shared_ptr<const Folds> Training::inner_folds(std::size_t repeat) const {
  const auto draw = [&] {
    const Sample& sample = set_.sample();
    const std::uint64_t seed = repeat_seed(sample.seed(), repeat);
    return std::make_shared<const Folds>(data_, sample.row_ids(), protocol_of(sample).split(sample, seed),
                                         seed);
  };
  return repeat == 0 ? first_inner_.get(draw) : draw();
}

}  // namespace cleave
