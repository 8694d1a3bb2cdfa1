#include "arff_line.hpp"

#include <cleave/cells.hpp>

#include <algorithm>

namespace cleave::files {

bool ArffLine::at_end() {
  while (!rest_.empty() && (rest_.front() == ' ' || rest_.front() == '\t')) rest_.remove_prefix(1);
  return rest_.empty() || rest_.front() == '%';
}

bool ArffLine::next_is(char mark) { return !at_end() && rest_.front() == mark; }

bool ArffLine::take(char mark) {
  if (!next_is(mark)) return false;
  rest_.remove_prefix(1);
  return true;
}

std::size_t ArffLine::count_commas() const {
  if (std::none_of(rest_.begin(), rest_.end(), [](char byte) { return byte <= '\'' || byte >= '{'; }))
    return static_cast<std::size_t>(std::count(rest_.begin(), rest_.end(), ','));
  std::size_t commas = 0;
  for (ArffLine rest = *this; !rest.at_end() && !rest.next_is('{') && !rest.next_is('}');) {
    if (rest.take(',')) {
      ++commas;
    } else {
      rest.take_word();
    }
  }
  return commas;
}

ArffLine::Token ArffLine::take_token(bool ends_at_blank) {
  if (at_end()) return {};
  if (rest_.front() == '\'' || rest_.front() == '"') return {trimmed(take_quoted()), true};
  std::size_t length = 0;
  for (; length < rest_.size(); ++length) {
    const char byte = rest_[length];
    if (byte == ',' || byte == '{' || byte == '}' || byte == '%') break;
    if (ends_at_blank && (byte == ' ' || byte == '\t')) break;
  }
  const std::string_view token = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return {trimmed(token)};
}

std::string_view ArffLine::take_quoted() {
  unquoted_.clear();
  for (std::size_t i = 1; i < rest_.size(); ++i) {
    char byte = rest_[i];
    if (byte == rest_.front()) {
      rest_.remove_prefix(i + 1);
      return unquoted_;
    }
    if (byte == '\\' && i + 1 < rest_.size()) {
      byte = rest_[++i];
      byte = byte == 'n' ? '\n' : byte == 'r' ? '\r' : byte == 't' ? '\t' : byte;
    }
    unquoted_ += byte;
  }
  refuse("a quote opens here and is not closed on its line",
         "close it, and write a quote within a value as \\'");
}

}  // namespace cleave::files
