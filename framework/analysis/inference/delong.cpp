// A row's placement is the share of the other side's rows against which it is rightly ordered. The AUC is the
// mean placement of either side, and its variance is the sum over the sides of their placements' variance
// divided by their number (DeLong, DeLong and Clarke-Pearson). With more classes the AUC is a mean of such
// areas, so a row's placements are averaged likewise.

#include "analysis/inference/paired_test.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

// With fewer rows of a class its variance is too rough for the normal distribution, and Student's takes over.
constexpr std::size_t fewest_normal_rows = 10;

// Adds each row's placement, divided by the size of its side, and gives the class's AUC.
double add_placements(const Outcomes& outcomes, std::size_t k, std::vector<double>& influences) {
  const std::vector<double> evidence = evidence_for(outcomes, k);
  std::vector<std::pair<double, std::size_t>> rows;
  rows.reserve(evidence.size());
  for (std::size_t row = 0; row < evidence.size(); ++row) rows.emplace_back(evidence[row], row);
  std::sort(rows.begin(), rows.end());
  const auto is_member = [&](const auto& row) {
    return outcomes.truth[row.second] == static_cast<ClassId>(k);
  };
  const double members = outcomes.actual[k];
  const double pairs = members * (outcomes.total - members);
  double members_below = 0;
  double others_below = 0;
  double area = 0;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto end =
        std::find_if(first + 1, rows.end(), [&](const auto& row) { return row.first != first->first; });
    const auto tied_members = static_cast<double>(std::count_if(first, end, is_member));
    const double tied_others = static_cast<double>(end - first) - tied_members;
    const double of_member = (others_below + tied_others / 2) / pairs;
    const double of_other = (members - members_below - tied_members / 2) / pairs;
    for (; first != end; ++first) influences[first->second] += is_member(*first) ? of_member : of_other;
    area += tied_members * of_member;
    members_below += tied_members;
    others_below += tied_others;
  }
  return area;
}

double root_of_squares(std::span<const double> values) {
  return difference_of(std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0)), 0);
}

// A card's units are centred and scaled so that their squares sum to the variance.
class DeLong : public PairedTest {
 public:
  DeLong(std::size_t classes, std::size_t rarest)
      : classes_(classes),
        rarest_(rarest),
        student_(rarest < fewest_normal_rows ? static_cast<double>(rarest - 1) : HUGE_VAL) {}

  PairTest kind() const override { return PairTest::delong; }

  Scorecard card_of(std::span<const Predictions> repeats) const override {
    const Outcomes outcomes = outcomes_of(repeats.front(), classes_, {}, 0, repeats.front().truth.size());
    const std::size_t first = classes_ == 2 ? 1 : 0;
    const auto areas = static_cast<double>(classes_ - first);
    Scorecard card{0, std::vector<double>(outcomes.rows())};
    for (std::size_t k = first; k < classes_; ++k)
      card.score += add_placements(outcomes, k, card.units) / areas;
    std::vector<double> sums(classes_);
    for (std::size_t row = 0; row < outcomes.rows(); ++row) sums[outcomes.truth[row]] += card.units[row];
    for (std::size_t row = 0; row < outcomes.rows(); ++row) {
      const double size = outcomes.actual[outcomes.truth[row]];
      card.units[row] =
          (card.units[row] - sums[outcomes.truth[row]] / size) * std::sqrt(size / (size - 1)) / areas;
    }
    return card;
  }

  PairResult compare(const Scorecard& a, const Scorecard& b) const override {
    const double difference = difference_of(a.score, b.score);
    const double error = root_of_squares(differences_of(a.units, b.units));
    return error == 0 ? sign_test_of(difference, rarest_) : student_test_of(difference, error, student_);
  }

  std::optional<Interval> interval(const Scorecard& card) const override {
    const double error = root_of_squares(card.units);
    if (error == 0) return {};
    const Interval interval = student_.interval(card.score, error);
    return Interval{std::max(interval.low, 0.0), std::min(interval.high, 1.0)};
  }

 private:
  std::size_t classes_;
  std::size_t rarest_;  // the rows of the smallest class
  Student student_;
};

}  // namespace

std::unique_ptr<PairedTest> delong_test(const Predictions& tested, std::size_t classes) {
  std::vector<std::size_t> sizes(classes);
  for (const ClassId k : tested.truth) ++sizes[k];
  const std::size_t rarest = *std::min_element(sizes.begin(), sizes.end());
  return rarest < 2 ? nullptr : std::make_unique<DeLong>(classes, rarest);
}

}  // namespace cleave
