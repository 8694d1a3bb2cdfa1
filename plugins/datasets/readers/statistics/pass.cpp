#include "pass.hpp"

#include <cleave/unicode.hpp>
#include <cleave/unpack.hpp>

#include <fmt/core.h>

#include <cmath>

namespace cleave::readers {

Pass::Pass(const Input& input, const StatisticsRequest& request)
    : input_(input), request_(request), limit_(unpack_limit(input.bytes.size())) {
  readstat_set_open_handler(parser(), [](const char*, void*) { return 0; });
  readstat_set_close_handler(parser(), [](void*) { return 0; });
  readstat_set_update_handler(parser(),
                              [](long, readstat_progress_handler, void*, void*) { return READSTAT_OK; });
  readstat_set_seek_handler(parser(), seek);
  readstat_set_read_handler(parser(), read);
  readstat_set_io_ctx(parser(), this);
  if (!request.encoding.empty()) readstat_set_file_character_encoding(parser(), request.encoding.c_str());
}

readstat_off_t Pass::seek(readstat_off_t offset, readstat_io_flags_t whence, void* self) {
  auto& pass = *static_cast<Pass*>(self);
  const std::size_t size = pass.input_.bytes.size();
  const std::size_t from = whence == READSTAT_SEEK_SET ? 0 : whence == READSTAT_SEEK_CUR ? pass.place_ : size;
  const std::size_t target = from + static_cast<std::size_t>(offset);
  return target > size ? -1 : static_cast<readstat_off_t>(pass.place_ = target);
}

ssize_t Pass::read(void* out, std::size_t size, void* self) {
  auto& pass = *static_cast<Pass*>(self);
  const std::size_t count = pass.input_.bytes.copy(static_cast<char*>(out), size, pass.place_);
  pass.last_read_ = pass.input_.bytes.substr(pass.place_, count);
  pass.place_ += count;
  return static_cast<ssize_t>(count);
}

void Pass::run() {
  const bool spss = request_.format == StatisticsRequest::Format::spss;
  const readstat_error_t status = (spss ? readstat_parse_sav : readstat_parse_dta)(parser(), "", this);
  if (error_) std::rethrow_exception(error_);
  if (status == READSTAT_ERROR_CONVERT_BAD_STRING || status == READSTAT_ERROR_UNSUPPORTED_CHARSET)
    refuse_text();
  if (status != READSTAT_OK) refuse(readstat_error_message(status));
}

std::string_view Pass::checked(const char* text) const {
  if (text == nullptr) return {};
  if (find_invalid_utf8(text) != std::string_view::npos) refuse_text();
  return trimmed(text);
}

double Pass::cell_of(const readstat_value_t& value, Words& words) const {
  if (value.is_system_missing != 0 || value.is_tagged_missing != 0) return missing_cell;
  if (value.type == READSTAT_TYPE_STRING || value.type == READSTAT_TYPE_STRING_REF) {
    const std::string_view text = checked(readstat_string_value(value));
    return text.empty() ? missing_cell : words.cell(text);
  }
  const double number =
      value.type == READSTAT_TYPE_DOUBLE ? value.v.double_value : readstat_double_value(value);
  return std::isnan(number) ? missing_cell : number;  // no NaN may pass for a word
}

// Each value takes a byte or more before a file is compressed.
void Pass::check_size(std::size_t rows, std::size_t columns) const {
  if (rows * columns <= limit_) return;
  throw InputError(
      {input_.file},
      fmt::format("the file promises {} rows of {} columns, and so unpacks to more than its limit of {} MiB",
                  rows, columns, limit_ >> 20U),
      "if it is not damaged, save it without compression");
}

void Pass::refuse_text() const {
  const std::string& stated = request_.encoding;
  throw InputError(
      {input_.file},
      "the text is not valid " + (stated.empty() ? "in the encoding that the file declares" : stated),
      "set `encoding` to the one that it has, such as windows-1252");
}

void Pass::refuse(std::string_view reason) const {
  const char* const program = request_.format == StatisticsRequest::Format::spss ? "SPSS" : "Stata";
  throw InputError({input_.file},
                   fmt::format("the file is damaged, cut short or not from {}: {}", program, reason),
                   "copy or save it again");
}

}  // namespace cleave::readers
