#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

inline constexpr std::size_t page_width = 100;

// The text with each control character spelled out, as in "\n" or "\x1b".
std::string visible(std::string_view text);

// The terminal columns that the text takes: two for each wide character.
std::size_t display_width(std::string_view text);

// At most `width` columns of the text, with "…" in place of its middle.
std::string shortened(std::string_view text, std::size_t width);

// The text broken at spaces into lines of at most `width` columns, where its words allow.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

// "a", "a and b", "a, b and c", or beyond `most` names "a, b and 7 others".
std::string listed(std::span<const std::string> names, std::size_t most = 5);

// The text with a capital at its start and a full stop at its end.
std::string sentence(std::string text);

// The fewest digits that read back as the number.
void append_digits(std::string& text, double number);

// "1 fold" or "3 folds".
std::string counted(std::size_t count, std::string_view noun);

// Its letters of any script and digits, with dashes between: safe in a path, a shell and LaTeX's references.
std::string slug(std::string_view text);

// Users' text, safe to place in a document of each kind.
std::string escape_markdown(std::string_view text);
std::string escape_latex(std::string_view text);
std::string escape_html(std::string_view text);

}  // namespace cleave
