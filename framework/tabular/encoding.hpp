#pragma once

#include <cleave/dataset.hpp>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace cleave::tabular {

// A column of `text` gives a feature for each value, and one of `words` for each word.
// From label to per, in the order of side_tables.
enum class Role : std::uint8_t { number, text, words, date, label, group, fold, time, weight, per, left_out };

// What became of one column of the training file.
struct ColumnUse {
  Role role = Role::number;
  bool has_missing_value = false;  // text: "missing" is a value, the last
  std::uint8_t ngrams = 1;         // words: the most that one feature counts together
  ColumnRules::DateOrder date_order = ColumnRules::DateOrder::detect;
  std::vector<std::string> values{};  // text and words: each is one feature
  const char* reason = "";            // why it is left out, or a doubt about its use

  bool gives_features() const { return role < Role::label; }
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
  std::vector<std::uint32_t> features_of(std::initializer_list<Role> roles) const;
};

const char* role_name(Role role);

Value save_encoding(const Encoding& encoding);
Encoding load_encoding(const Value& saved);

}  // namespace cleave::tabular
