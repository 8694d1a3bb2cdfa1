#include "configs.hpp"

namespace cleave::testing {

TEST_CASE_METHOD(Configs, "a config reads alike however it was saved") {
  const std::string plain = "name: été\ndatasets:\n  d: d.csv\nmethods:\n  m: probe\n";
  const auto with_ends = [&](const std::string& end) {
    std::string text;
    for (const char c : plain) text += c == '\n' ? end : std::string(1, c);
    return text;
  };
  std::string utf16 = "\xFF\xFE";
  for (const char16_t c :
       std::u16string(u"name: été\r\ndatasets:\r\n  d: d.csv\r\nmethods:\r\n  m: probe\r\n")) {
    utf16 += {static_cast<char>(c), '\0'};
  }
  for (const std::string& text : {plain, "\xEF\xBB\xBF" + plain, with_ends("\r\n"), with_ends("\r"), utf16}) {
    const Experiment experiment = read(text);
    CHECK(experiment.name == "été");
    CHECK(experiment.text == plain);
  }
  CHECK(read("---\n" + plain + "---\n").name == "été");
  CHECK(read("{\n\t\"name\":\"\\u00e9\",\n\t\"datasets\":{\"d\":\"d.csv\"},\"methods\":{\"m\":\"probe\"}}")
            .name == "é");
  CHECK(
      read(
          R"( {"name": "\ud83d\ude00 \\ud83d\\ude00", "datasets": {"d": "d.csv"}, "methods": {"m": "probe"}})")
          .name == "\U0001F600 \\ud83d\\ude00");
}

TEST_CASE_METHOD(Configs, "what yaml-cpp would let through is refused") {
  CHECK_THAT(refusal(with_line("  m: wrap")), at(":4:3:", "'m' is given twice, first on line 3"));
  CHECK_THAT(refusal(with_line("---\nseed: 1")), at(":5:", "after the end"));
  CHECK_THAT(refusal("{datasets: {d: d.csv}, methods: {m: probe}},\nseed: 1"), at(":1:", "after the end"));
  CHECK_THAT(refusal(with_line("name: 'study\nseed: 1")), Contains("quote"));
  CHECK_THAT(refusal(with_line("\x04\nseed: 1")), at(":4:", "control character"));
  CHECK_THAT(refusal(with_method("&loop [wrap, *loop]")), at(":3:", "inside what it names"));
  CHECK_THAT(refusal(with_method("!include other.yaml")), at(":3:", "!include"));
  CHECK_THAT(refusal("datasets: {d: d.csv}\nmethods:\n\tm: probe\n"), at(":3:", "not tabs"));
  CHECK_THAT(refusal(with_method("[wrap, probe")), Contains("lacks its partner"));
  CHECK_THAT(refusal("```yaml\n" + with_line("```")), Contains("Markdown"));
  CHECK_THAT(refusal("name:\u00A0study\n" + with_method("probe")), Contains("non-breaking"));
  CHECK_THAT(refusal(""), Contains("smallest config"));
}

TEST_CASE_METHOD(Configs, "anchors and merges work, and a map's own keys win") {
  const Experiment experiment = read(R"(
x-first: &first {low: 1, count: 2}
x-second: &second {low: 3, high: 4}
x-stages: &stages [wrap, wrap]
datasets: {d: d.csv}
methods:
  null: [*stages, {probe: {<<: [*first, *second], count: 5}}]
)");
  CHECK(experiment.methods.at(0).name == "null");
  const Chain& chain = experiment.methods[0].candidates.at(0).chain;
  REQUIRE(chain.size() == 3);
  const Value values = chain[2].values;
  CHECK(values.at("low") == Value(1));
  CHECK(values.at("high") == Value(4));
  CHECK(values.at("count") == Value(5));
  CHECK_THAT(refusal(with_line("<<: 3")), at(":4:", "merges a map"));
}

TEST_CASE_METHOD(Configs, "a config past a limit is refused") {
  CHECK_THAT(refusal(with_line(repeated("# padding\n", 430'000))), Contains("4 MB"));
  CHECK_THAT(refusal(with_method(repeated("[", 5000) + repeated("]", 5000))),
             at(":3:", "nested more than 32"));
  CHECK_THAT(refusal(with_method("[" + repeated("wrap, ", 32) + "probe]")), at(":3:", "at most 32 stages"));

  std::string wide = "x-0: &a0 [wrap]\n";
  std::string deep = wide;
  for (int level = 1; level < 40; ++level) {
    const std::string head = "x-" + std::to_string(level) + ": &a" + std::to_string(level) + " [";
    const std::string alias = "*a" + std::to_string(level - 1) + ", ";
    wide += head + repeated(alias, 9) + "]\n";
    deep += head + alias + "]\n";
  }
  CHECK_THAT(refusal(wide), Contains("aliases written out"));
  CHECK_THAT(refusal(deep), Contains("nested more than 32"));

  std::string grid = "{grid: [1";
  for (int value = 2; value <= 101; ++value) grid += ", " + std::to_string(value);
  grid += "]}";
  CHECK_THAT(refusal(with_method("{probe: {low: " + grid + ", count: " + grid + "}}")),
             at(":3:", "more than 10000 combinations"));
  CHECK_THAT(refusal(with_method("{probe: {low: " + grid + ", text: " + repeated("x", 2'000'000) + "}}")),
             at(":3:", "multiplied out"));
}

}  // namespace cleave::testing
