// One libFuzzer target for each parser, chosen by CLEAVE_FUZZ_TARGET. A parser may refuse its input with
// InputError. Any other exception, a sanitizer's report or a table that breaks its promises is a finding.

#include "arff.hpp"
#include "arrays.hpp"
#include "csv.hpp"
#include "formats.hpp"
#include "libsvm.hpp"
#include "picture.hpp"
#include "tabular/load.hpp"

#include <cleave/dates.hpp>
#include "reading/unpack.hpp"

#include "tabular/inspection.hpp"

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
  parse_csv(input, {}, &training);
}

void fuzz_libsvm(const Input& input) {
  const Input text = text_for("libsvm", input, "");
  IndexRange range = find_indices(text);
  range.end = std::min<std::size_t>(range.end, 200);  // wider tables are only slower
  load_twice(ParsedDataset([&] { return parse_libsvm(text, range); }));
}

void fuzz_picture(const Input& input) {
  if (!input.bytes.starts_with('P')) return;  // the other formats are stb_image's
  const std::size_t channels = input.bytes.size() % 2 == 0 ? 1 : 3;
  decode_picture(input, channels);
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
      {"picture", fuzz_picture},
      {"dates", [](const Input& input) { tabular::looks_like_date(input.bytes); }},
      {"unpack", [](const Input& input) { decode_text(tabular::unpacked(input)); }}};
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
