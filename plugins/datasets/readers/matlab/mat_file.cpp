#include "mat_file.hpp"

#include "mat_values.hpp"

#include <cleave/unicode.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace cleave::readers {
namespace {

std::mutex matio_mutex;
bool matio_complained = false;

// The message is const only in newer versions of matio.
template <class Text>
void log_complaint(int level, Text /*message*/) {
  if (level == MATIO_LOG_LEVEL_ERROR || level == MATIO_LOG_LEVEL_CRITICAL) matio_complained = true;
}

double claimed_bytes(const matvar_t* variable) {
  if (variable == nullptr || variable->class_type == MAT_C_SPARSE || variable->dims == nullptr) return 0;
  auto bytes = static_cast<double>(Mat_SizeOfClass(variable->class_type));
  for (const std::size_t size : std::span(variable->dims, variable->rank)) bytes *= static_cast<double>(size);
  for (const matvar_t* member : members_of(*variable)) bytes += claimed_bytes(member);
  return bytes;
}

}  // namespace

std::string MatVariable::name() const { return fmt::format("{}", fmt::join(path, ".")); }

MatFile::MatFile(const Input& input) : lock_(matio_mutex), input_(input), plain_(input) {
  Mat_LogInitFunc("cleave", log_complaint);
  file_.reset(Mat_Open(plain_.path().c_str(), MAT_ACC_RDONLY));
  if (!file_) refuse_damaged_mat(input.file);
  while (const MatOwner described{Mat_VarReadNextInfo(file_.get()), Mat_VarFree}) {
    if (described->name != nullptr)
      add_variable(described.get(), {described->name}, claimed_bytes(described.get()));
  }
  if (variables_.empty()) refuse_damaged_mat(input.file);
}

void MatFile::add_variable(matvar_t* described, std::vector<std::string> path, double bytes) {
  // MATLAB keeps the insides of its objects under such names.
  if (described == nullptr || path.back().empty() || path.back().starts_with('#')) return;
  if (find_invalid_utf8(path.back()) != std::string_view::npos) refuse_damaged_mat(input_.file);
  MatVariable variable{.path = std::move(path), .bytes = bytes};
  if (described->rank == 2 && described->dims != nullptr && described->isComplex == 0) {
    const matio_classes type = described->class_type;
    variable.rows = described->dims[0];
    variable.columns = type == MAT_C_CHAR ? 1 : described->dims[1];
    if (type == MAT_C_CHAR || type == MAT_C_CELL) variable.kind = MatVariable::Kind::texts;
    if (type >= MAT_C_SPARSE && type <= MAT_C_UINT64) variable.kind = MatVariable::Kind::numbers;
  }
  if (described->class_type != MAT_C_STRUCT || variable.rows * variable.columns != 1)
    return variables_.push_back(std::move(variable));
  for (matvar_t* field : members_of(*described)) {
    if (field == nullptr || field->name == nullptr) continue;
    std::vector<std::string> inner = variable.path;
    inner.emplace_back(field->name);
    add_variable(field, std::move(inner), bytes);
  }
}

RawTable MatFile::read(const MatVariable& variable, bool transposed) const {
  const std::string title = fmt::format("{}[{}]", input_.file, variable.name());
  if (variable.kind == MatVariable::Kind::other || variable.rows * variable.columns == 0) {
    throw InputError({title}, "the variable is not a matrix of real numbers or a cell array of texts",
                     "convert it in MATLAB, as with table2array, reshape or cellstr");
  }
  check_unpacked_size(input_, variable.bytes);
  matio_complained = false;
  const MatOwner owner(Mat_VarRead(file_.get(), variable.path.front().c_str()), Mat_VarFree);
  matvar_t* found = owner.get();
  for (std::size_t i = 1; found != nullptr && i < variable.path.size(); ++i)
    found = Mat_VarGetStructFieldByName(found, variable.path[i].c_str(), 0);
  if (found == nullptr || found->data == nullptr || found->rank != 2 || matio_complained)
    refuse_damaged_mat(input_.file);
  return variable.kind == MatVariable::Kind::texts
             ? text_column(title, texts_of(title, *found))
             : number_table(title, numbers_of(title, owner, *found, transposed));
}

}  // namespace cleave::readers
