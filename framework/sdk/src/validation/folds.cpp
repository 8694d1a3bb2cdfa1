#include <cleave/errors.hpp>
#include <cleave/folds.hpp>

#include <algorithm>
#include <numeric>

namespace cleave {
namespace {

Parts rows_by_part(std::span<const RowId> rows, const Codes& codes) {
  Parts parts{{}, std::vector<std::size_t>(codes.count + 1)};
  for (const std::size_t part : codes.of_row) {
    if (part != no_part) ++parts.starts[part + 1];
  }
  std::partial_sum(parts.starts.begin(), parts.starts.end(), parts.starts.begin());
  parts.rows.resize(parts.starts.back());
  std::vector<std::size_t> next = parts.starts;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (codes.of_row[i] != no_part) parts.rows[next[codes.of_row[i]]++] = rows[i];
  }
  return parts;
}

}  // namespace

Folds::Folds(LabelledRows data, std::span<const RowId> rising_rows, Splits splits, std::uint64_t seed)
    : partition_(std::move(data), rows_by_part(rising_rows, splits.parts)),
      size_(splits.folds),
      seed_(seed),
      leaves_each_row_out_(splits.listed.empty() && size_ == parts().rows.size() &&
                           std::is_sorted(parts().rows.begin(), parts().rows.end())),
      listed_(std::move(splits.listed)) {
  std::vector<RowId>& tested = listed_tests_.rows;
  for (const Splits::Fold& fold : listed_) {
    for (const std::uint32_t part : fold.test)
      tested.insert(tested.end(), parts()[part].begin(), parts()[part].end());
    std::sort(tested.begin() + static_cast<std::ptrdiff_t>(listed_tests_.starts.back()), tested.end());
    listed_tests_.starts.push_back(tested.size());
  }
}

std::span<const RowId> Folds::test_rows(std::size_t fold) const {
  return listed_.empty() ? parts()[fold] : listed_tests_[fold];
}

std::size_t Folds::training_size(std::size_t fold) const {
  if (listed_.empty()) return parts().rows.size() - parts()[fold].size();
  std::size_t rows = 0;
  for (const std::uint32_t part : listed_[fold].training) rows += parts()[part].size();
  return rows;
}

std::size_t Folds::smallest_training_size() const {
  std::size_t smallest = training_size(0);
  for (std::size_t fold = 1; fold < size_; ++fold) smallest = std::min(smallest, training_size(fold));
  return smallest;
}

std::size_t Folds::largest_training_size() const {
  std::size_t largest = 0;
  for (std::size_t fold = 0; fold < size_; ++fold) largest = std::max(largest, training_size(fold));
  return largest;
}

TrainingSet Folds::training(std::size_t fold) const {
  const std::uint64_t seed = derive_seed(seed_, fold);
  return listed_.empty() ? partition_.without(fold, seed) : partition_.of(listed_[fold].training, seed);
}

const Protocol& protocol_of(const Sample& sample) {
  if (!sample.protocol()) throw Infeasible("this sample belongs to no experiment, so it has no inner folds");
  return *sample.protocol();
}

std::shared_ptr<const Folds> inner_folds(const Sample& sample, std::size_t repeat) {
  const auto draw = [&] {
    const std::uint64_t seed = repeat_seed(sample.seed(), repeat);
    return Folds(LabelledRows(sample), sample.row_ids(), protocol_of(sample).split(sample, seed), seed);
  };
  // Keeping every repeat would hold too much memory.
  return repeat == 0 ? sample.shared<Folds>("inner folds", draw) : std::make_shared<const Folds>(draw());
}

}  // namespace cleave
