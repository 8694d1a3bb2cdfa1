#include <cleave/plugin.hpp>
#include <cleave/sparse_algebra.hpp>

#include <fmt/core.h>

namespace cleave::bayes {
namespace {

// n_jk: the weighted sum of feature j over the rows of class k.
arma::mat counts_by_class(const Sample& sample) {
  arma::mat counts(sample.features(), sample.classes());
  const auto add = [&](std::size_t j, std::size_t k, double weight, double value) {
    if (value < 0) {
      throw InputError(
          fmt::format("naive_bayes needs counts, but it gets {} in column '{}'; leave out any stage that "
                      "centres the features, or use gaussian_bayes",
                      value, sample.feature_names()[j]));
    }
    counts.at(j, k) += weight * value;
  };
  const std::vector<ClassId>& labels = sample.labels();
  const arma::vec& weights = sample.weights();
  if (!sample.is_sparse() || !sample.sparse_rows().shift().empty()) {
    sample.for_each_block([&](const arma::mat& rows, std::size_t first) {
      for (std::size_t i = 0; i < rows.n_cols; ++i) {
        for (std::size_t j = 0; j < rows.n_rows; ++j)
          add(j, labels[first + i], weights[first + i], rows.at(j, i));
      }
    });
    return counts;
  }
  const SparseRows& rows = sample.sparse_rows();
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const SparseRows::Row row = rows[i];
    for (std::size_t at = 0; at < row.size(); ++at)
      add(row.columns[at], labels[i], weights[i], row.values[at]);
  }
  return counts;
}

// Each class draws its words independently, word j with probability p_jk = (n_jk + a) / sum_j (n_jk + a):
//   g_k(x) = sum_j x_j ln p_jk + ln prior_k
class NaiveBayes : public Classifier {
 public:
  explicit NaiveBayes(Parameters& parameters)
      : smoothing_(parameters.number("smoothing", 1, positive, "Added to each class's count of each word")),
        priors_(Priors::declare(parameters)) {}

  void check(const Shape& shape) const override { priors_.check(shape); }
  std::size_t memory(const Shape& shape) const override {
    return (2 * shape.classes + 4) * shape.features * sizeof(double) + sparse_bytes(shape);
  }

  ModelPtr fit(const Sample& sample) const override {
    const auto counts =
        sample.shared<arma::mat>("naive_bayes counts", [&] { return counts_by_class(sample); });
    const double of_unseen = std::log(smoothing_);
    arma::mat weights = *counts;
    weights.transform([&](double count) { return count == 0 ? of_unseen : std::log(count + smoothing_); });
    weights.each_row() -= arma::log(arma::sum(*counts, 0) + smoothing_ * static_cast<double>(counts->n_rows));
    // What all classes share changes no probability, and would hide the telling words among the common ones.
    weights.each_col() -= arma::vec(arma::mean(weights, 1));
    return linear_model(std::move(weights), priors_.log_priors(sample), Scores::log_odds);
  }

 private:
  double smoothing_;
  Priors priors_;
};

}  // namespace
}  // namespace cleave::bayes

CLEAVE_PLUGIN(registry) {
  registry.add<cleave::bayes::NaiveBayes>("naive_bayes",
                                          "Multinomial naive Bayes: the linear discriminant of word counts",
                                          {.probabilities = true, .weights = true, .sparse = true});
}
