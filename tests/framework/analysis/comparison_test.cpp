#include "framework/analysis/stored_study.hpp"
#include "store/records.hpp"

#include <catch2/catch.hpp>

namespace cleave::testing {
namespace {

using Catch::Contains;
using Scheme = StoredStudy::Scheme;

// The first number under a key in the JSON that compare prints.
double compared(StoredStudy& study, const std::string& key) {
  const Finished finished = study.cleave({"compare", "--format", "json"});
  INFO(finished);
  const auto at = finished.out.find('"' + key + "\": ");
  REQUIRE(at != std::string::npos);
  return std::stod(finished.out.substr(at + key.size() + 4));
}

std::string refusal(StoredStudy& study, const Words& arguments = {"compare"}) {
  const Finished finished = study.cleave(arguments);
  CHECK(finished.status == 2);
  return finished.err;
}

TEST_CASE("folds get the corrected t-test, with a and b in name order and better in the metric's direction") {
  const bool higher = GENERATE(true, false);
  StoredStudy study({"z", "a"}, "m", {.higher_is_better = higher});
  study.add_dataset("d", Scheme::kfold, 10);
  study.add_folds(0, {0.52, 0.55, 0.49, 0.53, 0.5, 0.54, 0.56, 0.51, 0.52, 0.53});
  study.add_folds(1, std::vector(10, 0.5));
  CHECK(compared(study, "difference") == Approx(-0.025));
  CHECK(compared(study, "p") == Approx(0.03364765706113097));
  CHECK(compared(study, higher ? "p_b_better" : "p_a_better") == Approx(0.9163692307192761));
  CHECK_THAT(study.cleave({"compare"}).out,
             Contains(higher ? "On d, z has the best m" : "On d, a has the best m") &&
                 Contains("is significantly better than") && Contains("corrected paired t-test"));
  CHECK_THAT(study.cleave({"compare", "--rope", "0.2"}).out, Contains("practically equal (within 0.2)"));
}

TEST_CASE("copies of one grouped holdout are not taken for evidence") {
  const Scratch folder;
  std::string table = "x,subject,class\n";
  for (int row = 0; row < 40; ++row)
    table += std::to_string(row % 2 * 50 + row) + (row < 12 ? ",p," : ",q,") + (row % 2 == 0 ? "a\n" : "b\n");
  folder.write("d.csv", table);
  folder.write("e.yaml",
               "datasets: {d: {path: d.csv, group: subject}}\nmethods: {a: fisher, b: majority}\nvalidation: "
               "{holdout: {repeats: 5}}");
  REQUIRE(folder.cleave({"run", "e.yaml"}).status == 0);
  CHECK_THAT(folder.cleave({"compare"}).err, Contains("every repeat tests the same rows"));
}

TEST_CASE("identical scores are called identical") {
  StoredStudy study({"a", "b"});
  for (const char* name : {"d", "e"}) {
    study.add_dataset(name, Scheme::kfold, 3);
    for (const std::size_t method : {0, 1}) study.add_folds(method, {0.5, 0.6, 0.7});
  }
  for (const char* key : {"p", "p_equivalent", "friedman_p"}) CHECK(compared(study, key) == 1);
  CHECK_THAT(study.cleave({"compare"}).out, Contains("a and b have identical accuracy") && !Contains("nan"));
}

TEST_CASE("one test set gets McNemar's test, or with groups the sign-flip test") {
  const bool grouped = GENERATE(false, true);
  StoredStudy study({"a", "b"});
  PlannedDataset& data = study.add_dataset("d", Scheme::holdout, 1);
  std::vector<std::uint32_t> groups;
  if (grouped) {
    data.groups = {"p", "q", "r"};
    groups = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2};
  }
  study.add_rows(0, "1111111111", groups);
  study.add_rows(1, "0000000011", groups);
  CHECK(compared(study, "difference") == Approx(0.8));
  CHECK(compared(study, "p") == Approx(grouped ? 2.0 / 4 : 2.0 / 256));
  CHECK_THAT(study.cleave({"compare"}).out, Contains(grouped ? "sign-flip test" : "McNemar"));
}

TEST_CASE("compare refuses what no test covers") {
  const auto study_of = [](StoredStudy& study, Scheme scheme, std::uint32_t folds,
                           const std::vector<double>& second) {
    study.add_dataset("d", scheme, folds);
    study.add_folds(0, std::vector(folds, 0.5));
    study.add_folds(1, second);
    return refusal(study);
  };
  StoredStudy study({"a", "b"}, "mine");
  SECTION("resubstitution") {
    CHECK_THAT(study_of(study, Scheme::resubstitution, 1, {1}), Contains("resubstitution"));
  }
  SECTION("one test set and a metric that is not loaded") {
    CHECK_THAT(study_of(study, Scheme::holdout, 1, {1}), Contains("--plugin-dir"));
  }
  SECTION("missing folds") {
    CHECK_THAT(study_of(study, Scheme::kfold, 3, {1, 1}), Contains("b: 1 of 3 folds still to run"));
  }
  SECTION("undefined folds") {
    CHECK_THAT(study_of(study, Scheme::kfold, 2, {1, no_value}), Contains("undefined on some folds"));
  }
  SECTION("a class with fewer rows than folds") {
    study.add_dataset("d", Scheme::kfold, 3).class_rows = {28, 2};
    study.add_folds(0, {1, 1, no_value});
    study.add_folds(1, {1, 1, no_value});
    CHECK_THAT(refusal(study), Contains("class 'yes' has 2 rows, so ask for at most 2 folds"));
  }
}

TEST_CASE("two experiments are paired only on identical data and splits") {
  StoredStudy study({"m"});
  study.add_dataset("d", Scheme::kfold, 3);
  study.add_folds(0, {0.5, 0.6, 0.7});
  study.store();
  study.plan.experiment = "later";
  study.plan.datasets.clear();
  PlannedDataset& data = study.add_dataset("d", Scheme::kfold, 3);
  study.add_folds(0, {0.6, 0.8, 0.7});
  const Words both = {"compare", "--experiment", "study,later"};
  SECTION("identical") { CHECK_THAT(study.cleave(both).out, Contains("later/m study/m 0.100")); }
  SECTION("other splits") {
    data.splits.low = 1;
    CHECK_THAT(refusal(study, both), Contains("splits differ"));
  }
  SECTION("other data") {
    data.data.low += 1;
    CHECK_THAT(refusal(study, both), Contains("data differs"));
  }
}

TEST_CASE("the points of a learning curve count as one dataset") {
  StoredStudy study({"a", "b"});
  const auto add = [&study](const char* name) {
    study.add_dataset(name, Scheme::kfold, 2);
    study.add_folds(0, {0.9, 0.8});
    study.add_folds(1, {0.6, 0.7});
  };
  for (const char* name : {"d[n=1]", "d[n=2]", "d[n=3]", "d[n=4]", "d[n=5]", "d[n=6]"}) add(name);
  SECTION("alone they support no test across datasets") {
    CHECK_THAT(study.cleave({"compare", "--format", "json"}).out, Contains("d[n=6]") && !Contains("across"));
  }
  SECTION("beside another they make two") {
    add("e");
    CHECK(compared(study, "datasets") == 2);
    CHECK_THAT(study.cleave({"compare"}).out,
               Contains("not significant (Wilcoxon signed-rank test, p = 0.500)"));
  }
}

TEST_CASE("datasets count by the bytes that they were read from, whatever their names") {
  const bool one_file = GENERATE(false, true);
  StoredStudy study({"a", "b"});
  for (const std::string name : {"p", "q", "r"}) {
    PlannedDataset& data = study.add_dataset(one_file ? name : "d[path=" + name + ']', Scheme::kfold, 2);
    data.origin = Hasher().add(one_file && name != "r" ? "file" : name).digest();
    study.add_folds(0, {0.9, 0.8});
    study.add_folds(1, {0.6, 0.7});
  }
  CHECK(compared(study, "datasets") == (one_file ? 2 : 3));
}

TEST_CASE("the diagram joins a pair that does not differ, though a method ranked between them does") {
  StoredStudy study({"a", "b", "wild"});
  for (int d = 0; d < 10; ++d) {
    study.add_dataset(std::to_string(d), Scheme::kfold, 2);
    study.add_folds(0, {0.6, 0.7});
    study.add_folds(1, {0.59, 0.7});
    study.add_folds(2, {d < 3 ? 1 : 0.57, 0.7});
  }
  CHECK_THAT(study.cleave({"compare"}).out,
             Contains("better than b, but cannot be told apart from wild (Wilcoxon"));
  REQUIRE(study.cleave({"report"}).status == 0);
  CHECK(study.scratch.read("report.html").find("the method at a square") != std::string::npos);
}

TEST_CASE("the conclusion across datasets is Wilcoxon's where Nemenyi's differs") {
  // On 8 datasets Nemenyi's test needs ranks 1.17 apart, while 8 wins give Wilcoxon's p = 3 * 2 / 256.
  StoredStudy study({"a", "b", "c"});
  for (int d = 0; d < 8; ++d) {
    study.add_dataset(std::to_string(d), Scheme::kfold, 2);
    for (const int method : {0, 1, 2}) study.add_folds(method, {0.9 - 0.01 * method * (d + 1), 0.8});
  }
  CHECK_THAT(study.cleave({"compare"}).out,
             Contains("It is significantly better than b and c (Wilcoxon signed-rank test with Holm's"));
}

}  // namespace
}  // namespace cleave::testing
