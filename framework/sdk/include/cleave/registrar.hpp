#pragma once

#include <cleave/parameters.hpp>

#include <cstdint>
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
class Splitter;
class Model;
class FeatureMap;
class Loader;

template <class Kind>
using Factory = std::function<std::unique_ptr<Kind>(Parameters&)>;

// A job that cleave gives to a plugin when a config names none.
struct Default {
  enum class For : std::uint8_t {
    many_classes,    // the wrapper before a two-class classifier
    metric,          // where a config lists none
    tuning_metric,   // where none of the config's metrics will do
    rows,            // the split of rows that are independent
    rows_in_series,  // of rows that resemble their neighbours
    rows_in_time,    // of rows with a `time`
    rows_set_aside,  // of rows whose `fold` column marks some for training alone
    inner_rows,      // the split of a training set of independent rows
  };

  For job;
  Value::Map values{};
};

// What a plugin promises. `cleave check-plugin` holds it to these.
struct Capabilities {
  bool probabilities = false;             // its models give them, at least on well-behaved data
  std::vector<std::string> extensions{};  // for a dataset: the file endings it reads, such as ".csv"
  bool weights = false;                   // it counts a row of weight w as w rows; else weights are refused
  bool depends_on_order = false;  // of the rows, or on the seed: so copies of a row differ from a weight
  std::vector<Default> defaults{};
  bool validates = false;  // it uses Sample::protocol(), so its results depend on the config's `tuning`
  bool savable = true;     // else `cleave fit` refuses it
  // What its results depend on besides its library and these values, such as a script's content. It is asked
  // before the run, and throws InputError if the plugin cannot run here.
  std::function<std::string(const Value::Map& values)> identity{};
  bool sparse = false;  // its time and memory follow the cells of sparse rows that are not 0
};

// What a plugin library is handed, to say what it holds.
struct Registrar {
  struct Plugin {
    std::string name;
    std::string summary;
    Capabilities capabilities;
    std::variant<Factory<Classifier>, Factory<Wrapper>, Factory<Dataset>, Factory<Metric>, Factory<Splitter>>
        factory;
  };

  // T derives from Classifier, Wrapper, Dataset, Metric or Splitter, and is constructed from Parameters& or
  // nothing.
  template <class T>
  void add(std::string name, std::string summary, Capabilities capabilities = {}) {
    using Kind = std::conditional_t<
        std::is_base_of_v<Classifier, T>, Classifier,
        std::conditional_t<
            std::is_base_of_v<Wrapper, T>, Wrapper,
            std::conditional_t<std::is_base_of_v<Dataset, T>, Dataset,
                               std::conditional_t<std::is_base_of_v<Metric, T>, Metric, Splitter>>>>;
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
