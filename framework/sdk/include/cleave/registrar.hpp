#pragma once

#include <cleave/parameters.hpp>

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace cleave {

class Classifier;
class Wrapper;
class Dataset;
class Metric;
class Model;
class FeatureMap;
class Loader;

template <class Kind>
using Factory = std::function<std::unique_ptr<Kind>(Parameters&)>;

// What a plugin promises. `cleave check-plugin` holds it to these.
struct Capabilities {
  bool probabilities = false;             // its models give them, at least on well-behaved data
  std::vector<std::string> extensions{};  // for a dataset: the file endings it reads, such as ".csv"
};

// What a plugin library is handed, to say what it holds.
struct Registrar {
  struct Plugin {
    std::string name;
    std::string summary;
    Capabilities capabilities;
    std::variant<Factory<Classifier>, Factory<Wrapper>, Factory<Dataset>, Factory<Metric>> factory;
  };

  // T derives from Classifier, Wrapper, Dataset or Metric, and is constructed from Parameters& or nothing.
  template <class T>
  void add(std::string name, std::string summary, Capabilities capabilities = {}) {
    using Kind = std::conditional_t<
        std::is_base_of_v<Classifier, T>, Classifier,
        std::conditional_t<std::is_base_of_v<Wrapper, T>, Wrapper,
                           std::conditional_t<std::is_base_of_v<Dataset, T>, Dataset, Metric>>>;
    Factory<Kind> factory = []([[maybe_unused]] Parameters& parameters) -> std::unique_ptr<Kind> {
      if constexpr (std::is_constructible_v<T, Parameters&>) {
        return std::make_unique<T>(parameters);
      } else {
        return std::make_unique<T>();
      }
    };
    plugins.push_back({std::move(name), std::move(summary), std::move(capabilities), std::move(factory)});
  }

  // T is constructed from the Value that it saved, and also from a Loader if it holds other models.
  template <class T>
  void add_model(std::string type) {
    models.emplace_back(std::move(type), [](const Value& saved, [[maybe_unused]] const Loader& loader) {
      if constexpr (std::is_constructible_v<T, const Value&, const Loader&>) {
        return std::make_shared<T>(saved, loader);
      } else {
        return std::make_shared<T>(saved);
      }
    });
  }

  template <class T>
  void add_feature_map(std::string type) {
    feature_maps.emplace_back(std::move(type), [](const Value& saved) { return std::make_shared<T>(saved); });
  }

  std::vector<Plugin> plugins;
  std::vector<std::pair<std::string, std::function<std::shared_ptr<Model>(const Value&, const Loader&)>>>
      models;
  std::vector<std::pair<std::string, std::function<std::shared_ptr<const FeatureMap>(const Value&)>>>
      feature_maps;
};

}  // namespace cleave
