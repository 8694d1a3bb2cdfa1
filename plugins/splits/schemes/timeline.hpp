#pragma once

#include <cleave/parameters.hpp>
#include <cleave/splits.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cleave::splits {

// The rows in order, which may be cut only between different times. A place counts rows from the start.
class Timeline {
 public:
  explicit Timeline(const Population& rows);

  std::size_t size() const { return order_.size(); }
  std::size_t moments() const { return cuts_.size() - 1; }  // distinct times

  // For each of some rising places inside the line, the nearest cut that leaves no block empty. There must be
  // fewer of them than moments.
  std::vector<std::size_t> cuts_near(const std::vector<std::size_t>& places) const;
  // The cuts that lie at least `gap` rows before and after a place, or else the ends.
  std::size_t cut_before(std::size_t place, std::size_t gap) const;
  std::size_t cut_after(std::size_t place, std::size_t gap) const;

  // Tests the rows in [first, last) on a model of those before `past` and those from `future`, but for any
  // that share a group with a tested row.
  Splits::Fold fold(std::size_t past, std::size_t first, std::size_t last, std::size_t future) const;

 private:
  const Population& rows_;
  std::vector<std::uint32_t> order_;
  std::vector<std::size_t> cuts_;  // from 0 to size()
};

// The parameters that `forward` and `blocked` share.
class BlockScheme : public Splitter {
 public:
  BlockScheme(Parameters& parameters, std::size_t fewest_folds, const char* gap_help);

  SplitTraits traits() const override { return {.ordered = true}; }
  std::optional<Value::Map> for_tuning() const override { return Value::Map{{"gap", gap_}}; }

 protected:
  // How many folds to make of a line that needs `spare` more blocks than folds. Throws Infeasible.
  std::size_t fold_count(const Population& rows, const Timeline& line, std::size_t spare) const;
  // Throws Infeasible for a fold with nothing to train on, unless tuning can do without it.
  Splits trainable(const Population& rows, std::vector<Splits::Fold> folds) const;
  std::string gap_in_words() const;
  std::size_t gap() const { return gap_; }

 private:
  std::size_t fewest_folds_;
  std::size_t folds_;
  std::size_t gap_;
};

}  // namespace cleave::splits
