#include "wrappers.hpp"

#include <cleave/classifier.hpp>
#include <cleave/errors.hpp>
#include <cleave/expression.hpp>

#include <fmt/core.h>

#include <cmath>

namespace cleave::features {
namespace {

// y_j = ln(x_j + offset). It knows its columns' names, for a value out of range.
class Logarithms : public FeatureMap {
 public:
  Logarithms(std::vector<std::string> columns, double offset)
      : columns_(std::move(columns)), offset_(offset) {}
  explicit Logarithms(const Value& saved)
      : Logarithms(saved.at("columns").texts(), saved.at("offset").number()) {}

  std::size_t inputs() const override { return columns_.size(); }
  std::size_t outputs() const override { return columns_.size(); }
  bool is_elementwise() const override { return true; }
  std::optional<std::string> identity() const override { return fmt::format("log {}", offset_); }

  void apply(const double* rows, std::size_t count, double* out) const override {
    for (std::size_t cell = 0; cell < count * inputs(); ++cell) {
      const double shifted = rows[cell] + offset_;
      if (shifted <= 0) refuse(cell % inputs(), rows[cell]);
      out[cell] = std::log(shifted);
    }
  }

  Expressions express(const Expressions& inputs) const override {
    Expressions logarithms;
    for (const Expression& x : inputs)
      logarithms.emplace_back(Expression::Kind::ln, Expressions{x + offset_});
    return logarithms;
  }

  std::vector<std::string> names(const std::vector<std::string>& input_names) const override {
    const std::string shift =
        offset_ == 0 ? "" : fmt::format(" {} {}", offset_ < 0 ? '-' : '+', std::abs(offset_));
    std::vector<std::string> result;
    result.reserve(input_names.size());
    for (const std::string& name : input_names) result.push_back(fmt::format("ln({}{})", name, shift));
    return result;
  }

  Value save() const override {
    return Value::Map{{"type", "log"}, {"offset", offset_}, {"columns", list_value(columns_)}};
  }

 private:
  [[noreturn]] void refuse(std::size_t column, double value) const {
    throw InputError(
        fmt::format("log needs values above {}, but it gets {} in column '{}'; raise its `offset`, "
                    "and put it before any stage that centres the features",
                    0 - offset_, value, columns_[column]));
  }

  std::vector<std::string> columns_;
  double offset_;
};

class Log : public Wrapper {
 public:
  explicit Log(Parameters& parameters)
      : offset_(
            parameters.number("offset", 0, {}, "Added to each value first: 1 suits counts that may be 0")) {}

  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    const auto map = sample.shared<Logarithms>(fmt::format("log map {}", offset_),
                                               [&] { return Logarithms(sample.feature_names(), offset_); });
    return expanded_model(map, rest.fit(sample.expanded(map)));
  }

 private:
  double offset_;
};

}  // namespace

void add_log(Registrar& registry) {
  registry.add<Log>("log", "The natural logarithm of each feature", {.weights = true});
  registry.add_feature_map<Logarithms>("log");
}

}  // namespace cleave::features
