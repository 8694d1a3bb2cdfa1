#pragma once

#include "analysis/inference/formula.hpp"
#include "analysis/inference/pairs.hpp"
#include "analysis/standings.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

namespace cleave {

// A test of two methods on one dataset, with the interval for one method that goes with it.
class PairedTest {
 public:
  virtual ~PairedTest() = default;

  virtual PairTest kind() const = 0;
  // What it needs to know of a rule that made these predictions in each repeat.
  virtual Scorecard card_of(std::span<const Predictions> repeats) const = 0;
  virtual Scorecard card_of_method(const Board& board, std::size_t method) const {
    const Predictions predictions = board.reader().predictions(board.series(method), 1).value();
    return card_of({&predictions, 1});
  }
  // As if the higher score were the better.
  virtual PairResult compare(const Scorecard& a, const Scorecard& b) const = 0;
  // At 95%; nothing where the score does not vary.
  virtual std::optional<Interval> interval(const Scorecard& card) const = 0;
};

// Each takes any method's predictions, to learn which rows were tested, and gives null if they are too few
// for a test. The formula must outlive the test.

// Over folds. Only card_of needs the formula.
std::unique_ptr<PairedTest> corrected_t_test(const Board& board, const Formula* formula,
                                             std::span<const Predictions> repeats, double rope);
// For the share of correct rows: McNemar's test or, with groups or weights, the sign-flip test.
std::unique_ptr<PairedTest> correct_rows_test(const Predictions& tested);
// For the area under the ROC curve, on independent rows that each count once.
std::unique_ptr<PairedTest> delong_test(const Predictions& tested, std::size_t classes);
// For any metric: it resamples the rows, or the groups where there are any.
std::unique_ptr<PairedTest> bootstrap_test(const Board& board, const Formula& formula,
                                           const Predictions& tested);

}  // namespace cleave
