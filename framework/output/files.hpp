#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace cleave {

// Throws InputError if `output` is one of the inputs, or has no folder to go in. Call it before the work.
void check_output_file(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs);

// Replaces the file in one step, so that a failure leaves the old one whole. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace cleave
