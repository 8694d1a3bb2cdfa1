#include "survey.hpp"

#include <cleave/unicode.hpp>
#include <cleave/unpack.hpp>

#include <fmt/core.h>
#include <readstat.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>

namespace cleave::readers {
namespace {

// Lets ReadStat read bytes in memory as it would a file.
struct MemoryFile {
  std::string_view bytes;
  std::size_t place = 0;

  void attach(readstat_parser_t* parser) {
    readstat_set_open_handler(parser, [](const char*, void*) { return 0; });
    readstat_set_close_handler(parser, [](void*) { return 0; });
    readstat_set_update_handler(parser,
                                [](long, readstat_progress_handler, void*, void*) { return READSTAT_OK; });
    readstat_set_seek_handler(parser, seek);
    readstat_set_read_handler(parser, read);
    readstat_set_io_ctx(parser, this);
  }

  static readstat_off_t seek(readstat_off_t offset, readstat_io_flags_t whence, void* self) {
    auto& file = *static_cast<MemoryFile*>(self);
    const std::size_t from = whence == READSTAT_SEEK_SET   ? 0
                             : whence == READSTAT_SEEK_CUR ? file.place
                                                           : file.bytes.size();
    const std::size_t target = from + static_cast<std::size_t>(offset);
    return target > file.bytes.size() ? -1 : static_cast<readstat_off_t>(file.place = target);
  }

  static ssize_t read(void* out, std::size_t size, void* self) {
    auto& file = *static_cast<MemoryFile*>(self);
    const std::size_t count = file.bytes.copy(static_cast<char*>(out), size, file.place);
    file.place += count;
    return static_cast<ssize_t>(count);
  }
};

class SurveyReader {
 public:
  SurveyReader(const Input& input, const StatisticsRequest& request) : input_(input), request_(request) {}

  // Only counts the rows if their number is neither given nor in the file.
  Survey read(std::optional<std::size_t> rows) {
    rows_ = rows;
    survey_.table.words.emplace_back();
    // ReadStat does not miss the value labels, which come last.
    if (input_.bytes.starts_with("<stata_dta>") && !trimmed(input_.bytes).ends_with("</stata_dta>"))
      refuse("its end is missing");
    parse();
    if (!rows_) return SurveyReader(input_, request_).read(rows_read_);
    if (rows_read_ != *rows_ || survey_.variables.size() != width_) refuse("rows or columns are missing");
    return std::move(survey_);
  }

 private:
  // An exception may not cross a C library, so it is kept and thrown afterwards.
  template <auto handle, class... Arguments>
  static int guarded(void* self, const Arguments&... arguments) {
    auto& reader = *static_cast<SurveyReader*>(self);
    try {
      (reader.*handle)(arguments...);
      return READSTAT_HANDLER_OK;
    } catch (...) {
      reader.error_ = std::current_exception();
      return READSTAT_HANDLER_ABORT;
    }
  }

  void parse() {
    const std::unique_ptr<readstat_parser_t, void (*)(readstat_parser_t*)> owner(readstat_parser_init(),
                                                                                 readstat_parser_free);
    readstat_parser_t* const parser = owner.get();
    MemoryFile file{input_.bytes};
    file.attach(parser);
    if (!request_.encoding.empty()) readstat_set_file_character_encoding(parser, request_.encoding.c_str());
    readstat_set_metadata_handler(parser, [](readstat_metadata_t* shape, void* self) {
      return guarded<&SurveyReader::allocate>(self, shape);
    });
    readstat_set_variable_handler(parser,
                                  [](int, readstat_variable_t* variable, const char* labels, void* self) {
                                    return guarded<&SurveyReader::add_variable>(self, variable, labels);
                                  });
    readstat_set_value_handler(
        parser, [](int row, readstat_variable_t* variable, readstat_value_t value, void* self) {
          return guarded<&SurveyReader::add_value>(self, static_cast<std::size_t>(row), variable, value);
        });
    readstat_set_value_label_handler(
        parser, [](const char* set, readstat_value_t value, const char* label, void* self) {
          return guarded<&SurveyReader::add_label>(self, set, value, label);
        });
    const readstat_error_t status = (is_spss() ? readstat_parse_sav : readstat_parse_dta)(parser, "", this);
    if (error_) std::rethrow_exception(error_);
    if (status == READSTAT_ERROR_CONVERT_BAD_STRING || status == READSTAT_ERROR_UNSUPPORTED_CHARSET)
      refuse_text();
    if (status != READSTAT_OK) refuse(readstat_error_message(status));
  }

