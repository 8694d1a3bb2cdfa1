#include "wrappers.hpp"

#include <cleave/classifier.hpp>
#include <cleave/errors.hpp>
#include <cleave/sparse_algebra.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cleave::features {
namespace {

// In place of a rarity: the feature is no count, and passes unchanged.
constexpr double not_a_count = -1;

// Each count times its word's rarity, and then a row's counts scaled to length 1.
class WordWeights : public FeatureMap {
 public:
  explicit WordWeights(std::vector<double> rarities) : rarities_(std::move(rarities)) {}
  explicit WordWeights(const Value& saved) : WordWeights(saved.at("rarities").numbers()) {}

  std::size_t inputs() const override { return rarities_.size(); }
  std::size_t outputs() const override { return rarities_.size(); }
  bool is_elementwise() const override { return true; }
  bool keeps_sparse() const override { return true; }

  void apply(const double* rows, std::size_t count, double* out) const override {
    std::copy_n(rows, count * inputs(), out);
    for (std::size_t i = 0; i < count; ++i)
      weigh({out + i * inputs(), inputs()}, [this](std::size_t j) { return rarities_[j]; });
  }

  SparseRows apply_sparse(const SparseRows& rows) const override {
    std::vector<std::uint32_t> shifted;
    for (std::uint32_t j = 0; j < rows.shift().size(); ++j) {
      if (rows.shift()[j] != 0) shifted.push_back(j);
    }
    SparseRows::Cells cells = rows.spelled_out(shifted).cells();
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      const std::size_t first = cells.starts[i];
      weigh(std::span(cells.values).subspan(first, cells.starts[i + 1] - first),
            [&](std::size_t at) { return rarities_[cells.columns[first + at]]; });
    }
    return {inputs(), std::move(cells)};
  }

  std::vector<std::string> names(const std::vector<std::string>& input_names) const override {
    std::vector<std::string> result = input_names;
    for (std::size_t j = 0; j < result.size(); ++j) {
      if (rarities_.at(j) != not_a_count) result[j] = fmt::format("tfidf({})", result[j]);
    }
    return result;
  }

  Value save() const override { return Value::Map{{"type", "tfidf"}, {"rarities", list_value(rarities_)}}; }

 private:
  template <class Rarity>
  static void weigh(std::span<double> row, const Rarity& rarity) {
    double squares = 0;
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (rarity(at) == not_a_count) continue;
      row[at] *= rarity(at);
      squares += row[at] * row[at];
    }
    const double scale = squares > 0 ? 1 / std::sqrt(squares) : 0;
    for (std::size_t at = 0; at < row.size(); ++at) row[at] *= rarity(at) == not_a_count ? 1 : scale;
  }

  std::vector<double> rarities_;
};

// ln((1 + N) / (1 + rows that have the word)) + 1, and 0 for a word that no row has. The counts are the words
// of the dataset's text, or all the features if it has none.
std::vector<double> rarities_in(const Sample& sample) {
  const std::vector<std::uint32_t> words = sample.word_features();
  std::vector<double> holders(sample.features(), words.empty() ? 0 : not_a_count);
  for (const std::uint32_t j : words) holders[j] = 0;
  const SparseRows& rows = sample.sparse_rows();
  const auto refuse = [&](std::size_t j) {
    throw InputError(
        fmt::format("tfidf needs counts, but column '{}' has negative or shifted values; put it "
                    "before any stage that centres the features",
                    sample.feature_names()[j]));
  };
  for (std::size_t j = 0; j < rows.shift().size(); ++j) {
    if (rows.shift()[j] != 0 && holders[j] != not_a_count) refuse(j);
  }
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const SparseRows::Row row = rows[i];
    for (std::size_t at = 0; at < row.size(); ++at) {
      double& held = holders[row.columns[at]];
      if (held == not_a_count || row.values[at] == 0) continue;
      if (row.values[at] < 0) refuse(row.columns[at]);
      held += sample.weights()[i];
    }
  }
  const double all = sample.total_weight();
  for (double& held : holders) held = held > 0 ? std::log((1 + all) / (1 + held)) + 1 : held;
  return holders;
}

class TfIdf : public Wrapper {
 public:
  ModelPtr fit(const Sample& sample, const Classifier& rest) const override {
    const auto map =
        sample.shared<WordWeights>("tfidf map", [&] { return WordWeights(rarities_in(sample)); });
    const auto weighed = sample.shared<Sample>("tfidf rows", [&] { return sample.expanded(map); });
    return expanded_model(map, rest.fit(*weighed));
  }

  std::size_t memory(const Shape& shape) const override {
    Shape listed = shape;
    if (listed.nonzeros == 0) listed.nonzeros = shape.rows * shape.features;
    return shape.features * sizeof(double) + 2 * sparse_bytes(listed);
  }
};

}  // namespace

void add_tfidf(Registrar& registry) {
  registry.add<TfIdf>("tfidf", "Weighs word counts by their rarity, and scales each row to length 1",
                      {.weights = true, .sparse = true});
  registry.add_feature_map<WordWeights>("tfidf");
}

}  // namespace cleave::features
