#include "reading.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

namespace cleave::testing {
namespace {

struct Arranging : Reading {
  FileOpener opener() const {
    return [this](const std::filesystem::path& file, const Texts& settings) {
      return open(file.filename(), settings);
    };
  }

  Table joined(std::string_view first, std::string_view second, const Texts& settings) const {
    std::filesystem::remove(*this / "first.csv");
    std::filesystem::remove(*this / "second.csv");
    write("first.csv", first);
    write("second.csv", second);
    return load_table(*open("first.csv", settings), opener());
  }
};

constexpr const char* genes = "gene,s1,s2,s3\ng1,1.5,2.5,3.5\n007,4.5,,6.5\n";
constexpr const char* people = "sample,age,outcome\ns3,30,ill\ns9,90,ill\ns1,10,well\ns2,20,ill\n";
constexpr const char* by_sample = "join={path: '@second.csv', key: sample}";

}  // namespace

TEST_CASE_METHOD(Arranging, "`per` gives what a file for each value would") {
  // The subjects take turns or come in blocks, and each has its own classes, text values and counter.
  const bool in_turns = GENERATE(true, false);
  const std::string header = "n,x,colour,code,class";
  std::string whole = "subject," + header + "\n";
  Texts files(3, header + "\n");
  for (int i = 0; i < 90; ++i) {
    const int subject = in_turns ? i % 3 : i / 30;
    const int row = in_turns ? i / 3 : i % 30;
    const std::string line =
        fmt::format("{},{:.3f},{},1.{},{}\n", row + 1, Random(i).normal(),
                    subject == 0   ? "5"
                    : row % 3 == 0 ? "red"
                                   : "blue",
                    row % 5 == 0 ? "10" : "1", row == 4 ? "" : std::to_string(subject + row % 2));
    whole += fmt::format("s{},{}", subject, line);
    files[subject] += line;
  }
  write("all.csv", whole);
  const std::vector<NamedTable> parts = load_tables(*open("all.csv", {"per=Subject", "categorical=code"}));
  REQUIRE(parts.size() == 3);
  for (std::size_t subject = 0; subject < 3; ++subject) {
    const Table alone = csv(files[subject], {"categorical=code"});
    CHECK(parts[subject].column == "subject");
    CHECK(parts[subject].value == fmt::format("s{}", subject));
    CHECK(parts[subject].table.feature_names == alone.feature_names);
    CHECK(cells_of(parts[subject].table) == cells_of(alone));
    CHECK(parts[subject].table.classes == alone.classes);
    CHECK(parts[subject].table.labels == alone.labels);
  }
  CHECK(parts[1].table.row_number(1) == (in_turns ? 5 : 32));
}

TEST_CASE_METHOD(Arranging, "`per` divides a test file, and names the value that is at fault") {
  const std::string text = "s,x,class\nu,1,a\nv,2,a\nu,3,b\nv,4,b\n";
  write("t.csv", text);
  write("test.csv", "x,s,class\n5,v,a\n6,u,b\n7,v,b\n");
  const std::vector<NamedTable> parts = load_tables(*open("t.csv", {"per=s", "test=@test.csv"}));
  CHECK(cells_of(parts.at(0).table) == Numbers{1, 3, 6});
  CHECK(cells_of(parts.at(1).table) == Numbers{2, 4, 5, 7});
  CHECK(parts.at(1).table.test_rows == 2);
  write("one.csv", text + "w,5,a\n");
  CHECK_THROWS_WITH(load_tables(*open("one.csv", {"per=s"})),
                    Contains("one class") && Contains("'s' is 'w'"));
  CHECK_THROWS_WITH(load_tables(*open("t.csv", {"per=s", "test=@one.csv"})),
                    Contains("no training row has the value 'w'"));
  write("gap.csv", text + ",5,a\n");
  CHECK_THROWS_WITH(load_tables(*open("gap.csv", {"per=s"})), Contains("gap.csv:6: column 's'"));
}

TEST_CASE_METHOD(Arranging, "An array takes its times, weights and subsets from further files") {
  write("x-ubyte", std::string("\0\0\x08\x02\0\0\0\x04\0\0\0\x01\x05\x06\x07\x08", 16));
  write("y.txt", "0\n0\n1\n1\n");
  write("t.txt", "9\n8\n7\n6\n");
  write("w.txt", "1\n2\n3\n4\n");
  write("s.txt", "2\n1\n2\n1\n");
  const std::vector<NamedTable> parts =
      load_tables(*open("x-ubyte", {"labels=@y.txt", "time=@t.txt", "weight=@w.txt", "per=@s.txt"}));
  REQUIRE(parts.size() == 2);
  CHECK(cells_of(parts[0].table) == Numbers{6, 8});
  CHECK(parts[0].table.times == Numbers{8, 6});
  CHECK(parts[1].table.weights == Numbers{1, 3});
}

TEST_CASE_METHOD(Arranging, "A transposed file takes its labels from a second table") {
  const Table table = joined(genes, people, {"transpose=true", by_sample, "label=outcome"});
  CHECK(table.feature_names == Texts{"g1", "007"});
  CHECK(cells_of(table) == Numbers{1.5, 4.5, 2.5, gap, 3.5, 6.5});
  CHECK(labels_of(table) == Texts{"well", "ill", "ill"});
  const Table aged = joined(genes, people, {"transpose=true", "join={path: '@second.csv'}", "keep=age"});
  CHECK(cells_of(aged) == Numbers{1.5, 4.5, 10, 2.5, gap, 20, 3.5, 6.5, 30});
  CHECK(joined(genes, people, {"transpose=true", by_sample, "weight=age"}).weights == Numbers{10, 20, 30});
  CHECK_THROWS_WITH(joined(genes, people, {"transpose=true", by_sample}),
                    Contains("`label`") && Contains("'outcome'"));
}

TEST_CASE_METHOD(Arranging, "A transposed file may hold its labels and notes on its features") {
  const Texts classes{"a", "b", "a", "b"};
  const std::string rows = "g1,first,9,1.5,2.5,3.5,4.5\ng2,second,9,5.5,6.5,7.5,8.5\n";
  const Table table =
      csv("gene,about,length,s1,s2,s3,s4\nclass,,,a,b,a,b\n" + rows, {"transpose=true", "drop=length"});
  CHECK(cells_of(table) == Numbers{1.5, 5.5, 2.5, 6.5, 3.5, 7.5, 4.5, 8.5});
  CHECK(labels_of(table) == classes);
  CHECK(csv("gene,about,length,s1,s2,s3,s4\n,,,mg,mg,mg,mg\nclass,,,a,b,a,b\n" + rows,
            {"transpose=true", "drop=length"})
            .feature_names == table.feature_names);
  CHECK(labels_of(csv("class,about,length,a,b,a,b\n" + rows, {"transpose=true", "drop=length"})) == classes);
}

TEST_CASE_METHOD(Arranging, "Errors in transposed and joined tables name the place in the user's file") {
  const Texts settings{"transpose=true", by_sample, "label=outcome", "weight=age"};
  CHECK_THROWS_WITH(joined(std::string(genes) + "g3,1,oops,3\n", people, settings),
                    Contains("first.csv:4: column 'g3'"));
  CHECK_THROWS_WITH(joined(genes, "sample,age,outcome\ns3,-1,ill\ns1,1,well\ns2,1,ill\n", settings),
                    Contains("second.csv:2: column 'age'"));
  CHECK_THROWS_WITH(joined(genes, "sample,age,outcome\ns3,1,ill\ns1,1,well\n", settings),
                    Contains("does not find") && Contains("'s2'"));
  CHECK_THROWS_WITH(joined(genes, std::string(people) + "s1,1,ill\n", settings),
                    Contains("second.csv:6:") && Contains("'s1'"));
}

TEST_CASE_METHOD(Arranging, "Keys match as written, else as numbers") {
  const Texts settings{"join={path: '@second.csv', key: code, separator: semicolon}"};
  const Table table =
      joined("x,code\n1,1.10\n2,007\n3,1.1\n4,007\n", "class;code\na;1.1\nb;1.10\nc;7\n", settings);
  CHECK(labels_of(table) == Texts{"b", "c", "a", "c"});
  CHECK(table.feature_names == Texts{"x"});
  CHECK(labels_of(joined("x,code\n1,Ab\n2,cd\n", "class;code\na;CD\nb;ab\n", settings)) == Texts{"b", "a"});
  // Rows that take their label from one key are a subject's.
  const std::string visits = lines_of("x,code", 48, [](int i) { return fmt::format("{}.5,{}", i, i / 4); });
  const std::string labels = lines_of("code;class", 12, [](int i) { return fmt::format("{};{}", i, i % 2); });
  CHECK_THROWS_WITH(joined(visits, labels, settings), Contains("column 'code'") && Contains("`group`"));
  CHECK(joined(visits, labels, {settings[0], "group=code"}).groups.levels.size() == 12);
}

TEST_CASE_METHOD(Arranging, "New rows for a transposed table may come either way round") {
  const Table training = joined(genes, people, {"transpose=true", by_sample, "label=outcome"});
  write("turned.csv", "gene,0042,new\n007,1.5,2.5\nother,0.5,0.5\ng1,3.5,4.5\n");
  const RowsToPredict rows = load_rows_to_predict(*open("turned.csv"), training.encoding, {}, "sample");
  CHECK(cells_of(rows.table) == Numbers{3.5, 1.5, 4.5, 2.5});
  CHECK(rows.ids == Texts{"0042", "new"});
  CHECK(cells_of(load_like(training, "plain.csv", "g1,007\n3.5,1.5\n")) == Numbers{3.5, 1.5});
}

TEST_CASE_METHOD(Arranging, "A file that looks transposed is said to") {
  const std::string text =
      lines_of("gene,s1,s2,s3", 40, [](int i) { return fmt::format("g{0},{0}.1,{0}.2,{0}.3", i); });
  CHECK_THROWS_WITH(csv(text), Contains("`transpose: true`"));
  CHECK_THROWS_WITH(joined(text, people, {by_sample, "label=outcome"}), Contains("`transpose: true`"));
  const std::string plain =
      lines_of("name,x,y,kind", 40, [](int i) { return fmt::format("p{0},{0}.1,{0}.2,{1}", i, i % 3); });
  CHECK_THROWS_WITH(csv(plain, {"label=sort"}), !Contains("transpose"));
  const std::string sizes =
      lines_of("name,a,b,c,d", 40, [](int i) { return fmt::format("p{0},1,{0}.1,{0}.2,{0}000", i); });
  CHECK_THROWS_WITH(csv(sizes), Contains("continuous") && !Contains("transpose"));
}

TEST_CASE_METHOD(Arranging, "`predict --id` carries a column through as it is written") {
  write("t.csv", "x,class\n1,a\n2,a\n5,b\n6,b\n");
  write("e.yaml", "datasets: {d: t.csv}\nmethods: {m: nearest_mean}\n");
  REQUIRE(cleave({"fit", "e.yaml", "-o", "m.json"}).status == 0);
  write("new.csv", "x,Ref\n1,007\n6,1.50\n1,\"a,b\"\n6,=1+1\n1,\n6,12345678901234567890\n1,NA\n");
  const std::string out = cleave({"predict", "m.json", "new.csv", "--id", "ref"}).out;
  for (const char* start : {"row,Ref,predicted,", "\n1,007,a,", "\n2,1.50,b,", "\n3,\"a,b\",a,",
                            "\n4,'=1+1,b,", "\n5,,a,", "\n7,NA,a,", "\n6,12345678901234567890,b,"})
    CHECK_THAT(out, Contains(start));
  CHECK_THAT(cleave({"predict", "m.json", "new.csv", "--id", "rev"}).err, Contains("`--id` names 'rev'"));
}

}  // namespace cleave::testing
