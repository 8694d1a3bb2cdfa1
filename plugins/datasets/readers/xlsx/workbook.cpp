#include "workbook.hpp"

#include <cleave/cells.hpp>
#include <cleave/dates.hpp>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

namespace cleave::readers {
namespace {

struct SheetList : XmlHandler {
  Workbook& book;
  std::map<std::string, std::string, std::less<>> parts;  // of the worksheets, by their ids

  explicit SheetList(Workbook& filled) : book(filled) {}

  void open(const XmlElement& element) override {
    if (element.name == "workbookPr" && element.is_set("date1904")) book.counts_from_1904 = true;
    if (element.name == "calcPr") book.awaits_calculation = element.is_set("fullCalcOnLoad");
    const auto found = element.name == "sheet" ? parts.find(element["id"]) : parts.end();
    if (found == parts.end()) return;
    const std::string_view state = element["state"];
    book.sheets.push_back(
        {std::string(element["name"]), found->second, !state.empty() && state != "visible"});
  }
};

struct StringList : XmlHandler {
  std::vector<std::string> strings;
  RichText text;

  void open(const XmlElement& element) override { text.open(element.name); }
  void characters(std::string_view piece) override { text.characters(piece); }
  void close(std::string_view name) override {
    text.close(name);
    if (name == "si") strings.push_back(text.take());
  }
};

// By its letters for days, months, years, hours or seconds. A duration, as in [h]:mm, stays a number.
bool is_date_format(std::string_view format) {
  const std::string code = folded(format);
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (std::string_view("dmyhs").find(code[i]) != std::string_view::npos) return true;
    if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else if (code[i] == '"' || code[i] == '[') {
      const std::size_t end = code.find(code[i] == '"' ? '"' : ']', i + 1);
      if (end == std::string::npos || (code[i] == '[' && code.find_first_not_of("hms", i + 1) == end)) break;
      i = end;
    }
  }
  return false;
}

bool is_built_in_date_format(std::size_t id) {
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 || (id >= 50 && id <= 58);
}

struct StyleList : XmlHandler {
  std::map<std::size_t, bool> own_formats;
  std::vector<bool> dates;
  std::string list;  // the one that is open

  void open(const XmlElement& element) override {
    if (element.name == "numFmts" || element.name == "cellXfs") list = element.name;
    const std::size_t id = parse_count(element["numFmtId"]).value_or(0);
    if (element.name == "numFmt" && list == "numFmts")
      own_formats[id] = is_date_format(element["formatCode"]);
    if (element.name == "xf" && list == "cellXfs")
      dates.push_back(own_formats.contains(id) ? own_formats[id] : is_built_in_date_format(id));
  }
  void close(std::string_view name) override {
    if (name == list) list.clear();
  }
};

}  // namespace

Workbook::Workbook(Package& package) {
  const std::vector<PartLink> roots = package.links_of("");
  const auto root = std::find_if(roots.begin(), roots.end(), [](const PartLink& link) {
    return link.kind == "officeDocument" && link.part.ends_with(".xml");
  });
  if (root == roots.end()) {
    throw InputError({package.file()}, "the file is a zip archive, but no .xlsx workbook",
                     "save it as .xlsx or CSV from the spreadsheet program");
  }
  SheetList sheet_list(*this);
  StringList string_list;
  StyleList style_list;
  for (const PartLink& link : package.links_of(root->part)) {
    if (link.kind == "worksheet") sheet_list.parts[link.id] = link.part;
    if (link.kind == "sharedStrings") package.read(link.part, string_list);
    if (link.kind == "styles") package.read(link.part, style_list);
  }
  package.read(root->part, sheet_list);
  strings = std::move(string_list.strings);
  date_styles = std::move(style_list.dates);
}

std::optional<std::string> Workbook::date(double serial) const {
  constexpr double last_day = 2'958'465;  // of the year 9999
  if (serial < 0 || serial > last_day) return std::nullopt;
  if (serial < 1) return time_text(serial);
  // The serial numbers of 1970-01-01. The usual count has a day 60, 1900-02-29, that never was.
  return date_text(serial - (counts_from_1904 ? 24107 : serial < 60 ? 25568 : 25569));
}

void RichText::open(std::string_view name) {
  if (name == "rPh") in_guide_ = true;
  in_text_ = (name == "t" || name == "v") && !in_guide_;
}

void RichText::close(std::string_view name) {
  if (name == "rPh") in_guide_ = false;
  in_text_ = false;
}

void RichText::characters(std::string_view piece) {
  if (in_text_) text_ += piece;
}

// Control characters, and the underscore before such a code, are written as in _x000D_.
std::string RichText::take() {
  std::string text;
  for (std::string_view rest = text_; !rest.empty();) {
    const bool coded = rest.starts_with("_x00") && rest.size() > 6 && rest[6] == '_';
    const std::size_t code = coded ? parse_count(rest.substr(4, 2), 16).value_or(0x80) : 0x80;
    const std::size_t length = code < 0x80 ? 7 : std::min(rest.size(), rest.find('_', 1));
    if (code < 0x80) {
      text += static_cast<char>(code);
    } else {
      text += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
  text_.clear();
  return text;
}

std::optional<std::size_t> parse_count(std::string_view text, int base) {
  std::size_t count = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), count, base);
  return result.ec == std::errc() && result.ptr == text.data() + text.size() ? std::optional(count)
                                                                             : std::nullopt;
}

}  // namespace cleave::readers
