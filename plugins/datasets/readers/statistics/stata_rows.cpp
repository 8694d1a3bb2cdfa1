#include "stata_rows.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

namespace cleave::readers {
namespace {

// The codes from . to .z lie above the greatest number of each type.
template <class Number>
double stored_number(const char* bytes, Number greatest) {
  Number number = 0;
  std::memcpy(&number, bytes, sizeof number);
  return number <= greatest ? static_cast<double>(number) : missing_cell;
}

}  // namespace

bool StataRecord::is_usual(readstat_metadata_t* file) {
  constexpr int first_with_lettered_codes = 113;
  return readstat_get_file_format_version(file) >= first_with_lettered_codes &&
         (readstat_get_endianness(file) == READSTAT_ENDIAN_LITTLE) ==
             (std::endian::native == std::endian::little);
}

void StataRecord::add_field(const readstat_variable_t* variable) {
  const readstat_type_t type = readstat_variable_get_type(variable);
  const std::size_t width = readstat_variable_get_storage_width(variable);
  fields_.push_back({type, bytes_});
  // ReadStat counts a string's final 0, and gives no width for the reference to a long string.
  constexpr std::size_t reference_bytes = 8;
  bytes_ += type != READSTAT_TYPE_STRING ? width : width == 0 ? reference_bytes : width - 1;
}

void StataRecord::copy_numbers(std::string_view records, double* rows) const {
  for (; !records.empty(); records.remove_prefix(bytes_)) {
    for (const Field& field : fields_) {
      const char* const bytes = records.data() + field.offset;
      double& cell = *rows++;
      if (field.type == READSTAT_TYPE_DOUBLE) {
        cell = stored_number(bytes, 0x1.fffffffffffffp1022);
      } else if (field.type == READSTAT_TYPE_FLOAT) {
        cell = stored_number(bytes, 0x1.fffffep126F);
      } else if (field.type == READSTAT_TYPE_INT8) {
        cell = stored_number<std::int8_t>(bytes, 100);
      } else if (field.type == READSTAT_TYPE_INT16) {
        cell = stored_number<std::int16_t>(bytes, 32'740);
      } else if (field.type == READSTAT_TYPE_INT32) {
        cell = stored_number<std::int32_t>(bytes, 2'147'483'620);
      }
    }
  }
}

}  // namespace cleave::readers
