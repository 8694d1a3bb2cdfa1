// Tables for programs: CSV and JSON.

#include "analysis/json.hpp"
#include "analysis/table_formats.hpp"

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

void print_csv_row(std::ostream& out, const std::vector<Cell>& row, std::size_t columns) {
  std::string line;
  for (std::size_t column = 0; column < columns; ++column) {
    if (column > 0) line += ',';
    const Value value = plain_value(row, column);
    if (value.is_text()) append_csv_field(line, value.text());
    if (value.is_number() && !std::isnan(value.number())) line += fmt::format("{}", value.number());
  }
  out << line << '\n';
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

void print_csv(std::ostream& out, const TextTable& table) {
  print_csv_row(out, {table.header.begin(), table.header.end()}, table.header.size());
  for (const auto& row : table.rows) print_csv_row(out, row, table.header.size());
}

void print_json_rows(std::ostream& out, const TextTable& table) {
  std::vector<std::string> keys;
  keys.reserve(table.header.size());
  for (const std::string& name : table.header)
    keys.push_back((keys.empty() ? "" : ", ") + json_text(name) + ": ");
  out << '[';
  for (const auto& row : table.rows) {
    std::string line = &row == table.rows.data() ? "\n  {" : ",\n  {";
    for (std::size_t column = 0; column < keys.size(); ++column) {
      line.append(keys[column]).append(json_text(plain_value(row, column)));
    }
    out << line << '}';
  }
  out << (table.rows.empty() ? "]" : "\n]");
}

}  // namespace cleave
