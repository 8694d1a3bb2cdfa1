#include <cleave/unicode.hpp>

#include <cleave/cells.hpp>
#include <cleave/errors.hpp>
#include <cleave/parallel.hpp>

#include <dlfcn.h>
#include <fmt/core.h>
#define U_SHOW_CPLUSPLUS_API 0
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace cleave {
namespace {

// Linking ICU would slow every start, and most data is ASCII. So it is loaded on first use.
void* icu_symbol(const char* name) {
  constexpr const char* file = "libicui18n.so." U_ICU_VERSION_SHORT;
  static void* const library = dlopen(file, RTLD_LAZY);
  void* symbol = library == nullptr ? nullptr : dlsym(library, name);
  if (symbol == nullptr) throw InputError(fmt::format("text that is not ASCII needs ICU: install {}", file));
  return symbol;
}

#define CLEAVE_ICU_NAME(function) #function
#define CLEAVE_ICU(function)                                                                             \
  [] {                                                                                                   \
    static const auto found =                                                                            \
        reinterpret_cast<std::add_pointer_t<decltype(function)>>(icu_symbol(CLEAVE_ICU_NAME(function))); \
    return found;                                                                                        \
  }()

// Calls one of ICU's functions that fill a buffer: once for the length, then for the text.
template <class String, class Fill>
String icu_string(Fill fill) {
  UErrorCode status = U_ZERO_ERROR;
  String text(static_cast<std::size_t>(std::max(0, fill(nullptr, 0, &status))), 0);
  status = U_ZERO_ERROR;
  fill(text.data(), static_cast<std::int32_t>(text.size()), &status);
  return text;
}

std::string normalized(std::string_view text, const UNormalizer2* (*form)(UErrorCode*)) {
  const auto wide = icu_string<std::u16string>([&](char16_t* out, std::int32_t room, UErrorCode* status) {
    std::int32_t size = 0;
    CLEAVE_ICU(u_strFromUTF8WithSub)
    (out, room, &size, text.data(), static_cast<std::int32_t>(text.size()), 0xfffd, nullptr, status);
    return size;
  });
  const auto normal = icu_string<std::u16string>([&](char16_t* out, std::int32_t room, UErrorCode* status) {
    return CLEAVE_ICU(unorm2_normalize)(form(status), wide.data(), static_cast<std::int32_t>(wide.size()),
                                        out, room, status);
  });
  return icu_string<std::string>([&](char* out, std::int32_t room, UErrorCode* status) {
    std::int32_t size = 0;
    CLEAVE_ICU(u_strToUTF8)
    (out, room, &size, normal.data(), static_cast<std::int32_t>(normal.size()), status);
    return size;
  });
}

using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

Converter open_converter(const std::string& encoding, const std::string& file) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(CLEAVE_ICU(ucnv_open)(encoding.c_str(), &status), CLEAVE_ICU(ucnv_close));
  if (!converter) {
    throw InputError({file}, fmt::format("the encoding {} is not known", shown(encoding)),
                     "set `encoding` to a name such as UTF-8, windows-1252 or Shift_JIS");
  }
  return converter;
}

CLEAVE_VECTORIZED unsigned char union_of_bytes(const char* bytes, std::size_t count) {
  unsigned char bits = 0;
  for (std::size_t i = 0; i < count; ++i) bits |= static_cast<unsigned char>(bytes[i]);
  return bits;
}

// Checks the characters that start in [first, last).
std::size_t find_invalid_utf8_between(std::string_view text, std::size_t first, std::size_t last) {
  if (is_ascii(text.substr(first, last - first))) return std::string_view::npos;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (int back = 0; back < 3 && first > 0 && U8_IS_TRAIL(bytes[first]); ++back) --first;
  while (first < last) {
    const std::size_t start = first;
    UChar32 character = 0;
    U8_NEXT(bytes, first, text.size(), character);
    if (character < 0) return start;
  }
  return std::string_view::npos;
}

}  // namespace

bool is_ascii(std::string_view text) { return union_of_bytes(text.data(), text.size()) < 0x80; }

std::size_t find_invalid_utf8(std::string_view text) {
  constexpr std::size_t step = std::size_t{1} << 20U;
  std::vector<std::size_t> found(text.size() / step + 1);
  parallel_for(found.size(), [&](std::size_t i) {
    found[i] = find_invalid_utf8_between(text, i * step, std::min(text.size(), (i + 1) * step));
  });
  return *std::min_element(found.begin(), found.end());
}

std::string composed(std::string_view text) {
  // Nothing changes below U+0300, the first combining accent.
  const bool stable = std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0xcc; });
  return stable ? std::string(text) : normalized(text, CLEAVE_ICU(unorm2_getNFCInstance));
}

std::string detect_encoding(std::string_view bytes) {
  constexpr std::size_t sample = 65536;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UCharsetDetector, void (*)(UCharsetDetector*)> detector(
      CLEAVE_ICU(ucsdet_open)(&status), CLEAVE_ICU(ucsdet_close));
  CLEAVE_ICU(ucsdet_setText)
  (detector.get(), bytes.data(), static_cast<std::int32_t>(std::min(sample, bytes.size())), &status);
  const UCharsetMatch* match = CLEAVE_ICU(ucsdet_detect)(detector.get(), &status);
  return match == nullptr ? "" : CLEAVE_ICU(ucsdet_getName)(match, &status);
}

std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& file) {
  const Converter from = open_converter(encoding, file);
  const Converter to = open_converter("UTF-8", file);
  std::string text;
  text.reserve(bytes.size());
  std::vector<char> piece(65536);
  std::vector<char16_t> pivot(4096);
  char16_t* pivot_read = pivot.data();
  char16_t* pivot_written = pivot.data();
  const char* read = bytes.data();
  const char* const end = read + bytes.size();
  for (bool done = bytes.empty(); !done;) {
    // ICU takes less than 2 GB at a time.
    const char* const stop = read + std::min<std::ptrdiff_t>(end - read, 1 << 20);
    char* written = piece.data();
    UErrorCode status = U_ZERO_ERROR;
    CLEAVE_ICU(ucnv_convertEx)
    (to.get(), from.get(), &written, piece.data() + piece.size(), &read, stop, pivot.data(), &pivot_read,
     &pivot_written, pivot.data() + pivot.size(), 0, static_cast<UBool>(stop == end), &status);
    text.append(piece.data(), written);
    if (status == U_BUFFER_OVERFLOW_ERROR) continue;
    if (U_FAILURE(status))
      throw InputError({file}, fmt::format("the text is not {}", encoding), "set `encoding`");
    done = stop == end;
  }
  return text;
}

}  // namespace cleave

std::string cleave::folded(std::string_view text) {
  if (!is_ascii(text)) return normalized(text, CLEAVE_ICU(unorm2_getNFKCCasefoldInstance));
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}
