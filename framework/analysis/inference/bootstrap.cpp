// Every method is measured on the same resamples of the test set's units. The plain bootstrap is too sure of
// itself where those are few, or few of them hold some class. So its spread is widened by n / (n - 1) and
// referred to Student's distribution, which also lets p fall below one in the number of resamples.

#include "analysis/inference/distributions.hpp"
#include "analysis/inference/paired_test.hpp"
#include "analysis/inference/units.hpp"

#include <cleave/parallel.hpp>
#include <cleave/random.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

constexpr std::size_t most_resamples = 1000;
constexpr std::size_t fewest_resamples = 200;
constexpr std::size_t most_resampled_rows = 20'000'000;
constexpr std::size_t fewest_defined_resamples = 20;
// A class with fewer rows is resampled apart, or many resamples would lack it and have no score.
constexpr std::size_t fewest_mixed_rows = 10;

// The number of units that hold each class, for the classes that were tested.
std::vector<std::size_t> holders_by_class(const Predictions& tested, const Codes& units,
                                          std::size_t classes) {
  std::vector<std::pair<ClassId, std::uint32_t>> held;
  for (std::size_t row = 0; row < tested.truth.size(); ++row)
    held.emplace_back(tested.truth[row], units.of_row[row]);
  std::sort(held.begin(), held.end());
  held.erase(std::unique(held.begin(), held.end()), held.end());
  std::vector<std::size_t> holders(classes);
  for (const auto& [k, unit] : held) ++holders[k];
  return holders;
}

// From the rarer of two classes. Among more, one tiny class must not hide all that the others show.
double degrees_of_freedom(std::vector<std::size_t> holders) {
  std::erase(holders, 0);
  std::sort(holders.begin(), holders.end());
  return std::max(1.0, static_cast<double>(holders[(holders.size() - 1) / 2]) - 1);
}

std::vector<double> finite_values(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  return values;
}

class Bootstrap : public PairedTest {
 public:
  Bootstrap(const Board& board, const Formula& formula, const Predictions& tested, const Codes& units,
            const std::vector<std::size_t>& holders)
      : formula_(formula),
        seed_(board.plan().seed),
        resamples_(std::clamp(most_resampled_rows / tested.truth.size(), fewest_resamples, most_resamples)),
        units_are_folds_(is_leave_one_out(board.data()) && formula.traits().ranks_rows),
        rows_(tested.truth.size()),
        starts_(units.count + 1),
        strata_(holders.size() + 1),
        student_(degrees_of_freedom(holders)),
        widening_(std::sqrt(1 + 1 / student_.degrees())),
        rarest_(units.count) {
    std::iota(rows_.begin(), rows_.end(), 0);
    std::stable_sort(rows_.begin(), rows_.end(),
                     [&](auto a, auto b) { return units.of_row[a] < units.of_row[b]; });
    for (const std::uint32_t unit : units.of_row) ++starts_[unit + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t unit = 0; unit < units.count; ++unit) {
      const auto k = static_cast<std::size_t>(tested.truth[rows_[starts_[unit]]]);
      strata_[tested.groups.empty() && holders[k] < fewest_mixed_rows ? k + 1 : 0].push_back(unit);
      rarest_ = std::min(rarest_, holders[k]);
    }
  }

  PairTest kind() const override { return PairTest::bootstrap; }

  Scorecard card_of(std::span<const Predictions> repeats) const override {
    Scorecard card{formula_.pooled(repeats.front()), std::vector<double>(resamples_)};
    parallel_for(resamples_, [&](std::size_t index) {
      card.units[index] = formula_.pooled(resampled(repeats.front(), Random(derive_seed(seed_, index))));
    });
    return card;
  }

  PairResult compare(const Scorecard& a, const Scorecard& b) const override {
    const double difference = difference_of(a.score, b.score);
    const std::vector<double> differences = finite_values(differences_of(a.units, b.units));
    if (differences.size() < fewest_defined_resamples) return {.difference = difference};
    const double error = widening_ * spread_of(differences).sd;
    return error == 0 ? sign_test_of(difference, rarest_) : student_test_of(difference, error, student_);
  }

  // Percentiles follow a score's skew near its bounds. They are taken as far out as Student's interval
  // reaches.
  std::optional<Interval> interval(const Scorecard& card) const override {
    std::vector<double> values = finite_values(card.units);
    if (values.size() < fewest_defined_resamples) return {};
    std::sort(values.begin(), values.end());
    const double tail = normal_tail(widening_ * student_.critical());
    const Interval interval{quantile_of(values, tail), quantile_of(values, 1 - tail)};
    return difference_of(interval.high, interval.low) > 0 ? std::optional(interval) : std::nullopt;
  }

 private:
  Predictions resampled(const Predictions& all, Random random) const {
    Predictions drawn;
    std::vector<std::uint32_t> rows;
    rows.reserve(rows_.size());
    for (const std::vector<std::uint32_t>& stratum : strata_) {
      for (std::size_t draw = 0; draw < stratum.size(); ++draw) {
        const std::uint32_t unit = stratum[random.below(stratum.size())];
        for (std::uint32_t i = starts_[unit]; i < starts_[unit + 1]; ++i) rows.push_back(rows_[i]);
        if (units_are_folds_) drawn.fold_sizes.push_back(starts_[unit + 1] - starts_[unit]);
      }
    }
    if (!units_are_folds_) drawn.fold_sizes = {static_cast<std::uint32_t>(rows.size())};
    const auto gather = [&](const auto& from, auto& to) {
      const std::size_t width = from.size() / all.truth.size();
      to.resize(rows.size() * width);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < width; ++j) to[i * width + j] = from[rows[i] * width + j];
      }
    };
    gather(all.truth, drawn.truth);
    gather(all.predicted, drawn.predicted);
    gather(all.weights, drawn.weights);
    if (formula_.traits().needs_scores) gather(all.scores, drawn.scores);
    drawn.log_probabilities = all.log_probabilities;
    return drawn;
  }

  const Formula& formula_;
  std::uint64_t seed_;
  std::size_t resamples_;
  bool units_are_folds_;               // each has a model of its own, so its rows are ranked apart
  std::vector<std::uint32_t> rows_;    // unit after unit
  std::vector<std::uint32_t> starts_;  // of each unit in rows_, and the end
  std::vector<std::vector<std::uint32_t>> strata_;  // of units
  Student student_;
  double widening_;
  std::size_t rarest_;  // the fewest units that hold a class
};

}  // namespace

std::unique_ptr<PairedTest> bootstrap_test(const Board& board, const Formula& formula,
                                           const Predictions& tested) {
  const Codes units = units_of(tested);
  if (units.count < 2) return nullptr;
  return std::make_unique<Bootstrap>(board, formula, tested, units,
                                     holders_by_class(tested, units, board.data().classes.size()));
}

}  // namespace cleave
