#include "configs.hpp"

namespace cleave::testing {

TEST_CASE_METHOD(Configs, "a value is typed by its declaration") {
  const auto [parameter, yaml, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"count", "010", "10"},
      {"count", "1e3", "1000"},
      {"count", "'7'", "7"},
      {"low", "+.5", "0.5"},
      {"low", "-0", "0"},
      {"flag", "Yes", "true"},
      {"flag", "off", "false"},
      {"share", "auto", "auto"},
      {"mode", "batch", "batch"},
      {"text", "no", "no"},
      {"text", "1.0", "'1.0'"},
      {"text", "~", "null"},
      {"texts", "3", "['3']"},
      {"texts", "[true, NULL, 007]", "['true', NULL, '007']"},
      {"numbers", "[1, 2.50]", "[1, 2.5]"},
      {"matrix", "[[1, 0], [0, 1]]", "[[1, 0], [0, 1]]"},
      {"weights", "{no: 1, grid: 2}", "{no: 1, grid: 2}"},
      {"rows", "[[1, a], [~, b]]", "[['1', a], ['~', b]]"},
  }));
  CHECK(value_of(parameter, yaml).to_string() == expected);
}

TEST_CASE_METHOD(Configs, "a bad value is shown at its place, with what would do") {
  const auto [parameters, place, words] = GENERATE(table<std::string, std::string, std::string>({
      {"share: 1.5", ":3:22:", "share must be a number from 0 to 1, or auto, not '1.5'"},
      {"share: atuo", ":3:22:", "did you mean 'auto'?"},
      {"share: ", ":3:15:", "give it a value"},
      {"share: 0,5", ":3:24:", "decimal point"},
      {"share: '0,5'", ":3:22:", "decimal point"},
      {"share:0.5", ":3:15:", "a colon and then a space"},
      {"share: [0, 1]", ":3:22:", "{grid: [...]}"},
      {"shaer: 1",
       ":3:15:", "probe has no parameter 'shaer'\n  did you mean 'share'? `cleave plugins probe`"},
      {"count: 2.5", ":3:22:", "a whole number of at least 1, not '2.5'"},
      {"count: 1e30", ":3:22:", "below 2^53"},
      {"count: 0x10", ":3:22:", "'0x10'"},
      {"low: nan", ":3:20:", "'nan'"},
      {"low: 1e999", ":3:20:", "'1e999'"},
      {"flag: 2", ":3:21:", "true or false"},
      {"mode: online", ":3:21:", "single or batch"},
      {"matrix: [[1, 2], [3]]", ":3:32:", "the first row has 2"},
      {"weights: {a: 0}", ":3:28:", "above 0, not '0'"},
      {"low: 2, high: 1", ":3:7:", "probe: low exceeds high"},
      {"low: {grid: [0, 2]}, high: 1", ":3:7:", "probe with low=2: low exceeds high"},
      {"low: {grid: []}", ":3:27:", "a list of values"},
      {"low: {grid: [1, 1.0]}", ":3:31:", "twice"},
      {"low: {gird: [1]}", ":3:21:", "did you mean 'grid'?"},
      {"low: {grid: [1], tune: [2]}", ":3:20:", "both grid and tune"},
      {"share: {tune: [0, 2]}", ":3:33:", "not '2'"},
  }));
  CHECK_THAT(refusal(with_method("{probe: {" + parameters + "}}")), at(place, words));
}

}  // namespace cleave::testing
