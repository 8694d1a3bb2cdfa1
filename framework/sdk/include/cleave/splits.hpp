#pragma once

#include <cleave/random.hpp>
#include <cleave/types.hpp>
#include <cleave/value.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cleave {

// What a scheme's folds can show about the difference between two methods.
enum class Evidence : std::uint8_t {
  folds,  // each fold's score is a measurement
  rows,   // each fold is one row or one group, so only all of them together give a score
  none,   // the test rows were trained on
};

struct SplitTraits {
  Evidence evidence = Evidence::folds;
  bool ordered = false;  // it keeps neighbouring rows together, so they count as dependent
  bool given = false;    // it follows the dataset's `fold` column or `test` file
  std::size_t repeats = 1;
};

// A number from 0 for each row, such as its group.
struct Codes {
  std::vector<std::uint32_t> of_row;
  std::size_t count = 0;

  bool empty() const { return of_row.empty(); }
};

// As a row's part: the row is not used. As its given fold: it is never tested.
inline constexpr std::uint32_t no_part = UINT32_MAX;

// The rows to split, counted from 0 in the order of the file.
struct Population {
  std::vector<ClassId> labels;
  std::vector<std::string> classes;  // in the order of their text; a class may have no row
  Codes groups{};                    // empty if there are none
  Codes folds{};                     // the dataset's own, where a test file is the only one; or empty
  std::vector<double> times{};       // empty if there are none
  bool is_training_set = false;      // it is split for tuning, where fewer folds are better than none

  std::size_t size() const { return labels.size(); }
  std::vector<std::size_t> class_sizes() const;
  // The rows by time, else as they are. Rows of equal times keep their order.
  std::vector<std::uint32_t> in_order() const;
};

// One repeat's folds. Rows that every fold treats alike form a part, whose moments are computed once.
struct Splits {
  struct Fold {
    std::vector<std::uint32_t> training;
    std::vector<std::uint32_t> test;
  };

  // Each of the first `tested` parts is tested on a model of all the other parts.
  static Splits of_parts(Codes parts, std::size_t tested);
  // Any folds, given as lists of rows. No row may be tested twice.
  static Splits of_rows(std::size_t rows, std::span<const Fold> folds);

  Codes parts;
  std::size_t folds = 0;
  std::vector<Fold> listed{};  // each fold as lists of parts; empty after of_parts
};

// A plugin that divides rows into folds: a config's `validation`.
class Splitter {
 public:
  virtual ~Splitter() = default;

  virtual SplitTraits traits() const { return {}; }
  // No fold may train on a group that it tests. Throws Infeasible if the rows cannot be split so.
  virtual Splits split(const Population& rows, Random& random) const = 0;
  // For the leaderboard, as in "10-fold cross-validation by group". By default, its name and its folds.
  virtual std::string describe(const Population& /*rows*/, std::size_t /*folds*/) const { return ""; }
  // The parameters with which this scheme also splits its training sets for tuning, if it should.
  virtual std::optional<Value::Map> for_tuning() const { return std::nullopt; }
};

}  // namespace cleave
