#include "configs.hpp"

namespace cleave::testing {

TEST_CASE_METHOD(Configs, "the smallest config gets every default") {
  const Experiment experiment = read(with_method("probe"));
  CHECK(experiment.name == "e");
  CHECK(experiment.seed == 0);
  CHECK(experiment.permutations == 0);
  CHECK_FALSE((experiment.keep_scores || experiment.timeout || experiment.memory));
  CHECK_FALSE(
      (experiment.datasets.at(0).validation || experiment.tuning.validation || experiment.tuning.metric));
  REQUIRE(experiment.metrics.size() == 3);
  CHECK(experiment.metrics[2].plugin->name == "macro_f1");
  CHECK_FALSE(experiment.methods.at(0).is_tuned());
}

TEST_CASE_METHOD(Configs, "the top-level settings are read") {
  const Experiment experiment = read(
      with_line("name: 2024\nseed: 12\npermutations: 99\nkeep_scores: true\ntimeout: 1.5\nmemory: 1.5 GB\n"
                "metrics: mcc\ntuning: {validation: predefined, metric: kappa, rule: one_se}"));
  CHECK(experiment.name == "2024");
  CHECK(experiment.seed == 12);
  CHECK(experiment.permutations == 99);
  CHECK(experiment.keep_scores);
  CHECK(experiment.timeout == 1.5);
  CHECK(experiment.memory == 1536U << 20U);
  CHECK(experiment.metrics.at(0).plugin->name == "mcc");
  CHECK(experiment.tuning.validation->plugin->name == "predefined");
  CHECK(experiment.tuning.metric->plugin->name == "kappa");
  CHECK(experiment.tuning.rule == Tuning::Rule::one_se);
}

TEST_CASE_METHOD(Configs, "a config loads its own plugins, from its own folder") {
  std::filesystem::copy_file(build_path("lib/test-plugins/probes.so"), scratch / "mine.so");
  registry = Registry::standard();
  CHECK_THAT(refusal(with_method("probe")), at(":3:6:", "`plugins:`"));
  CHECK_THAT(refusal(with_line("plugins: [absent.so]")), at(":4:11:", "absent.so"));
  CHECK(read(with_line("plugins: mine.so")).methods.size() == 1);
}

TEST_CASE_METHOD(Configs, "grids multiply into methods, and tune lists into candidates") {
  const Experiment experiment =
      read(with_method("{probe: {share: {grid: [0.50, auto]}, count: {tune: [3, 1]}, low: {grid: [1e4, -1]}, "
                       "flag: {tune: [no, yes]}}}"));
  CHECK(names_of(experiment.methods) == Names{"m[share=0.5,low=10000]", "m[share=0.5,low=-1]",
                                              "m[share=auto,low=10000]", "m[share=auto,low=-1]"});
  const MethodSpec& method = experiment.methods[1];
  CHECK(method.family == "m");
  CHECK(method.grid_point.at(1).value == Value(-1));
  REQUIRE(method.candidates.size() == 4);
  const Value third = method.candidates[2].chain.at(0).values;
  CHECK(Value(Value::List{third.at("share"), third.at("low"), third.at("count"), third.at("flag")})
            .to_string() == "[0.5, -1, 1, false]");
  CHECK(method.candidates[2].tuned.at(0).label == "count");
}

TEST_CASE_METHOD(Configs, "a name shows the stage where parameters are called alike") {
  const std::string wrap = "{wrap: {count: {grid: [2]}}}, ";
  CHECK(read(with_method("[" + wrap + "{probe: {count: {grid: [3]}}}]")).methods.at(0).name ==
        "m[wrap.count=2,probe.count=3]");
  CHECK(read(with_method("[" + wrap + wrap + "probe]")).methods.at(0).name ==
        "m[wrap1.count=2,wrap2.count=2]");
}

TEST_CASE_METHOD(Configs, "a mistake in a config's shape is named, with its fix") {
  CHECK_THAT(refusal(with_method("fischer")), at(":3:6:", "did you mean 'fisher'?"));
  CHECK_THAT(refusal(with_method("[wrap, wrap]")), at(":3:13:", "ends with the wrapper wrap"));
  CHECK_THAT(refusal(with_method("[probe, wrap]")), at(":3:7:", "wrap cannot follow it"));
  CHECK_THAT(refusal(with_method("[]")), at(":3:3:", "empty chain"));
  CHECK_THAT(refusal(with_method("wrap, probe")), at(":3:6:", "square brackets"));
  CHECK_THAT(refusal(with_method("csv")), at(":3:6:", "is a dataset, not a classifier or wrapper"));
  CHECK_THAT(refusal(with_method("{wrap: 2}")), at(":3:13:", "{wrap: {count: ...}}"));
  CHECK_THAT(refusal(with_method("\n    probe:\n    low: 1")), at(":5:5:", "one level further in"));
  CHECK_THAT(refusal(with_line("  probe: {low: 1}")), at(":4:3:", "probe: {probe: {low: 1}}"));
  CHECK_THAT(refusal(with_line("  a: {probe: {low: {grid: [1]}}}\n  a[low=1]: probe")),
             at(":5:3:", "two methods"));
  CHECK_THAT(refusal(with_line("metric: mcc")), at(":4:1:", "did you mean 'metrics'?"));
  CHECK_THAT(refusal(with_line("metrics: [mcc, mcc]")), at(":4:16:", "twice"));
  CHECK_THAT(refusal(with_line("metrics: []")), at(":4:10:", "expected a metric"));
  CHECK_THAT(refusal(with_line("memory: 4000")), at(":4:9:", "unit"));
  CHECK_THAT(refusal(with_line("validation: k_fold")), at(":4:13:", "did you mean 'kfold'?"));
  CHECK_THAT(refusal(with_line("validation: {kfold: {folds: 1}}")), at(":4:29:", "at least 2"));
  CHECK_THAT(refusal(with_line("validation: {kfold: {folds: {tune: [2]}}}")),
             at(":4:30:", "only a method is tuned"));
  CHECK_THAT(refusal(with_line("validation: {holdout: {test_fraction: 0.2, train_per_class: 5}}")),
             at(":4:", "both"));
  CHECK_THAT(refusal(with_line("tuning: {validation: {kfold: {folds: {grid: [2]}}}}")),
             at(":4:", "give one value"));
  CHECK_THAT(refusal("datasets: {d: d.csv}\nmethods: [probe]\n"), at(":2:10:", "give each a name"));
  CHECK_THAT(refusal("methods: {m: probe}\n"), at(":1:", "no datasets"));
  CHECK_THROWS_WITH(read_experiment(scratch / "absent.yaml", registry), Contains("absent.yaml: cannot read"));
  CHECK_THROWS_WITH(read_experiment(scratch.path(), registry), Contains("folder"));
}

}  // namespace cleave::testing
