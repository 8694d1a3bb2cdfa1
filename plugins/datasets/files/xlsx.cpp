// A sheet is laid out as freely as a text table, so its cells go through the same search for titles and
// header.

#include "csv.hpp"
#include "formats.hpp"
#include "lazy_reader.hpp"
#include "readers.hpp"

namespace cleave::files {
namespace {

class WorkbookDataset : public FileDataset {
 public:
  explicit WorkbookDataset(Parameters& parameters)
      : FileDataset(parameters),
        sheet_(text_parameter(parameters, "sheet",
                              "The sheet's name or number; by default the first with a table")),
        test_sheet_(text_parameter(parameters, "test_sheet",
                                   "The sheet of test data, in `test` or else in the same workbook")) {
    options_.decimal = parameters.choice<DecimalMark>(
        "decimal", {{"point", DecimalMark::point}, {"comma", DecimalMark::comma}},
        "The decimal mark of numbers that are stored as text");
    declare_layout(parameters, options_);
  }

  RawTable read_file(const std::filesystem::path& path) const override {
    return read_sheet(path, sheet_, options_, nullptr);
  }

  RawTable read_file_like(const std::filesystem::path& path, const Precedent& training) const override {
    CsvOptions options = options_;
    options.keeps_empty_rows = true;
    return read_sheet(path, sheet_, options, &training);
  }

  std::optional<RawTable> read_test(const Precedent& training) const override {
    if (test_path().empty() && test_sheet_.empty()) return std::nullopt;
    const std::filesystem::path& path = test_path().empty() ? data_path() : test_path();
    RawTable table = read_sheet(path, test_sheet_, options_, &training);
    if (equivalent(path, data_path()) &&
        table.dialect.at("sheet").text() == training.dialect.at("sheet").text())
      throw InputError({table.file}, "the test data is the training sheet itself",
                       "name another under `test_sheet`");
    return table;
  }

 private:
  static RawTable read_sheet(const std::filesystem::path& path, const std::string& name,
                             const CsvOptions& options, const Precedent* training) {
    const Input input = read_input(path);
    if (!input.bytes.starts_with("PK\3\4")) {
      refuse_other_format(input, "xlsx");
      throw InputError({input.file}, "the file is no workbook, whatever its name",
                       "if it is a text table, read it with the plugin csv, or --set format=csv");
    }
    const Value* known =
        training != nullptr && training->dialect.is_map() ? training->dialect.find("sheet") : nullptr;
    const readers::SheetText sheet = lazy_reader<readers::SheetReader>("xlsx")(
        input, {name, known == nullptr ? "" : known->text(), options.decimal});
    return parse_sheet(sheet.text, sheet.name, options, training);
  }

  std::string sheet_;
  std::string test_sheet_;
  CsvOptions options_;
};

}  // namespace

void add_xlsx(Registrar& registry) {
  registry.add<WorkbookDataset>("xlsx", "A sheet of an Excel workbook", {.extensions = {".xlsx", ".xlsm"}});
}

}  // namespace cleave::files
