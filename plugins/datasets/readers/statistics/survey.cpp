#include "survey.hpp"

#include "pass.hpp"
#include "stata_rows.hpp"

#include <cleave/parallel.hpp>

#include <algorithm>
#include <cstring>

namespace cleave::readers {
namespace {

// Reads all but the rows.
class DictionaryPass : public Pass {
 public:
  DictionaryPass(const Input& input, const StatisticsRequest& request, Survey& survey)
      : Pass(input, request), survey_(survey), is_stata_(request.format == StatisticsRequest::Format::stata) {
    // ReadStat would not miss the value labels, which come last.
    if (input.bytes.starts_with("<stata_dta>") && !trimmed(input.bytes).ends_with("</stata_dta>"))
      refuse("its end is missing");
    readstat_set_metadata_handler(parser(), [](readstat_metadata_t* shape, void* self) {
      return guarded(self, &DictionaryPass::count_rows, shape);
    });
    readstat_set_variable_handler(parser(),
                                  [](int, readstat_variable_t* variable, const char* labels, void* self) {
                                    return guarded(self, &DictionaryPass::add_variable, variable, labels);
                                  });
    readstat_set_value_label_handler(
        parser(), [](const char* set, readstat_value_t value, const char* label, void* self) {
          return guarded(self, &DictionaryPass::add_label, set, value, label);
        });
    run();
    if (survey.variables.empty()) refuse("it has no variables");
  }

  // 0 if the file leaves it open, as SPSS's may.
  std::size_t rows() const { return rows_; }
  const std::optional<StataRecord>& record() const { return record_; }

 private:
  void count_rows(readstat_metadata_t* shape) {
    const int version = readstat_get_file_format_version(shape);
    if (is_stata_) name_bytes_ = version >= 118 ? 129 : version >= 110 ? 33 : 9;
    if (is_stata_ && StataRecord::is_usual(shape)) record_.emplace();
    rows_ = static_cast<std::size_t>(std::max(0, readstat_get_row_count(shape)));
    check_size(rows_, static_cast<std::size_t>(readstat_get_var_count(shape)));
  }

  void add_variable(readstat_variable_t* variable, const char* label_set) {
    const char* const format = readstat_variable_get_format(variable);
    if (record_) record_->add_field(variable);
    survey_.variables.push_back({format == nullptr ? "" : format, set_name(label_set)});
    survey_.table.columns.push_back(
        {.name = std::string(checked(readstat_variable_get_name(variable))),
         .has_words = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING});
  }

  void add_label(const char* set, const readstat_value_t& value, const char* label) {
    const double cell = cell_of(value, survey_.table.words.front());
    const std::string_view text = checked(label);
    if (is_filled(cell) && !text.empty()) survey_.label_sets[set_name(set)][label_key(cell)] = text;
  }

  // ReadStat hands over Stata's field as it is stored, which in a damaged file has no end.
  std::string set_name(const char* field) const {
    return field == nullptr ? "" : std::string(field, strnlen(field, name_bytes_));
  }

  Survey& survey_;
  bool is_stata_;
  std::size_t name_bytes_ = 256;
  std::size_t rows_ = 0;
  std::optional<StataRecord> record_;
};

class RowPass : public Pass {
 public:
  RowPass(const Input& input, const StatisticsRequest& request, std::size_t width)
      : Pass(input, request), width_(width), values_in_row_(width) {
    // ReadStat describes the variables only if it is asked to.
    readstat_set_variable_handler(parser(), [](int, readstat_variable_t*, const char*, void*) { return 0; });
  }

  std::size_t count() {
    readstat_set_value_handler(parser(), [](int, readstat_variable_t*, readstat_value_t, void* self) {
      return guarded(self, &RowPass::count_value);
    });
    run();
    return values_ / width_;
  }

