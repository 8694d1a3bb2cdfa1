#pragma once

// {grid: ...} and {tune: ...}, which stand in place of one value.

#include "config/stage.hpp"

namespace cleave::config {

// The entry of {grid: ...} or {tune: ...}, or null if the node is a plain value for the parameter.
const Node::Entry* list_entry(const Node& node, const Parameter& parameter);
// The same for an entry in a map of settings, whose value may be any other map.
const Node::Entry* setting_list_entry(const Node& node);

// A list, a range or `auto`. `setting` is the entry that it is for, if the parameter is a map of settings.
Axis read_axis(const Node::Entry& list, const Parameter& parameter, const std::optional<std::string>& setting,
               Lists allowed, const std::filesystem::path& folder);

}  // namespace cleave::config
