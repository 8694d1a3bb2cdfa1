#include "mat_values.hpp"

#include "plain_file.hpp"

#include <cleave/cells.hpp>
#include <cleave/columns.hpp>
#include <cleave/sparse_cells.hpp>
#include <cleave/unicode.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace cleave::readers {
namespace {

NumberType number_type(const std::string& title, matio_types type) {
  using enum NumberType;
  static const std::map<matio_types, NumberType> types{
      {MAT_T_DOUBLE, f64}, {MAT_T_SINGLE, f32}, {MAT_T_INT8, i8},    {MAT_T_UINT8, u8},  {MAT_T_INT16, i16},
      {MAT_T_UINT16, u16}, {MAT_T_INT32, i32},  {MAT_T_UINT32, u32}, {MAT_T_INT64, i64}, {MAT_T_UINT64, u64}};
  const auto found = types.find(type);
  if (found == types.end()) refuse_damaged_mat(title);
  return found->second;
}

std::vector<double> as_doubles(const void* data, NumberType type, std::size_t count) {
  const Matrix::Part part{nullptr,        static_cast<const std::byte*>(data), type, count, byte_size(type),
                          byte_size(type)};
  std::vector<double> numbers(count);
  copy_column(Matrix(1, std::vector{part}), 0, 0, numbers);
  return numbers;
}

Matrix sparse_matrix(const std::string& title, const matvar_t& variable, bool transposed) {
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  const std::size_t rows = variable.dims[0];
  const std::size_t columns = variable.dims[1];
  check_sparse_shape({title}, transposed ? columns : rows, transposed ? rows : columns, sparse.ndata);
  if (sparse.njc != columns + 1 || sparse.jc[0] != 0 || !std::is_sorted(sparse.jc, sparse.jc + sparse.njc) ||
      sparse.jc[columns] > std::min(sparse.nir, sparse.ndata))
    refuse_damaged_mat(title);
  const std::size_t count = sparse.jc[columns];
  SparseRows::Cells cells{{sparse.jc, sparse.jc + sparse.njc},
                          {sparse.ir, sparse.ir + count},
                          as_doubles(sparse.data, number_type(title, variable.data_type), count)};
  if (count > 0 && std::ranges::max(cells.columns) >= rows) refuse_damaged_mat(title);
  tidy_rows(cells);
  const SparseRows by_column(rows, std::move(cells));
  return Matrix(transposed ? by_column : by_column.transposed());
}

// The characters are stored column after column.
std::vector<std::string> character_rows(const std::string& title, const matvar_t& variable) {
  const std::string_view stored(static_cast<const char*>(variable.data), variable.nbytes);
  const bool wide = variable.data_type == MAT_T_UINT16 || variable.data_type == MAT_T_UTF16;
  const char* const wide_encoding = std::endian::native == std::endian::big ? "UTF-16BE" : "UTF-16LE";
  const std::string text = wide ? to_utf8(stored, wide_encoding, title) : std::string(stored);
  if (variable.dims[0] > stored.size()) refuse_damaged_mat(title);
  std::vector<std::string> rows(std::max<std::size_t>(1, variable.dims[0]));
  std::size_t row = rows.size() - 1;
  for (const char byte : text) {
    if ((static_cast<unsigned char>(byte) & 0xc0U) != 0x80U) row = (row + 1) % rows.size();
    rows[row] += byte;
  }
  return rows;
}

std::string cell_text(const std::string& title, const matvar_t* cell) {
  if (cell == nullptr || cell->data == nullptr || cell->nbytes == 0) return "";
  const bool one_row = cell->rank == 2 && cell->dims[0] == 1 && cell->isComplex == 0;
  if (one_row && cell->class_type == MAT_C_CHAR) return character_rows(title, *cell).front();
  if (!one_row || cell->dims[1] != 1 || cell->class_type < MAT_C_DOUBLE || cell->class_type > MAT_C_UINT64) {
    throw InputError({title}, "a cell holds something other than one text or one number",
                     "convert the variable in MATLAB, as with cellstr");
  }
  const double number = as_doubles(cell->data, number_type(title, cell->data_type), 1).front();
  return std::isnan(number) ? "" : fmt::format("{}", number);
}

}  // namespace

std::span<matvar_t* const> members_of(const matvar_t& variable) {
  if (variable.data == nullptr || (variable.class_type != MAT_C_CELL && variable.class_type != MAT_C_STRUCT))
    return {};
  return {static_cast<matvar_t* const*>(variable.data), variable.nbytes / sizeof(void*)};
}

Matrix numbers_of(const std::string& title, const MatOwner& owner, const matvar_t& variable,
                  bool transposed) {
  if (variable.class_type == MAT_C_SPARSE) return sparse_matrix(title, variable, transposed);
  const std::size_t rows = variable.dims[0];
  const std::size_t columns = variable.dims[1];
  const NumberType type = number_type(title, variable.data_type);
  const std::size_t item = byte_size(type);
  if (variable.nbytes != rows * columns * item) refuse_damaged_mat(title);
  const Matrix::Part part{.owner = owner,
                          .data = static_cast<const std::byte*>(variable.data),
                          .type = type,
                          .rows = transposed ? columns : rows,
                          .row_stride = transposed ? rows * item : item,
                          .column_stride = transposed ? item : rows * item};
  return {transposed ? rows : columns, std::vector{part}};
}

std::vector<std::string> texts_of(const std::string& title, const matvar_t& variable) {
  if (variable.class_type == MAT_C_CHAR) return character_rows(title, variable);
  std::vector<std::string> texts;
  for (const matvar_t* cell : members_of(variable)) texts.push_back(cell_text(title, cell));
  return texts;
}

}  // namespace cleave::readers
