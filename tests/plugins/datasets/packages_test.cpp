// Files from spreadsheet programs and statistics packages. samples/ says how each was made.

#include "reading.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <map>

namespace cleave::testing {
namespace {

struct Samples : Reading {
  static std::string bytes(const std::string& name) {
    return read_file(source_path("tests/plugins/datasets/samples") / name);
  }
  Table sample(const std::string& name, const Texts& settings = {}) const {
    return load(name, bytes(name), settings);
  }

  // A workbook with no more than a reader needs. Style 1 is a date, and style 2 only looks like one.
  std::string workbook(const std::string& rows, const std::string& properties = "") const {
    const auto link = [](const char* kind, const char* target) {
      return fmt::format("<Relationship Id='{0}' Type='x/{0}' Target='{1}'/>", kind, target);
    };
    const std::map<std::string, std::string> parts{
        {"_rels/.rels", link("officeDocument", "xl/book.xml")},
        {"xl/_rels/book.xml.rels",
         "<r>" + link("worksheet", "/s.xml") + link("styles", "styles.xml") + "</r>"},
        {"xl/book.xml", "<workbook>" + properties + "<sheet name='s' r:id='worksheet'/></workbook>"},
        {"xl/styles.xml",
         "<s><numFmts><numFmt numFmtId='164' formatCode='[Red]0.0\" days\"\\m'/></numFmts>"
         "<cellXfs><xf/><xf numFmtId='14'/><xf numFmtId='164'/></cellXfs></s>"},
        {"s.xml", "<x:worksheet><x:dimension ref='A1'/>" + rows + "</x:worksheet>"}};
    zip_t* const archive = zip_open((*this / "made.zip").c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, text] : parts)
      zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
    zip_close(archive);
    return read("made.zip");
  }
};

std::string number(double value, int style = 0) {
  return fmt::format("<c s='{}'><v>{:.17g}</v></c>", style, value);
}
std::string word(const std::string& text) { return "<c t='inlineStr'><is><t>" + text + "</t></is></c>"; }
std::string row(const std::string& cells) { return "<row>" + cells + "</row>"; }

const Numbers measurements{1.5, 10, 2.5, 20, 3.5, gap, 4.5, 40};
constexpr double first_day = 11'356;  // 2001-02-03

}  // namespace

TEST_CASE_METHOD(Samples, "One table reads the same from each program") {
  const std::string name =
      GENERATE("pandas.xlsx", "office.xlsx", "pandas.dta", "haven.dta", "haven.sav", "haven.zsav");
  CAPTURE(name);
  const Table table = sample(name);
  CHECK(table.feature_names == Texts{"w", "h"});
  CHECK(cells_of(table) == measurements);
  CHECK(labels_of(table) == Texts{"a", "b", "é", "b"});
  CHECK(cells_of(load_like(table, "new-" + name, bytes(name))) == measurements);
  CHECK(cells_of(sample(name, {"keep=seen"})).at(2) == first_day + 0.25);
}

TEST_CASE_METHOD(Samples, "A sheet is chosen by name or number") {
  CHECK_THAT(notes_of(sample("office.xlsx")),
             Contains("read the sheet 'data'") && Contains("#DIV/0!, read as missing: 1"));
  const Table second = sample("pandas.xlsx", {"sheet=Second"});
  CHECK(cells_of(second).front() == 5.5);
  CHECK(cells_of(load_like(second, "new.xlsx", bytes("pandas.xlsx"))).front() == 5.5);
  CHECK(labels_of(sample("pandas.xlsx", {"sheet=3"})) == Texts{"a", "b", "b", "é"});
  CHECK(sample("pandas.xlsx", {"test_sheet=second"}).test_rows == 4);
  CHECK_THROWS_WITH(sample("pandas.xlsx", {"test=@pandas.xlsx"}), Contains("training sheet itself"));
  CHECK_THROWS_WITH(sample("pandas.xlsx", {"sheet=4"}), Contains("'first', 'second', 'merged'"));
}

