#include "wrappers.hpp"

#include <cleave/classifier.hpp>
#include <cleave/errors.hpp>
#include <cleave/expression.hpp>
#include <cleave/parallel.hpp>
#include <cleave/sparse_algebra.hpp>

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

namespace cleave::features {
namespace {

// ln(row + offset) to within a few last bits, in a loop that vectorises, as std::log's does not. With
// x = 2^k m and m within a factor sqrt(2) of 1, ln x = k ln 2 + 2 atanh((m - 1) / (m + 1)).
// False if some value is not a positive normal number, and then `out` is void.
CLEAVE_VECTORIZED bool logs_of_normal_row(const double* row, double offset, std::size_t size,
                                          double* __restrict out) {
  constexpr auto one = std::bit_cast<std::uint64_t>(1.0);
  constexpr auto least_m = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  constexpr std::uint64_t fraction = (std::uint64_t{1} << 52U) - 1;
  constexpr double whole = 0x1p52;  // its last bits count in ones
  std::uint64_t abnormal = 0;
  for (std::size_t j = 0; j < size; ++j) {
    const double x = row[j] + offset;
    abnormal += x >= std::numeric_limits<double>::min() ? 0 : 1;
    const std::uint64_t bits = std::bit_cast<std::uint64_t>(x) + (one - least_m);
    const double k =
        std::bit_cast<double>(bits >> 52U | std::bit_cast<std::uint64_t>(whole)) - (whole + 1023);
    const auto m = std::bit_cast<double>((bits & fraction) + least_m);
    const double s = (m - 1) / (m + 1);
    double series = 0;
#pragma GCC unroll 10
    for (int power = 21; power > 1; power -= 2) series = (series + 1.0 / power) * (s * s);
    out[j] = k * std::numbers::ln2 + (2 * s + 2 * s * series);
  }
  return abnormal == 0;
}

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
    const std::size_t size = inputs();
    for (std::size_t i = 0; i < count; ++i, rows += size, out += size) {
      if (logs_of_normal_row(rows, offset_, size, out)) continue;
      for (std::size_t j = 0; j < size; ++j) out[j] = logarithm(j, rows[j]);
    }
  }

  // The cells that are not listed all have one image, which becomes the shift.
  bool keeps_sparse() const override { return true; }
  SparseRows apply_sparse(const SparseRows& rows) const override {
    const auto unlisted = [&](std::size_t j) { return rows.shift().empty() ? 0 : rows.shift()[j]; };
    std::vector<double> shift(inputs());
    SparseRows::Cells cells = rows.cells();
    const std::vector<RowId> listed = rows.listed_counts();
    for (std::size_t j = 0; j < shift.size(); ++j)
      shift[j] = listed[j] < rows.rows() ? logarithm(j, unlisted(j)) : 0;
    for (std::size_t at = 0; at < cells.values.size(); ++at) {
      const std::uint32_t j = cells.columns[at];
      cells.values[at] = logarithm(j, cells.values[at] + unlisted(j)) - shift[j];
    }
    return SparseRows(inputs(), std::move(cells)).shifted(std::move(shift));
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
  double logarithm(std::size_t column, double value) const {
    if (!(value + offset_ <= 0)) return std::log(value + offset_);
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
  std::size_t memory(const Shape& shape) const override {
    return shape.features * (2 * sizeof(std::string) + sizeof(double)) + 2 * sparse_bytes(shape);
  }

 private:
  double offset_;
};

}  // namespace

void add_log(Registrar& registry) {
  registry.add<Log>("log", "The natural logarithm of each feature", {.weights = true, .sparse = true});
  registry.add_feature_map<Logarithms>("log");
}

}  // namespace cleave::features
