// One libFuzzer target for each parser, chosen by CLEAVE_FUZZ_TARGET. A parser may refuse its input with
// InputError. Any other exception, a sanitizer's report or a table that breaks its promises is a finding.

#include "arff.hpp"
#include "arrays.hpp"
#include "csv.hpp"
#include "formats.hpp"
#include "libsvm.hpp"
#include "npz.hpp"
#include "picture.hpp"
#include "readers.hpp"

#include "tabular/column.hpp"
#include "tabular/inspection.hpp"
#include "tabular/load.hpp"

#include <cleave/dates.hpp>
#include <cleave/tokens.hpp>
#include <cleave/unicode.hpp>
#include <cleave/unpack.hpp>

#include <zip.h>

#include <algorithm>
#include <cstdlib>
#include <map>

namespace cleave::files {
namespace {

class ParsedDataset : public Dataset {
 public:
  explicit ParsedDataset(std::function<RawTable()> parse, ColumnRules rules = {})
      : Dataset(std::move(rules)), parse_(std::move(parse)) {}

  RawTable read() const override { return parse_(); }

 private:
  std::function<RawTable()> parse_;
};

void require(bool holds) {
  if (!holds) std::abort();
}

// Whatever is accepted must be consistent, and must give the same features when read again to predict.
void load_twice(const Dataset& dataset) {
  const Table table = inspect_dataset(dataset).table;
  require(table.classes.size() >= 2 && table.values.rows() == table.labels.size());
  if (const SparseRows* listed = table.values.sparse()) {
    for (std::size_t i = 0; i < listed->rows(); ++i) {
      const std::span<const std::uint32_t> columns = (*listed)[i].columns;
      require(std::adjacent_find(columns.begin(), columns.end(), std::greater_equal()) == columns.end());
      require(columns.empty() || columns.back() < listed->columns());
    }
  }
  require(table.values.columns() == table.feature_names.size());
  require(static_cast<std::size_t>(*std::max_element(table.labels.begin(), table.labels.end())) + 1 ==
          table.classes.size());
  const Table again = load_table_like(dataset, table.encoding);
  if (!table.row_numbers.empty()) return;
  require(again.values.scan().hash == table.values.scan().hash);
  require(again.labels == table.labels);
}

void fuzz_csv(const Input& input) {
  ColumnRules rules;
  if (input.bytes.size() % 3 == 1) rules.keep = {"1"};
  if (input.bytes.size() % 3 == 2) rules.letter_case = ColumnRules::LetterCase::merge;
  load_twice(ParsedDataset([&] { return parse_csv(input, {}); }, rules));
  const Precedent training{{"a", "b", "class"}, {}};
  parse_csv(input, {.keeps_empty_rows = true}, &training);
}

void fuzz_libsvm(const Input& input) {
  const Input text = text_for("libsvm", input, "");
  IndexRange range = find_indices(text);
  range.end = std::min<std::size_t>(range.end, 400);  // wider tables are only slower
  load_twice(ParsedDataset([&] { return parse_libsvm(text, range); }));
}

// As for workbooks below, the checksums are bypassed: the input is the archive's files, one after another.
void fuzz_npz(const Input& input) {
  std::map<std::string, Input> members;
  std::string_view rest = input.bytes;
  for (const std::string& name : npz_members()) {
    members[name] = {.file = name, .bytes = rest.substr(0, rest.find("\x93NUMPY", 1))};
    rest.remove_prefix(members[name].bytes.size());
  }
  // Larger shapes are only slower.
  for (const double size :
       tabular::Column{std::make_shared<RawTable>(parse_npy(members["shape.npy"]))}.cells()) {
    if (size > 2000 && size < 1e10) return;
  }
  load_twice(ParsedDataset([&] { return parse_npz(input, members); }));
}

void fuzz_text(const Input& input) {
  const std::string words = words_of(input.bytes);
  require(find_invalid_utf8(words) == std::string::npos && words.find("  ") == std::string::npos);
  require(words.empty() || (words.front() != ' ' && words.back() == ' '));
  require(words_of(words) == words);
  const ColumnRules rules{.text = {"1"}, .ngrams = 1 + input.bytes.size() % 3};
  load_twice(ParsedDataset([&] { return parse_csv(input, {.has_free_text = true}); }, rules));
}

void fuzz_picture(const Input& input) {
  const Picture picture(input);
  const PictureShape shape = picture.shape();
  if (shape.width * shape.height > 10'000) return;  // larger images are only slower
  const std::size_t channels = input.bytes.size() % 2 == 0 ? 1 : 3;
  picture.decode(channels, input.bytes.size() % 3 == 0 ? PictureShape{3, 2, shape.deep} : shape);
}

// A checksum would stop any change to a zip archive. So the input is the XML of a sheet, of its styles and
// of its strings, with a zero byte between them.
std::string workbook_of(std::string_view xml) {
  std::map<std::string, std::string_view> parts{
      {"_rels/.rels", "<Relationship Type='officeDocument' Target='b.xml'/>"},
      {"_rels/b.xml.rels",
       "<r><Relationship Id='1' Type='worksheet' Target='1'/><Relationship Type='styles' Target='2'/>"
       "<Relationship Type='sharedStrings' Target='3'/></r>"},
      {"b.xml", "<sheet name='s' id='1'/>"}};
  for (const char* name : {"1", "2", "3"}) {
    parts[name] = xml.substr(0, xml.find('\0'));
    xml.remove_prefix(std::min(xml.size(), parts[name].size() + 1));
  }
  zip_source_t* const memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* const archive = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, text] : parts) {
    const zip_int64_t index =
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
    zip_set_file_compression(archive, static_cast<zip_uint64_t>(index), ZIP_CM_STORE, 0);
  }
  zip_close(archive);
  std::string bytes(std::size_t{1} << 16U, 0);
  zip_source_open(memory);
  bytes.resize(static_cast<std::size_t>(zip_source_read(memory, bytes.data(), bytes.size())));
  zip_source_free(memory);
  return bytes;
}

void fuzz_xlsx(const Input& input) {
  const std::string bytes = workbook_of(input.bytes);
  const readers::SheetText sheet = cleave_xlsx_reader({.file = input.file, .bytes = bytes}, {});
  if (sheet.text.bytes.size() > 10'000) return;
  load_twice(ParsedDataset(
      [&] { return parse_sheet(sheet.text, sheet.name, {.decimal = DecimalMark::point}, nullptr); }));
}

template <readers::StatisticsRequest::Format format>
void fuzz_statistics(const Input& input) {
  load_twice(ParsedDataset([&] { return cleave_statistics_reader(input, {format}); }));
}

void fuzz_mat(const Input& input) {
  const readers::MatlabRequest named{.features = "sparse", .labels = "names"};
  load_twice(ParsedDataset([&] {
    return cleave_matlab_reader(input, input.bytes.size() > 900 ? named : readers::MatlabRequest());
  }));
}

using Target = void (*)(const Input&);

Target chosen_target() {
  const std::map<std::string, Target> targets{
      {"csv", fuzz_csv},
      {"arff",
       [](const Input& input) {
         load_twice(ParsedDataset([&] { return parse_arff(text_for("arff", input, "")); }));
       }},
      {"libsvm", fuzz_libsvm},
      {"npy", [](const Input& input) { load_twice(ParsedDataset([&] { return parse_npy(input); })); }},
      {"idx", [](const Input& input) { load_twice(ParsedDataset([&] { return parse_idx(input); })); }},
      {"npz", fuzz_npz},
      {"archive", [](const Input& input) { cleave_archive_reader(input, npz_members()); }},
      {"text", fuzz_text},
      {"xlsx", fuzz_xlsx},
      {"sav", fuzz_statistics<readers::StatisticsRequest::Format::spss>},
      {"dta", fuzz_statistics<readers::StatisticsRequest::Format::stata>},
      {"mat", fuzz_mat},
      {"picture", fuzz_picture},
      {"dates", [](const Input& input) { looks_like_date(input.bytes); }},
      {"unpack", [](const Input& input) { decode_text(unpacked(input)); }}};
  const char* name = std::getenv("CLEAVE_FUZZ_TARGET");
  return targets.at(name == nullptr ? "csv" : name);
}

}  // namespace
}  // namespace cleave::files

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const cleave::files::Target target = cleave::files::chosen_target();
  try {
    target({.file = "input", .bytes = {reinterpret_cast<const char*>(data), size}});
  } catch (const cleave::InputError&) {
    // A refusal is a fair answer.
  }
  return 0;
}
