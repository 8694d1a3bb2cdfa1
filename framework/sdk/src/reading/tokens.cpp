#include <cleave/tokens.hpp>

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace cleave {
namespace {

// utf8proc does not tell scripts, so these are Unicode's blocks.
bool is_written_without_spaces(std::int32_t character) {
  constexpr std::array<std::pair<std::int32_t, std::int32_t>, 12> blocks{{
      {0x0e00, 0x0eff},    // Thai and Lao
      {0x1000, 0x109f},    // Myanmar
      {0x1780, 0x17ff},    // Khmer
      {0x1950, 0x19df},    // Tai Le and New Tai Lue
      {0x1a20, 0x1aaf},    // Tai Tham
      {0x3000, 0x312f},    // ideographic numbers, kana and bopomofo
      {0x31a0, 0x31ff},    // more bopomofo and kana
      {0x3400, 0xa4cf},    // Han and Yi
      {0xf900, 0xfaff},    // Han for compatibility
      {0xff66, 0xff9f},    // half-width kana
      {0x1b000, 0x1b16f},  // old kana
      {0x20000, 0x3ffff},  // rare Han
  }};
  return std::any_of(blocks.begin(), blocks.end(), [&](const auto& block) {
    return character >= block.first && character <= block.second;
  });
}

// Each ASCII character as it stands in a word, or 0 if it parts words.
constexpr std::array<char, 128> ascii_letters = [] {
  std::array<char, 128> letters{};
  for (const char letter : std::string_view("0123456789_abcdefghijklmnopqrstuvwxyz"))
    letters.at(static_cast<std::size_t>(letter)) = letter;
  for (std::size_t capital = 'A'; capital <= 'Z'; ++capital)
    letters.at(capital) = letters.at(capital - 'A' + 'a');
  return letters;
}();

class WordWriter {
 public:
  explicit WordWriter(std::size_t bytes) { words_.reserve(bytes + 1); }

  void take_ascii(unsigned char byte) {
    const char letter = ascii_letters[byte];
    if (letter == 0 || stands_alone_) end_word();
    if (letter == 0) return;
    words_ += letter;
    ++length_;
    ends_in_sigma_ = false;
  }

  void take(std::int32_t character) {
    const utf8proc_property_t& property = *utf8proc_get_property(character);
    const auto is_in = [&](int first, int last) {
      return property.category >= first && property.category <= last;
    };
    // The marks that only choose a glyph, as after an emoji, are ignorable.
    if (is_in(UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME) && property.ignorable == 0) {
      if (length_ > 0) append(character);
    } else if (is_in(UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO) ||
               is_in(UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO)) {
      const bool alone = is_written_without_spaces(character);
      if (alone || stands_alone_) end_word();
      stands_alone_ = alone;
      append(character);
    } else {
      end_word();
    }
  }

  void end_word() {
    if (length_ >= 2 || stands_alone_) {
      if (ends_in_sigma_) words_.replace(words_.size() - final_sigma.size(), final_sigma.size(), final_sigma);
      words_ += ' ';
      start_ = words_.size();
    } else if (length_ > 0) {
      words_.resize(start_);
    }
    length_ = 0;
    stands_alone_ = false;
  }

  std::string finish() {
    end_word();
    return std::move(words_);
  }

 private:
  // Capital sigma has another small letter at the end of a word.
  static constexpr std::int32_t capital_sigma = 0x03a3;
  static constexpr std::string_view final_sigma = "\u03c2";

  void append(std::int32_t character) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    words_.append(bytes.begin(),
                  bytes.begin() + utf8proc_encode_char(utf8proc_tolower(character), bytes.data()));
    ++length_;
    ends_in_sigma_ = character == capital_sigma;
  }

  std::string words_;
  std::size_t start_ = 0;   // of the open word
  std::size_t length_ = 0;  // in characters
  bool stands_alone_ = false;
  bool ends_in_sigma_ = false;
};

}  // namespace

std::string words_of(std::string_view text) {
  WordWriter writer(text.size());
  const auto* const bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  for (utf8proc_ssize_t at = 0; at < std::ssize(text);) {
    if (bytes[at] < 0x80) {
      writer.take_ascii(bytes[at++]);
      continue;
    }
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(bytes + at, std::ssize(text) - at, &character);
    writer.take(length < 0 ? ' ' : character);
    at += std::max<utf8proc_ssize_t>(length, 1);
  }
  return writer.finish();
}

}  // namespace cleave