TEST_CASE_METHOD(Samples, "A sheet's cells give its extent and their own types") {
  const std::string rows =
      row(word("# of_x000D_\ndays") + word("on") + word("class")) +
      row(number(0.1, 2) + number(2, 1) + word("a, \"b\"")) + row("") +
      row(word("NA") + number(3, 1) +
          "<c t='inlineStr'><is><r><t>c</t></r><r><t>d</t></r><rPh><t>e</t></rPh></is></c>") +
      "<row r='900'><c r='ZZ900' s='1'/></row>";
  const Table table = load("t.xlsx", workbook(rows, "<workbookPr date1904='1'/>"), {"keep=on"});
  CHECK(table.feature_names == Texts{"# of days", "on"});
  CHECK(cells_of(table) == Numbers{0.1, -24'105, gap, -24'104});
  CHECK(labels_of(table) == Texts{"a, \"b\"", "cd"});
  CHECK(load_like(table, "new.xlsx", workbook(rows)).values.rows() == 3);
  CHECK_THROWS_WITH(load("t.xlsx", workbook(rows + row(number(1) + number(1, 1) + word("cd")) +
                                            row(number(2) + number(1, 1) + word("cd")) +
                                            row(word("1.2.3") + number(1, 1) + word("cd")))),
                    Contains("t.xlsx:903:"));
}

TEST_CASE_METHOD(Samples, "Numbers stored as text may have decimal commas") {
  const std::string file = workbook(row(word("1.234,5") + word("a")) + row(number(1.234) + word("b")));
  CHECK(cells_of(load("t.xlsx", file, {"decimal=comma"})) == Numbers{1234.5, 1.234});
}

TEST_CASE_METHOD(Samples, "A workbook that cannot be read rightly is refused") {
  CHECK_THROWS_WITH(sample("uncalculated.xlsx"),
                    Contains("uncalculated.xlsx[data]:4:2:") && Contains("formula"));
  CHECK_THROWS_WITH(
      load("t.xlsx", workbook(row("<c><f>1+1</f><v>0</v></c>"), "<calcPr fullCalcOnLoad='1'/>")),
      Contains("formula"));
  CHECK_THROWS_WITH(
      load("t.xlsx", workbook(row(number(1)) + "<row r='1048576'><c r='XFD1048576'><v>1</v></c></row>")),
      Contains("limit of 256 MiB"));
  std::string bomb = workbook(row(number(1)));
  // The unpacked size of the last part in the archive's directory.
  bomb[bomb.rfind("PK\1\2") + 27] = 0x7f;
  CHECK_THROWS_WITH(load("t.xlsx", bomb), Contains("limit of 256 MiB"));
  CHECK_THROWS_WITH(load("t.xlsx", workbook(row("<c t='s'><v>5</v></c>"))), Contains("damaged"));
  CHECK_THROWS_WITH(load("t.xlsx", workbook("<row>")), Contains("damaged"));
  CHECK_THROWS_WITH(load("t.xlsx", workbook("")), Contains("empty"));
  CHECK_THROWS_WITH(load("t.xlsx", "x,class\n1,a\n"), Contains("format=csv"));
}

TEST_CASE_METHOD(Samples, "Value labels and declared missing codes are used") {
  const Table table = sample("codes.sav", {"keep=day"});
  CHECK(table.feature_names == Texts{"scale", "ranged", "twin=other (1)", "twin=other (2)", "day"});
  CHECK(labels_of(table) == Texts{"NA", "EU", "EU"});
  CHECK(cells_of(table) ==
        Numbers{1, gap, 1, 0, first_day, 5, gap, 1, 0, first_day + 2, 1, 2, 0, 1, first_day + 3});
  // In these rows every value of the scale has a label.
  CHECK(cells_of(load_like(table, "new.sav", bytes("codes-new.sav"))) ==
        Numbers{1, gap, 1, 0, first_day, 5, gap, 1, 0, first_day + 2});
  CHECK(sample("haven.dta", {"value_labels=false"}).classes == Texts{"1", "2", "3"});
}

TEST_CASE_METHOD(Samples, "A long Stata file is read in pieces, and an SPSS file may not count its rows") {
  // In pandas' file the header has the number of rows at byte 6, and four rows of 25 bytes precede the
  // labels.
  constexpr std::size_t copies = 0x4000;
  std::string stata = bytes("pandas.dta");
  const std::size_t start = stata.find(std::string("\0\0\0\0\0\0\xf8\x3f", 8));  // 1.5
  const std::string rows = stata.substr(start, 100);
  std::string more;
  Numbers expected = measurements;
  for (std::size_t i = 1; i < copies; ++i) {
    more += rows;
    expected.insert(expected.end(), measurements.begin(), measurements.end());
  }
  // One row fewer, so that the pieces start at different rows of the four.
  stata.insert(start, more).erase(start, 25).replace(6, 4, std::string("\xff\xff\0\0", 4));
  expected.erase(expected.begin(), expected.begin() + 2);
  CHECK((cells_of(load("t.dta", stata, {"duplicates=independent"})) == expected));

  CHECK(cells_of(load("t.sav", bytes("haven.sav").replace(80, 4, "\xff\xff\xff\xff"))) == measurements);
}

