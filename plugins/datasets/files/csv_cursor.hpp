#pragma once

#include "chunks.hpp"

#include <cleave/cells.hpp>

#include <fast_float/fast_float.h>

#include <bit>
#include <cmath>
#include <string>
#include <string_view>

namespace cleave::files {

// As a separator, any run of spaces and tabs.
inline constexpr char blanks = ' ';

struct Punctuation {
  char separator = ',';
  bool quotes = true;  // otherwise a quote is an ordinary character everywhere
};

// Reads RFC 4180 fields, with any line ending. Blanks around a field are ignored, and a quote within an
// unquoted field is an ordinary character. A record is a field, then another for as long as take_separator
// says so.
class CsvCursor {
 public:
  enum class Fault { none, open_quote, text_after_quote };

  CsvCursor(std::string_view text, Place start, Punctuation punctuation)
      : begin_(text.data()),
        at_(begin_ + start.offset),
        end_(begin_ + text.size()),
        line_(start.line),
        separator_(punctuation.separator),
        quotes_(punctuation.quotes) {}

  Place place() const { return {static_cast<std::size_t>(at_ - begin_), line_}; }
  Fault fault() const { return fault_; }
  std::size_t fault_line() const { return fault_line_; }

  // Takes the field if it is a plain number, as nearly all are. It finds the field's end as it converts it.
  [[gnu::always_inline]] bool take_number(fast_float::parse_options options, double& number) {
    skip_padding();
    if (end_ - at_ < 2 || at_[1] == '-' || is_zero_padded({at_, 2})) return false;
    // Signs are often random, so a branch on one would cost as much as all the digits.
    const auto negative = static_cast<std::uint64_t>(*at_ == '-');
    double size = 0;
    const auto result = fast_float::from_chars_advanced(at_ + negative, end_, size, options);
    if (result.ec != std::errc() || !ends_field(result.ptr) || std::isnan(size)) return false;
    number = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | negative << 63U);
    at_ = result.ptr;
    return true;
  }

  bool at_quote() {
    skip_padding();
    return at_ != end_ && *at_ == '"' && quotes_;
  }

  // Trimmed, and valid until the next call.
  std::string_view take_field() {
    if (at_quote()) return trimmed(take_quoted());
    const char* const start = at_;
    while (!ends_field(at_)) ++at_;
    return trimmed({start, static_cast<std::size_t>(at_ - start)});
  }

  // Whether another field follows. If none does, moves to the next line.
  [[gnu::always_inline]] bool take_separator() {
    if (separator_ == blanks) skip_padding();
    if (at_ == end_) return false;
    if (*at_ != '\n' && *at_ != '\r') {
      if (separator_ != blanks) ++at_;
      return true;
    }
    if (*at_++ == '\r' && at_ != end_ && *at_ == '\n') ++at_;
    ++line_;
    return false;
  }

 private:
  [[gnu::always_inline]] bool ends_field(const char* at) const {
    return at == end_ || *at == separator_ || *at == '\n' || *at == '\r' ||
           (separator_ == blanks && *at == '\t');
  }

  [[gnu::always_inline]] void skip_padding() {
    while (at_ != end_ && (*at_ == ' ' || (*at_ == '\t' && separator_ != '\t'))) ++at_;
  }

  std::string_view take_quoted();
  void fail(Fault fault, std::size_t line);

  const char* begin_;
  const char* at_;
  const char* end_;
  std::size_t line_;
  char separator_;
  bool quotes_;
  Fault fault_ = Fault::none;
  std::size_t fault_line_ = 0;
  std::string unquoted_;
};

}  // namespace cleave::files
