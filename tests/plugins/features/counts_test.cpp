#include "plugins/family/fitting.hpp"

#include <cleave/errors.hpp>
#include <cleave/random.hpp>

#include <catch2/catch.hpp>

namespace cleave::family {
namespace {

// The last word is in no row.
const Data word_counts{{{2, 1, 0, 0}, {1, 1, 1, 3}, {0, 0, 1, 0}, {0, 0, 0, 0}}, {0, 0, 1, 1}};

SparseRows as_sparse(const arma::mat& rows) { return {rows.n_rows, std::span(rows.memptr(), rows.n_elem)}; }

}  // namespace

TEST_CASE("tfidf weighs by rarity, and a word that no training row has adds nothing to a row's length") {
  const ModelPtr model = fit_wrapper("tfidf", word_counts);
  const arma::mat rows = arma::mat{{1, 2, 3, 9}, {0, 0, 0, 5}}.t();
  arma::mat expected(4, 2);
  expected.col(0) = arma::normalise(arma::vec{std::log(5.0 / 3) + 1, 2, 3 * (std::log(5.0 / 2) + 1), 0});
  CHECK(largest_gap(model->scores(rows), expected) < 1e-15);
  CHECK(largest_gap(model->sparse_scores(as_sparse(rows)), expected) < 1e-15);
}

TEST_CASE("naive_bayes gives the multinomial's probabilities") {
  const ModelPtr model = fit("{naive_bayes: {smoothing: 0.5}}", word_counts);
  const double first = (3.5 / 7) * (3.5 / 7) * (0.5 / 7);
  const double second = (0.5 / 7) * (0.5 / 7) * (1.5 / 7);
  const arma::mat probabilities = arma::exp(model->log_probabilities(model->scores(arma::vec{2, 0, 1, 0})));
  CHECK(probabilities[0] == Approx(first / (first + second)));
}

TEST_CASE("a saved model of counts scores as it did") {
  const ModelPtr model = fit("[tfidf, naive_bayes]", word_counts);
  CHECK(largest_gap(reloaded(*model)->sparse_scores(as_sparse(word_counts.rows)),
                    model->scores(word_counts.rows)) < 1e-14);
}

TEST_CASE("what is not a count is refused by name, in both forms") {
  const std::string method = GENERATE("[standardize, naive_bayes]", "[standardize, tfidf, naive_bayes]");
  const auto classifier = chain(method);
  CHECK_THROWS_WITH(classifier->fit(word_counts.sample()),
                    Catch::Contains("needs counts") && Catch::Contains("'x"));
  CHECK_THROWS_WITH(classifier->fit(Sample(as_sparse(word_counts.rows), word_counts.labels)),
                    Catch::Contains("needs counts"));
}

TEST_CASE("methods for counts score at chance on random words") {
  const std::string method = GENERATE("naive_bayes", "[tfidf, naive_bayes]");
  Random random(3);
  const auto draw = [&](std::size_t rows) {
    Data data{arma::mat(300, rows), {}};
    for (std::size_t i = 0; i < rows; ++i) {
      for (int word = 0; word < 12; ++word) ++data.rows(random.below(300), i);
      data.labels.push_back(static_cast<ClassId>(i % 2));
    }
    return data;
  };
  const ModelPtr model = fit(method, draw(200));
  CHECK(accuracy(*model, draw(2000)) == Approx(0.5).margin(0.04));
}

}  // namespace cleave::family
