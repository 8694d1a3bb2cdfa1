#pragma once

#include "sample/view.hpp"

namespace cleave::detail {

// What lies behind LabelledRows: all that training sets are drawn from.
struct Population {
  std::shared_ptr<const Origin> origin;
  Classes classes;                                     // their counts are not used
  std::shared_ptr<const std::vector<ClassId>> labels;  // by row id, as classes.labelling gives them
  Lineage lineage;
  bool reuse = true;
  bool has_missing = false;
};

}  // namespace cleave::detail
