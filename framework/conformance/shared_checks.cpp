#include "config/values.hpp"
#include "conformance/check.hpp"

#include <cleave/classifier.hpp>
#include <cleave/dataset.hpp>
#include <cleave/metric.hpp>
#include <cleave/splits.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <future>
#include <latch>
#include <set>

namespace cleave::conformance {
namespace {

// Bit for bit, since stored results are taken to be repeatable; NaN then equals itself.
bool identical(const std::vector<double>& a, const std::vector<double>& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0);
}

void check_default(const Parameter& parameter) {
  if (parameter.fallback.is_null() || parameter.type == Parameter::Type::path) return;
  const std::string source = "the default";
  config::read_value(*config::parse_yaml(parameter.fallback.to_string(), source, false), parameter, {});
}

void check_declarations(const Subject& subject) {
  demand(!subject.plugin().summary.empty(), "it has no summary");
  std::set<std::string> names;
  for (const Parameter& parameter : subject.plugin().parameters) {
    demand(is_plugin_name(parameter.name), fmt::format("'{}' cannot name a parameter", parameter.name));
    demand(names.insert(parameter.name).second, parameter.name + " is declared twice");
    demand(!parameter.help.empty(), parameter.name + " has no help");
    check_default(parameter);
  }
}

// The values that a declaration lets through and that code most often overlooks.
std::vector<Value> edge_values(const Parameter& parameter) {
  constexpr double largest_tried = 100;  // a larger bound is often a count, and only slow
  std::vector<Value> values(parameter.words.begin(), parameter.words.end());
  if (parameter.type == Parameter::Type::flag) return {true, false};
  if (parameter.type != Parameter::Type::number && parameter.type != Parameter::Type::integer) return values;
  const Range& range = parameter.range;
  for (const double edge : std::set<double>{range.low, range.high, 0, -1}) {
    const bool admitted =
        (edge > range.low || (edge == range.low && !range.excludes_low)) && edge <= range.high;
    if (admitted && std::abs(edge) <= largest_tried) values.emplace_back(edge);
  }
  return values;
}

void check_same_declarations(const Subject& subject) {
  Parameters parameters(subject.component.values);
  std::visit([&parameters](const auto& factory) { factory(parameters); }, subject.plugin().factory);
  const std::vector<Parameter>& first = subject.plugin().parameters;
  demand(std::equal(first.begin(), first.end(), parameters.declared().begin(), parameters.declared().end(),
                    [](const Parameter& a, const Parameter& b) { return a.name == b.name; }),
         "the constructor declares other parameters than with its defaults");
}

void check_parameter_edges(const Subject& subject, Prepare prepare) {
  for (const Parameter& parameter : subject.complete().plugin->parameters) {
    for (const Value& value : edge_values(parameter)) {
      try {
        const Subject changed = subject.with(parameter.name, value);
        check_same_declarations(changed);
        prepare(changed)(0);
      } catch (const InputError&) {  // refused, as it may be
      } catch (const Infeasible&) {
      } catch (const std::exception& error) {
        demand(false, fmt::format("{}: {} is let through, and then {}", parameter.name, value.to_string(),
                                  error.what()));
      }
    }
  }
}

void check_repeatable(const Subject& subject, Prepare prepare) {
  const Exercise exercise = prepare(subject);
  const std::vector<double> first = exercise(0);
  exercise(1);
  demand(identical(first, exercise(0)), "the same input and seed gave another answer the second time");
  demand(identical(first, prepare(subject)(0)),
         "two instances gave different answers to the same input and seed");
}

void check_threads(const Subject& subject, Prepare prepare) {
  constexpr std::size_t threads = 8;
  constexpr std::size_t rounds = 3;
  const Exercise alone = prepare(subject);
  const Exercise shared = prepare(subject);
  std::vector<std::vector<double>> expected;
  for (std::size_t variant = 0; variant < threads; ++variant) expected.push_back(alone(variant));

  std::latch start(threads);
  std::vector<std::future<void>> workers;
  for (std::size_t variant = 0; variant < threads; ++variant) {
    workers.push_back(std::async(std::launch::async, [&, variant] {
      start.arrive_and_wait();
      for (std::size_t round = 0; round < rounds; ++round) {
        demand(identical(shared(variant), expected[variant]),
               "an answer changed when other threads were at work");
      }
    }));
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace

Check declarations_check() {
  return {
      "declarations",
      "give the plugin a summary, and each parameter a name of its own, help and a default that it accepts",
      check_declarations};
}

std::vector<Check> shared_checks(Prepare prepare) {
  const auto bound = [prepare](auto check) {
    return [=](const Subject& subject) { check(subject, prepare); };
  };
  return {
      {"repeatable",
       "keep nothing between calls, and draw random numbers only from cleave::Random(sample.seed()) or a "
       "seed parameter",
       bound(check_repeatable)},
      {"threads", "keep working storage in local variables, not in mutable members, statics or globals",
       bound(check_threads)},
      {"invalid parameters",
       "narrow the parameter's range, or throw cleave::InputError from the constructor; always declare the "
       "same parameters",
       bound(check_parameter_edges)}};
}

}  // namespace cleave::conformance
