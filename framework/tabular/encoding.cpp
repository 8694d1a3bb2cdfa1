#include "tabular/encoding.hpp"

#include <cleave/sparse_cells.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace cleave::tabular {
namespace {

constexpr std::size_t encoding_version = 1;

// In the order of their enumerations.
constexpr std::array role_names{"number", "text", "words",  "date", "label",   "group",
                                "fold",   "time", "weight", "per",  "left out"};
constexpr std::array date_order_names{"auto", "day_first", "month_first"};

[[noreturn]] void refuse_encoding() {
  throw InputError("the model's description of its columns is damaged: fit the model again");
}

template <class Enum, std::size_t count>
Enum named(const std::array<const char*, count>& names, const Value& name) {
  const auto found = std::find(names.begin(), names.end(), name.text());
  if (found == names.end()) refuse_encoding();
  return static_cast<Enum>(found - names.begin());
}

Value save_use(std::size_t column, const ColumnUse& use) {
  Value::Map saved{{"column", column + 1}, {"role", role_name(use.role)}};
  if (use.role == Role::text) {
    saved.emplace_back("values", list_value(use.values));
    saved.emplace_back("missing_is_value", use.has_missing_value);
  }
  if (use.role == Role::words) {
    saved.emplace_back("ngrams", std::size_t{use.ngrams});
    saved.emplace_back("values", list_value(use.values));
  }
  if (use.role == Role::date) {
    saved.emplace_back("date_order", date_order_names.at(static_cast<std::size_t>(use.date_order)));
  }
  return saved;
}

ColumnUse load_use(const Value& saved) {
  ColumnUse use{named<Role>(role_names, saved.at("role"))};
  if (use.role == Role::text) {
    use.values = saved.at("values").texts();
    use.has_missing_value = saved.at("missing_is_value").flag();
  }
  if (use.role == Role::words) {
    use.ngrams = static_cast<std::uint8_t>(saved.at("ngrams").count());
    use.values = saved.at("values").texts();
  }
  if (use.role == Role::date) {
    use.date_order = named<ColumnRules::DateOrder>(date_order_names, saved.at("date_order"));
  }
  return use;
}

}  // namespace

const char* role_name(Role role) { return role_names.at(static_cast<std::size_t>(role)); }

std::size_t ColumnUse::features() const {
  if (role == Role::text || role == Role::words) return values.size() + (has_missing_value ? 1 : 0);
  return gives_features() ? 1 : 0;
}

std::string Encoding::name(std::size_t column) const {
  const bool has_name = !precedent.names.empty() && !precedent.names[column].empty();
  return has_name ? precedent.names[column] : 'x' + std::to_string(column + 1);
}

std::optional<std::size_t> Encoding::find(Role role) const {
  const auto found =
      std::find_if(uses.begin(), uses.end(), [&](const ColumnUse& use) { return use.role == role; });
  return found == uses.end() ? std::nullopt : std::optional<std::size_t>(found - uses.begin());
}

std::size_t Encoding::features() const {
  return std::accumulate(uses.begin(), uses.end(), std::size_t{0},
                         [](std::size_t sum, const ColumnUse& use) { return sum + use.features(); });
}

std::vector<std::string> Encoding::feature_names() const {
  std::vector<std::string> names;
  names.reserve(features());
  for (std::size_t column = 0; column < uses.size(); ++column) {
    const ColumnUse& use = uses[column];
    if (use.role == Role::number || use.role == Role::date) names.push_back(name(column));
    if (use.role != Role::text && use.role != Role::words) continue;
    const std::string prefix = name(column) + (use.role == Role::words ? ":" : "=");
    for (const std::string& value : use.values) names.push_back(prefix + value);
    if (use.has_missing_value) names.push_back(prefix + "(missing)");
  }
  return names;
}

std::vector<std::uint32_t> Encoding::features_of(std::initializer_list<Role> roles) const {
  std::vector<std::uint32_t> found;
  std::uint32_t feature = 0;
  for (const ColumnUse& use : uses) {
    for (std::size_t i = 0; i < use.features(); ++i, ++feature) {
      if (std::ranges::find(roles, use.role) != roles.end()) found.push_back(feature);
    }
  }
  return found;
}

// Columns of numbers, which may be many, are not listed under "uses".
Value save_encoding(const Encoding& encoding) {
  Value::List uses;
  for (std::size_t column = 0; column < encoding.uses.size(); ++column) {
    if (encoding.uses[column].role != Role::number) uses.push_back(save_use(column, encoding.uses[column]));
  }
  Value::Map saved;
  saved.emplace_back("version", encoding_version);
  saved.emplace_back("columns", encoding.uses.size());
  saved.emplace_back("names", list_value(encoding.precedent.names));
  saved.emplace_back("uses", std::move(uses));
  saved.emplace_back("classes", list_value(encoding.classes));
  saved.emplace_back("ignore_case", encoding.accept_lookalikes);
  saved.emplace_back("dialect", encoding.precedent.dialect);
  if (encoding.transposed) saved.emplace_back("transposed", true);
  if (!encoding.header_words.empty()) saved.emplace_back("header_words", list_value(encoding.header_words));
  return saved;
}

Encoding load_encoding(const Value& saved) {
  if (saved.at("version").count() != encoding_version) {
    throw InputError("the model describes its columns in a newer format: upgrade cleave");
  }
  const std::size_t columns = saved.at("columns").count();
  std::vector<std::string> names = saved.at("names").texts();
  if (columns > max_sparse_columns || (!names.empty() && names.size() != columns)) refuse_encoding();
  Encoding encoding{{std::move(names), saved.at("dialect")},
                    std::vector<ColumnUse>(columns),
                    saved.at("classes").texts(),
                    saved.at("ignore_case").flag()};
  if (const Value* transposed = saved.find("transposed")) encoding.transposed = transposed->flag();
  if (const Value* words = saved.find("header_words")) encoding.header_words = words->texts();
  for (const Value& use : saved.at("uses").list()) {
    const std::size_t column = use.at("column").count();
    if (column == 0 || column > columns) refuse_encoding();
    encoding.uses[column - 1] = load_use(use);
  }
  if (encoding.features() == 0) refuse_encoding();
  return encoding;
}

}  // namespace cleave::tabular
