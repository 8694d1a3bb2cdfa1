// If two methods are equally good, either is as likely to be the one that gets more of a unit right.

#include "analysis/inference/paired_test.hpp"
#include "analysis/inference/units.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

class CorrectRows : public PairedTest {
 public:
  explicit CorrectRows(const Predictions& tested)
      : units_(units_of(tested)),
        shares_(units_.count),
        has_plain_rows_(tested.groups.empty() && tested.weights.empty()) {
    for (std::size_t row = 0; row < tested.truth.size(); ++row)
      shares_[units_.of_row[row]] += weight_of(tested, row);
    total_ = std::accumulate(shares_.begin(), shares_.end(), 0.0);
    for (double& share : shares_) share /= total_;
  }

  PairTest kind() const override { return has_plain_rows_ ? PairTest::mcnemar : PairTest::sign_flip; }

  Scorecard card_of(std::span<const Predictions> repeats) const override {
    const Predictions& predictions = repeats.front();
    Scorecard card{0, std::vector<double>(units_.count)};
    for (std::size_t row = 0; row < predictions.truth.size(); ++row) {
      if (predictions.predicted[row] == predictions.truth[row])
        card.units[units_.of_row[row]] += weight_of(predictions, row);
    }
    card.score = std::accumulate(card.units.begin(), card.units.end(), 0.0) / total_;
    return card;
  }

  PairResult compare(const Scorecard& a, const Scorecard& b) const override {
    std::vector<double> differences(a.units.size());
    std::transform(a.units.begin(), a.units.end(), b.units.begin(), differences.begin(), std::minus());
    PairResult pair = tally_of(differences);
    pair.difference = std::accumulate(differences.begin(), differences.end(), 0.0) / total_;
    pair.p = has_plain_rows_ ? mcnemar_p(pair.a_wins, pair.b_wins) : sign_flip_p(differences);
    return pair;
  }

  // Groups and weights make the rows worth fewer independent trials: as many as would give the score the
  // variance that it shows between units. Korn and Graubard lower that further where the units are few.
  std::optional<Interval> interval(const Scorecard& card) const override {
    if (has_plain_rows_) return wilson_interval(card.score, total_);
    if (units_.count < 2) return {};
    const auto degrees = static_cast<double>(units_.count - 1);
    double variance = 0;
    double squared_shares = 0;
    for (std::size_t unit = 0; unit < units_.count; ++unit) {
      variance += std::pow(card.units[unit] / total_ - card.score * shares_[unit], 2) * (1 + 1 / degrees);
      squared_shares += shares_[unit] * shares_[unit];
    }
    const double spread = card.score * (1 - card.score);
    const double trials = difference_of(variance, 0) == 0
                              ? 1 / squared_shares
                              : std::min(spread / variance, static_cast<double>(units_.of_row.size()));
    return wilson_interval(card.score, trials * std::pow(normal_critical / Student(degrees).critical(), 2));
  }

 private:
  Codes units_;
  std::vector<double> shares_;  // of each unit in the total weight
  double total_ = 0;
  bool has_plain_rows_;
};

}  // namespace

std::unique_ptr<PairedTest> correct_rows_test(const Predictions& tested) {
  return std::make_unique<CorrectRows>(tested);
}

}  // namespace cleave
