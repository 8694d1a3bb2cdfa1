#pragma once

#include "tabular/encoding.hpp"
#include "tabular/source.hpp"

namespace cleave::tabular {

// Gives a dataset's files a row for each example: takes out the lines that are no rows, transposes and joins.
class Arranger {
 public:
  // Reads the table of `join`, if there is one.
  Arranger(const ColumnRules& rules, const FileOpener& open);

  Source training(RawTable table) const;
  // A test file, or one to predict.
  Source like(RawTable table, const Encoding& training) const;

 private:
  Source turned_and_joined(const std::shared_ptr<RawTable>& table, bool transpose,
                           const std::string& row_names) const;

  const ColumnRules& rules_;
  RawTablePtr second_;
};

}  // namespace cleave::tabular
