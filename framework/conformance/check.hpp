#pragma once

#include "config/experiment.hpp"

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cleave::conformance {

// The plugin under test, with the values it is tested with.
struct Subject {
  const Registry& registry;
  Component component;

  const Plugin& plugin() const { return *component.plugin; }
  Subject with(const std::string& parameter, const Value& value) const;
  // Throws Skipped if a required parameter has no value.
  const Component& complete() const;
};

// A check throws this if it does not apply. Any other exception fails it.
struct Skipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Fails the check with `problem` unless the condition holds.
void demand(bool condition, const std::string& problem);

struct Check {
  std::string name;
  std::string remedy;
  std::function<void(const Subject&)> run;
};

// Uses the plugin in the ordinary way on problem number `variant`, checks the answer, and returns it as
// numbers. All calls of one Exercise share one instance of the plugin.
using Exercise = std::function<std::vector<double>(std::size_t variant)>;
using Prepare = Exercise (*)(const Subject&);

Check declarations_check();
// Repeatability, threads and parameter values, which every kind is held to.
std::vector<Check> shared_checks(Prepare prepare);

std::vector<Check> classifier_checks();  // also for wrappers
std::vector<Check> dataset_checks();
std::vector<Check> metric_checks();
std::vector<Check> split_checks();

}  // namespace cleave::conformance
