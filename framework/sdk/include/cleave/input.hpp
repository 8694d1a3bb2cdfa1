#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

inline constexpr std::size_t max_line_bytes = std::size_t{64} << 20U;

// A file's content. Copies share it.
struct Input {
  std::string file;
  std::shared_ptr<const void> owner{};  // keeps `bytes` alive
  std::string_view bytes{};
  std::vector<std::string> notes{};  // its compression and encoding, if worth telling
};

// Maps a file, or unpacks it if it is gzip or bzip2. Throws InputError.
Input read_input(const std::filesystem::path& path);

// The content as UTF-8 with no byte-order mark. An empty `encoding` is detected.
Input decode_text(Input input, const std::string& encoding = {});

// Where the line that holds `position` ends, past its LF, CRLF or CR. Refuses one over max_line_bytes.
std::size_t next_line_start(const Input& text, std::size_t position);

// The number of line ends.
std::size_t count_line_ends(std::string_view text);

}  // namespace cleave
