// Tables for programs: CSV and JSON.

#include "output/json.hpp"
#include "output/table_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace cleave {
namespace {

struct PlainValue {
  Value operator()(std::monostate /*empty*/) const { return {}; }
  Value operator()(const Estimate& estimate) const { return estimate.value; }
  Value operator()(Probability probability) const { return probability.value; }
  Value operator()(const auto& plain) const { return plain; }
};

Value plain_value(const std::vector<Cell>& row, std::size_t column) {
  return column < row.size() ? std::visit(PlainValue{}, row[column]) : Value{};
}

bool is_unsigned_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() && text[0] != '-' && std::isfinite(number);
}

// A signed number is none, and nor is a sign alone, which some datasets use as a class.
bool is_formula(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  if (text.empty()) return false;
  if (text[0] == '+' || text[0] == '-') return text.size() > 1 && !is_unsigned_number(text.substr(1));
  return text[0] == '=' || text[0] == '@';
}

void append_csv_value(std::string& line, const Value& value) {
  if (value.is_text()) append_csv_field(line, value.text());
  if (value.is_number() && !std::isnan(value.number())) line += fmt::format("{}", value.number());
}

}  // namespace

// A semicolon or tab is quoted too, since some locales' spreadsheets split at it.
void append_csv_field(std::string& line, std::string_view text) {
  const bool quoted = std::any_of(text.begin(), text.end(), [](char c) {
    return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
  });
  if (quoted) line += '"';
  if (is_formula(text)) line += '\'';
  for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  if (quoted) line += '"';
}

RecordWriter::RecordWriter(std::ostream& out, const std::vector<std::string>& header, TableFormat format)
    : out_(out), json_(format == TableFormat::json) {
  for (const std::string& name : header) {
    const bool first = prefixes_.empty();
    prefixes_.push_back(json_ ? (first ? "" : ", ") + json_text(name) + ": " : first ? "" : ",");
  }
  if (json_) {
    out << '[';
  } else {
    write({header.begin(), header.end()});
  }
}

void RecordWriter::write(const std::vector<Cell>& row) {
  std::string line = !json_ ? "" : rows_++ == 0 ? "\n  {" : ",\n  {";
  for (std::size_t column = 0; column < prefixes_.size(); ++column) {
    line += prefixes_[column];
    if (json_) {
      line += json_text(plain_value(row, column));
    } else {
      append_csv_value(line, plain_value(row, column));
    }
  }
  out_ << line << (json_ ? '}' : '\n');
}

void RecordWriter::finish() {
  if (json_) out_ << (rows_ == 0 ? "]" : "\n]");
}

void print_records(std::ostream& out, const TextTable& table, TableFormat format) {
  RecordWriter writer(out, table.header, format);
  for (const auto& row : table.rows) writer.write(row);
  writer.finish();
}

}  // namespace cleave
