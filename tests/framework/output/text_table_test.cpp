#include "output/text_table.hpp"

#include "output/json.hpp"
#include "output/terminal.hpp"
#include "output/text.hpp"

#include <catch2/catch.hpp>

#include <limits>
#include <sstream>

namespace cleave {
namespace {

std::string printed(const TextTable& table, TableFormat format) {
  std::ostringstream out;
  print_table(out, table, format);
  return out.str();
}

std::string csv_field(std::string_view text) {
  std::string line;
  append_csv_field(line, text);
  return line;
}

const TextTable scores_table = {"50% & up",
                                {"name", "score", "p"},
                                {{"第一类", Estimate{0.9731, 0.034, true}, Probability{0.0001}},
                                 {"[a_b]|\x1b", Estimate{-0.5, {}, false, "*"}, Cell{}}},
                                {"</script>"}};

TEST_CASE("aligned text counts wide characters twice and shows control characters") {
  CHECK(printed(scores_table, TableFormat::table) ==
        "50% & up\n"
        "name                 score       p\n"
        "----------  --------------  ------\n"
        "第一类       0.973 ± 0.034  <0.001\n"
        "[a_b]|\\x1b  -0.500*\n"
        "  </script>\n");
}

TEST_CASE("a table wider than the page goes on below") {
  const std::string wide(60, 'x');
  const std::string text =
      printed({.title = "", .header = {"key", wide, wide}, .folds_columns = true}, TableFormat::table);
  const std::string block = "key  " + wide + "\n---  " + std::string(60, '-') + '\n';
  CHECK(text == block + '\n' + block);
}

TEST_CASE("Markdown and LaTeX escape users' text and put the best in bold") {
  const std::string markdown = printed(scores_table, TableFormat::markdown);
  CHECK_THAT(markdown, Catch::Contains("| 第一类 | **0.973 ± 0.034** | &lt;0.001 |"));
  CHECK_THAT(markdown, Catch::Contains(R"(| \[a\_b\]\|\\x1b |)") && Catch::Contains("- &lt;/script&gt;"));
  const std::string latex = printed(scores_table, TableFormat::latex);
  CHECK_THAT(latex, Catch::Contains(R"(\caption{50\% \& up})") && Catch::Contains(R"($\mathbf{0.973})"));
  CHECK_THAT(latex, Catch::Contains(R"({[}a\_b{]}\textbar{}\textbackslash{}x1b & $-0.500${*} &  \\)"));
}

TEST_CASE("a LaTeX table has one label, and is cut into pieces that fit a page") {
  TextTable table{.title = "t", .header = {"key"}, .folds_columns = true, .label = "My {study} %f1"};
  for (char name = 'a'; name < 'k'; ++name) table.header.emplace_back(15, name);
  table.rows.assign(30, {"row"});
  const std::string latex = printed(table, TableFormat::latex);
  CHECK_THAT(latex, Catch::Contains(R"(\label{tab:my-study-f1})") && Catch::Contains("t (continued)") &&
                        Catch::Contains("eee \\\\") && Catch::Contains("key & fff"));
  CHECK(latex.find("\\label") == latex.rfind("\\label"));
}

TEST_CASE("CSV on its way to a terminal loses its escape sequences, even those split between writes") {
  std::ostringstream terminal;
  {
    const VisibleOutput guard(terminal);
    print_table(terminal, scores_table, TableFormat::csv);
    terminal << '\xC2' << "\x9B\t\r£";
  }
  terminal << '\a';
  CHECK(terminal.str() == "name,score,p\n第一类,0.9731,0.0001\n[a_b]|\\x1b,-0.5,\n\\x9b\t\\x0d£\a");
}

TEST_CASE("JSON is one line that reads back as the same value") {
  const Value value = Value::Map{{"z,\n", Value::List{3, -0.1, 1e300, 0x1p53, true, Value{}, Value::List{}}},
                                 {"a", Value::Map{{"b", "é"}}}};
  CHECK(parse_json(json_text(value)) == value);
  CHECK_THAT(json_text(value), Catch::StartsWith(R"({"z,\n": [3, -0.1, 1e+300, )") &&
                                   Catch::EndsWith(R"(true, null, []], "a": {"b": "é"}})"));
  CHECK(json_text(std::numeric_limits<double>::infinity()) == "null");
  CHECK(std::signbit(parse_json(json_text(-0.0)).number()));
  CHECK(json_text("\"\\\x01\t\xff-\xc3") == "\"\\\"\\\\\\u0001\\t\uFFFD-\uFFFD\"");
  CHECK(parse_json("\uFEFF[1]") == Value(Value::List{1}));
}

TEST_CASE("a CSV field is never a formula, and a number stays a number") {
  for (const char* kept : {"-1", "+1", "-1.5e-3", "-", "a=b", "第一类"}) CHECK(csv_field(kept) == kept);
  for (const std::string formula : {"=1+1", "-1+1", "+A1", "@SUM(A1)", " =1", "-inf", "--1"}) {
    CHECK(csv_field(formula) == '\'' + formula);
  }
  CHECK(csv_field("a,\"b\"") == R"("a,""b""")");
  CHECK(csv_field("\t=1") == "\"'\t=1\"");
  CHECK(printed(scores_table, TableFormat::csv) == "name,score,p\n第一类,0.9731,0.0001\n[a_b]|\x1b,-0.5,\n");
}

TEST_CASE("several tables make one JSON document") {
  const std::vector<TextTable> tables = {
      {"a\"", {"n", "x"}, {{std::int64_t{3}, std::numeric_limits<double>::quiet_NaN()}}},
      {"b", {"n"}, {}, {"note"}}};
  std::ostringstream out;
  print_tables(out, tables, TableFormat::json);
  CHECK(out.str() == R"([{"title": "a\"", "rows": [
  {"n": 3, "x": null}
], "notes": []},
{"title": "b", "rows": [], "notes": ["note"]}]
)");
}

TEST_CASE("long text is shortened between characters and wrapped between words") {
  CHECK(shortened("第一类第二类第三类", 9) == "第一…三类");
  CHECK(shortened("short", 9) == "short");
  CHECK(wrapped("one two three", 7) == std::vector<std::string>{"one two", "three"});
  const std::vector<std::string> names = {"a", "b", "c", "d"};
  CHECK(listed(names) == "a, b, c and d");
  CHECK(listed(names, 3) == "a, b and 2 others");
}

}  // namespace
}  // namespace cleave
