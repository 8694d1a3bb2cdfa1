// A .npy file is a signature, a version, the header's length, a header such as
// {'descr': '<f8', 'fortran_order': False, 'shape': (150, 4), } and the values.

#include "arrays.hpp"
#include "formats.hpp"

#include <cleave/unicode.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

namespace cleave::files {
namespace {

struct NpyHeader {
  std::string_view type;  // such as f8 or U10
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::size_t> dimensions{};
  std::string_view data{};
};

[[noreturn]] void refuse_npy_header(const Input& input) {
  throw InputError({input.file}, "the .npy header is damaged or cut short",
                   "save the array again with numpy.save");
}

// The header from a key's value onwards.
std::string_view header_value(const Input& input, std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_npy_header(input);
  return trimmed(header.substr(colon + 1));
}

std::vector<std::size_t> parse_dimensions(const Input& input, std::string_view tuple) {
  constexpr std::size_t most_dimensions = 64;
  if (!tuple.starts_with('(') || tuple.find(')') == std::string_view::npos) refuse_npy_header(input);
  std::vector<std::size_t> dimensions;
  // Python 2 wrote an L after each size.
  for (tuple.remove_prefix(1); tuple.remove_prefix(tuple.find_first_not_of("L, ")), tuple.front() != ')';) {
    const auto result = std::from_chars(tuple.data(), tuple.data() + tuple.size(), dimensions.emplace_back());
    if (result.ec != std::errc() || dimensions.size() > most_dimensions) refuse_npy_header(input);
    tuple.remove_prefix(static_cast<std::size_t>(result.ptr - tuple.data()));
  }
  return dimensions;
}

NpyHeader parse_npy_header(const Input& input) {
  const std::string_view bytes = input.bytes;
  if (!bytes.starts_with("\x93NUMPY")) {
    throw InputError({input.file}, "the file does not start as a .npy file does",
                     "save the array with numpy.save");
  }
  if (bytes.size() < 12 || bytes[6] < 1 || bytes[6] > 3) refuse_npy_header(input);
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = start; i-- > 8;) length = length << 8U | static_cast<unsigned char>(bytes[i]);
  if (length > bytes.size() - start) refuse_npy_header(input);
  const std::string_view text = bytes.substr(start, length);

  std::string_view type = header_value(input, text, "descr");
  if (type.starts_with('[')) {
    throw InputError(
        {input.file}, "the array has named fields",
        "save it as CSV, or as a plain array from numpy.lib.recfunctions.structured_to_unstructured");
  }
  if (type.size() < 4) refuse_npy_header(input);
  type = type.substr(1, type.find(type.front(), 1) - 1);
  const bool big_endian = type.starts_with('>');
  type.remove_prefix(std::min(type.size(), type.find_first_not_of("<>|=")));
  return {type, big_endian, header_value(input, text, "fortran_order").starts_with("True"),
          parse_dimensions(input, header_value(input, text, "shape")), bytes.substr(start + length)};
}

NumberType npy_number_type(const Input& input, std::string_view type) {
  // In the order of NumberType.
  constexpr std::array<std::string_view, 11> names{"u1", "i1", "u2", "i2", "u4", "i4",
                                                   "u8", "i8", "f2", "f4", "f8"};
  const auto* const found = std::find(names.begin(), names.end(), type == "b1" ? "u1" : type);
  if (found != names.end()) return static_cast<NumberType>(found - names.begin());
  if (type.starts_with('O')) {
    throw InputError({input.file}, "the array holds pickled Python objects, which are never loaded",
                     "save it again after .astype(float), or .astype(str) for labels");
  }
  throw InputError({input.file},
                   fmt::format("the array's type {} is not a real number of up to 64 bits", shown(type)),
                   "save it again after .astype(float)");
}

// Labels as NumPy keeps text: padded to a fixed number of bytes (S) or of UTF-32 characters (U).
RawTable text_array(const Input& input, const NpyHeader& header) {
  std::uint32_t letters = 0;
  std::from_chars(header.type.data() + 1, header.type.data() + header.type.size(), letters);
  const bool wide = header.type.starts_with('U');
  const ArrayShape shape =
      check_dimensions(input, header.dimensions, std::size_t{letters} * (wide ? 4 : 1), header.data);
  if (shape.columns > 1)
    throw InputError({input.file}, "the array is a table of text", "save it as CSV, or after .astype(float)");
  const std::string text = wide
                               ? to_utf8(header.data, header.big_endian ? "UTF-32BE" : "UTF-32LE", input.file)
                               : std::string(header.data);
  std::vector<std::string> cells(shape.rows);
  std::size_t letter = 0;
  for (const char byte : text) {
    if (!wide || (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U) ++letter;
    if (byte != 0) cells[std::min(shape.rows - 1, (letter - 1) / letters)] += byte;
  }
  return text_column(input.file, cells);
}

// With three dimensions or more, Fortran's order would give the columns in another order than C's.
Matrix::Part in_c_order(const Input& input, const Matrix::Part& part, std::span<const std::size_t> dimensions,
                        std::size_t columns) {
  const std::size_t item = byte_size(part.type);
  const CellBuffer copy({input.file}, part.rows, columns, part.type);
  for (std::size_t stored = 0; stored < columns; ++stored) {
    std::size_t column = 0;
    std::size_t rest = stored;
    for (const std::size_t size : dimensions.subspan(1)) {
      column = column * size + rest % size;
      rest /= size;
    }
    for (std::size_t row = 0; row < part.rows; ++row) {
      std::memcpy(copy.row<std::byte>(row) + column * item, part.data + (stored * part.rows + row) * item,
                  item);
    }
  }
  Matrix::Part ordered = copy.matrix(part.rows).parts().front();
  ordered.byte_swapped = part.byte_swapped;
  return ordered;
}

}  // namespace

std::string npy_word(const Input& input) {
  std::string word(parse_npy_header(input).data);
  std::erase(word, '\0');
  return word;
}

RawTable parse_npy(const Input& input) {
  refuse_other_format(input, "npy");
  const NpyHeader header = parse_npy_header(input);
  if (header.type.starts_with('U') || header.type.starts_with('S')) return text_array(input, header);
  const NumberType type = npy_number_type(input, header.type);
  const std::size_t item = byte_size(type);
  const ArrayShape shape = check_dimensions(input, header.dimensions, item, header.data);
  Matrix::Part part{.owner = input.owner,
                    .data = reinterpret_cast<const std::byte*>(header.data.data()),
                    .type = type,
                    .rows = shape.rows,
                    .row_stride = header.fortran_order ? item : shape.columns * item,
                    .column_stride = header.fortran_order ? shape.rows * item : item,
                    .byte_swapped = header.big_endian != (std::endian::native == std::endian::big)};
  if (header.fortran_order && header.dimensions.size() > 2)
    part = in_c_order(input, part, header.dimensions, shape.columns);
  return number_table(input.file, Matrix(shape.columns, std::vector{part}));
}

}  // namespace cleave::files
