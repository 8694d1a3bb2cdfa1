#include "output/terminal.hpp"

#include "output/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace cleave {

std::streamsize VisibleOutput::xsputn(const char* bytes, std::streamsize count) {
  const std::string text = std::exchange(held_, {}).append(bytes, static_cast<std::size_t>(count));
  std::string_view rest = text;
  if (rest.ends_with('\xC2')) {
    held_ = rest.back();
    rest.remove_suffix(1);
  }
  std::string shown;
  while (!rest.empty()) {
    const std::size_t end = std::min(rest.find_first_of("\n\t"), rest.size());
    shown.append(visible(rest.substr(0, end))).append(rest.substr(end, 1));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  const auto size = static_cast<std::streamsize>(shown.size());
  return target_->sputn(shown.data(), size) == size ? count : 0;
}

VisibleOutput::int_type VisibleOutput::overflow(int_type byte) {
  if (byte == traits_type::eof()) return traits_type::not_eof(byte);
  const char character = traits_type::to_char_type(byte);
  return xsputn(&character, 1) == 1 ? byte : traits_type::eof();
}

TerminalGuard::TerminalGuard() {
  if (isatty(STDOUT_FILENO) != 0) output_ = std::make_unique<VisibleOutput>(std::cout);
  if (isatty(STDERR_FILENO) != 0) errors_ = std::make_unique<VisibleOutput>(std::cerr);
}

}  // namespace cleave
