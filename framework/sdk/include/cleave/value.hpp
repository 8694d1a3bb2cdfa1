#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace cleave {

// A parameter's value or a piece of a saved model: what JSON can hold. Maps keep their order.
// The accessors throw InputError when the value is of another type.
class Value {
 public:
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<std::string, Value>>;

  Value() = default;
  Value(bool flag) : data_(flag) {}
  template <class Number>
  Value(Number number) requires(std::integral<Number> || std::floating_point<Number>)
      : data_(static_cast<double>(number)) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(List list) : data_(std::move(list)) {}
  Value(Map map) : data_(std::move(map)) {}

  bool is_null() const { return std::holds_alternative<std::monostate>(data_); }
  bool is_flag() const { return std::holds_alternative<bool>(data_); }
  bool is_number() const { return std::holds_alternative<double>(data_); }
  bool is_text() const { return std::holds_alternative<std::string>(data_); }
  bool is_list() const { return std::holds_alternative<List>(data_); }
  bool is_map() const { return std::holds_alternative<Map>(data_); }
  bool is_word(std::string_view word) const { return is_text() && text() == word; }

  bool flag() const;
  double number() const;
  std::size_t count() const;  // a whole number, not negative
  const std::string& text() const;
  const List& list() const;
  const Map& map() const;
  std::vector<double> numbers() const;
  std::vector<std::string> texts() const;

  const Value* find(std::string_view key) const;
  const Value& at(std::string_view key) const;

  // YAML's flow style, with numbers in shortest form. Equal values, and only those, print alike.
  std::string to_string() const;

  bool operator==(const Value& other) const;

 private:
  std::variant<std::monostate, bool, double, std::string, List, Map> data_;
};

template <class Items>
Value list_value(const Items& items) {
  return Value::List(items.begin(), items.end());
}

}  // namespace cleave
