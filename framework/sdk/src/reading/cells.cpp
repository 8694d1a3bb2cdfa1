#include <cleave/cells.hpp>

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cleave {
namespace {

constexpr std::string_view no_break_space = "\u00a0";
constexpr std::string_view minus_sign = "\u2212";

bool is_blank_byte(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n' || byte == 0;
}

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

std::optional<double> parse_unsigned(std::string_view text, DecimalMark mark) {
  if (text.empty() || text.front() == '-') return std::nullopt;
  const fast_float::parse_options options(fast_float::chars_format::general,
                                          mark == DecimalMark::comma ? ',' : '.');
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto result = fast_float::from_chars_advanced(text.data(), end, number, options);
  if (result.ptr != end || std::isnan(number)) return std::nullopt;
  return number;
}

std::string_view group_mark_at(std::string_view text, DecimalMark mark) {
  const std::string_view other = mark == DecimalMark::comma ? "." : mark == DecimalMark::point ? "," : " ";
  for (const std::string_view candidate : {other, {" "}, {"'"}, no_break_space, {"\u202f"}, {"\u2019"}}) {
    if (text.starts_with(candidate)) return candidate;
  }
  return {};
}

// Such as 1,234.5 or 1 234,5.
std::optional<double> parse_grouped(std::string_view text, DecimalMark mark) {
  const std::size_t lead = leading_digits(text);
  if (lead == 0 || lead > 3 || text.front() == '0') return std::nullopt;
  const std::string_view group_mark = group_mark_at(text.substr(lead), mark);
  if (group_mark.empty()) return std::nullopt;
  std::string plain(text.substr(0, lead));
  for (text.remove_prefix(lead); text.starts_with(group_mark); text.remove_prefix(3)) {
    text.remove_prefix(group_mark.size());
    if (leading_digits(text) != 3) return std::nullopt;
    plain += text.substr(0, 3);
  }
  return parse_unsigned(plain.append(text), mark);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  for (;;) {
    while (!text.empty() && is_blank_byte(text.front())) text.remove_prefix(1);
    if (!text.starts_with(no_break_space)) break;
    text.remove_prefix(no_break_space.size());
  }
  for (;;) {
    while (!text.empty() && is_blank_byte(text.back())) text.remove_suffix(1);
    if (!text.ends_with(no_break_space)) return text;
    text.remove_suffix(no_break_space.size());
  }
}

std::string shown(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string quoted = "'";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool continues_character = (byte & 0xc0U) == 0x80U;
    if (quoted.size() > longest + (continues_character ? 3 : 0)) return quoted + "...'";
    quoted += byte < ' ' || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return quoted + "'";
}

std::span<const std::string_view> missing_markers() {
  // Not Na or Nan, which are an element and a name.
  static constexpr std::array<std::string_view, 17> markers{"",     "?",    "NA",   "na",   "N/A",  "n/a",
                                                            "N/a",  "NaN",  "nan",  "NAN",  "-nan", "null",
                                                            "Null", "NULL", "#N/A", "<NA>", "NaT"};
  return markers;
}

bool is_missing_marker(std::string_view trimmed_text) {
  const std::span<const std::string_view> markers = missing_markers();
  return trimmed_text.size() <= 4 && std::find(markers.begin(), markers.end(), trimmed_text) != markers.end();
}

std::optional<double> parse_number(std::string_view trimmed_text, DecimalMark mark) {
  std::string_view text = trimmed_text;
  const bool typographic = text.starts_with(minus_sign);
  const bool negative = typographic || text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(typographic ? minus_sign.size() : 1);
  std::optional<double> size = parse_unsigned(text, mark);
  if (!size) size = parse_grouped(text, mark);
  return size && negative ? -*size : size;
}

double Words::cell(std::string_view word) {
  if (!store_) store_ = std::make_shared<Store>();
  auto found = store_->places.find(word);
  if (found == store_->places.end()) {
    const auto place = static_cast<std::uint32_t>(store_->texts.size());
    found = store_->places.emplace(store_->texts.emplace_back(word), place).first;
  }
  return std::bit_cast<double>(tag | index_ << 32U | found->second);
}

}  // namespace cleave
