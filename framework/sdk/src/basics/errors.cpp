#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace cleave {
namespace {

std::string located_message(const Location& where, std::string_view problem, std::string_view remedy) {
  std::string message = where.file;
  if (where.line > 0) message += fmt::format(":{}", where.line);
  if (where.line > 0 && where.column > 0) message += fmt::format(":{}", where.column);
  if (!message.empty()) message += ": ";
  message += problem;
  if (!remedy.empty()) message += fmt::format("\n  {}", remedy);
  return message;
}

// Insertions, deletions, changes and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i])) == std::tolower(static_cast<unsigned char>(b[j]));
  };
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i - 1, j - 1) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i - 1, j - 2) && same(i - 2, j - 1))
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

InputError::InputError(const Location& where, std::string_view problem, std::string_view remedy)
    : std::runtime_error(located_message(where, problem, remedy)) {}

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t longest_word = 200;
  if (typed.size() > longest_word) return {};
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3 + 1) + (typed.size() > 4 ? 1 : 0);
  for (const std::string& word : known) {
    if (word.size() > longest_word) continue;
    const std::size_t distance = edit_distance(typed, word);
    if (distance < least) {
      least = distance;
      nearest = &word;
    }
  }
  return nearest == nullptr ? std::string() : fmt::format("did you mean '{}'?", *nearest);
}

}  // namespace cleave
