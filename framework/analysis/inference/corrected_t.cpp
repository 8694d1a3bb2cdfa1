// Folds' training sets overlap, so the variance of their mean is var * (1/n + test rows / training rows),
// after Nadeau and Bengio. It follows Student's distribution with n - 1 degrees of freedom, which is also its
// posterior (Corani and Benavoli).

#include "analysis/inference/paired_test.hpp"

#include <cleave/hash.hpp>

#include <cmath>
#include <set>

namespace cleave {
namespace {

// With few groups, repeats draw the same split again. A copy is no new evidence, so it is counted once.
std::vector<std::size_t> distinct_folds(std::span<const Predictions> repeats) {
  std::set<Hash> seen;
  std::vector<std::size_t> folds;
  std::size_t fold = 0;
  for (const Predictions& repeat : repeats) {
    std::span<const std::uint32_t> rows = repeat.rows;
    for (const std::size_t size : repeat.fold_sizes) {
      if (repeat.groups.empty() || seen.insert(Hasher().add_array(rows.first(size)).digest()).second)
        folds.push_back(fold);
      rows = rows.subspan(size);
      ++fold;
    }
  }
  return folds;
}

class CorrectedT : public PairedTest {
 public:
  CorrectedT(const PlannedDataset& data, const Formula* formula, std::vector<std::size_t> folds, double rope)
      : formula_(formula),
        folds_(std::move(folds)),
        folds_of_a_repeat_(data.folds),
        error_per_sd_(std::sqrt(1 / static_cast<double>(folds_.size()) + data.test_rows / data.train_rows)),
        student_(static_cast<double>(folds_.size() - 1)),
        rope_(rope) {}

  PairTest kind() const override { return PairTest::corrected_t; }

  Scorecard card_of(std::span<const Predictions> repeats) const override {
    std::vector<double> values;
    for (const Predictions& repeat : repeats) {
      const std::vector<double> more = formula_->per_fold(repeat);
      values.insert(values.end(), more.begin(), more.end());
    }
    return card_of_folds(values);
  }

  Scorecard card_of_method(const Board& board, std::size_t method) const override {
    return card_of_folds(board.reader().fold_values(board.series(method))[board.metric()]);
  }

  PairResult compare(const Scorecard& a, const Scorecard& b) const override {
    const std::vector<double> differences = differences_of(a.units, b.units);
    PairResult pair = tally_of(differences);
    if (!std::isfinite(pair.difference)) return pair;
    if (pair.caveat == PairResult::Caveat::identical) {
      pair.a_better = pair.b_better = 0;
      pair.equivalent = 1;
    } else if (const double error = error_per_sd_ * spread_of(differences).sd; error == 0) {
      const PairResult by_sign = sign_test_of(pair.difference, folds_of_a_repeat_);
      pair.p = by_sign.p;
      pair.caveat = by_sign.caveat;
    } else {
      const RopeProbabilities chances = student_.probabilities(pair.difference, error, rope_);
      pair.p = student_.p(pair.difference, error);
      pair.interval = student_.interval(pair.difference, error);
      pair.a_better = chances.above;
      pair.equivalent = chances.within;
      pair.b_better = chances.below;
    }
    return pair;
  }

  std::optional<Interval> interval(const Scorecard& card) const override {
    const double error = error_per_sd_ * spread_of(card.units).sd;
    return error > 0 ? std::optional(student_.interval(card.score, error)) : std::nullopt;
  }

 private:
  Scorecard card_of_folds(const std::vector<double>& values) const {
    Scorecard card;
    for (const std::size_t fold : folds_) card.units.push_back(values.at(fold));
    card.score = spread_of(card.units).mean;
    return card;
  }

  const Formula* formula_;
  std::vector<std::size_t> folds_;
  std::size_t folds_of_a_repeat_;
  double error_per_sd_;
  Student student_;
  double rope_;
};

}  // namespace

std::unique_ptr<PairedTest> corrected_t_test(const Board& board, const Formula* formula,
                                             std::span<const Predictions> repeats, double rope) {
  std::vector<std::size_t> folds = distinct_folds(repeats);
  if (folds.size() < 2) return nullptr;
  return std::make_unique<CorrectedT>(board.data(), formula, std::move(folds), rope);
}

}  // namespace cleave
