#include "output/text.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>
#include <utility>

namespace cleave {
namespace {

using Replacements = std::initializer_list<std::pair<char, std::string_view>>;

// Visible text with some characters replaced, and a backslash put before some others.
std::string escaped(std::string_view text, Replacements replacements, std::string_view backslashed = {}) {
  std::string result;
  for (const char c : visible(text)) {
    const auto* found = std::find_if(replacements.begin(), replacements.end(),
                                     [c](const auto& replacement) { return replacement.first == c; });
    if (found != replacements.end()) {
      result += found->second;
      continue;
    }
    if (backslashed.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

}  // namespace

std::string visible(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // Terminals obey U+0080 to U+009F too.
    const bool upper_control =
        byte == 0xC2 && i + 1 < text.size() && (static_cast<unsigned char>(text[i + 1]) & 0xE0U) == 0x80U;
    if (byte == '\n') {
      result += "\\n";
    } else if (byte == '\t') {
      result += "\\t";
    } else if (byte < 0x20 || byte == 0x7F || upper_control) {
      if (upper_control) ++i;
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[i]));
    } else {
      result += text[i];
    }
  }
  return result;
}

// fmt knows the widths, and shows them in the padding that it adds.
std::size_t display_width(std::string_view text) {
  const std::size_t field = 2 * text.size() + 1;
  return field - (fmt::formatted_size("{:<{}}", text, field) - text.size());
}

std::string shortened(std::string_view text, std::size_t width) {
  if (display_width(text) <= width) return std::string(text);
  const std::size_t half = (width - 1) / 2;
  const std::size_t most_bytes = std::min(text.size(), 4 * half);
  std::size_t head = std::min(most_bytes, text.size() - 1);
  while (head > 0 && (continues_character(text[head]) || display_width(text.substr(0, head)) > half)) --head;
  std::string_view tail = text.substr(text.size() - most_bytes);
  while (!tail.empty() && (continues_character(tail.front()) || display_width(tail) > half)) {
    tail.remove_prefix(1);
  }
  return fmt::format("{}…{}", text.substr(0, head), tail);
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines(1);
  std::size_t used = 0;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    const std::size_t columns = display_width(word);
    if (used > 0 && used + 1 + columns > width) {
      lines.emplace_back();
      used = 0;
    } else if (used > 0) {
      lines.back() += ' ';
      ++used;
    }
    lines.back() += word;
    used += columns;
  }
  return lines;
}

std::string listed(std::span<const std::string> names, std::size_t most) {
  const std::size_t shown = names.size() > most ? most - 1 : names.size();
  std::string result;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) result += i + 1 == names.size() ? " and " : ", ";
    result += names[i];
  }
  if (shown < names.size()) result += fmt::format(" and {} others", names.size() - shown);
  return result;
}

std::string sentence(std::string text) {
  if (text.empty()) return text;
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text.ends_with('.') ? text : text + '.';
}

void append_digits(std::string& text, double number) {
  std::array<char, 32> digits{};
  text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string slug(std::string_view text) {
  std::string result;
  for (const char c : visible(text)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 || std::isalnum(byte) != 0 || c == '_') {
      result += static_cast<char>(std::tolower(byte));
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  return result.substr(0, result.find_last_not_of('-') + 1);
}

std::string escape_markdown(std::string_view text) {
  return escaped(text, {{'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}}, "\\`*_[]|~#$");
}

// The braces keep a row's first "[" or "*" from being read as an argument of the "\\" before it.
std::string escape_latex(std::string_view text) {
  std::string result = escaped(text,
                               {{'\\', "\\textbackslash{}"},
                                {'~', "\\textasciitilde{}"},
                                {'^', "\\textasciicircum{}"},
                                {'`', "\\textasciigrave{}"},
                                {'<', "\\textless{}"},
                                {'>', "\\textgreater{}"},
                                {'|', "\\textbar{}"},
                                {'[', "{[}"},
                                {']', "{]}"},
                                {'*', "{*}"}},
                               "&%$#_{}");
  for (auto dash = result.find("--"); dash != std::string::npos; dash = result.find("--", dash)) {
    result.insert(dash + 1, "{}");
  }
  return result;
}

std::string escape_html(std::string_view text) {
  return escaped(text, {{'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}, {'"', "&quot;"}, {'\'', "&#39;"}});
}

}  // namespace cleave
