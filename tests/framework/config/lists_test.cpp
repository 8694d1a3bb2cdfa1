#include "configs.hpp"

namespace cleave::testing {
namespace {

std::string tuned_values(const MethodSpec& method, std::size_t index = 0) {
  Value::List values;
  for (const Candidate& candidate : method.candidates) values.push_back(candidate.tuned.at(index).value);
  return Value(values).to_string();
}

TEST_CASE_METHOD(Configs, "a range is evenly spaced in the logarithm") {
  CHECK(tuned_values(
            read(with_method("{probe: {low: {tune: {from: 100, to: 0.001, count: 6}}}}")).methods[0]) ==
        "[100, 10, 1, 0.1, 0.01, 0.001]");
  CHECK(tuned_values(read(with_method("{probe: {count: {tune: {from: 1, to: 4, count: 9}}}}")).methods[0]) ==
        "[1, 2, 3, 4]");
  CHECK(names_of(read(with_method("{probe: {low: {grid: {from: 1, to: 10, count: 3}}}}")).methods) ==
        Names{"m[low=1]", "m[low=3.162]", "m[low=10]"});
  CHECK_THAT(refusal(with_method("{probe: {low: {tune: {from: 0, to: 1, count: 3}}}}")),
             at(":3:34:", "logarithm"));
  CHECK_THAT(refusal(with_method("{probe: {low: {tune: {from: 1, to: 2}}}}")), at(":3:27:", "no count"));
  CHECK_THAT(refusal(with_method("{probe: {share: {tune: {from: 0.1, to: 10, count: 3}}}}")),
             at(":3:", "from 0 to 1"));
}

TEST_CASE_METHOD(Configs, "only a parameter that offers candidates takes auto") {
  const MethodSpec method = read(with_method("{probe: {count: {tune: auto}}}")).methods[0];
  CHECK(method.candidates.size() == 7);
  CHECK(method.candidates[4].tuned.at(0).position == 4U);
  CHECK_THAT(refusal(with_method("{probe: {low: {tune: auto}}}")), at(":3:27:", "no automatic candidates"));
  CHECK_THAT(refusal(with_method("{probe: {count: {grid: auto}}}")), at(":3:29:", "{tune: auto}"));
}

TEST_CASE_METHOD(Configs, "candidates are drawn with the seed, from more combinations than could be listed") {
  const std::string range = "{tune: {from: 1, to: 1000, count: 1000}}";
  const std::string config =
      with_method("{probe: {low: " + range + ", high: {tune: {from: 1e4, to: 1e5, count: 1000}}}}");
  CHECK_THAT(refusal(config), at(":3:", "candidates: 50"));
  const auto drawn = [&](const std::string& more) {
    return read(config + "tuning: {candidates: 12}\n" + more).methods[0];
  };
  CHECK(drawn("").candidates.size() == 12);
  CHECK(tuned_values(drawn(""), 1) == tuned_values(drawn(""), 1));
  CHECK(tuned_values(drawn(""), 1) != tuned_values(drawn("seed: 1"), 1));
  CHECK(tuned_values(read(with_method("{probe: {count: {tune: [3, 1, 2]}}}") + "tuning: {candidates: 12}")
                         .methods[0]) == "[3, 1, 2]");
}

TEST_CASE_METHOD(Configs, "each entry of a map of settings may have its own list") {
  const Experiment experiment = read(
      with_method("{probe: {settings: {a: 1.0, b: {grid: [x, null]}, c: {tune: [4, 8]}, d: {e: [1]}}}}"));
  CHECK(names_of(experiment.methods) == Names{"m[b=x]", "m[b=null]"});
  CHECK(tuned_values(experiment.methods[1]) == "[4, 8]");
  const Value settings = Value(experiment.methods[1].candidates.at(1).chain[0].values).at("settings");
  CHECK(settings ==
        Value(Value::Map{{"a", "1.0"}, {"b", {}}, {"c", "8"}, {"d", Value::Map{{"e", Value::List{"1"}}}}}));
}

TEST_CASE_METHOD(Configs, "a parameter that names a metric is checked") {
  CHECK(value_of("metric", "f1") == Value("f1"));
  CHECK_THAT(refusal(with_method("{probe: {metric: kapa}}")), at(":3:23:", "did you mean 'kappa'?"));
  CHECK_THAT(refusal(with_method("{probe: {metric: {tune: [f1, roc_auc]}}}")),
             at(":3:35:", "no decision changes"));
}

TEST_CASE_METHOD(Configs, "a path with a star gives a dataset for each file, in name order") {
  for (const char* file : {"[1]/b.csv", "[1]/a.csv", "[1]/.hidden.csv", "[1]/a.txt", "1/c.csv"})
    scratch.write(file, "");
  for (const char* form : {"'[1]/*.csv'", "{path: '[1]/*.csv'}", "{csv: '[1]/*.csv'}"})
    CHECK(names_of(read(with_dataset(form)).datasets) == Names{"d[path=[1]/a.csv]", "d[path=[1]/b.csv]"});
  CHECK_THAT(refusal(with_dataset("none/*.csv")), at(":3:6:", "no file matches"));
}

}  // namespace
}  // namespace cleave::testing
