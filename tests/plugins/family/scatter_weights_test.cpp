#include "scatter_methods.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>
#include <catch2/catch.hpp>

namespace cleave::family::scatter {

TEST_CASE("in the methods of moments, a whole-number weight is that many copies of the row") {
  const std::uint64_t seed = GENERATE(range(0U, 6U));
  Random random(seed);
  const bool is_wide = seed % 3 == 2;  // and the copies are not
  Data data = blobs(is_wide ? 36 : 90, is_wide ? 40 : 4, 3, seed);
  for (std::size_t i = 0; seed % 2 == 1 && i < 8; ++i)
    data.rows(i % 2, random.below(data.rows.n_cols)) = arma::datum::nan;
  std::vector<double> weights;
  std::vector<arma::uword> repeated;
  Data copies;
  for (arma::uword i = 0; i < data.rows.n_cols; ++i) {
    const std::size_t weight = random.below(5);
    weights.push_back(static_cast<double>(weight));
    if (i >= data.rows.n_cols / 6 * 5) continue;
    repeated.insert(repeated.end(), weight, i);
    copies.labels.insert(copies.labels.end(), weight, data.labels[i]);
  }
  copies.rows = data.rows.cols(arma::uvec(repeated));
  const TrainingSet weighted = in_blocks(table_of(data, weights), 6).without(5, 0);
  const TrainingSet plain(LabelledRows(table_of(copies), false), first_rows(repeated.size()), 0);
  const arma::mat queries = blobs(9, data.rows.n_rows, 3, 99).rows;

  std::vector<std::string> methods{"majority",
                                   "fisher",
                                   "{fisher: {shrinkage: 0.2}}",
                                   "{fisher: {shrinkage: auto}}",
                                   "mse",
                                   "{mse: {ridge: 3, solver: gradient}}",
                                   "[standardize, {mse: {ridge: 3, margin: fisher}}]",
                                   "{gaussian_bayes: {shrinkage: 0.3}}",
                                   "{gaussian_bayes: {shrinkage: auto}}",
                                   "[one_vs_one, {fisher: {shrinkage: auto}}]",
                                   "[{pca: {components: 3}}, gaussian_bayes]",
                                   "[{lda_projection: {shrinkage: 0.1}}, mse]",
                                   "[mmc, mse]"};
  if (!is_wide)
    methods.insert(methods.end(), {"gaussian_bayes", "[trace_ratio, fisher]",
                                   "[standardize, polynomial, {mse: {ridge: 1}}]"});
  for (const std::string& method : methods) {
    CAPTURE(seed, method);
    const ModelPtr found = chain(method)->fit(weighted.sample());
    const ModelPtr expected = chain(method)->fit(plain.sample());
    CHECK(relative_gap(comparable(*found, found->scores(queries)),
                       comparable(*expected, expected->scores(queries))) < 1e-5);
  }
}

TEST_CASE("closed forms leave a row out with all its weight, and with the text value that it alone has") {
  const bool is_weighted = GENERATE(false, true);
  const std::size_t features = GENERATE(5U, 50U);
  Data data = blobs(36, features, 3, 1);
  data.rows.rows(3, 4).zeros();
  data.rows(3, 7) = 1;
  std::vector<double> weights;
  for (std::size_t i = 0; is_weighted && i < 36; ++i) weights.push_back(0.5 + static_cast<double>(i % 5));
  Table table = table_of(data, weights);
  table.value_features = {3};
  const std::vector<RowId> rows = first_rows(36);
  const Partition singles = in_blocks(table, 36);
  const TrainingSet all(singles.data(), rows, 0);

  std::vector<std::string> methods{"{mse: {ridge: 2}}", "{mse: {ridge: 1e-9}}"};
  if (features == 5)
    methods.insert(methods.end(),
                   {"mse", "{fisher: {shrinkage: 0.4}}", "{fisher: {shrinkage: auto}}", "fisher"});
  for (const std::string& method : methods) {
    CAPTURE(is_weighted, features, method);
    const auto classifier = bare_classifier(method);
    const auto form = classifier->leave_one_out(all.sample());
    REQUIRE(form);
    const arma::mat scores = all.left_out_scores(*form, rows);
    for (const RowId row : rows) {
      CAPTURE(row);
      if (row == 7 && !scores.col(row).is_finite()) continue;
      const TrainingSet rest = singles.without(row, 0);
      const ModelPtr model = classifier->fit(rest.sample());
      REQUIRE(relative_gap(comparable(*model, scores.col(row)),
                           comparable(*model, rest.scores(*model, {&row, 1}))) < 1e-7);
    }
  }
}

TEST_CASE("a path of penalties gives the models that separate fits would") {
  const std::string method =
      GENERATE("{mse: {ridge: ", "{mse: {l1_ratio: 0.6, ridge: ", "{fisher: {shrinkage: ");
  Data data = blobs(40, GENERATE(6U, 70U), GENERATE(2U, 3U), 2);
  data.rows.row(0) *= GENERATE(1.0, 1e7);
  data.rows.row(1).fill(3);
  const Sample sample = data.sample();
  const Value::List candidates = bare_classifier(method + "0}}")->candidates("", sample);
  REQUIRE(candidates.size() > 10);
  CHECK(std::ranges::is_sorted(candidates, std::greater(), &Value::number));
  std::vector<std::unique_ptr<Classifier>> owned;
  std::vector<const Classifier*> settings;
  for (const Value& candidate : candidates)
    settings.push_back(
        owned.emplace_back(bare_classifier(method + fmt::format("{}", candidate.number()) + "}}")).get());
  const std::vector<ModelPtr> models = settings.front()->fit_each(sample, settings);
  REQUIRE(models.size() == settings.size());
  for (std::size_t i = 0; i < models.size(); ++i) {
    CAPTURE(method, data.rows.n_rows, i);
    CHECK(relative_gap(models[i]->scores(data.rows), settings[i]->fit(sample)->scores(data.rows)) <
          (method.find("l1") == std::string::npos ? 1e-7 : 1e-3));
  }
}

TEST_CASE("mse with an l1_ratio meets the conditions for a minimum, and its path starts with no feature") {
  const Data data = blobs(60, GENERATE(12U, 90U), GENERATE(2U, 3U), 3);
  const arma::mat fitted = coefficients(*fit("{mse: {ridge: 20, l1_ratio: 0.7}}", data), data.rows.n_rows);
  for (std::size_t f = 0; f < fitted.n_cols; ++f) {
    const arma::vec w = fitted.col(f).head(data.rows.n_rows);
    const ClassId own = fitted.n_cols == 1 ? 1 : static_cast<ClassId>(f);
    const arma::vec targets = 2 * arma::conv_to<arma::vec>::from(arma::Col<ClassId>(data.labels) == own) - 1;
    const arma::vec pull = data.rows * (targets - data.rows.t() * w - fitted(w.n_elem, f)) - 20 * 0.3 * w;
    const arma::uvec used = arma::find(arma::abs(w) > 1e-12);
    REQUIRE((!used.is_empty() && used.n_elem < w.n_elem));
    CHECK(arma::abs(pull).max() < 20 * 0.7 + 0.02);
    CHECK(largest_gap(pull(used), 20 * 0.7 * arma::sign(w(used))) < 0.02);
  }
  const Value::List ridges = bare_classifier("{mse: {l1_ratio: 1}}")->candidates("ridge", data.sample());
  const auto used_at = [&](const Value& ridge) {
    return number(*fit(fmt::format("{{mse: {{l1_ratio: 1, ridge: {}}}}}", ridge.number()), data),
                  "features_used");
  };
  CHECK(used_at(ridges[0]) == 0);
  CHECK(used_at(ridges[1]) > 0);
}

}  // namespace cleave::family::scatter
