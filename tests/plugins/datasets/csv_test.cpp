#include "reading.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

namespace cleave::testing {

TEST_CASE_METHOD(Reading, "A table reads the same however it was saved") {
  const std::string text = GENERATE(
      as<std::string>(), "w,h,class\n1.5,-2,a\n1234.25,4,b\n5,6e-1,a\n",
      "\ufeffw,h,class\r\n1.5,-2,a\r\n1234.25,4,b\r\n5,.6,a", "w,h,class\r1.5,-2,a\r1234.25,4,b\r5,0.6,a\r",
      "w;h;class\n1,5;-2;a\n1.234,25;4;b\n5;0,6;a\n",
      "w\th\tclass\n1,5\t\u22122\ta\n1\u00a0234,25\t+4\tb\n5\t0,6\ta\n",
      "  w   h class\n 1.5  -2\ta \n1234.25 4 b\n5 0.6 a\n",
      "w\th\tclass\n1.5\t\t-2\ta\n1234.25\t4\tb\n5\t0.6\ta\n",
      "w | h | class\n1.5 | -2 | a\n1234.25 | 4 | b\n5 | 0.6 | a\n",
      "\"w\",\"h\",\"class\"\n\"1.5\",\"-2\",\"a\"\n\"1,234.25\", \"4\" ,\" b \"\n\"5\",\"0.6\",\"a\"\n",
      "sep=:\nw:h:class\n1.5:-2:a\n1234.25:4:b\n5:0.6:a\n",
      "Survey of 2026,,\nBy,Ann,\n\nw,h,class\n1.5,-2,a\n,,\n\n1234.25,4,b\n5,0.6,a\n,,\n",
      "A \"small\" survey\nw,h,class\n1.5,-2,a\n1234.25,4,b\n5,0.6,a\n",
      "# saved by NumPy, \"today\n# w h class\n1.5 -2 a\n1234.25 4 b\n5 0.6 a\n",
      "w,h,class\n1.5,-2,a\n# a remark\n1234.25,4,b\n5,0.6,a\nTotal,2.6,\n",
      "w h class\n\"1\" 1.5 -2 a\n\"2\" 1234.25 4 b\n\"3\" 5 0.6 a\n",
      ",w,h,class\n7,1.5,-2,a\n3,1234.25,4,b\n9,5,0.6,a\n",
      "Unnamed: 0,w,h,class\n7,1.5,-2,a\n3,1234.25,4,b\n9,5,0.6,a\n",
      "w,h,class,\n1.5,-2,a,\n1234.25,4,b,\n5,0.6,a,\n", "w,h,class\n1.5,-2,a,\n1234.25,4,b,\n5,0.6,a,\n",
      "w,h,class,\n1.5,-2,a\n1234.25,4,b\n5,0.6,a\n", "Class,w,h\na,1.5,-2\nb,1234.25,4\na,5,0.6\n",
      "w,target,h\n1.5,a,-2\n1234.25,b,4\n5,a,0.6\n");
  CAPTURE(text);
  const Table table = csv(text);
  CHECK(table.feature_names == Texts{"w", "h"});
  CHECK(cells_of(table) == Numbers{1.5, -2, 1234.25, 4, 5, 0.6});
  CHECK(labels_of(table) == Texts{"a", "b", "a"});
}

TEST_CASE_METHOD(Reading, "A header is told from a row of data") {
  const std::string numbers = "0.5,0.25,0.75,a\n0.75,0.5,0.25,b\n0.25,0.75,0.5,a\n0.5,0.5,0.5,b\n";
  CHECK(csv(numbers).feature_names == Texts{"x1", "x2", "x3"});
  CHECK(csv("400,402,404,kind\n" + numbers).feature_names == Texts{"400", "402", "404"});
  CHECK(csv("0,1,2,3\n" + numbers).feature_names == Texts{"0", "1", "2"});
  CHECK(csv("0.25,0.5,0.75,rare\n" + numbers).rows() == 5);
  CHECK(csv("0.25,0.5,0.75,rare\n" + numbers, {"header=true"}).rows() == 4);
  CHECK_THROWS_WITH(csv("about 1,0.25,0.5,1\n0.5,0.25,0.75,1\n0.75,0.5,0.25,2\n0.25,0.75,0.5,1\n"),
                    Contains("t.csv:1:") && Contains("'about 1'"));

  const std::string counts = lines_of(
      "", 30, [](int i) { return fmt::format("{},{},{}", i * 37 % 11, i * 7 % 13, i % 2 == 0 ? "a" : "b"); });
  CHECK(csv("0,1,kind\n" + counts).rows() == 30);
  CHECK_THROWS_WITH(csv("5,10,kind\n" + counts), Contains("t.csv:1:") && Contains("`header`"));
  CHECK(csv("5,10,kind\n" + counts, {"header=false"}).rows() == 31);
  CHECK_THROWS_WITH(csv("red,a\nred,1,2,a\nblue,2,3,b\nred,3,1,b\n"),
                    Contains("t.csv:1:") && Contains("this line has 2"));

  const std::string words = "red,big,yes\nred,small,no\nblue,big,no\nblue,small,yes\n";
  CHECK(csv(words).rows() == 4);
  CHECK(csv("colour,size,sold\n" + words).rows() == 4);
  CHECK(csv("one,two,three\ncolour,size,sold\n" + words, {"skip=1"}).feature_names.front() == "colour=blue");
}

TEST_CASE_METHOD(Reading, "A training column's name is never a title") {
  const Table training = csv("x,class\n1.25,5\n2.25,6\n");
  CHECK(cells_of(load_like(training, "commas.csv", "x\n1,5\n2,5\n")) == Numbers{1.5, 2.5});
  CHECK(cells_of(load_like(training, "points.csv", "x\n1.234\n2.345\n")) == Numbers{1.234, 2.345});
  CHECK(cells_of(load_like(training, "quoted.csv", "\"x\",\"class\"\n\"1.5\",\"5\"\n")) == Numbers{1.5});
  CHECK_THROWS_WITH(load_like(training, "wide.csv", "x\n1.5,5\n2.5,6\n"),
                    Contains("wide.csv:1:") && Contains("this line has 1"));
}

TEST_CASE_METHOD(Reading, "A first row with only its label is not a title") {
  const std::string rows = "5.1,3.0,a\n4.9,3.5,b\n";
  CHECK(cells_of(csv(",,a\n" + rows)) == Numbers{gap, gap, 5.1, 3, 4.9, 3.5});
  CHECK_THROWS_WITH(csv(",,c\n" + rows), Contains("t.csv:1:") && Contains("a title or a row"));
  CHECK(csv(",,c\n" + rows, {"header=false"}).rows() == 3);
  CHECK(csv("Survey,,\n" + rows).rows() == 2);
  CHECK(csv(",Survey,\n" + rows).rows() == 2);
  CHECK(csv(",,Survey\nx,y,kind\n" + rows).rows() == 2);
}

TEST_CASE_METHOD(Reading, "A title as wide as the table is skipped, or `skip` is suggested") {
  const std::string title = "Study one, by me, 2024\n";
  const std::string rows =
      lines_of("", 30, [](int i) { return fmt::format("{}.5,{},{}", i % 7, i % 5, i % 2); });
  const Table table = csv(title + "x,y,class\n" + rows);
  CHECK(table.feature_names == Texts{"x", "y"});
  CHECK(cells_of(load_like(table, "new.csv", "Study two, by me\ny,x\n1,2\n")) == Numbers{2, 1});
  CHECK_THROWS_WITH(csv(title + "x,y,kind\n" + rows), Contains("`skip: 1`"));
  CHECK_THROWS_WITH(csv("\n" + title + "x1,x2,kind\n1,2,a\n3,4,b\n5,6,a\n"), Contains("`skip: 2`"));
}

TEST_CASE_METHOD(Reading, "The help names the markers of a missing cell") {
  const std::string help = cleave({"plugins", "csv"}).out;
  for (const char* marker : {"#N/A", "<NA>", "NaT"}) {
    CHECK(is_missing_marker(marker));
    CHECK_THAT(help, Contains(marker));
  }
}

TEST_CASE_METHOD(Reading, "Quotes follow RFC 4180") {
  const Table table =
      csv("x,class\n1,\"a, b\"\n2,\"say \"\"hi\"\"\"\n3,\"two\nlines\"\n4,5\" disk\n5,\"\"\n");
  CHECK(labels_of(table) == Texts{"a, b", "say \"hi\"", "two\nlines", "5\" disk"});
  CHECK_THROWS_WITH(csv("x,class\n1,\"a\nb\"\n2,b\nz,a\n3,b\n"), Contains("t.csv:5:"));
}

TEST_CASE_METHOD(Reading, "Line breaks within quotes survive being read in parallel") {
  // Each remark looks like rows of the table, so a thread that starts within one is misled.
  Random random(5);
  Numbers expected;
  const std::string text = lines_of("x,remark,class", 3000, [&](int i) {
    expected.push_back(static_cast<double>(random.below(100000)) / 8 - 5000);
    const std::string remark =
        lines_of("", static_cast<int>(random.below(200)), [](int) { return "9,\"\"z\"\",c"; });
    return fmt::format("{},\"{}\",{}{}", expected.back(), remark, i % 2, i % 100 == 0 ? "\r\n" : "");
  });
  REQUIRE(text.size() > 2'000'000);
  const Table table = csv(text, {"drop=remark"});
  CHECK(cells_of(table) == expected);
  CHECK(table.classes == Texts{"0", "1"});
  const auto lines = std::count(text.begin(), text.end(), '\n');
  CHECK_THROWS_WITH(csv(text + "1,2\n"), Contains(fmt::format("t.csv:{}:", lines + 1)));
}

TEST_CASE_METHOD(Reading, "Bad cells and rows are refused with their place") {
  const std::string good = "w,h,class\n1.5,2,a\n2.5,3,b\n3.5,5,a\n";
  CHECK_THROWS_WITH(csv(good + "1,1.2.3,b\n"), Contains("t.csv:5: column 'h'") && Contains("'1.2.3'"));
  CHECK_THROWS_WITH(csv(good + "1,--2,b\n"), Contains("t.csv:5: column 'h'"));
  CHECK_THROWS_WITH(csv(good + "-inf,1,b\n"), Contains("t.csv:5: column 'w' is infinite"));
  CHECK_THROWS_WITH(csv(good + "1,1e999,b\n"), Contains("t.csv:5: column 'h' is infinite"));
  CHECK_THROWS_WITH(csv(good + "1,b\n"), Contains("t.csv:5:") && Contains("this line has 2"));
  CHECK_THROWS_WITH(csv(good + "1,5,2,b\n"), Contains("t.csv:5:") && Contains("this line has 4"));
  CHECK_THROWS_WITH(csv(good + "1,2,\"b\n1,2,a\n"), Contains("t.csv:5:") && Contains("never closed"));
  CHECK_THROWS_WITH(csv(good + "1,2,\"b\n1,2,\"a\"\n"), Contains("t.csv:5:") && Contains("quote"));
  CHECK_THROWS_WITH(csv("w,h,class\n"), Contains("no rows"));
  CHECK_THROWS_WITH(csv(""), Contains("empty"));
}

TEST_CASE_METHOD(Reading, "An ambiguous decimal mark is asked for") {
  const std::string text = "x;class\n1.234;a\n5.678;b\n";
  CHECK_THROWS_WITH(csv(text), Contains("t.csv:2: '1.234'") && Contains("`decimal`"));
  CHECK(cells_of(csv(text, {"decimal=point"})) == Numbers{1.234, 5.678});
  CHECK(cells_of(csv(text, {"decimal=comma"})) == Numbers{1234, 5678});
}

TEST_CASE_METHOD(Reading, "Missing cells have the usual markers, or the config's") {
  CHECK(cells_of(csv("x,class\n,a\nNA,b\nN/A,a\nNaN,b\nnull,a\n?,b\n1,a\n")) ==
        Numbers{gap, gap, gap, gap, gap, gap, 1});
  CHECK(cells_of(csv("#N/A,a\n1,b\n2,a\n")) == Numbers{gap, 1, 2});
  const Table table = csv("x,class\n-999.0,NA\n-,EU\n1,NA\n2,EU\n", {"missing=[-999, '-']"});
  CHECK(cells_of(table) == Numbers{gap, gap, 1, 2});
  CHECK(table.classes == Texts{"EU", "NA"});
  CHECK(cells_of(load_like(table, "new.csv", "x\n-999\n")) == Numbers{gap});
}

TEST_CASE_METHOD(Reading, "Each file has its own decimal mark") {
  const std::string commas = "x;class\n1,5;a\n2,25;b\n";
  const Table training = csv(commas);
  CHECK(cells_of(load_like(training, "a.csv", "x,class\n1.875,a\n")) == Numbers{1.875});
  CHECK(cells_of(load_like(training, "b.csv", "x\tclass\n1.875\ta\n")) == Numbers{1.875});
  const std::string whole = lines_of("x,class", 300, [](int i) { return fmt::format("{},a", i % 7); });
  CHECK(cells_of(load_like(training, "c.csv", whole + "1.875,a\n")).back() == 1.875);
  write("test.csv", "x,class\n1.875,a\n");
  CHECK(cells_of(csv(commas, {"decimal=comma", "test=@test.csv"})) == Numbers{1.5, 2.25, 1.875});

  const Table doubtful = load_like(training, "d.csv", "x;class\n1.875;a\n");
  CHECK(cells_of(doubtful) == Numbers{1875});
  CHECK_THAT(notes_of(doubtful), Contains("'1.875' on line 2 is read as 1875, by the training file's"));
}

TEST_CASE_METHOD(Reading, "The decimal mark may show only after the first rows") {
  const std::string whole =
      lines_of("x;class", 300, [](int i) { return fmt::format("{};{}", i % 7, i % 2); });
  CHECK(cells_of(csv(whole + "1.875;0\n2,5;1\n")).at(300) == 1875);
  CHECK_THROWS_WITH(csv(whole + "1.875;0\n"), Contains("t.csv:302:") && Contains("`decimal`"));
}

TEST_CASE_METHOD(Reading, "An empty row to predict keeps its place") {
  const Table training = csv("w,h,class\n1,2,a\n,,\n3,4,b\n");
  CHECK(training.rows() == 2);
  CHECK(cells_of(load_like(training, "a.csv", "w,h\n,\n1,2\n\n\"\",\"\"\n3,4\n,\n\n")) ==
        Numbers{gap, gap, 1, 2, gap, gap, 3, 4, gap, gap});
  CHECK(cells_of(load_like(training, "b.csv", ",\n1,2\n")) == Numbers{gap, gap, 1, 2});
  CHECK(cells_of(load_like(csv("x,class\n1,a\n2,b\n"), "c.csv", "x\n1\n\n2\n\"\"\n\n\n")) ==
        Numbers{1, gap, 2, gap});
}

TEST_CASE_METHOD(Reading, "A quoted NA is text where only text is quoted") {
  const std::string from_r = "\"x\",\"class\"\n1,\"NA\"\n2,\"EU\"\n3,NA\nNA,\"EU\"\n";
  CHECK(labels_of(csv(from_r)) == Texts{"NA", "EU", "EU"});
  CHECK(cells_of(csv(from_r)) == Numbers{1, 2, gap});
  CHECK(labels_of(csv("x,class\n\"1\",\"NA\"\n\"2\",\"EU\"\n\"3\",\"AS\"\n")) == Texts{"EU", "AS"});
  CHECK(cells_of(csv("x,class\n1,\"a\"\n\"NA\",\"b\"\n2,\"b\"\n")) == Numbers{1, gap, 2});
  CHECK(csv(from_r + "5,\"AS\"\n", {"missing=[NA]"}).classes == Texts{"AS", "EU"});
}

TEST_CASE_METHOD(Reading, "The reader tells of leading zeros, and of a header that comes again") {
  write("t.csv", "a,b,c\n0.5,007,0\n0,7,10\n");
  const RawTable codes = open("t.csv")->read();
  CHECK_FALSE(codes.columns[0].zero_padded);
  CHECK(codes.columns[1].zero_padded);
  const std::string file =
      lines_of("colour,kind", 12, [](int i) { return std::string(i % 2 == 0 ? "red,a" : "blue,b"); });
  write("joined.csv", file + GENERATE("", "\ufeff") + file);
  CHECK(open("joined.csv")->read().has_header);
}

TEST_CASE_METHOD(Reading, "A column read again has every cell as it is spelled") {
  write("t.csv", "x,class\n1.10,a\nNA,b\n,a\n");
  const RawTable spelled = open("t.csv")->read().spell(std::vector<std::size_t>{0});
  const double* cells = spelled.buffer.row(0);
  CHECK(spelled.words.front().word(cells[0]) == "1.10");
  CHECK(spelled.words.front().word(cells[1]) == "NA");
  CHECK_FALSE(cleave::Words::is_word(cells[2]));
}

TEST_CASE_METHOD(Reading, "A few accents among many numbers are decoded") {
  const auto [first, second, expected] = GENERATE(table<std::string, std::string, Texts>(
      {{"bl\xe5", "r\xf6\x64", {"blå", "röd"}},
       {"\xc5\xae", "\xc4\xd0", {"女", "男"}},
       {"\xe1\xee\xeb\xe5\xed", "\xe7\xe4\xee\xf0\xee\xe2", {"болен", "здоров"}},
       {"5 µm", "6 µm²", {"5 µm", "6 µm²"}}}));
  const Texts words{first, second};
  CHECK(csv(lines_of("x,class", 200, [&](int i) {
          return fmt::format("{}.125,{}", i * 37 % 101, words[i % 2]);
        })).classes == expected);
}

TEST_CASE_METHOD(Reading, "Bytes that are invalid in the encoding are refused") {
  const std::string latin = "x,class\n1,bar\n2,b\xe4r\n";
  CHECK_THROWS_WITH(csv(latin, {"encoding=UTF-8"}), Contains("t.csv:3:") && Contains("not valid UTF-8"));
  CHECK_THROWS_WITH(csv("\ufeff" + latin), Contains("t.csv:3:") && Contains("not valid UTF-8"));
  CHECK_THROWS_WITH(csv(latin + "3,\x81\n", {"encoding=cp1252"}), Contains("t.csv:4:") && Contains("cp1252"));
  CHECK_THROWS_WITH(csv(std::string("x\0,\0y\0", 6)), Contains("UTF-16LE"));
  CHECK(csv("\ufeffx,class\n1,é\n2,b\n", {"encoding=cp1252"}).classes == Texts{"b", "é"});
}

TEST_CASE("Texts that differ only in letter case or width fold alike") {
  CHECK(folded("ÉCOLE Straße") == "école strasse");
  CHECK(folded("\ufeffＡb") == "ab");
}

TEST_CASE_METHOD(Reading, "Text is decoded") {
  const Texts classes{"café", "thé"};
  const std::string latin = "quantit\xe9,class\n1,caf\xe9\n2,th\xe9\n";
  CHECK(csv(latin).classes == classes);
  CHECK(csv("x,class\n1,\xe4\xe0\n2,\xed\xe5\xf2\n", {"encoding=windows-1251"}).classes ==
        Texts{"да", "нет"});
  std::string wide = "\xff\xfe";
  for (const char letter : latin) wide += {letter, '\0'};
  CHECK(csv(wide).classes == classes);
  CHECK(csv("x,class\n1,cafe\u0301\n2,thé\n3,café\n").classes == classes);
  CHECK_THROWS_WITH(csv(latin, {"encoding=klingon"}), Contains("'klingon' is not known"));
}

TEST_CASE_METHOD(Reading, "Compressed files are unpacked, within a limit") {
  const std::string tool = GENERATE("gzip", "bzip2");
  write("a", "x,class\n1,a\n");
  write("b", "2,b\n");
  const std::string packed = run({tool, "-c", "a", "b"}).out;
  CHECK(cells_of(csv(packed)) == Numbers{1, 2});
  CHECK_THROWS_WITH(csv(packed.substr(0, packed.size() - 9)), Contains("damaged or cut short"));
  const Table strays = csv(packed + "\r\n");
  CHECK(cells_of(strays) == Numbers{1, 2});
  CHECK_THAT(notes_of(strays), Contains("stray bytes ignored after its end: 2"));
  if (tool != "gzip") return;
  write("zeros", std::string(1U << 20U, '0'));
  const std::string megabyte = run({tool, "-c", "zeros"}).out;
  std::string bomb;
  for (int i = 0; i < 300; ++i) bomb += megabyte;
  CHECK_THROWS_WITH(csv(bomb), Contains("limit of 256 MiB"));
}

TEST_CASE_METHOD(Reading, "Other formats are recognised") {
  CHECK_THROWS_WITH(csv("PK\3\4....[Content_Types].xml"), Contains("Excel") && Contains("format=xlsx"));
  CHECK_THROWS_WITH(csv("PAR1\x15\x04"), Contains("format=parquet"));
  CHECK_THROWS_WITH(csv("MATLAB 5.0 MAT-file"), Contains("format=mat"));
  CHECK_THROWS_WITH(load("t.pkl", "\x80\x04\x95...."), Contains("pickle"));
  CHECK_THROWS_WITH(csv("<!DOCTYPE html>\n<p>a,b"), Contains("web page"));
  CHECK_THROWS_WITH(load("heart", "+1 1:0.5 2:1\n-1 1:2 3:1\n"), Contains("format=libsvm"));
  CHECK_THROWS_WITH(load("t.txt", "% note\n@RELATION r\n"), Contains("format=arff"));
}

TEST_CASE_METHOD(Reading, "An endless line is refused") {
  CHECK_THROWS_WITH(csv(std::string(max_line_bytes + 2, '1')), Contains("t.csv:1:") && Contains("64 MiB"));
}

}  // namespace cleave::testing
