#pragma once

#include <cleave/input.hpp>

#include <cstddef>
#include <string>

namespace cleave {

// The content of a gzip or bzip2 file. Any other comes back as it is.
Input unpacked(Input input);

// The most that a compressed file of this size may unpack to, in any format.
std::size_t unpack_limit(std::size_t packed_bytes);
[[noreturn]] void refuse_unpacked_size(const std::string& file, std::size_t limit, const std::string& remedy);

}  // namespace cleave
