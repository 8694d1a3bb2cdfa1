#pragma once

#include <cleave/input.hpp>
#include <cleave/raw_table.hpp>

#include <cstddef>

namespace cleave::files {

// The indices that become columns.
struct IndexRange {
  std::size_t first = 1;  // 0 or 1
  std::size_t end = 0;    // past the last
};

// Widens `range` to hold a text's indices.
IndexRange find_indices(const Input& text, IndexRange range = {});

// Indices outside `range` are ignored, with a note. Each row's qid, if any, is its group.
RawTable parse_libsvm(const Input& text, IndexRange range);

}  // namespace cleave::files
