#pragma once

#include <cleave/cells.hpp>
#include <cleave/input.hpp>
#include <cleave/sparse_cells.hpp>

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::files {

// LABEL [qid:QUERY] INDEX:VALUE ... [# comment]
class SparseLine {
 public:
  SparseLine(const Input& text, std::string_view line, std::size_t number)
      : text_(text), number_(number), rest_(trimmed(line.substr(0, line.find('#')))) {
    // Rows to predict may have no label.
    if (next_token().find(':') == std::string_view::npos) label_ = take_token();
    if (rest_.starts_with("qid:")) query_ = take_token().substr(4);
  }

  double label(Words& words) const {
    if (label_.find(',') != std::string_view::npos) {
      refuse(fmt::format("the row has several labels, {}", shown(label_)),
             "give each row one class: multi-label data is not supported");
    }
    return name_in(label_, "label", words);
  }

  double query(Words& words) const { return name_in(query_, "qid", words); }

  // Moves to the next pair's value, which must then be taken or skipped.
  bool take_index(std::size_t& index) {
    if (rest_.empty()) return false;
    index = 0;
    std::size_t digits = 0;
    for (; digits < rest_.size() && rest_[digits] >= '0' && rest_[digits] <= '9'; ++digits) {
      index = std::min(10 * index + static_cast<std::size_t>(rest_[digits] - '0'), max_sparse_columns + 1);
    }
    if (digits == 0 || digits == rest_.size() || rest_[digits] != ':') {
      refuse(fmt::format("{} is not INDEX:VALUE", shown(next_token())), "write a row as in: 1 3:0.5 7:2");
    }
    if (index > max_sparse_columns) {
      refuse(fmt::format("the index in {} is past the limit of {} columns", shown(next_token()),
                         max_sparse_columns),
             "correct it, or renumber, select or hash the features first");
    }
    rest_.remove_prefix(digits + 1);
    return true;
  }

  double take_value() {
    double value = 0;
    const char* const end = rest_.data() + rest_.size();
    const char* const after = fast_float::from_chars(rest_.data(), end, value).ptr;
    if (after == rest_.data() || (after != end && !is_blank(*after)) || std::isnan(value))
      return number_in(take_token(), "value");
    advance(static_cast<std::size_t>(after - rest_.data()));
    return value;
  }

  void skip_value() { take_token(); }

  [[noreturn]] void refuse(std::string_view problem, std::string_view remedy) const {
    throw InputError({text_.file, number_}, problem, remedy);
  }

 private:
  static bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

  std::string_view next_token() const {
    return {rest_.begin(), std::find_if(rest_.begin(), rest_.end(), [](char c) { return is_blank(c); })};
  }

  void advance(std::size_t bytes) {
    while (bytes < rest_.size() && is_blank(rest_[bytes])) ++bytes;
    rest_.remove_prefix(bytes);
  }

  std::string_view take_token() {
    const std::string_view token = next_token();
    advance(token.size());
    return token;
  }

  double number_in(std::string_view token, const char* what) const {
    if (const std::optional<double> number = parse_number(token)) return *number;
    if (!token.empty() && is_missing_marker(token)) return missing_cell;
    refuse(fmt::format("the {} {} is not a number", what, shown(token)),
           "LIBSVM's format holds only numbers, as in: 1 3:0.5 7:2");
  }

  double name_in(std::string_view token, const char* what, Words& words) const {
    const double number = token.empty() ? missing_cell : number_in(token, what);
    return may_lose_digits(number) ? words.cell(token) : number;
  }

  const Input& text_;
  std::size_t number_;
  std::string_view rest_;
  std::string_view label_;
  std::string_view query_;
};

}  // namespace cleave::files
