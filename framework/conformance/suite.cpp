#include "conformance/suite.hpp"

#include "config/settings.hpp"
#include "config/stage.hpp"
#include "conformance/check.hpp"
#include "conformance/isolation.hpp"

#include <fmt/core.h>

namespace cleave {
namespace conformance {
namespace {

std::vector<Check> checks_for(PluginKind kind) {
  std::vector<Check> checks = kind == PluginKind::dataset  ? dataset_checks()
                              : kind == PluginKind::metric ? metric_checks()
                              : kind == PluginKind::split  ? split_checks()
                                                           : classifier_checks();
  checks.insert(checks.begin(), declarations_check());
  return checks;
}

// A required parameter may stay unset here: only the checks that need it are skipped.
Component configured(const Plugin& plugin, const std::vector<std::string>& settings,
                     const Registry& registry) {
  std::vector<Parameter> declared = plugin.parameters;
  for (Parameter& parameter : declared) parameter.required = false;
  const config::Node given = config::with_settings({.kind = config::Node::Kind::map}, settings);
  const config::StageReader reader(registry, {});
  return {&plugin, reader.stage(plugin.name, declared, given, {}, config::Lists::none).values, {}};
}

// A library's own code already runs while it is loaded, so that is tried in a child first.
CheckResult try_loading(const std::filesystem::path& library, Registry& registry) {
  CheckResult result = run_isolated([&] {
    try {
      registry.load_library(library);
    } catch (const InputError& error) {
      throw Skipped(error.what());
    }
  });
  result.plugin = library.filename();
  result.check = "loading";
  result.remedy = "look at the library's global objects, and at each constructor when it is given no values";
  return result;
}

}  // namespace

Subject Subject::with(const std::string& parameter, const Value& value) const {
  Subject changed = *this;
  for (auto& entry : changed.component.values) {
    if (entry.first == parameter) entry.second = value;
  }
  return changed;
}

const Component& Subject::complete() const {
  for (std::size_t i = 0; i < component.values.size(); ++i) {
    if (plugin().parameters[i].required && component.values[i].second.is_null()) {
      throw Skipped(fmt::format("it needs --set {}=...", component.values[i].first));
    }
  }
  return component;
}

void demand(bool condition, const std::string& problem) {
  if (!condition) throw std::runtime_error(problem);
}

}  // namespace conformance

std::vector<CheckResult> check_library(const ConformanceRequest& request, Registry& registry) {
  using namespace conformance;
  const Location where{request.library.string()};
  const CheckResult loading = try_loading(request.library, registry);
  if (loading.verdict == CheckResult::Verdict::failed) return {loading};

  std::vector<const Plugin*> plugins = registry.load_library(request.library);
  if (!request.only.empty()) {
    const Plugin* wanted = &registry.at(request.only);
    std::erase_if(plugins, [wanted](const Plugin* plugin) { return plugin != wanted; });
  }
  if (plugins.empty()) {
    throw InputError(where, request.only.empty() ? "registers no plugin" : "does not hold " + request.only,
                     "each plugin needs a registry.add<Type>(name, summary) in CLEAVE_PLUGIN");
  }
  std::vector<CheckResult> results;
  for (const Plugin* plugin : plugins) {
    const Subject subject{registry, configured(*plugin, request.settings, registry)};
    for (const Check& check : checks_for(plugin->kind())) {
      CheckResult& result = results.emplace_back(run_isolated([&] { check.run(subject); }));
      result.plugin = plugin->name;
      result.check = check.name;
      if (result.verdict == CheckResult::Verdict::failed) result.remedy = check.remedy;
    }
  }
  return results;
}

}  // namespace cleave
