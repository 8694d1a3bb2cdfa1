#pragma once

#include <string>
#include <string_view>

namespace cleave {

// The words of a text in lower case, each followed by one blank. A word is a run of two or more letters,
// digits, underscores and the marks that combine with them. In a script written without spaces, each
// character with its marks is a word. The text's accents should be composed; a byte that is not UTF-8 parts
// words.
std::string words_of(std::string_view text);

}  // namespace cleave
