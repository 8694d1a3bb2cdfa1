#pragma once

#include <cleave/errors.hpp>
#include <cleave/input.hpp>

#include <string>
#include <string_view>

namespace cleave::files {

// Reads the tokens of one line of an ARFF file. A % outside quotes starts a comment.
class ArffLine {
 public:
  struct Token {
    std::string_view text;  // trimmed, and valid until the next token is taken
    bool quoted = false;
  };

  ArffLine(const Input& text, std::string_view line, std::size_t number)
      : text_(text), rest_(line), number_(number) {}

  bool at_end();
  bool next_is(char mark);
  bool take(char mark);

  // Those outside quotes, before a comment or a brace.
  std::size_t count_commas() const;

  // A quoted text, or the text up to a blank, a comma or a brace.
  Token take_word() { return take_token(true); }
  // The same, but it may hold blanks.
  Token take_phrase() { return take_token(false); }

  [[noreturn]] void refuse(std::string_view problem, std::string_view remedy = {}) const {
    throw InputError({text_.file, number_}, problem, remedy);
  }

 private:
  Token take_token(bool ends_at_blank);
  std::string_view take_quoted();

  const Input& text_;
  std::string_view rest_;
  std::size_t number_;
  std::string unquoted_;
};

}  // namespace cleave::files
