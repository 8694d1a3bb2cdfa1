#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cleave::files {

// A date attribute's format, such as yy/MM/dd, in the letters of Java's SimpleDateFormat.
class DatePattern {
 public:
  explicit DatePattern(std::string_view pattern = {});

  const std::string& text() const { return text_; }
  bool is_supported() const;

  // The date with its year first, as the table rules read it. Nothing if it does not fit the pattern.
  std::optional<std::string> rewritten(std::string_view date) const;

 private:
  // A run of one letter, or with no count a character that stands for itself.
  struct Piece {
    char letter = 0;
    std::size_t count = 0;
  };

  std::string text_;
  std::vector<Piece> pieces_;
};

}  // namespace cleave::files
