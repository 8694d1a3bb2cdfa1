#include "reading.hpp"

namespace cleave::testing {

TEST_CASE_METHOD(Reading, "ARFF rows may be dense or sparse") {
  const Table table = load("t.arff", R"(% a remark
@RELATION r
@attribute 'petal width' REAL
@attribute size {2, 1, 'not \'set\''}
@attribute seen date "yyyy"
@attribute class{NA,unused,'b c'}
@data
1.5, 1, 2020, NA % a remark
% another
?,'not \'set\'',?,"b c"
{0 -2, 3 'b c'}
{}, {1}
)");
  CHECK(table.feature_names == Texts{"petal width", "size=1", "size=2", "size=not 'set'"});
  CHECK(cells_of(table) == Numbers{1.5, 1, 0, 0, gap, 0, 0, 1, -2, 0, 1, 0, 0, 0, 1, 0});
  CHECK(labels_of(table) == Texts{"NA", "b c", "b c", "NA"});
  CHECK(table.classes.size() == 2);
}

TEST_CASE_METHOD(Reading, "In ARFF, blanks separate and a percent sign starts a comment") {
  const auto [values, rows] =
      GENERATE(table<std::string, std::string>({{"{a b}", "1 2 a\n3\t4 b\n"},
                                                {"{a b, c}", "1 2,a\n3,4 b\n"},
                                                {"{'a' b}%,", "1,2,a%x, y\n3 4 b%,,\n"},
                                                {"{a,b}", "{0 1,1 2}%x\n3 , 4,'b'%'\n"}}));
  const Table table =
      load("t.arff", "@relation r\n@attribute w real%m\n@attribute h real\n@attribute class " + values +
                         "\n@data\n" + rows);
  CHECK(cells_of(table) == Numbers{1, 2, 3, 4});
  CHECK(labels_of(table) == Texts{"a", "b"});
}

TEST_CASE_METHOD(Reading, "ARFF from other programs may leave blanks unquoted") {
  const std::string head = "@relation r\n@attribute x real\n@attribute class {dark red, '5%'}\n@data\n";
  CHECK(labels_of(load("t.arff", head + "1, dark red\n2,'5%'\n")) == Texts{"dark red", "5%"});
}

TEST_CASE_METHOD(Reading, "An ARFF date has its declared format") {
  const auto read = [&](const std::string& format, const std::string& date) {
    return cells_of(load("t.arff",
                         "@relation r\n@attribute d date " + format + "\n@attribute class {a,b}\n@data\n\"" +
                             date + "\",a\n?,b\n",
                         {"keep=d"}))
        .front();
  };
  constexpr double day = 11'356;  // 2001-02-03
  CHECK(read("yy/MM/dd", "01/02/03") == day);
  CHECK(read("'MM-dd-yy'", "2-3-01") == day);
  CHECK(read("yyyyMMddHH", "2001020306") == day + 0.25);
  CHECK(read("\"EEE, d MMM yyyy 'at' h:mm a Z\"", "Sat, 3 Feb 2001 at 7:00 PM +0100") == day + 0.75);
  CHECK(read("", "2001-02-03T12:00:00") == day + 0.5);
  CHECK(read("yyyy", "1971") == 365);
  CHECK_THROWS_WITH(read("yyyy-MM-dd", "2001-02-30"), Contains("t.arff:5:") && Contains("'yyyy-MM-dd'"));
  CHECK_THROWS_WITH(read("yyyy-ww", "2001-02"), Contains("t.arff:2:") && Contains("not supported"));
}

TEST_CASE_METHOD(Reading, "A numeric ARFF identifier past 2^53 keeps its digits") {
  const std::string head =
      "@relation r\n@attribute x real\n@attribute who integer\n@attribute class {a,b}\n@data\n";
  CHECK(load("t.arff", head + "1,9007199254740992,a\n2,9007199254740993,b\n", {"group=who"}).groups.levels ==
        Texts{"9007199254740992", "9007199254740993"});
}

TEST_CASE_METHOD(Reading, "Bad ARFF is refused with its line") {
  const auto [row, message] = GENERATE(table<std::string, std::string>({{"1", "has 1 cells"},
                                                                        {"1,a,2", "more cells"},
                                                                        {"x,a", "'x' is not one"},
                                                                        {"1,c", "does not declare"},
                                                                        {"1,'a", "not closed"},
                                                                        {"{2 1}", "not an index"},
                                                                        {"{0 1, 0 2}", "twice"},
                                                                        {"{0 1", "closing brace"},
                                                                        {"1,a,{5}", "weight"}}));
  CHECK_THROWS_WITH(load("t.arff", "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1,b\n" + row),
                    Contains("t.arff:6:") && Contains(message));
  CHECK_THROWS_WITH(load("t.arff", "@relation r\n@attribute bag relational\n"), Contains("relational"));
}

TEST_CASE_METHOD(Reading, "LIBSVM indices may start at 0 or 1") {
  const std::string text = GENERATE(as<std::string>(), "# c\n+1 1:0.5 3:-2 # c\n-1\t2:1e1 \n1.0\n",
                                    "1 2:-2 0:.5\r\n-1 1:+10\r\n1\r\n");
  const Table table = load("t.libsvm", text);
  CHECK(cells_of(table) == Numbers{0.5, 0, -2, 0, 10, 0, 0, 0, 0});
  CHECK(labels_of(table) == Texts{"1", "-1", "1"});
  CHECK(load("t.libsvm", text, {"features=5"}).values.columns() == 5);
  CHECK_THROWS_WITH(load("t.libsvm", text, {"features=2"}), Contains("`features` is 2"));
}

TEST_CASE_METHOD(Reading, "LIBSVM files share one width") {
  const std::string training = "1 qid:7 1:1\n2 qid:8 2:2\n";
  write("test.svm", "1 3:3\n");
  CHECK(cells_of(load("t.svm", training, {"test=@test.svm"})) == Numbers{1, 0, 0, 0, 2, 0, 0, 0, 3});
  CHECK(load("t.svm", training, {"qid=ignore"}).groups.empty());
  const Table table = load("t.svm", training);
  CHECK(table.groups.levels == Texts{"7", "8"});
  const Table fresh = load_like(table, "new.svm", "1:4 9:1\n");
  CHECK(cells_of(fresh) == Numbers{4, 0});
  CHECK_THAT(notes_of(fresh), Contains("ignored"));
  CHECK_THROWS_WITH(load_like(table, "new.svm", "0:4\n"), Contains("start at 0"));
}

TEST_CASE_METHOD(Reading, "A qid past 2^53 keeps its digits") {
  CHECK(
      load("t.svm", "1 qid:9007199254740992 1:1\n2 qid:9007199254740993 1:2\n1 qid:5 1:3\n").groups.levels ==
      Texts{"5", "9007199254740992", "9007199254740993"});
}

TEST_CASE_METHOD(Reading, "Bad LIBSVM is refused with its line") {
  const auto [row, message] = GENERATE(table<std::string, std::string>({{"1,2 1:1", "several labels"},
                                                                        {"cat 1:1", "'cat'"},
                                                                        {"1 1:x", "'x'"},
                                                                        {"1 2:1 1:1 2:3", "twice"},
                                                                        {"1 -1:2", "INDEX:VALUE"},
                                                                        {"1 99999999999999999999:1", "limit"},
                                                                        {"1 1:inf", "infinite"}}));
  CHECK_THROWS_WITH(load("t.svm", "2 1:1\n" + row), Contains("t.svm:2:") && Contains(message));
}

TEST_CASE_METHOD(Reading, "A stray index is refused with its line, and the limit") {
  CHECK_THROWS_WITH(load("t.svm", "1 1:1\n2 2000000000:1\n"), Contains("t.svm:2:") && Contains("5000000"));
}

}  // namespace cleave::testing
