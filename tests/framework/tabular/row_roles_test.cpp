#include "reading.hpp"

namespace cleave::testing {

TEST_CASE_METHOD(Reading, "A time column orders the rows and is no feature") {
  const Table numbered = csv("t,x,class\n5,1,a\nsoon,2,\n-1.5,3,b\n", {"time=t"});
  CHECK(numbered.times == Numbers{5, -1.5});
  CHECK(numbered.feature_names == Texts{"x"});
  // 2024-01-31 is day 19753.
  const std::string dated = "t,x,class\n31/01/2024,1,a\n01/02/2024,2,b\n";
  CHECK(csv(dated, {"time=t"}).times == Numbers{19753, 19754});
  write("test.csv", "t,x,class\n02/03/2024,1,a\n");
  CHECK(csv(dated, {"time=t", "test=@test.csv"}).times == Numbers{19753, 19754, 19784});
  write("timeless.csv", "x,class\n1,a\n");
  CHECK(csv(dated, {"time=t", "test=@timeless.csv"}).times.at(2) > 19754);
  CHECK_THROWS_WITH(csv(dated + ",3,a\n", {"time=t"}),
                    Contains("t.csv:4: column 't'") && Contains("missing"));
  CHECK_THROWS_WITH(csv("t,x,class\n1,1,a\nlate,2,b\n", {"time=t"}),
                    Contains("t.csv:3:") && Contains("'late'"));
}

TEST_CASE_METHOD(Reading, "Weights are numbers of 0 or more") {
  const std::string text = "w,x,class\n2,1,a\n0,2,a\n,3,\n0.5,4,b\n";
  const Table table = csv(text, {"weight=w"});
  CHECK(table.weights == Numbers{2, 0, 0.5});
  CHECK(table.feature_names == Texts{"x"});
  const std::string cell = GENERATE("-1", "", "NA", "inf", "heavy");
  CHECK_THROWS_WITH(csv(text + cell + ",5,b\n", {"weight=w"}), Contains("t.csv:6: column 'w'"));
  CHECK_THROWS_WITH(csv(text + "0,5,c\n", {"weight=w"}), Contains("class 'c' the weight 0"));
}

TEST_CASE_METHOD(Reading, "Costs follow the classes' order") {
  const std::string text = "x,class\n1,a\n2,b\n3,c\n";
  CHECK(csv(text).costs.empty());
  CHECK(csv(text, {"costs={a: 4, b: {c: 0.5}}"}).costs == Numbers{0, 4, 4, 1, 0, 0.5, 1, 1, 0});
  CHECK(csv(text, {"costs={a: {b: 7}}", "positive=a"}).costs == Numbers{0, 1, 1, 1, 0, 1, 7, 1, 0});
  CHECK_THROWS_WITH(csv(text, {"costs={a: {d: 2}}"}), Contains("no class 'd', which `costs` names"));
  CHECK_THROWS_WITH(csv(text, {"costs={a: -2}"}), Contains("0 or more"));
}

TEST_CASE_METHOD(Reading, "The order of the labels' text outlives `positive`") {
  const std::string positive = GENERATE("a", "b", "c");
  const Table table = csv("x,class\n1,a\n2,b\n3,c\n", {"positive=" + positive});
  for (ClassId row = 0; row < 3; ++row) CHECK(table.text_rank(table.labels.at(row)) == row);
}

TEST_CASE_METHOD(Reading, "The fold called train or -1 is never tested") {
  CHECK(csv("x,f,class\n1,TRAIN,a\n2,Test,b\n3,train,b\n", {"fold=f"}).untested_fold == 0U);
  CHECK(csv("x,f,class\n1,train,a\n2,test,b\n", {"fold=f"}).untested_fold == 1U);
  CHECK(csv("x,f,class\n1,0,a\n2,-1.0,b\n3,1,b\n", {"fold=f"}).untested_fold == 0U);
  CHECK_FALSE(csv("x,f,class\n1,0,a\n2,1,b\n", {"fold=f"}).untested_fold);
}

TEST_CASE_METHOD(Reading, "The features of text values are listed") {
  CHECK(csv("x,c,y,class\n1,p,2,a\n2,,3,b\n3,q,4,b\n").value_features == std::vector<std::uint32_t>{1, 2, 3});
}

}  // namespace cleave::testing
