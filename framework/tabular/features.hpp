#pragma once

#include "tabular/encoding.hpp"
#include "tabular/labels.hpp"

#include <span>
#include <string>
#include <vector>

namespace cleave::tabular {

// Reads as text the columns that were text, words or dates in training. The training file has read its own.
void read_text_like(MatchedSheet& file, const Encoding& encoding);

// The files' rows as features, one file below the other. They are sparse if the first file makes that
// pay. The files' cells cannot be read afterwards.
// Refuses a word among numbers, an unreadable date and an infinite cell.
Matrix encode_features(std::span<const MatchedSheet> files, const Encoding& encoding,
                       std::vector<std::string>& notes);

}  // namespace cleave::tabular
