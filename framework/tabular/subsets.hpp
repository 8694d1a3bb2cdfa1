#pragma once

#include "tabular/levels.hpp"
#include "tabular/source.hpp"

#include <optional>
#include <string>
#include <vector>

namespace cleave::tabular {

// A file's rows by their value of `per`.
class Subsets {
 public:
  // The values are in the column `per`, or else beside the table. Refuses a row without one.
  Subsets(Source source, const std::optional<std::string>& per, bool accept_lookalikes);

  const std::string& column() const { return column_; }
  const std::vector<std::string>& values() const { return values_; }
  // The rows of a value, as if they were a file of their own. Refuses a value that no row has.
  Source rows_of(const std::string& value) const;
  // Refuses a value that is not among `known`.
  void require_values_of(const Subsets& known) const;

 private:
  Source source_;
  std::string column_;
  std::vector<std::string> values_;
  std::vector<std::vector<RowId>> rows_;
  std::optional<ValueFinder> finder_;
};

}  // namespace cleave::tabular
