#pragma once

#include "config/experiment.hpp"
#include "support/scratch.hpp"

#include <catch2/catch.hpp>

namespace cleave::testing {

using Catch::Contains;
using Names = std::vector<std::string>;

// Reads configs as e.yaml, beside an empty d.csv, with the plugins `probe` and `wrap` loaded.
struct Configs {
  Configs() : registry(Registry::standard({build_path("lib/test-plugins/probes.so")})) {
    scratch.write("d.csv", "");
  }

  Experiment read(const std::string& text) {
    return read_experiment(scratch.write("e.yaml", text), registry);
  }

  // The method stands on line 3, from column 6.
  static std::string with_method(const std::string& method) {
    return "datasets: {d: d.csv}\nmethods:\n  m: " + method + "\n";
  }
  // The text stands on line 4.
  static std::string with_line(const std::string& line) { return with_method("probe") + line + "\n"; }
  static std::string with_dataset(const std::string& dataset) {
    return "methods: {m: probe}\ndatasets:\n  d: " + dataset + "\n";
  }

  Value value_of(const std::string& parameter, const std::string& yaml) {
    const Experiment experiment = read(with_method("{probe: {" + parameter + ": " + yaml + "}}"));
    return Value(experiment.methods.at(0).candidates.at(0).chain.at(0).values).at(parameter);
  }

  // The error, from after the file's name.
  std::string refusal(const std::string& text) {
    try {
      read(text);
    } catch (const InputError& error) {
      const std::string file = scratch / "e.yaml";
      REQUIRE_THAT(error.what(), Catch::StartsWith(file));
      return std::string(error.what()).substr(file.size());
    }
    return "accepted";
  }

  Scratch scratch;
  Registry registry;
};

template <class Specs>
Names names_of(const Specs& specs) {
  Names names;
  for (const auto& spec : specs) names.push_back(spec.name);
  return names;
}

inline auto at(const std::string& place, const std::string& words) {
  return Catch::Predicate<std::string>(
      [=](const std::string& error) {
        return error.starts_with(place) && error.find(words) != std::string::npos;
      },
      "starts with " + place + " and has: " + words);
}

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace cleave::testing