  void allocate(readstat_metadata_t* shape) {
    width_ = static_cast<std::size_t>(readstat_get_var_count(shape));
    // SPSS files may leave the number open.
    if (!rows_ && readstat_get_row_count(shape) > 0) rows_ = readstat_get_row_count(shape);
    if (!rows_) return;
    check_size(*rows_);
    survey_.table.buffer = CellBuffer({input_.file}, *rows_, width_);
    if (width_ > 0) survey_.table.cells = survey_.table.buffer.matrix(*rows_);
  }

  void add_variable(readstat_variable_t* variable, const char* label_set) {
    const char* const format = readstat_variable_get_format(variable);
    survey_.variables.push_back({format == nullptr ? "" : format, label_set == nullptr ? "" : label_set});
    survey_.table.columns.push_back(
        {.name = std::string(checked(readstat_variable_get_name(variable))),
         .has_words = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING});
  }

  void add_value(std::size_t row, readstat_variable_t* variable, const readstat_value_t& value) {
    rows_read_ = row + 1;
    if (!rows_) return check_size(rows_read_);
    const auto column = static_cast<std::size_t>(variable->index);
    if (row >= *rows_ || column >= width_) refuse("there are more rows or columns than it declares");
    const bool declared_missing = variable->missingness.missing_ranges_count > 0 &&
                                  readstat_value_is_defined_missing(value, variable) != 0;
    survey_.table.buffer.row(row)[column] = declared_missing ? missing_cell : cell_of(value);
  }

  void add_label(const char* set, const readstat_value_t& value, const char* label) {
    const double cell = cell_of(value);
    const std::string_view text = checked(label);
    if ((!std::isnan(cell) || Words::is_word(cell)) && !text.empty())
      survey_.label_sets[set][label_key(cell)] = text;
  }

  double cell_of(const readstat_value_t& value) {
    if (value.is_system_missing != 0 || value.is_tagged_missing != 0) return missing_cell;
    if (value.type == READSTAT_TYPE_STRING || value.type == READSTAT_TYPE_STRING_REF) {
      const std::string_view text = checked(readstat_string_value(value));
      return text.empty() ? missing_cell : survey_.table.words.front().cell(text);
    }
    const double number =
        value.type == READSTAT_TYPE_DOUBLE ? value.v.double_value : readstat_double_value(value);
    return std::isnan(number) ? missing_cell : number;  // no NaN may pass for a word
  }

  std::string_view checked(const char* text) const {
    if (text == nullptr) return {};
    if (find_invalid_utf8(text) != std::string_view::npos) refuse_text();
    return trimmed(text);
  }

  // Each value takes a byte or more before a file is compressed.
  void check_size(std::size_t rows) const {
    if (rows * width_ <= limit_) return;
    throw InputError(
        {input_.file},
        fmt::format(
            "the file promises {} rows of {} columns, and so unpacks to more than its limit of {} MiB", rows,
            width_, limit_ >> 20U),
        "if it is not damaged, save it without compression");
  }

  bool is_spss() const { return request_.format == StatisticsRequest::Format::spss; }

  [[noreturn]] void refuse_text() const {
    throw InputError(
        {input_.file},
        fmt::format("the text is not valid {}",
                    request_.encoding.empty() ? "in the encoding that the file declares" : request_.encoding),
        "set `encoding` to the one that it has, such as windows-1252");
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    throw InputError({input_.file},
                     fmt::format("the file is damaged, cut short or not from {}: {}",
                                 is_spss() ? "SPSS" : "Stata", reason),
                     "copy or save it again");
  }

  const Input& input_;
  const StatisticsRequest& request_;
  std::size_t limit_ = unpack_limit(input_.bytes.size());
  Survey survey_{{.file = input_.file, .has_header = true, .notes = input_.notes}};
  std::optional<std::size_t> rows_;
  std::size_t width_ = 0;
  std::size_t rows_read_ = 0;
  std::exception_ptr error_;
};

}  // namespace

Survey read_survey(const Input& input, const StatisticsRequest& request) {
  return SurveyReader(input, request).read(std::nullopt);
}

}  // namespace cleave::readers
