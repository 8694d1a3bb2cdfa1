#include <cleave/errors.hpp>
#include <cleave/parameters.hpp>

#include <algorithm>

namespace cleave {

Value Parameters::value(Parameter declaration) {
  const Parameter& declared = declared_.emplace_back(std::move(declaration));
  for (const auto& entry : values_) {
    if (entry.first == declared.name) return entry.second;
  }
  return declared.fallback;
}

bool Parameters::flag(std::string name, bool fallback, std::string help) {
  return value({.name = std::move(name),
                .type = Parameter::Type::flag,
                .fallback = fallback,
                .help = std::move(help)})
      .flag();
}

double Parameters::number(std::string name, double fallback, Range range, std::string help) {
  return value({.name = std::move(name), .fallback = fallback, .range = range, .help = std::move(help)})
      .number();
}

std::size_t Parameters::count(std::string name, std::size_t fallback, Range range, std::string help) {
  range.low = std::max(range.low, 0.0);
  return value({.name = std::move(name),
                .type = Parameter::Type::integer,
                .fallback = fallback,
                .range = range,
                .help = std::move(help)})
      .count();
}

std::size_t Parameters::word_index(std::string name, std::vector<std::string> words, std::string help) {
  const Value first = words.at(0);
  const Value chosen = value({.name = std::move(name),
                              .type = Parameter::Type::word,
                              .fallback = first,
                              .words = std::move(words),
                              .help = std::move(help)});
  const std::vector<std::string>& known = declared_.back().words;
  const auto found = std::find(known.begin(), known.end(), chosen.text());
  if (found == known.end()) throw InputError(declared_.back().name + " cannot be " + chosen.to_string());
  return static_cast<std::size_t>(found - known.begin());
}

void Parameters::offer_candidates(const std::string& name, std::size_t most) {
  for (Parameter& parameter : declared_) {
    if (parameter.name == name) parameter.own_candidates = most;
  }
}

}  // namespace cleave
