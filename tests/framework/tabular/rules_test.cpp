#include "reading.hpp"

#include "tabular/inspection.hpp"

#include <fmt/core.h>

namespace cleave::testing {

TEST_CASE_METHOD(Reading, "Columns are named by header or number") {
  const std::string text = "Kind,x,site,y,part\nb,1,s2,5,10\na,2,s1,6,9\nb,3,s1,7,9\n";
  const Table table = csv(text, {"label=kind", "group=3", "fold=part", "drop=Y"});
  CHECK(cells_of(table) == Numbers{1, 2, 3});
  CHECK(table.groups.levels == Texts{"s1", "s2"});
  CHECK(table.groups.codes == std::vector<std::uint32_t>{1, 0, 0});
  CHECK(table.folds.levels == Texts{"9", "10"});
  CHECK_THROWS_WITH(csv(text, {"label=kidn"}), Contains("did you mean 'Kind'"));
  CHECK_THROWS_WITH(csv(text, {"label=6"}), Contains("from 1 to 5"));
  CHECK_THROWS_WITH(csv(text, {"label=1", "group=Kind"}), Contains("already the label"));
  CHECK_THROWS_WITH(csv("x,g,class\n1,s,a\n2,,b\n", {"group=g"}), Contains("t.csv:3: column 'g'"));
  CHECK_THROWS_WITH(csv("x,label,target\n1,a,0\n2,b,1\n"), Contains("could each be the label"));
}

TEST_CASE_METHOD(Reading, "Labels compare as numbers only if all are numbers") {
  CHECK(labels_of(csv("x,class\n1,+1\n2,1.0\n3,10\n4,-0\n5,0\n")) == Texts{"1", "1", "10", "0", "0"});
  CHECK(csv("x,class\n1,10\n2,9\n3,-1\n").classes == Texts{"-1", "9", "10"});
  CHECK(csv("x,class\n1,1.10\n2,1.1\n3,V5\n4,007\n").classes == Texts{"007", "1.1", "1.10", "V5"});
  CHECK(csv("x,class\n1,9007199254740993\n2,9007199254740992\n").classes.size() == 2);
  const Table table = csv("x,class\n1,1\n2,2\n3,3\n", {"positive=1.0"});
  CHECK(table.classes == Texts{"2", "3", "1"});
  CHECK(labels_of(table) == Texts{"1", "2", "3"});
  CHECK_THROWS_WITH(csv("x,class\n1,a\n2,b\n", {"positive=c"}), Contains("its classes are 'a', 'b'"));
}

TEST_CASE_METHOD(Reading, "Unfit labels are refused") {
  const auto labelled = [](int rows, int values, double step) {
    return lines_of("x,y", rows, [=](int i) { return fmt::format("{},{}", i % 7, i % values * step); });
  };
  CHECK(csv(labelled(100, 20, 0.5)).classes.size() == 20);
  CHECK_THROWS_WITH(csv(labelled(100, 21, 0.5)), Contains("continuous"));
  CHECK(csv(labelled(42, 21, 1)).classes.size() == 21);
  CHECK_THROWS_WITH(csv(labelled(41, 21, 1)), Contains("continuous"));
  CHECK(csv(labelled(41, 21, 1), {"categorical=y"}).classes.size() == 21);
  CHECK_THROWS_WITH(csv(labelled(30, 2, 1) + "1,O\n"), Contains("t.csv:32:") && Contains("'O'"));
  CHECK_THROWS_WITH(csv(labelled(5, 1, 1)), Contains("one class"));
  CHECK_THROWS_WITH(csv("x,remark\n1,ok\n2,\n3,\n4,\n5,bad\n"), Contains("missing in 3 of 5 rows"));
}

TEST_CASE_METHOD(Reading, "Letter case is the config's to settle") {
  const std::string text = "x,class\n1,été\n2,b\n3,été\n4,Été\n";
  CHECK_THROWS_WITH(csv(text), Contains("t.csv:5:") && Contains("'été' and 'Été'"));
  CHECK(labels_of(csv(text, {"letter_case=merge"})) == Texts{"été", "b", "été", "été"});
  CHECK(csv(text, {"letter_case=distinct"}).classes.size() == 3);
  CHECK_THROWS_WITH(csv("sex,class\nM,a\nm,b\nF,a\n"), Contains("column 'sex' has both"));
  CHECK(csv("x,class\n1,TRUE\n2,true\n3,false\n").classes.size() == 2);
}

TEST_CASE_METHOD(Reading, "Text gives a feature for each value, and rows without a label go") {
  const Table table = csv("c,x,z,class\nred,1,7,a\npink,oops,8,\n?,NA,8,b\nblue,3,7,a\n", {"categorical=z"});
  CHECK(table.feature_names == Texts{"c=blue", "c=red", "c=(missing)", "x", "z=7", "z=8"});
  CHECK(cells_of(table) == Numbers{0, 1, 0, 1, 1, 0, 0, 0, 1, gap, 0, 1, 1, 0, 0, 3, 1, 0});
  CHECK(table.row_numbers == std::vector<std::uint32_t>{1, 3, 4});
  CHECK_THAT(notes_of(table), Contains("1 row without a label"));
}

TEST_CASE_METHOD(Reading, "Identifiers are left out of tables of 20 rows or more") {
  const auto rows = [](int count) {
    return lines_of("n,name,case_id,x,class", count,
                    [](int i) { return fmt::format("{},p{},{},{},{}", i + 1, i, 500 + i, i % 3, i / 10); });
  };
  CHECK(csv(rows(20)).feature_names == Texts{"x"});
  CHECK(csv(rows(20), {"keep=n"}).feature_names == Texts{"n", "x"});
  CHECK(csv(rows(19)).feature_names.size() == 22);
  const std::string gappy = lines_of("name,x,class", 60, [](int i) {
    return fmt::format("{},1,{}", i < 30 ? fmt::format("p{}", i) : "", i % 2);
  });
  CHECK(csv(gappy).feature_names == Texts{"x"});
}

TEST_CASE_METHOD(Reading, "A column of subjects must be given a role") {
  const auto rows = [](int rows_per_class) {
    return lines_of("who,x,class", 48,
                    [=](int i) { return fmt::format("s{},{},{}", i / 4, i % 5, i / rows_per_class % 2); });
  };
  CHECK_THROWS_WITH(csv(rows(4)), Contains("column 'who'") && Contains("`group`"));
  CHECK(csv(rows(4), {"group=who"}).groups.levels.size() == 12);
  CHECK(csv(rows(4), {"keep=who"}).feature_names.size() == 13);
  CHECK(csv(rows(2)).feature_names.size() == 13);
}

TEST_CASE_METHOD(Reading, "Numbers in disguise do not become categories") {
  const std::string form = GENERATE("{}.5 kg", "${}.25", "{}%", "({}.5)");
  const std::string text = lines_of("x,y,class", 30, [&](int i) {
    return fmt::format(fmt::runtime(form), i * 7 % 30) + fmt::format(",1,{}", i % 2);
  });
  CHECK_THROWS_WITH(csv(text), Contains("t.csv:2: column 'x'") && Contains("like a number"));
  CHECK_THROWS_WITH(csv("x,class\n-,a\n-,b\n2,a\n-,b\n"), Contains("t.csv:2: column 'x' holds numbers"));
  CHECK(csv("age,term,class\n10-19,36 months,a\n20-29,60 months,b\n").feature_names.size() == 4);
}

TEST_CASE_METHOD(Reading, "Dates are left out, or kept as one number") {
  // 2024-01-31 is day 19753.
  const auto [cell, days] = GENERATE(table<std::string, double>({{"2024-01-31", 19753},
                                                                 {"31/01/2024", 19753},
                                                                 {"1/31/24", 19753},
                                                                 {"31.01.2024", 19753},
                                                                 {"31-Jan-24", 19753},
                                                                 {"\"Wed, January 31st, 2024\"", 19753},
                                                                 {"2024-01", 19723},
                                                                 {"2024-01-31T12:00:00Z", 19753.5},
                                                                 {"2024/01/31 6:00 PM", 19753.75},
                                                                 {"2024-01-31 11:30:00.0+05:30", 19753.25},
                                                                 {"06:00", 0.25}}));
  const std::string text = fmt::format("when,x,class\n{},1,a\n,2,b\n", cell);
  CAPTURE(text);
  CHECK(csv(text).feature_names == Texts{"x"});
  CHECK(cells_of(csv(text, {"keep=when"})) == Numbers{days, 1, gap, 2});
}

TEST_CASE_METHOD(Reading, "Dates in doubt are not guessed") {
  const std::string text = "when,class\n01/02/2024,a\n02/02/2024,b\n";
  CHECK_THROWS_WITH(csv(text, {"keep=when"}), Contains("`date_order`"));
  CHECK(cells_of(csv(text, {"keep=when", "date_order=month_first"})) == Numbers{19724, 19755});
  CHECK_THROWS_WITH(csv(text + "13/02/2024,a\n30/02/2024,b\n", {"keep=when"}), Contains("t.csv:5:"));
  CHECK(csv("visitDate,updates,class\n45322,45322,a\n45400,45400,b\n").feature_names == Texts{"updates"});
}

TEST_CASE_METHOD(Reading, "A test file cannot change the training features") {
  const std::string training = "c,x,g,class\nred,1,s,a\nblue,2,t,b\n";
  write("test.csv", "CLASS;x;c\nb;3,5;green\n;1;red\na;4;RED\n");
  const Table table = csv(training, {"test=@test.csv", "group=g"});
  CHECK(table.feature_names == csv(training, {"group=g"}).feature_names);
  CHECK(cells_of(table) == Numbers{0, 1, 1, 1, 0, 2, 0, 0, 3.5, 0, 1, 4});
  CHECK(labels_of(table) == Texts{"a", "b", "b", "a"});
  CHECK(table.test_rows == 2);
  CHECK(table.row_numbers == std::vector<std::uint32_t>{1, 2, 1, 3});
  CHECK(table.groups.codes == std::vector<std::uint32_t>{0, 1, 2, 2});
  CHECK_THAT(notes_of(table), Contains("all zeros: 'green'"));
  write("other.csv", "c,x,g,class\nred,1,s,0\nred,1,s,1\n");
  CHECK_THROWS_WITH(csv(training, {"test=@other.csv"}),
                    Contains("other.csv") && Contains("training data lacks"));
}

TEST_CASE_METHOD(Reading, "Rows to predict are read as the training rows were") {
  const Table training = csv("x,code,class\n1,1.10,a\n2,B,b\n3,C,b\n");
  const std::string text = GENERATE(as<std::string>(), "x,code\n5,1.10\n", "extra,CODE,X\nz,1.10,5\n",
                                    "5,1.10\n", "code,x,class\n1.10,5,\n");
  CAPTURE(text);
  CHECK(cells_of(load_like(training, "new.csv", text)) == Numbers{5, 1, 0, 0});
  CHECK(load_like(training, "new.csv", "x,code\n5,B\n").labels.empty());
  CHECK(labels_of(load_like(training, "new.csv", "5,B,b\n6,C,z\n")) == Texts{"b", ""});
  CHECK_THROWS_WITH(load_like(training, "new.csv", "x,kode\n5,B\n"), Contains("no column 'code'"));
  CHECK_THROWS_WITH(load_like(training, "new.csv", "x,code\nfive,B\n"), Contains("new.csv:2: column 'x'"));
  CHECK_THROWS_WITH(load_like(training, "new.csv", "1,2,3,4\n"), Contains("by position"));
  const std::string counted = lines_of("x,code", 30, [](int i) { return fmt::format("{},n{}", i, i); });
  CHECK(load_like(training, "new.csv", counted).values.columns() == 4);
}

TEST_CASE_METHOD(Reading, "Numbers that name classes or values match under a decimal comma") {
  const std::string text = "dose;class\n0,5;1,5\n1.000;2\n";
  const Table training = csv(text, {"categorical=dose"});
  const Table again = load_like(training, "new.csv", text);
  CHECK(cells_of(again) == Numbers{1, 0, 0, 1});
  CHECK(labels_of(again) == Texts{"1.5", "2"});
}

TEST_CASE_METHOD(Reading, "An inspection counts missing cells and duplicate rows") {
  write("t.csv", "x,c,class\n1,p,a\n1,p,a\n1,p,b\n,q,b\n2,,a\n,q,b\n");
  const Inspection inspection = inspect_dataset(*open("t.csv"));
  CHECK(inspection.duplicate_rows == 2);
  CHECK(inspection.columns.at(0).missing == 2);
  CHECK(inspection.columns.at(1).missing == 1);
  const Finished json = cleave({"inspect", "t.csv", "--format", "json"});
  CHECK_THAT(json.out, Contains("\"duplicate_rows\": 2"));
  CHECK_THAT(cleave({"inspect", "t.csv"}).out,
             Contains("6 rows, 2 features (4 once encoded), 2 classes, 3 groups of copies, 3 missing cells"));
}

TEST_CASE_METHOD(Reading, "An extra column does not shift the rows to predict") {
  const Table worded = csv("x,y,class\n1.5,2,a\n2.5,3,b\n");
  CHECK_THROWS_WITH(load_like(worded, "short.csv", "0,1.5,2\n1,2.5,3\n"),
                    Contains("column 3 is the label by position") && Contains("'2', '3'"));
  CHECK(labels_of(load_like(worded, "gaps.csv", "1.5,2,\n2.5,3,\n1,1,b\n")) == Texts{"", "", "b"});

  const Table numbered = csv("x,y,class\n1.5,2,0\n2.5,3,1\n");
  CHECK_THROWS_WITH(load_like(numbered, "chance.csv", "0,1.5,0\n1,2.5,0\n2,1,0\n3,1,4\n4,1,5\n"),
                    Contains("label by position"));
  const std::string counted = lines_of("", 20, [](int i) { return fmt::format("{},1.5,{}", i, i % 2); });
  CHECK_THROWS_WITH(load_like(numbered, "counted.csv", counted), Contains("column 1 numbers the rows"));
  CHECK(load_like(numbered, "named.csv", "x,y,class\n" + counted).rows() == 20);
  const std::string grid = lines_of("", 20, [](int i) { return fmt::format("{},1.5", i); });
  CHECK(load_like(numbered, "grid.csv", grid).values.rows() == 20);
}

TEST_CASE_METHOD(Reading, "Unknown labels of rows to predict are noted") {
  const Table table = load_like(csv("x,class\n1,a\n2,b\n"), "new.csv", "x,class\n1,z\n2,z\n3,y\n4,a\n");
  CHECK(labels_of(table) == Texts{"", "", "", "a"});
  CHECK_THAT(notes_of(table), Contains("labels not seen in training, in 3 rows: 'y', 'z'"));
}

TEST_CASE_METHOD(Reading, "Folds that divide a group are noted") {
  const std::string text = "x,g,f,class\n1,s,1,a\n2,s,1,b\n3,t,2,a\n";
  CHECK_THAT(notes_of(csv(text + "4,t,1,b\n", {"group=g", "fold=f"})),
             Contains("1 group lie in several folds"));
  CHECK_THAT(notes_of(csv(text, {"group=g", "fold=f"})), !Contains("several folds"));
}

}  // namespace cleave::testing
