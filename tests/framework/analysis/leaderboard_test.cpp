#include "framework/analysis/stored_study.hpp"
#include "store/records.hpp"

#include <catch2/catch.hpp>

namespace cleave::testing {
namespace {

using Catch::Contains;
using Scheme = StoredStudy::Scheme;

TEST_CASE("a leaderboard puts the best first, in the metric's direction") {
  const bool higher = GENERATE(true, false);
  StoredStudy study({"low", "high"}, "m", {.higher_is_better = higher});
  study.add_dataset("d", Scheme::kfold, 3);
  study.add_folds(0, {0.1, 0.2, 0.3});
  study.add_folds(1, {0.5, 0.7, 0.9});
  const std::string out = study.cleave({"results"}).out;
  CHECK_THAT(out, Contains("low 0.200 ± 0.100") && Contains("high 0.700 ± 0.200"));
  CHECK((out.find("high") < out.find("low")) == higher);
}

TEST_CASE("a method with a gap gets a reason and no mean") {
  StoredStudy study({"broken", "partial", "unmet"});
  study.add_dataset("d", Scheme::kfold, 3).series[2].skipped = "too few features";
  study.add_folds(0, {1, 1, 1});
  study.result(0) = failed_result(Result::Status::crashed, "segmentation fault");
  study.add_folds(1, {1});
  const std::string out = study.cleave({"results"}).out;
  CHECK_THAT(out,
             Contains("broken failed") && Contains("broken: failed in 1 of 3 folds: segmentation fault"));
  CHECK_THAT(out, Contains("partial incomplete") && Contains("partial: 2 of 3 folds still to run"));
  CHECK_THAT(out, Contains("unmet skipped") && Contains("unmet: skipped: too few features"));
  CHECK_THAT(out, !Contains("1.000"));
  CHECK_THAT(study.cleave({"results", "--format", "csv"}).out,
             Contains("study,d,broken,accuracy,,,,,,2,1,failed,0,"));
}

TEST_CASE("a metric that is undefined on a fold is pooled, and its positive class is named") {
  StoredStudy study({"m"}, "sensitivity", {.two_classes_only = true});
  study.add_dataset("d", Scheme::kfold, 3);
  study.add_folds(0, {1, no_value, 1});
  CHECK_THAT(study.cleave({"results"}).out,
             Contains("m 0.750*") && Contains("* Pooled") && Contains("positive class of d is 'yes'"));
}

TEST_CASE("an AUC that no fold can give is explained") {
  StoredStudy study({"m"}, "roc_auc", {.ranks_rows = true});
  study.add_dataset("d", Scheme::leave_one_out, 2);
  study.add_folds(0, {no_value, no_value});
  CHECK_THAT(study.cleave({"results"}).out,
             Contains("m n/a") && Contains("no fold holds the classes to rank"));
}

TEST_CASE("a leaderboard says what was tested and tuned, and why its scores may flatter") {
  StoredStudy study({"m"});
  study.plan.permutations = 99;
  PlannedDataset& data = study.add_dataset("d", Scheme::kfold, 3);
  data.cautions = {"5 test rows are copies of training rows"};
  data.no_permutations = "only one labelling is possible";
  data.series[0].tuned_for = "mcc";
  study.add_folds(0, {1, 1, 1});
  CHECK_THAT(study.cleave({"results"}).out, Contains("Classes: no (20) and yes (20). Tested on 12 rows.") &&
                                                Contains("Tuning optimised mcc.") &&
                                                Contains("no permutation test: only one labelling") &&
                                                !Contains("incomplete"));
  for (const char* part : {"leaderboards", "overview"})
    CHECK_THAT(study.cleave({"results", "--only", part}).out,
               Contains("5 test rows are copies of training rows."));
}

TEST_CASE("resubstitution and the best point of a grid are labelled optimistic") {
  StoredStudy study({"g[c=1]", "g[c=2]", "plain"});
  study.add_dataset("d", Scheme::resubstitution, 1);
  for (std::size_t method = 0; method < 3; ++method)
    study.add_folds(method, {0.5 + 0.1 * static_cast<double>(method)});
  const std::string out = study.cleave({"results"}).out;
  CHECK_THAT(out, Contains("plain 0.700 ") && Contains("g[c=2] 0.600† ") && Contains("g[c=1] 0.500 "));
  CHECK_THAT(out,
             Contains("† The best point of a grid") && Contains("Resubstitution tests on the training rows"));
}

TEST_CASE("a method's attention messages and tuned choices take one line") {
  StoredStudy study({"m"});
  study.add_dataset("d", Scheme::kfold, 3);
  study.add_folds(0, {1, 1, 1});
  study.result(0).diagnostics = {{3, {"tuned.c", 10.0}}, {3, {"attention", "no convergence"}}};
  study.result(1).diagnostics = {{2, {"tuned.c", 10.0}}, {2, {"attention", "no convergence"}}};
  study.result(2).diagnostics = {{1, {"tuned.c", 0.1}}};
  CHECK_THAT(study.cleave({"results"}).out,
             Contains("m: no convergence (2 of 3 folds); chose c = 10 (2 folds), 0.1 (1)"));
}

TEST_CASE("a leaderboard for a paper says what it shows, and has no times or long choices") {
  StoredStudy study({"m"});
  study.add_dataset("d", Scheme::kfold, 2);
  study.add_folds(0, {0.5, 1});
  study.result(0).diagnostics = {{2, {"tuned.c", 0.12742749857}}};
  CHECK_THAT(study.cleave({"results", "--format", "latex"}).out,
             Contains("sd over the folds") && Contains("c = 0.1274 (1 fold)") && !Contains("(ms)"));
}

TEST_CASE("cuts, and choices that differ in every fold, are given as ranges") {
  StoredStudy study({"m"});
  study.add_dataset("d", Scheme::kfold, 4);
  study.add_folds(0, {1, 1, 1, 1});
  for (std::uint32_t fold = 1; fold <= 4; ++fold)
    study.result(4 - fold).diagnostics = {{fold, {"tuned.c", fold / 3.0}}, {fold, {"cut", -0.5 * fold}}};
  CHECK_THAT(study.cleave({"results"}).out,
             Contains("m: chose c from 0.333 to 1.33; cut at scores from -2 to -0.5"));
}

TEST_CASE("a permutation test reaches the leaderboard and the conclusion once it is complete") {
  StoredStudy study({"done", "waiting"});
  study.plan.permutations = 3;
  study.add_dataset("d", Scheme::holdout, 1)
      .batches.push_back({.kind = Batch::Kind::permutations, .count = 3});
  study.add_rows(1, "1100");
  study.add_rows(0, "1110");
  study.add_permutations(0, {0.25, 0.75, 0.5});
  CHECK_THAT(study.cleave({"results"}).out,
             Contains("done 0.750 0.500 ") && Contains("waiting 0.500 incomplete"));
  CHECK_THAT(study.cleave({"compare"}).out,
             Contains("not significantly better than chance (permutation test, p = 0.500)"));
}

TEST_CASE("methods are chosen by name, by a name with commas or by their grid") {
  StoredStudy study({"g[a=1,b=1]", "g[a=1,b=2]", "fisher"});
  study.add_dataset("d", Scheme::kfold, 2);
  for (std::size_t method = 0; method < 3; ++method) study.add_folds(method, {1, 1});
  CHECK_THAT(study.cleave({"results", "--methods", "g[a=1,b=2], fisher"}).out,
             Contains("b=2") && Contains("fisher") && !Contains("b=1"));
  CHECK_THAT(study.cleave({"results", "--methods", "g"}).out,
             Contains("b=1") && Contains("b=2") && !Contains("fisher"));
  const Finished mistyped = study.cleave({"results", "--methods", "g,fishr"});
  CHECK(mistyped.status == 2);
  CHECK_THAT(mistyped.err, Contains("'fishr'") && Contains("did you mean 'fisher'?"));
}

}  // namespace
}  // namespace cleave::testing
