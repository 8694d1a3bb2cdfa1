#include <cleave/covariance.hpp>
#include <cleave/parallel.hpp>
#include <cleave/random.hpp>
#include <cleave/scaling.hpp>
#include <cleave/training.hpp>

#include <catch2/catch.hpp>

#include <future>
#include <numeric>

namespace cleave {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  const auto every_second = [&](std::size_t first) {
    for (std::size_t i = first; i < count; i += 2) body(i);
  };
  std::future<void> odd = std::async(count > 1 ? std::launch::async : std::launch::deferred, every_second, 1);
  every_second(0);
  odd.get();
}

namespace races_test {

Partition folds_of(std::size_t features, bool has_gaps, std::size_t count) {
  constexpr std::size_t rows = 120;
  Random random(1);
  std::vector<double> cells(rows * features);
  for (double& cell : cells) cell = has_gaps && random.below(20) == 0 ? arma::datum::nan : random.normal();
  Table table;
  table.values = Matrix(features, std::move(cells));
  table.classes = {"a", "b", "c"};
  for (std::size_t row = 0; row < rows; ++row) table.labels.push_back(static_cast<ClassId>(row % 3));
  Parts parts{std::vector<RowId>(rows)};
  std::iota(parts.rows.begin(), parts.rows.end(), 0);
  for (std::size_t part = 1; part <= count; ++part) parts.starts.push_back(rows * part / count);
  return {LabelledRows(table, true), std::move(parts)};
}

// Asks for something that each of the shared caches holds.
double use_caches(const Sample& sample, std::size_t way) {
  const Sample scaled = way % 2 == 0 ? sample.mapped(standardizing_map(sample)) : sample;
  const Sample small = scaled.is_wide() ? scaled.span().sample() : scaled;
  return arma::accu(small.total_scatter()) +
         arma::accu(small.against_rest(way % 3 == 0 ? 0 : 1).within_scatter()) +
         arma::accu(small.select(std::vector<ClassId>{0, 2}).within_scatter()) +
         arma::accu(small.weighted_by_class({1, 2, 3}).class_means()) +
         arma::accu(LeastSquares(small, 1).solve(small.centred_means())) + sample.labels().back();
}

TEST_CASE("threads that share folds and training sets get the answers that each would get alone") {
  const std::size_t features = GENERATE(5, 150);
  const bool has_gaps = GENERATE(false, true);
  const std::size_t count = GENERATE(4, 40);
  const auto answers = [&](std::launch policy) {
    const Partition folds = folds_of(features, has_gaps, count);
    const TrainingSet common = folds.without(0, 0);
    std::vector<std::future<double>> futures;
    for (std::size_t way = 0; way < 4; ++way) {
      futures.push_back(std::async(policy, [&, way] {
        return use_caches(folds.without(way, 0).sample(), way) + use_caches(common.sample(), way) +
               use_caches(folds.of(std::vector<std::uint32_t>{0, 1, 2}, 0).sample(), way);
      }));
    }
    std::vector<double> found(futures.size());
    for (std::size_t way = 0; way < found.size(); ++way) found[way] = futures[way].get();
    return found;
  };
  CHECK(answers(std::launch::async) == answers(std::launch::deferred));
}

// Run on its own, to show that the sanitizer is at work.
TEST_CASE("a value that two threads write is reported", "[.][planted]") {
  std::size_t last = 2;
  parallel_for(2, [&](std::size_t i) { last = i; });
  CHECK(last < 2);
}

}  // namespace races_test
}  // namespace cleave
