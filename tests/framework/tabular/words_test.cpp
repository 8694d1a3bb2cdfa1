#include "reading.hpp"

#include <cleave/tokens.hpp>

#include <fmt/core.h>

namespace cleave::testing {

// As scikit-learn's CountVectorizer finds them.
TEST_CASE("A word is two or more letters, digits or underscores, in lower case") {
  CHECK(words_of("It's a WELL-known fact_1: 3.14, x2!") == "it well known fact_1 14 x2 ");
  CHECK(words_of("Éte à STRAßE Привет ΟΔΟΣ ΣΑΣ m² 한국어") == "éte straße привет οδος σας m² 한국어 ");
  CHECK(words_of("no\u00a0break\u2014dash\U0001f600smile") == "no break dash smile ");
  CHECK(words_of("a ! \xff\xc3").empty());
}

TEST_CASE("A mark belongs to its word, and a script without spaces has a word for each character") {
  CHECK(words_of("हिन्दी है") == "हिन्दी है ");
  CHECK(words_of("ok我爱NLP。カメラ") == "ok 我 爱 nlp カ メ ラ ");
  CHECK(words_of("น้ำ") == "น้ ำ ");
  CHECK(words_of("\u0301\u0301 \u2764\ufe0fyou 1\ufe0f") == "you ");
}

TEST_CASE_METHOD(Reading, "Free text becomes word counts beside other columns") {
  const char* const file =
      "x,review,kind,class\n1,\"Good, GOOD film\",p,a\nNA,caf\u00e9 "
      "1.50,q,b\n3,,p,a\n4,cafe\u0301,q,\n5,1.50,p,b\n";
  const Table table = csv(file, {"text=[review]"});
  CHECK(table.feature_names ==
        Texts{"x", "review:50", "review:caf\u00e9", "review:film", "review:good", "kind=p", "kind=q"});
  CHECK(cells_of(table) ==
        Numbers{1, 0, 0, 1, 2, 1, 0, gap, 1, 1, 0, 0, 0, 1, 3, 0, 0, 0, 0, 1, 0, 5, 1, 0, 0, 0, 1, 0});
  CHECK(table.word_features == std::vector<std::uint32_t>{1, 2, 3, 4});
  CHECK(table.value_features.size() == 6);
  const Table fresh = load_like(table, "new.csv", "kind,review,x\nq,CAFE\u0301 zebra film,7\np,Total,8\n");
  REQUIRE(fresh.values.sparse() != nullptr);
  CHECK(cells_of(fresh) == Numbers{7, 0, 1, 1, 0, 0, 1, 8, 0, 0, 0, 0, 1, 0});
}

TEST_CASE_METHOD(Reading, "ngrams adds runs of words, and a test file adds no word") {
  write("test.csv", "class,t\na,bb aa bb zz\n");
  const Table table = csv("class,t\na,aa x bb\nb,bb cc\n", {"text=[t]", "ngrams=2", "test=@test.csv"});
  CHECK(table.feature_names == Texts{"t:aa", "t:aa bb", "t:bb", "t:bb cc", "t:cc"});
  CHECK(cells_of(table) == Numbers{1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 0, 0});
  CHECK(cells_of(load_like(table, "new.csv", "t\nbb cc\n")) == Numbers{0, 0, 1, 1, 1});
}

TEST_CASE_METHOD(Reading, "A file of new texts is one column, whatever they hold") {
  const Table table = csv("t,class\naa bb,a\ncc,b\n", {"text=[t]"});
  const std::string file =
      GENERATE("t\naa bb\nbb cc\n", "t\naa, bb\nbb, cc\n", "\"t\"\n\"aa,\nbb\"\nbb|cc;\n", "aa bb\nbb cc\n",
               "New texts, of May\n\nt\naa bb\nbb cc\n");
  CHECK(cells_of(load_like(table, "new.csv", file)) == Numbers{1, 1, 0, 0, 1, 1});
}

TEST_CASE_METHOD(Reading, "A corpus between tabs may have quotes that enclose nothing") {
  const char* const file = "class\tt\na\t\"aa\" bb\nb\t\"cc\na\tbb\"\n";
  CHECK_THROWS_WITH(csv(file, {"text=[t]"}), Contains("`quotes: false`"));
  CHECK(cells_of(csv(file, {"text=[t]", "quotes=false"})) == Numbers{1, 1, 0, 0, 0, 1, 0, 1, 0});
}

TEST_CASE_METHOD(Reading, "Repeated texts stay together, however short they are") {
  const Table table = csv(
      lines_of("t,class", 90,
               [](int i) { return fmt::format("{} word{},{}", i % 30 < 15 ? "fine" : "", i % 15, i % 2); }),
      {"text=[t]"});
  CHECK(table.groups_are_copies);
  CHECK(table.groups.levels.size() == 30);
}

TEST_CASE_METHOD(Reading, "Empty texts are no copies, and hide none") {
  const bool has_flag = GENERATE(false, true);
  const Table table = csv(lines_of("t,flag,class", 200,
                                   [](int i) {
                                     return i < 60 ? fmt::format("word{},p,{}", i % 30, i % 2)
                                                   : fmt::format(",{},{}", i % 3 == 0 ? "p" : "q", i % 2);
                                   }),
                          {"text=[t]", has_flag ? "keep=[flag]" : "drop=[flag]"});
  CHECK(table.groups.levels.size() == 30 + 140);
}

TEST_CASE_METHOD(Reading, "A column of sentences points to `text`") {
  const int different = GENERATE(40, 30);
  const std::string file = lines_of("t,x,class", 40, [=](int i) {
    return fmt::format("this is the sentence s{},{}.5,{}", i % different, i, i / 7 % 2);
  });
  CHECK_THAT(notes_of(csv(file)), Contains("under `text`"));
}

TEST_CASE_METHOD(Reading, "`text` is refused where it can mean nothing") {
  const char* const file = "t,class\nx,a\ny,b\n";
  CHECK_THROWS_WITH(csv(file, {"text=[t]"}), Contains("no word"));
  CHECK_THROWS_WITH(csv(file, {"text=[t]", "categorical=[t]"}), Contains("one role"));
  CHECK_THROWS_WITH(csv(file, {"text=[t]", "label=t"}), Contains("already the label"));
  CHECK_THROWS_WITH(csv(file, {"ngrams=2"}), Contains("under `text`"));
}

}  // namespace cleave::testing
