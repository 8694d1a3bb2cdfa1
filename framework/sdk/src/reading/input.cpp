#include <cleave/input.hpp>

#include "reading/mapping.hpp"

#include <cleave/errors.hpp>
#include <cleave/memory.hpp>
#include <cleave/parallel.hpp>
#include <cleave/unicode.hpp>
#include <cleave/unpack.hpp>

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>

namespace cleave {
namespace {

Input owning_input(Input input, std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  input.bytes = *owner;
  input.owner = owner;
  return input;
}

Input drain_pipe(const std::filesystem::path& path, std::FILE* file) {
  const std::size_t limit = memory_limit() / 4;
  std::string bytes;
  std::array<char, 65536> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), file)) {
    bytes.append(piece.data(), count);
    if (bytes.size() > limit) {
      throw InputError({path}, "the pipe holds more than a quarter of memory", "save it as a file first");
    }
  }
  return owning_input({path}, std::move(bytes));
}

// The encoding that a byte-order mark names, or "".
std::string marked_encoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xef\xbb\xbf")) return "UTF-8";
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ? "UTF-16" : "";
}

// The detector is slow, so it gets only the lines around the first byte that is not UTF-8.
std::string guess_encoding(Input& input, std::size_t invalid) {
  constexpr std::size_t reach = 65536;
  const std::size_t start = invalid < reach ? 0 : input.bytes.find_last_of("\r\n", invalid - reach) + 1;
  std::string name = detect_encoding(input.bytes.substr(start, invalid - start + reach));
  if (name.empty()) {
    throw InputError({input.file, count_line_ends(input.bytes.substr(0, invalid)) + 1},
                     "the text is not UTF-8, and its encoding is not recognised",
                     "save it as UTF-8, or set `encoding`, such as windows-1252");
  }
  input.notes.push_back(fmt::format("the encoding is taken to be {}", name));
  return name;
}

// Takes up to 255 bytes and looks at one more. A one-byte counter lets the loop use whole vectors.
[[gnu::always_inline]] inline std::uint8_t count_short_line_ends(const char* text, std::size_t count) {
  std::uint8_t ends = 0;
  for (std::size_t i = 0; i < count; ++i) {
    ends += static_cast<std::uint8_t>((text[i] == '\n') | ((text[i] == '\r') & (text[i + 1] != '\n')));
  }
  return ends;
}

CLEAVE_VECTORIZED std::size_t count_inner_line_ends(const char* text, std::size_t count) {
  constexpr std::size_t step = 192;
  std::size_t ends = 0;
  for (; count > step; count -= step, text += step) ends += count_short_line_ends(text, step);
  return ends + count_short_line_ends(text, count);
}

// Searches a piece at a time, since a file may have no LF at all.
std::size_t line_length(std::string_view text) {
  constexpr std::size_t step = 512;
  for (std::size_t start = 0; start < text.size(); start += step) {
    const std::string_view piece = text.substr(start, step);
    const std::size_t feed = piece.find('\n');
    const std::size_t end = std::min(feed, piece.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return start + end;
  }
  return text.size();
}

}  // namespace

Input read_input(const std::filesystem::path& path) {
  OpenFile file(std::fopen(path.c_str(), "rbe"), std::fclose);
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) refuse_unreadable(path);
  if (S_ISFIFO(status.st_mode)) return unpacked(drain_pipe(path, file.get()));
  if (!S_ISREG(status.st_mode)) {
    throw InputError({path}, S_ISDIR(status.st_mode) ? "this is a folder" : "this is a device",
                     "name a file");
  }
  return unpacked(map_file(path, std::move(file)));
}

Input decode_text(Input input, const std::string& encoding) {
  std::string name = marked_encoding(input.bytes);
  if (name.empty()) name = encoding;
  // ASCII saved as UTF-16 would pass for UTF-8, but for its zero bytes.
  if (name.empty() && input.bytes.substr(0, 4).find('\0') != std::string_view::npos) {
    throw InputError({input.file},
                     "the file starts with zero bytes, as UTF-16 without a byte-order mark does",
                     "save it as UTF-8, or set `encoding` to UTF-16LE or UTF-16BE");
  }
  const std::size_t invalid = name.empty() || name == "UTF-8" ? find_invalid_utf8(input.bytes) : 0;
  if (invalid != std::string_view::npos) {
    if (name.empty()) name = guess_encoding(input, invalid);
    std::string text = to_utf8(input.bytes, name, input.file);
    input = owning_input(std::move(input), std::move(text));
  }
  constexpr std::string_view byte_order_mark = "\ufeff";
  while (input.bytes.starts_with(byte_order_mark)) input.bytes.remove_prefix(byte_order_mark.size());
  return input;
}

std::size_t next_line_start(const Input& text, std::size_t position) {
  const std::size_t length = line_length(text.bytes.substr(position, max_line_bytes + 1));
  if (length > max_line_bytes) {
    throw InputError({text.file, count_line_ends(text.bytes.substr(0, position)) + 1},
                     fmt::format("the line is longer than the limit of {} MiB", max_line_bytes >> 20U),
                     "check that this is a table with one row on each line");
  }
  const bool two_bytes = text.bytes.substr(position + length).starts_with("\r\n");
  return std::min(text.bytes.size(), position + length + (two_bytes ? 2 : 1));
}

std::size_t count_line_ends(std::string_view text) {
  if (text.empty()) return 0;
  return count_inner_line_ends(text.data(), text.size() - 1) +
         (text.ends_with('\n') || text.ends_with('\r') ? 1 : 0);
}

}  // namespace cleave
