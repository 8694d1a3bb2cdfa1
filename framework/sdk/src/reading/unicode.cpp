#include <cleave/unicode.hpp>

#include <cleave/cells.hpp>
#include <cleave/errors.hpp>
#include <cleave/input.hpp>
#include <cleave/parallel.hpp>

#include <fmt/core.h>
#include <iconv.h>
#include <uchardet/uchardet.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

namespace cleave {
namespace {

const utf8proc_uint8_t* unsigned_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// Text that is not UTF-8 comes back as it is.
std::string normalized(std::string_view text, int options) {
  utf8proc_uint8_t* normal = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(unsigned_bytes(text), std::ssize(text), &normal,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<void, void (*)(void*)> owner(normal, std::free);
  return size < 0 ? std::string(text) : std::string(normal, normal + size);
}

CLEAVE_VECTORIZED unsigned char union_of_bytes(const char* bytes, std::size_t count) {
  unsigned char bits = 0;
  for (std::size_t i = 0; i < count; ++i) bits |= static_cast<unsigned char>(bytes[i]);
  return bits;
}

// Checks the characters that start in [first, last).
std::size_t find_invalid_utf8_between(std::string_view text, std::size_t first, std::size_t last) {
  if (is_ascii(text.substr(first, last - first))) return std::string_view::npos;
  const utf8proc_uint8_t* bytes = unsigned_bytes(text);
  for (int back = 0; back < 3 && first > 0 && (bytes[first] & 0xc0U) == 0x80U; ++back) --first;
  while (first < last) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length =
        bytes[first] < 0x80 ? 1 : utf8proc_iterate(bytes + first, std::ssize(text.substr(first)), &character);
    if (length < 0) return first;
    first += static_cast<std::size_t>(length);
  }
  return std::string_view::npos;
}

}  // namespace

bool is_ascii(std::string_view text) { return union_of_bytes(text.data(), text.size()) < 0x80; }

std::size_t find_invalid_utf8(std::string_view text) {
  constexpr std::size_t step = std::size_t{1} << 20U;
  if (text.size() < step) return find_invalid_utf8_between(text, 0, text.size());
  std::vector<std::size_t> found(text.size() / step + 1);
  parallel_for(found.size(), [&](std::size_t i) {
    found[i] = find_invalid_utf8_between(text, i * step, std::min(text.size(), (i + 1) * step));
  });
  return *std::min_element(found.begin(), found.end());
}

std::string composed(std::string_view text) {
  // Nothing changes below U+0300, the first combining accent.
  const bool stable = std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0xcc; });
  return stable ? std::string(text) : normalized(text, 0);
}

std::string folded(std::string_view text) {
  if (!is_ascii(text)) return normalized(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string detect_encoding(std::string_view bytes) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& file) {
  // A slash would add options, such as one that passes over bad bytes.
  iconv_t opened = iconv_open("UTF-8", encoding.substr(0, encoding.find('/')).c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw InputError({file}, fmt::format("the encoding {} is not known", shown(encoding)),
                     "set `encoding` to a name such as UTF-8, windows-1252 or Shift_JIS");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  text.reserve(bytes.size());
  std::vector<char> piece(65536);
  char* read = const_cast<char*>(bytes.data());
  for (std::size_t left = bytes.size(), more = 1; more > 0;) {
    more = left;
    char* written = piece.data();
    std::size_t room = piece.size();
    // The last call has no input, and gives a letter that was held back for an accent.
    const std::size_t result = iconv(opened, more > 0 ? &read : nullptr, &left, &written, &room);
    const bool invalid = result == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(piece.data(), written);
    if (!invalid) continue;
    throw InputError({file, count_line_ends(text) + 1}, fmt::format("the text is not valid {}", encoding),
                     "save the file as UTF-8, or set `encoding` to the one that it has");
  }
  return text;
}

}  // namespace cleave
