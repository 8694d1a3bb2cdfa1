#include "csv_cursor.hpp"

#include <algorithm>

namespace cleave::files {

std::string_view CsvCursor::take_quoted() {
  const std::size_t first_line = line_;
  const std::string_view rest(at_ + 1, std::min(static_cast<std::size_t>(end_ - at_ - 1), max_line_bytes));
  std::size_t close = rest.find('"');
  const std::size_t first_quote = close;
  while (close != std::string_view::npos && rest.substr(close).starts_with("\"\""))
    close = rest.find('"', close + 2);
  if (close == std::string_view::npos) {
    fail(Fault::open_quote, first_line);
    at_ = end_;
    return {};
  }
  const std::string_view content = rest.substr(0, close);
  if (std::any_of(content.begin(), content.end(), [](char byte) { return byte <= '\r'; }))
    line_ += count_line_ends(content);
  at_ = rest.data() + close + 1;
  if (!ends_field(at_)) skip_padding();
  if (!ends_field(at_)) fail(Fault::text_after_quote, first_line);
  while (!ends_field(at_)) ++at_;
  if (close == first_quote) return content;
  unquoted_.clear();
  for (std::size_t i = 0; i < content.size(); i += content[i] == '"' ? 2 : 1) unquoted_ += content[i];
  return unquoted_;
}

void CsvCursor::fail(Fault fault, std::size_t line) {
  if (fault_ != Fault::none) return;
  fault_ = fault;
  fault_line_ = line;
}

}  // namespace cleave::files
