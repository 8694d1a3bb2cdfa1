#pragma once

// Tells the user what became of a file's columns and rows.

#include "tabular/labels.hpp"

#include <span>
#include <string>
#include <vector>

namespace cleave::tabular {

void note_uses(const Sheet& sheet, const Encoding& encoding, std::vector<std::string>& notes);

// Refuses a file of which no column gives a feature.
void require_features(const Sheet& sheet, const Encoding& encoding);

void note_unlabelled(std::span<const MatchedSheet> files, Table& table);

}  // namespace cleave::tabular
