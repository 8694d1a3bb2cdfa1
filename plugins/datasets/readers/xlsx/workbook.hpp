#pragma once

// What a workbook's sheets have in common.

#include "package.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cleave::readers {

struct SheetEntry {
  std::string name;
  std::string part;
  bool hidden = false;
};

struct Workbook {
  explicit Workbook(Package& package);

  std::vector<SheetEntry> sheets;
  std::vector<std::string> strings;
  std::vector<bool> date_styles;  // for each style, whether it shows a number as a date or a time
  bool counts_from_1904 = false;
  bool awaits_calculation = false;  // its writer asks for all formulas to be worked out when it is opened

  // A serial number as a date, if it is in the calendar's range.
  std::optional<std::string> date(double serial) const;
};

// Collects a string from its runs, without the guides to its pronunciation.
class RichText {
 public:
  void open(std::string_view name);
  void close(std::string_view name);
  void characters(std::string_view piece);
  std::string take();

 private:
  std::string text_;
  bool in_text_ = false;
  bool in_guide_ = false;
};

// The whole text as a count, or nothing.
std::optional<std::size_t> parse_count(std::string_view text, int base = 10);

}  // namespace cleave::readers
