#pragma once

// Columns of free text. A term is a word, or up to `ngrams` words in a row with blanks between them.

#include "tabular/levels.hpp"

#include <cleave/sparse.hpp>

#include <span>
#include <string>
#include <vector>

namespace cleave::tabular {

struct WordCounts {
  std::vector<std::string> terms;  // in the order of their bytes
  SparseRows counts;               // a row for each level, and a column for each term
};

// Refuses texts that have no word, or more terms than a table may have columns.
WordCounts count_words(const Column& column, const Levels& texts, std::size_t ngrams);

// Any other term is passed over.
SparseRows count_known_words(const Levels& texts, std::span<const std::string> terms, std::size_t ngrams);

// Whether the values are free text rather than names.
bool holds_sentences(const Levels& column);

}  // namespace cleave::tabular
