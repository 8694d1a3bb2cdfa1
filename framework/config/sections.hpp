#pragma once

#include "config/stage.hpp"

#include <vector>

namespace cleave::config {

Stage read_validation(const Node& node, const StageReader& reader, Lists lists);
// These give the defaults if `node` is null.
std::vector<Component> read_metrics(const Node* node, StageReader& reader, const Location& config);
Tuning read_tuning(const Node* node, StageReader& reader);

// Each reads one entry of its section, and gives a spec for every point of its grids.
std::vector<DatasetSpec> read_dataset(const Node::Entry& entry, const std::optional<Stage>& validation,
                                      StageReader& reader);
std::vector<MethodSpec> read_method(const Node::Entry& entry, const Draw& draw, StageReader& reader);

}  // namespace cleave::config
