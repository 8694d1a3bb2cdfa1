#pragma once

#include "config/yaml.hpp"

#include <cleave/parameters.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cleave::config {

// Decimal only: yaml-cpp's own conversion reads 010 as 8, and takes 1e3 for no integer.
std::optional<double> decimal_number(std::string_view text);

// The node, typed and checked by the declaration. A path is taken from `folder`, and must exist.
Value read_value(const Node& node, const Parameter& parameter, const std::filesystem::path& folder);

// The same for the entry `key` of a parameter that takes a map of settings.
Value read_setting(const std::string& key, const Node& node, const Parameter& parameter,
                   const std::filesystem::path& folder);

// A path as typed, taken from `folder` or, after "~/", from the user's home.
std::filesystem::path resolved_path(const std::string& typed, const std::filesystem::path& folder);

std::string lower_case(std::string text);

}  // namespace cleave::config
