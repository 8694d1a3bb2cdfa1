#pragma once

#include <cleave/dataset.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cleave::tabular {

// From label to per, in the order of side_tables.
enum class Role : std::uint8_t { number, text, date, label, group, fold, time, weight, per, left_out };

// What became of one column of the training file.
struct ColumnUse {
  Role role = Role::number;
  bool has_missing_value = false;  // text: "missing" is a value, the last
  ColumnRules::DateOrder date_order = ColumnRules::DateOrder::detect;
  std::vector<std::string> values{};  // text: each is one feature
  const char* reason = "";            // why it is left out

  bool gives_features() const { return role == Role::number || role == Role::text || role == Role::date; }
  std::size_t features() const;
};

// How the training file's columns became features. Other files are read by it, and cannot change it.
struct Encoding {
  Precedent precedent;
  std::vector<ColumnUse> uses;
  std::vector<std::string> classes{};
  bool accept_lookalikes = true;  // of values and labels
  bool transposed = false;        // the file had a row for each of these columns but the first
  std::vector<std::string>
      header_words{};  // of further header lines, by which another file's are known; rising

  std::string name(std::size_t column) const;  // x1, x2... where the file gives none
  std::optional<std::size_t> find(Role role) const;
  std::size_t features() const;
  std::vector<std::string> feature_names() const;
  std::vector<std::uint32_t> value_features() const;  // those that stand for a text value
};

const char* role_name(Role role);

Value save_encoding(const Encoding& encoding);
Encoding load_encoding(const Value& saved);

}  // namespace cleave::tabular
