#include "arff_header.hpp"

#include "arff_line.hpp"

#include <fmt/core.h>

namespace cleave::files {
namespace {

void declare_values(ArffLine line, bool as_phrases, Words& words, Attribute& attribute) {
  while (!line.take('}')) {
    if (line.at_end() || line.next_is('{')) {
      line.refuse(fmt::format("the values of {} lack their closing brace", shown(attribute.name)),
                  "close the list on its line, and quote a value that holds % or a brace");
    }
    const double cell = words.cell((as_phrases ? line.take_phrase() : line.take_word()).text);
    if (attribute.values.empty()) attribute.omitted = cell;
    attribute.values.emplace(words.word(cell), cell);
    line.take(',');
  }
}

Attribute read_attribute(ArffLine& line, Words& words) {
  Attribute attribute{std::string(line.take_word().text)};
  if (line.take('{')) {
    attribute.type = Attribute::Type::nominal;
    // To Weka a blank separates values. Other programs leave blanks unquoted, so both readings are declared.
    if (line.count_commas() > 0) declare_values(line, true, words, attribute);
    declare_values(line, false, words, attribute);
    return attribute;
  }
  const std::string word = folded(line.take_word().text);
  const std::string type = word.substr(0, word.find('['));  // KEEL adds a range
  if (type == "string" || type == "date") {
    attribute.type = type == "date" ? Attribute::Type::date : Attribute::Type::string;
    attribute.omitted = missing_cell;
    if (type == "date") attribute.pattern = DatePattern(line.take_phrase().text);
    if (!attribute.pattern.is_supported()) {
      line.refuse(fmt::format("the date format {} is not supported", shown(attribute.pattern.text())),
                  "write it with the letters y, M, d, E, H, h, a, m, s, S and Z, or declare a string");
    }
  } else if (type == "relational") {
    line.refuse(fmt::format("the attribute {} is relational, and multi-instance data is not supported",
                            shown(attribute.name)),
                "flatten it first, as with Weka's MultiInstanceToPropositional filter");
  } else if (type != "numeric" && type != "real" && type != "integer") {
    line.refuse(fmt::format("the attribute {} has the unknown type {}", shown(attribute.name), shown(word)),
                "use numeric, string, date or a list such as {yes, no}, and quote a name that has blanks");
  }
  return attribute;
}

}  // namespace

std::vector<Attribute> read_arff_header(const Input& text, Place& place, Words& words) {
  std::vector<Attribute> attributes;
  while (place.offset < text.bytes.size()) {
    const std::size_t number = place.line;
    const std::string_view content = take_line(text, place);
    ArffLine line(text, content, number);
    if (line.at_end() || line.next_is('#')) continue;
    const std::string keyword = folded(line.take_word().text);
    if (keyword == "@data" && !attributes.empty()) return attributes;
    if (keyword == "@attribute") {
      attributes.push_back(read_attribute(line, words));
      if (attributes.size() > max_columns) check_shape({text.file, number}, 0, attributes.size());
    } else if (keyword != "@relation" && keyword != "@inputs" && keyword != "@outputs" &&
               keyword != "@output") {
      line.refuse(fmt::format("expected @attribute here, not {}", shown(content)),
                  "an ARFF file has @relation, @attribute lines, @data and then its rows");
    }
  }
  throw InputError({text.file}, "there is no @data line", "check that the file is complete");
}

}  // namespace cleave::files
