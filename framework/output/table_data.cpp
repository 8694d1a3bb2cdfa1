// Tables for programs: CSV and JSON.

#include "output/json.hpp"
#include "output/table_formats.hpp"
#include "output/text.hpp"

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

void append_csv_cell(std::string& line, const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return append_csv_field(line, *text);
  const Value value = std::visit(PlainValue{}, cell);
  if (value.is_number() && !std::isnan(value.number())) append_digits(line, value.number());
}

}  // namespace

// A semicolon or tab is quoted too, since some locales' spreadsheets split at it.
void append_csv_field(std::string& line, std::string_view text) {
  const bool quoted = std::any_of(text.begin(), text.end(), [](char c) {
    return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
  });
  if (quoted) line += '"';
  if (is_formula(text)) line += '\'';
  if (!quoted) return void(line += text);
  for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  line += '"';
}

void append_csv_row(std::string& lines, std::span<const Cell> row, std::size_t columns) {
  for (std::size_t column = 0; column < columns; ++column) {
    if (column > 0) lines += ',';
    if (column < row.size()) append_csv_cell(lines, row[column]);
  }
  lines += '\n';
}

RecordWriter::RecordWriter(std::ostream& out, const std::vector<std::string>& header, TableFormat format)
    : out_(out), json_(format == TableFormat::json) {
  for (const std::string& name : header)
    keys_.push_back((keys_.empty() ? "" : ", ") + json_text(name) + ": ");
  if (json_) {
    out << '[';
  } else {
    write({header.begin(), header.end()});
  }
}

void RecordWriter::write(const std::vector<Cell>& row) {
  line_.clear();
  if (json_) {
    line_ += rows_++ == 0 ? "\n  {" : ",\n  {";
    for (std::size_t column = 0; column < keys_.size(); ++column)
      append_json(line_ += keys_[column],
                  column < row.size() ? std::visit(PlainValue{}, row[column]) : Value());
    line_ += '}';
  } else {
    append_csv_row(line_, row, keys_.size());
  }
  out_ << line_;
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
