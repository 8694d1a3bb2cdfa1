// An IDX file is two zero bytes, a type, a number of dimensions, their 32-bit sizes and the values, all
// big-endian.

#include "arrays.hpp"
#include "formats.hpp"

#include <bit>
#include <optional>

namespace cleave::files {
namespace {

std::optional<NumberType> idx_type(char code) {
  switch (code) {
    case 0x08:
      return NumberType::u8;
    case 0x09:
      return NumberType::i8;
    case 0x0b:
      return NumberType::i16;
    case 0x0c:
      return NumberType::i32;
    case 0x0d:
      return NumberType::f32;
    case 0x0e:
      return NumberType::f64;
    default:
      return std::nullopt;
  }
}

}  // namespace

RawTable parse_idx(const Input& input) {
  refuse_other_format(input, "idx");
  const std::string_view bytes = input.bytes;
  const std::optional<NumberType> type =
      bytes.size() >= 4 && bytes[0] == 0 && bytes[1] == 0 ? idx_type(bytes[2]) : std::nullopt;
  if (!type)
    throw InputError({input.file}, "the file does not start as an IDX file does", "check its format");
  std::vector<std::size_t> dimensions(static_cast<unsigned char>(bytes[3]));
  const std::size_t header_bytes = 4 + 4 * dimensions.size();
  if (bytes.size() < header_bytes)
    throw InputError({input.file}, "the header is cut short", "copy the file again");
  for (std::size_t i = 4; i < header_bytes; ++i) {
    dimensions[i / 4 - 1] = dimensions[i / 4 - 1] << 8U | static_cast<unsigned char>(bytes[i]);
  }
  const std::size_t item = byte_size(*type);
  const ArrayShape shape = check_dimensions(input, dimensions, item, bytes.substr(header_bytes));
  const Matrix::Part part{.owner = input.owner,
                          .data = reinterpret_cast<const std::byte*>(bytes.data() + header_bytes),
                          .type = *type,
                          .rows = shape.rows,
                          .row_stride = shape.columns * item,
                          .column_stride = item,
                          .byte_swapped = item > 1 && std::endian::native == std::endian::little};
  return number_table(input.file, Matrix(shape.columns, std::vector{part}));
}

}  // namespace cleave::files
