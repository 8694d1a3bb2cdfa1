// scipy.sparse.save_npz writes the arrays `format`, `shape` and `data`. In the formats csr and csc, `indptr`
// gives the start of each row or column in `data`, and `indices` each value's place in it. In coo, `row` and
// `col` place each value. Values may come in any order, and those of one cell add up.

#include "npz.hpp"

#include "arrays.hpp"

#include <cleave/columns.hpp>
#include <cleave/parallel.hpp>
#include <cleave/sparse_cells.hpp>
#include <cleave/unpack.hpp>

#include <algorithm>
#include <functional>
#include <numeric>

namespace cleave::files {
namespace {

class SavedMatrix {
 public:
  SavedMatrix(const Input& archive, std::map<std::string, Input> members)
      : archive_(archive), members_(std::move(members)) {}

  SparseRows read() {
    if (!members_.contains("format.npy")) {
      throw InputError(
          {archive_.file}, "the archive holds no sparse matrix of SciPy's",
          "save one with scipy.sparse.save_npz; or unzip it, and give its .npy files as `path` and `labels`");
    }
    const std::string format = npy_word(members_.at("format.npy"));
    const std::vector<std::size_t> shape = take_indices<std::size_t>("shape", std::size_t{1} << 62U);
    if ((format != "csr" && format != "csc" && format != "coo") || shape.size() != 2) {
      throw InputError({archive_.file},
                       "the matrix does not have two dimensions in the format csr, csc or coo",
                       "save it again after .tocsr()");
    }
    const std::size_t rows = shape[0];
    const std::size_t columns = shape[1];
    std::vector<double> values = take<double>("data", std::identity());
    check_sparse_shape({archive_.file}, rows, columns, values.size());
    // Only csr pays for its rows in the file.
    if (rows > unpack_limit(archive_.bytes.size()) / sizeof(std::size_t)) refuse_damage();
    if (format == "coo") return from_coordinates(rows, columns, values);
    return format == "csr" ? compressed(rows, columns, std::move(values))
                           : compressed(columns, rows, std::move(values)).transposed();
  }

 private:
  SparseRows compressed(std::size_t lines, std::size_t width, std::vector<double> values) {
    SparseRows::Cells cells{take_indices<std::size_t>("indptr", values.size() + 1),
                            take_indices<std::uint32_t>("indices", width), std::move(values)};
    if (cells.starts.size() != lines + 1 || cells.starts.front() != 0 ||
        !std::ranges::is_sorted(cells.starts) || cells.columns.size() != cells.values.size())
      refuse_damage();
    tidy_rows(cells);
    return {width, std::move(cells)};
  }

  SparseRows from_coordinates(std::size_t rows, std::size_t columns, const std::vector<double>& values) {
    const std::vector<std::uint32_t> row_of = take_indices<std::uint32_t>("row", rows);
    const std::vector<std::uint32_t> column_of = take_indices<std::uint32_t>("col", columns);
    if (row_of.size() != values.size() || column_of.size() != values.size()) refuse_damage();
    SparseRows::Cells cells{std::vector<std::size_t>(rows + 1), column_of, values};
    for (const std::uint32_t row : row_of) ++cells.starts[row + 1];
    std::partial_sum(cells.starts.begin(), cells.starts.end(), cells.starts.begin());
    std::vector<std::size_t> next = cells.starts;
    for (std::size_t at = 0; at < values.size(); ++at) {
      const std::size_t place = next[row_of[at]]++;
      cells.columns[place] = column_of[at];
      cells.values[place] = values[at];
    }
    tidy_rows(cells);
    return {columns, std::move(cells)};
  }

  // The numbers of an array, each through `convert`. The array's own memory is given back.
  template <class Number, class Convert>
  std::vector<Number> take(const std::string& name, Convert convert) {
    const auto member = members_.extract(name + ".npy");
    if (!member) refuse_damage();
    const RawTable array = parse_npy(member.mapped());
    if (array.columns.size() != 1 || array.columns.front().has_words) refuse_damage();
    std::vector<Number> numbers(array.rows());
    constexpr std::size_t run = std::size_t{1} << 15U;
    parallel_for((numbers.size() + run - 1) / run, [&](std::size_t i) {
      std::vector<double> cells(std::min(run, numbers.size() - i * run));
      copy_column(array.cells, 0, i * run, cells);
      std::transform(cells.begin(), cells.end(), &numbers[i * run], convert);
    });
    return numbers;
  }

  // Each is below `end`.
  template <class Index>
  std::vector<Index> take_indices(const std::string& name, std::size_t end) {
    return take<Index>(name, [this, limit = static_cast<double>(end)](double number) {
      const bool is_inside = number >= 0 && number < limit;
      if (!is_inside) refuse_damage();
      return static_cast<Index>(number);
    });
  }

  [[noreturn]] void refuse_damage() const {
    throw InputError({archive_.file}, "the arrays of the sparse matrix do not fit its shape or one another",
                     "save it again with scipy.sparse.save_npz");
  }

  const Input& archive_;
  std::map<std::string, Input> members_;
};

}  // namespace

std::vector<std::string> npz_members() {
  return {"format.npy", "shape.npy", "data.npy", "indptr.npy", "indices.npy", "row.npy", "col.npy"};
}

RawTable parse_npz(const Input& archive, std::map<std::string, Input> members) {
  return number_table(archive.file, Matrix(SavedMatrix(archive, std::move(members)).read()));
}

}  // namespace cleave::files