  // The bytes of all the rows, if ReadStat reads that many for the first and the file has them.
  std::string_view records(std::size_t rows, std::size_t record_bytes) {
    readstat_set_row_limit(parser(), 1);
    readstat_set_value_handler(parser(), [](int, readstat_variable_t*, readstat_value_t, void* self) {
      return guarded(self, &RowPass::note_record);
    });
    run();
    if (record_.empty() || record_.size() != record_bytes) return {};
    const std::string_view rest =
        input_.bytes.substr(static_cast<std::size_t>(record_.data() - input_.bytes.data()));
    return rest.size() / record_bytes < rows ? "" : rest.substr(0, rows * record_bytes);
  }

  void skip_numbers(std::size_t strings) {
    readstat_set_variable_handler(
        parser(), [](int, readstat_variable_t* variable, const char*, void*) -> int {
          return readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING
                     ? READSTAT_HANDLER_OK
                     : READSTAT_HANDLER_SKIP_VARIABLE;
        });
    values_in_row_ = strings;
  }

  void fill(const CellBuffer& buffer, std::size_t first, std::size_t last, Words& words) {
    if (first == last || values_in_row_ == 0) return;
    row_ = buffer.row(first);
    end_ = buffer.row(last);
    words_ = &words;
    readstat_set_row_offset(parser(), static_cast<long>(first));
    readstat_set_row_limit(parser(), static_cast<long>(last - first));
    readstat_set_value_handler(parser(),
                               [](int, readstat_variable_t* variable, readstat_value_t value, void* self) {
                                 return guarded(self, &RowPass::add_value, variable, value);
                               });
    run();
    if (row_ != end_) refuse("it has fewer values than it declares");
  }

 private:
  void count_value() { check_size(++values_ / width_, width_); }

  void note_record() { record_ = last_read_; }

  void add_value(readstat_variable_t* variable, const readstat_value_t& value) {
    const auto column = static_cast<std::size_t>(variable->index);
    if (row_ == end_ || column >= width_) refuse("it has more values than it declares");
    const bool declared_missing = variable->missingness.missing_ranges_count > 0 &&
                                  readstat_value_is_defined_missing(value, variable) != 0;
    row_[column] = declared_missing ? missing_cell : cell_of(value, *words_);
    if (++values_ < values_in_row_) return;
    values_ = 0;
    row_ += width_;
  }

  std::size_t width_;
  std::size_t values_in_row_;
  std::size_t values_ = 0;
  std::string_view record_;
  double* row_ = nullptr;
  double* end_ = nullptr;
  Words* words_ = nullptr;
};

}  // namespace

Survey read_survey(const Input& input, const StatisticsRequest& request) {
  Survey survey{{.file = input.file, .has_header = true, .words = {Words()}, .notes = input.notes}};
  RawTable& table = survey.table;
  const DictionaryPass dictionary(input, request, survey);
  std::size_t rows = dictionary.rows();
  const std::size_t width = table.columns.size();
  if (rows == 0) rows = RowPass(input, request, width).count();
  table.buffer = CellBuffer({input.file}, rows, width);
  table.cells = table.buffer.matrix(rows);

  // Stata's rows are all of one size, so threads can start anywhere. Each reads the dictionary again.
  constexpr std::size_t most_pieces = 8;
  constexpr std::size_t piece_cells = 250'000;
  const bool divides = request.format == StatisticsRequest::Format::stata;
  const std::size_t pieces = divides ? std::min(most_pieces, 1 + rows * width / piece_cells) : 1;
  for (std::size_t i = 1; i < pieces; ++i) table.words.emplace_back(i);
  const std::optional<StataRecord>& record = dictionary.record();
  const std::string_view records =
      record ? RowPass(input, request, width).records(rows, record->bytes()) : "";
  const auto strings =
      static_cast<std::size_t>(std::ranges::count(table.columns, true, &RawColumn::has_words));
  parallel_for(pieces, [&](std::size_t i) {
    const std::size_t first = rows * i / pieces;
    const std::size_t last = rows * (i + 1) / pieces;
    RowPass pass(input, request, width);
    if (!records.empty()) {
      record->copy_numbers(records.substr(first * record->bytes(), (last - first) * record->bytes()),
                           table.buffer.row(first));
      pass.skip_numbers(strings);
    }
    pass.fill(table.buffer, first, last, table.words[i]);
  });
  return survey;
}

}  // namespace cleave::readers
