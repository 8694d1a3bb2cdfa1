#pragma once

#include "config/stage.hpp"

#include <vector>

namespace cleave::config {

// A validation scheme as written, or the default if `node` is null.
Stage read_validation(const Node* node, const StageReader& reader, const Location& config, Lists lists);
// The stage's present values.
Validation to_validation(const Stage& stage);

// Each reads one entry of its section, and gives a spec for every point of its grids.
std::vector<DatasetSpec> read_dataset(const Node::Entry& entry, const Stage& validation, StageReader& reader);
std::vector<MethodSpec> read_method(const Node::Entry& entry, StageReader& reader);

}  // namespace cleave::config
