#include "reading.hpp"

#include <fmt/core.h>

namespace cleave::testing {
namespace {

// w has the mean 5, and h the mean 2.
std::string measured(const std::string& header = "w,h,class") {
  return lines_of(header, 30,
                  [](int i) { return fmt::format("{}.5,{},{}", i % 10, 1 + i % 3, "ab"[i % 2]); });
}

std::string worded(const std::string& header) {
  return lines_of(header, 30, [](int i) {
    return fmt::format("{},{},{}", i % 3 == 0 ? "red" : "blue", i / 3 % 2 == 0 ? "yes" : "no", "ab"[i % 2]);
  });
}

void check_same(const Table& table, const Table& clean) {
  CHECK(labels_of(table) == labels_of(clean));
  CHECK(table.feature_names == clean.feature_names);
  CHECK(cells_of(table) == cells_of(clean));
  CHECK(table.row_numbers == clean.row_numbers);
}

}  // namespace

TEST_CASE_METHOD(Reading, "A footer of summaries is left out") {
  const std::string footer = GENERATE("5.0,2,Average\n", "Total,60,a\n", "150,60,Grand total:\n",
                                      "1,1,Mean\n7,7,Std. dev.\n", "Min,1,\nMax,3,\nSource: us,,\n",
                                      "0.5,1,min\n", "Source: us,,\n", "NOTE: in cm,,\nSource: us,,\n");
  CAPTURE(footer);
  const Table table = csv(measured() + footer);
  check_same(table, csv(measured()));
  CHECK_THAT(notes_of(table), Contains("left out the totals") && Contains("32"));
}

TEST_CASE_METHOD(Reading, "A last row that may be a class is kept or asked about") {
  CHECK(csv(measured() + "5.0,2,c\n").classes.size() == 3);
  CHECK(csv(measured() + "5.0,2,Average\n1.5,1,Average\n").rows() == 32);
  CHECK_THROWS_WITH(csv(measured() + "8.5,3,Average\n"), Contains("t.csv:32:") && Contains("`categorical`"));
  CHECK(csv(measured() + "8.5,3,Average\n", {"categorical=class"}).classes.size() == 3);
  const std::string named =
      lines_of("name,w,class", 30, [](int i) { return fmt::format("p{},{}.5,{}", i, i % 7, i % 2); });
  CHECK(csv(named + "Max,2.5,1\n").rows() == 31);
  CHECK(csv(named + "Mean,3.3,0.5\n").rows() == 30);
  CHECK(csv(worded("state,ripe,class") + "SD,yes,a\n").rows() == 31);
  // In a few rows to predict, a value of the training data may well come last only.
  const Table rated = csv("w,rating,class\n1,Average,a\n2,Good,b\n3,Poor,a\n");
  CHECK(load_like(rated, "new.csv", "w,rating\n1,Good\n2,Average\n").values.rows() == 2);
}

TEST_CASE_METHOD(Reading, "Further header lines are left out") {
  const std::string more =
      GENERATE("Which one?,Was it ripe?,Which kind?", "discrete,discrete,discrete\n,,class",
               "Which one?,Was it ripe?,Which kind?\nQID1,QID2,QID3");
  CAPTURE(more);
  const Table table = csv(worded("Q1,Q2,Q3\n" + more));
  check_same(table, csv(worded("Q1,Q2,Q3")));
  check_same(csv(measured("w,h,class\n" + more)), csv(measured()));
  check_same(csv(measured("w,h,class\n" + more) + measured("w,h,class\n" + more)),
             csv(measured() + measured("")));
  CHECK(cells_of(load_like(table, "new.csv", "Q1,Q2,Q3\n" + more + "\nred,no,\n")) == Numbers{0, 1, 1, 0});
}

TEST_CASE_METHOD(Reading, "A first row is not taken for a header") {
  CHECK(csv(worded("Q1,Q2,Q3\ngreen,maybe,a")).rows() == 31);
  CHECK_THROWS_WITH(csv(worded("Q1,Q2,Q3\ngreen,,c")), Contains("t.csv:2:") && Contains("second header"));
  CHECK_THROWS_WITH(csv(measured("w,h,class\n.,.,") + ".,1,a\n"), Contains("`missing: ['.']`"));
  CHECK_THROWS_WITH(load_like(csv(measured()), "new.csv", "w,h\nnone,none\n1,2\n3,4\n"),
                    Contains("new.csv:2:"));
  CHECK_THROWS_WITH(csv(worded("Q1,Q2,Q3\nd,d,d\nclass,,")), Contains("`label`"));
}

TEST_CASE_METHOD(Reading, "A header that comes again is left out") {
  const std::string header = GENERATE("w,h,class", "\ufeffw,h,class", "\"W\", h ,Class");
  check_same(csv(measured() + measured(header)), csv(measured() + measured("")));
  check_same(csv(worded("w,h,class") + worded(header)), csv(worded("w,h,class") + worded("")));
  CHECK(load_like(csv(measured()), "new.csv", measured() + measured(header)).values.rows() == 60);
  CHECK_THROWS_WITH(csv(measured() + measured("h,w,class")),
                    Contains("t.csv:32:") && Contains("another order"));
}

TEST_CASE_METHOD(Reading, "Codes that are one number stay apart") {
  const auto [one, other] =
      GENERATE(table<std::string, std::string>({{"250.1", "250.10"}, {"007.1", "07.1"}, {"250", "250.0"}}));
  const std::string text = fmt::format("x,code,class\n1,{},a\n2,{},b\n3,9.5,a\n4,,b\n", one, other);
  const Table encoded = csv(text, {"categorical=code"});
  CHECK(encoded.feature_names == Texts{"x", "code=" + one, "code=" + other, "code=9.5", "code=(missing)"});
  CHECK(cells_of(load_like(encoded, "new.csv", "x,code\n5," + other + "\n")) == Numbers{5, 0, 1, 0, 0});
  CHECK_THROWS_WITH(csv(text, {"label=code"}), Contains("t.csv:3:") && Contains("'" + other + "'"));
  CHECK(csv(text, {"label=code", "categorical=code"}).classes == Texts{one, other, "9.5"});
  CHECK(csv(text.substr(0, text.rfind("4,")), {"group=code"}).groups.levels.size() == 3);
}

TEST_CASE_METHOD(Reading, "Other spellings of a number are one name") {
  CHECK(csv("x,class\n1,0.5\n2,.5\n3,+0.5\n4,1.50\n5,5e-1\n").classes == Texts{"0.5", "1.5"});
  CHECK(csv("x,class\n1,007\n2,008\n").classes == Texts{"7", "8"});
  CHECK(csv("x,class\n1,007\n2,07\n", {"categorical=class"}).classes == Texts{"007", "07"});
  write("test.csv", "x;class\n1;0,50\n");
  CHECK(csv("x,class\n1,0.5\n2,1.5\n", {"test=@test.csv"}).classes.size() == 2);
}

TEST_CASE_METHOD(Reading, "Messages name a mark for gaps and Python's printed numbers") {
  CHECK_THROWS_WITH(csv(measured() + ".,1,a\n"), Contains("t.csv:32:") && Contains("`missing: ['.']`"));
  CHECK(csv(measured() + ".,1,a\n", {"missing=['.']"}).rows() == 31);
  const std::string form = GENERATE("np.float64({}.5)", "np.int64({})", "tensor({}.25)");
  const std::string text = lines_of(
      "x,y,class", 30, [&](int i) { return fmt::format(fmt::runtime(form + ",1,{}"), i % 3, i % 2); });
  CHECK_THROWS_WITH(csv(text), Contains("t.csv:2:") && Contains(form.substr(0, 7)) && Contains("Python"));
  const std::string regions = "x,class\n1,NA\n2,EU\n3,AS\n";
  CHECK_THAT(notes_of(csv(regions)), Contains("`missing: []`"));
  CHECK(csv(regions, {"missing=[]"}).classes.size() == 3);
}

}  // namespace cleave::testing