TEST_CASE_METHOD(Samples, "Stata's numbers of each type are read to their limits, between strings") {
  const std::string name = GENERATE("types.dta", "types-swapped.dta");
  const Table table = sample(name);
  CHECK(cells_of(table) == Numbers{100,  1, 0, 32740,  2147483620,  0x1p126, 0x1p1022,
                                   -127, 0, 1, -32767, -2147483647, -0.5,    -1e300,
                                   gap,  1, 0, gap,    gap,         gap,     gap});
  CHECK(labels_of(table) == Texts{"a", "bb", "a"});
}

TEST_CASE_METHOD(Samples, "A MATLAB file's matrix and labels are found by their shapes") {
  const std::string name = GENERATE("scipy.mat", "v73.mat");
  const Table table = sample(name);
  CHECK(cells_of(table) == measurements);
  CHECK(labels_of(table) == Texts{"a", "b", name == "v73.mat" ? "e" : "é", "b"});
  CHECK(cells_of(load_like(table, "new.mat", bytes(name))) == measurements);
}

TEST_CASE_METHOD(Samples, "A MATLAB file's variables may be named") {
  CHECK_THROWS_WITH(sample("several.mat"), Contains("`features`") && Contains("'held.X' (2 x 2)"));
  CHECK_THROWS_WITH(sample("several.mat", {"features=sparse"}),
                    Contains("several variables") && Contains("`labels`"));
  CHECK_THROWS_WITH(sample("several.mat", {"features=cube", "labels=names"}),
                    Contains("[cube]") && Contains("reshape"));
  const Table across = sample("several.mat", {"features=across", "labels=names", "group=subject"});
  CHECK(cells_of(across) == measurements);
  CHECK(labels_of(across) == Texts{"ab", "c", "ab", "c"});
  CHECK(across.groups.levels.size() == 2);
  const Table held = sample(
      "several.mat", {"features=sparse", "labels=names", "test_features=held.X", "test_labels=held.y"});
  CHECK(cells_of(held) == Numbers{1.5, 10, 2.5, 20, 3.5, 0, 4.5, 40, 5.5, 14, 6.5, 24});
  CHECK(sample("one.mat").classes == Texts{"5", "6"});
  CHECK(sample("one.mat", {"label=1"}).classes == Texts{"1", "2"});
}

TEST_CASE_METHOD(Samples, "A file that is cut short is refused") {
  const std::string name =
      GENERATE("office.xlsx", "haven.dta", "haven.sav", "haven.zsav", "scipy.mat", "one.mat", "v73.mat");
  CAPTURE(name);
  const std::string whole = bytes(name);
  for (const std::size_t size : {whole.size() / 2, whole.size() - 20})
    CHECK_THROWS_WITH(load(name, whole.substr(0, size)), Contains(name) && Contains("cut short"));
}

TEST_CASE_METHOD(Samples, "A header that promises too much, or a wrong checksum, is refused") {
  std::string spss = bytes("haven.sav");
  spss[83] = 0x70;  // the number of rows
  CHECK_THROWS_WITH(load("t.sav", spss), Contains("limit of 256 MiB"));
  std::string matlab = bytes("scipy.mat");
  matlab.back() ^= 1;
  CHECK_THROWS_WITH(load("t.mat", matlab), Contains("damaged"));
}

TEST_CASE_METHOD(Samples, "The libraries of these formats load only when one is read") {
  const auto loaded = [&](const std::string& file) {
    return run({"env", "LD_DEBUG=libs", cleave_program(), "inspect", file}).err;
  };
  write("t.csv", "x,class\n1,a\n2,b\n");
  write("t.mat", bytes("scipy.mat"));
  CHECK_THAT(loaded("t.csv"), !Contains("libmatio") && !Contains("libzip") && !Contains("libreadstat"));
  CHECK_THAT(loaded("t.mat"), Contains("libmatio"));
}

}  // namespace cleave::testing
