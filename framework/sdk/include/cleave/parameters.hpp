#pragma once

#include <cleave/value.hpp>

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace cleave {

struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool excludes_low = false;
};

inline constexpr Range positive{.low = 0, .excludes_low = true};
inline constexpr Range non_negative{.low = 0};

// One parameter's declaration. Validation, `cleave plugins`, the schema and the reference all come from it.
struct Parameter {
  enum class Type {
    flag,
    integer,
    number,
    word,       // only one of `words`
    text,       // any scalar, as typed: a class called `no` or `1.0` stays text
    path,       // text, resolved against the config's folder
    text_list,  // a single scalar counts as a list of one
    number_list,
    matrix,         // a list of equally long number lists
    class_numbers,  // a map from a class's name to a number
    text_rows,      // a list of text lists
    metric,         // the name of a metric, for Protocol::metric
    // Any map, with its scalars as typed and its nulls null. Each entry may have its own grid or tune list,
    // and one called `path` is a path.
    settings,
  };

  std::string name;
  Type type = Type::number;
  Value fallback{};                  // the default; null means "not set"
  Range range{};                     // for each number in the value
  std::vector<std::string> words{};  // accepted besides the type, such as "auto"
  bool required = false;
  std::string help{};
  std::size_t own_candidates = 0;  // the most that the plugin gives for {tune: auto}; 0 if it gives none
  bool keeps_quotes =
      false;  // of settings: a quoted scalar that would read as a number, flag or None is "\"3\""
};

// Handed to a plugin's constructor, where each call both declares a parameter and gives its value.
// The registry learns the declarations by constructing the plugin once with no values, so a constructor
// must make the same calls every time. It throws InputError for values that do not go together.
class Parameters {
 public:
  Parameters() = default;
  explicit Parameters(Value::Map validated_values) : values_(std::move(validated_values)) {}

  Value value(Parameter declaration);
  bool flag(std::string name, bool fallback, std::string help);
  double number(std::string name, double fallback, Range range, std::string help);
  std::size_t count(std::string name, std::size_t fallback, Range range, std::string help);

  // One of several words, of which the first is the default.
  template <class Choice>
  Choice choice(std::string name, std::initializer_list<std::pair<const char*, Choice>> choices,
                std::string help) {
    std::vector<std::string> words;
    for (const auto& entry : choices) words.emplace_back(entry.first);
    return choices.begin()[word_index(std::move(name), std::move(words), std::move(help))].second;
  }

  // Lets a declared parameter take {tune: auto}, for which the plugin's `candidates` gives at most `most`.
  void offer_candidates(const std::string& name, std::size_t most);

  const std::vector<Parameter>& declared() const { return declared_; }

 private:
  std::size_t word_index(std::string name, std::vector<std::string> words, std::string help);

  Value::Map values_;
  std::vector<Parameter> declared_;
};

}  // namespace cleave
