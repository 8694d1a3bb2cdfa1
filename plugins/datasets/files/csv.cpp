#include "csv.hpp"

#include "csv_cursor.hpp"
#include "formats.hpp"

#include <fmt/core.h>

namespace cleave::files {
namespace {

std::optional<char> separator_parameter(Parameters& parameters) {
  const Value value =
      parameters.value({.name = "separator",
                        .type = Parameter::Type::text,
                        .fallback = "auto",
                        .help = "Between cells: auto, comma, semicolon, tab, blanks or one character"});
  const std::string& text = value.text();
  if (text == "auto") return std::nullopt;
  if (text == "comma") return ',';
  if (text == "semicolon") return ';';
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "blanks") return blanks;
  if (text.size() == 1 && std::string_view("\"\r\n.+-0123456789eE").find(text[0]) == std::string_view::npos)
    return text[0];
  throw InputError(fmt::format(
      "`separator` cannot be {}: give comma, semicolon, tab, blanks or one character", shown(text)));
}

class CsvDataset : public FileDataset {
 public:
  explicit CsvDataset(Parameters& parameters) : FileDataset(parameters) {
    options_.has_free_text = !rules().text.empty();
    options_.separator = separator_parameter(parameters);
    options_.decimal = parameters.choice<DecimalMark>(
        "decimal",
        {{"auto", DecimalMark::unknown}, {"point", DecimalMark::point}, {"comma", DecimalMark::comma}},
        "The decimal mark");
    options_.quotes =
        parameters.flag("quotes", true, "Whether quotes enclose cells, or are ordinary characters");
    declare_layout(parameters, options_);
    options_.encoding = encoding_parameter(parameters);
  }

  RawTable read_file(const std::filesystem::path& path) const override {
    return parse_csv(read_input(path), options_);
  }

  RawTable read_file_like(const std::filesystem::path& path, const Precedent& training) const override {
    CsvOptions options = options_;
    options.keeps_empty_rows = true;
    return parse_csv(read_input(path), options, &training);
  }

  std::optional<RawTable> read_test(const Precedent& training) const override {
    if (test_path().empty()) return std::nullopt;
    CsvOptions options = options_;
    options.decimal = DecimalMark::unknown;  // that of the training file, which still settles a doubt
    return parse_csv(read_input(test_path()), options, &training);
  }

 private:
  CsvOptions options_;
};

Value::Map dialect_of(const CsvLayout& layout) {
  Value::Map dialect;
  if (layout.decimal != DecimalMark::unknown)
    dialect.emplace_back("decimal", layout.decimal == DecimalMark::comma ? "comma" : "point");
  if (layout.missing) dialect.emplace_back("missing", list_value(*layout.missing));
  return dialect;
}

std::string describe(const CsvLayout& layout) {
  const std::string separator = layout.separator == ','      ? "commas"
                                : layout.separator == ';'    ? "semicolons"
                                : layout.separator == '\t'   ? "tabs"
                                : layout.separator == blanks ? "blanks"
                                                             : shown({&layout.separator, 1});
  return fmt::format("{}, with {}", layout.width == 1 ? "one column" : "separated by " + separator,
                     layout.decimal == DecimalMark::comma ? "decimal commas and " : "");
}

// `opening` leads the note on the header and the titles.
RawTable read_laid_out(const Input& text, CsvLayout layout, const Precedent* training,
                       std::string_view opening) {
  // A further file marks its missing cells as the training file did.
  const Value* missing =
      training != nullptr && training->dialect.is_map() ? training->dialect.find("missing") : nullptr;
  if (missing != nullptr && !layout.missing) layout.missing = missing->texts();
  RawTable table = read_csv_rows(text, layout);
  table.has_header = !layout.names.empty();
  for (std::size_t j = 0; j < layout.names.size(); ++j) table.columns[j].name = layout.names[j];
  table.notes.insert(table.notes.begin(), layout.notes.begin(), layout.notes.end());
  table.notes.insert(table.notes.begin(),
                     fmt::format("{}{} header{}", opening, table.has_header ? "a" : "no",
                                 layout.first_line > 0
                                     ? fmt::format("; the lines above line {} are skipped", layout.first_line)
                                     : ""));
  table.notes.insert(table.notes.begin(), text.notes.begin(), text.notes.end());
  table.dialect = dialect_of(layout);
  table.spell = [text, layout](std::span<const std::size_t> columns) {
    return read_csv_rows(text, layout, columns);
  };
  return table;
}

}  // namespace

void declare_layout(Parameters& parameters, CsvOptions& options) {
  const Value header = parameters.value({.name = "header",
                                         .type = Parameter::Type::flag,
                                         .fallback = "auto",
                                         .words = {"auto"},
                                         .help = "Whether the first row names the columns"});
  if (header.is_flag()) options.header = header.flag();
  options.skip = parameters.count("skip", 0, non_negative, "Lines to pass over at the top of the file");
  const Value missing = parameters.value({.name = "missing",
                                          .type = Parameter::Type::text_list,
                                          .help = "What marks a missing cell besides an empty one; by "
                                                  "default NA, N/A, NaN, null, ?, #N/A, <NA> and NaT"});
  if (!missing.is_null()) options.missing = missing.texts();
}

RawTable parse_csv(Input input, const CsvOptions& options, const Precedent* training) {
  const Input text = text_for("csv", std::move(input), options.encoding);
  const CsvLayout layout = detect_layout(text, options, training);
  return read_laid_out(text, layout, training, describe(layout));
}

RawTable parse_sheet(const Input& text, const std::string& name, CsvOptions options,
                     const Precedent* training) {
  options.separator = ',';
  const CsvLayout layout = detect_layout(text, options, training);
  RawTable table = read_laid_out(text, layout, training, "a sheet with ");
  Value::Map dialect = dialect_of(layout);
  dialect.emplace_back("sheet", name);
  table.dialect = std::move(dialect);
  return table;
}

void add_csv(Registrar& registry) {
  registry.add<CsvDataset>("csv", "A text table with commas, semicolons, tabs or blanks between its cells",
                           {.extensions = {".csv", ".tsv", ".txt", ".dat", ".data", "*"}});
}

}  // namespace cleave::files
