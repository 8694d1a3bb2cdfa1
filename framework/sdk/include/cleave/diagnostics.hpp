#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cleave {

// A fact about one fit, such as its rank or whether it converged.
struct Diagnostic {
  std::string key;
  std::variant<double, std::string> value;

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

// The key of the messages that the leaderboard shows. It alone may occur several times in a fit.
inline constexpr std::string_view attention_key = "attention";

}  // namespace cleave
