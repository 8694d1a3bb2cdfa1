#include <cleave/sparse.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>

namespace cleave {
namespace {

SparseRows::Cells nonzero_cells(std::size_t columns, std::span<const double> numbers) {
  SparseRows::Cells cells;
  for (std::size_t first = 0; first < numbers.size(); first += columns)
    cells.add_row(numbers.subspan(first, columns));
  return cells;
}

SparseRows::Cells room_for(std::size_t rows, std::size_t nonzeros) {
  SparseRows::Cells cells;
  cells.starts.reserve(rows + 1);
  cells.columns.reserve(nonzeros);
  cells.values.reserve(nonzeros);
  return cells;
}

}  // namespace

void SparseRows::Cells::add_row(std::span<const double> dense) {
  for (std::uint32_t j = 0; j < dense.size(); ++j) {
    if (dense[j] != 0) add(j, dense[j]);
  }
  end_row();
}

SparseRows::SparseRows(std::size_t columns, Cells cells, std::vector<double> shift)
    : columns_(columns),
      cells_(std::make_shared<const Cells>(std::move(cells))),
      shift_(std::make_shared<const std::vector<double>>(std::move(shift))) {
  if (cells_->starts.empty() || cells_->starts.back() != nonzeros() || cells_->columns.size() != nonzeros() ||
      (!shift_->empty() && shift_->size() != columns))
    throw std::invalid_argument("the parts of some sparse rows differ in size");
}

SparseRows::SparseRows(std::size_t columns, std::span<const double> numbers)
    : SparseRows(columns, nonzero_cells(columns, numbers)) {}

std::vector<RowId> SparseRows::listed_counts() const {
  std::vector<RowId> counts(columns_);
  for (const std::uint32_t column : cells_->columns) ++counts[column];
  return counts;
}

void SparseRows::gather(std::span<const RowId> rows, double* out) const {
  for (const RowId id : rows) {
    if (shift_->empty()) std::fill_n(out, columns_, 0.0);
    std::ranges::copy(*shift_, out);
    const Row row = (*this)[id];
    for (std::size_t at = 0; at < row.size(); ++at) {
      double& cell = out[row.columns[at]];
      cell = cell == 0 ? row.values[at] : cell + row.values[at];  // a NaN keeps its bits, which may be a word
    }
    out += columns_;
  }
}

SparseRows SparseRows::subset(std::span<const RowId> rows) const {
  std::size_t held = 0;
  for (const RowId id : rows) held += (*this)[id].size();
  Cells kept = room_for(rows.size(), held);
  for (const RowId id : rows) {
    const Row row = (*this)[id];
    kept.columns.insert(kept.columns.end(), row.columns.begin(), row.columns.end());
    kept.values.insert(kept.values.end(), row.values.begin(), row.values.end());
    kept.end_row();
  }
  SparseRows result(columns_, std::move(kept));
  result.shift_ = shift_;
  return result;
}

SparseRows SparseRows::select(std::span<const std::uint32_t> columns) const {
  if (!columns.empty() && std::ranges::max(columns) >= columns_)
    throw std::invalid_argument("the sparse rows have no such column");
  std::vector<double> shift;
  for (std::size_t j = 0; j < columns.size() && !shift_->empty(); ++j) shift.push_back((*shift_)[columns[j]]);
  if (std::ranges::adjacent_find(columns, std::greater_equal()) != columns.end())
    return transposed().subset(columns).transposed().shifted(std::move(shift));

  constexpr std::uint32_t dropped = ~0U;
  std::vector<std::uint32_t> places(columns_, dropped);
  for (std::uint32_t j = 0; j < columns.size(); ++j) places[columns[j]] = j;
  Cells kept = room_for(rows(), 2 * columns.size() > columns_ ? nonzeros() : 0);
  for (std::size_t i = 0; i < rows(); ++i) {
    const Row row = (*this)[i];
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (places[row.columns[at]] != dropped) kept.add(places[row.columns[at]], row.values[at]);
    }
    kept.end_row();
  }
  return SparseRows(columns.size(), std::move(kept)).shifted(std::move(shift));
}

SparseRows SparseRows::transposed() const {
  Cells turned{std::vector<std::size_t>(columns_ + 1), std::vector<std::uint32_t>(nonzeros()),
               std::vector<double>(nonzeros())};
  for (const std::uint32_t j : cells_->columns) ++turned.starts[j + 1];
  std::partial_sum(turned.starts.begin(), turned.starts.end(), turned.starts.begin());
  std::vector<std::size_t> next = turned.starts;
  for (std::uint32_t i = 0; i < rows(); ++i) {
    const Row row = (*this)[i];
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::size_t place = next[row.columns[at]]++;
      turned.columns[place] = i;
      turned.values[place] = row.values[at];
    }
  }
  return {rows(), std::move(turned)};
}

SparseRows SparseRows::spelled_out(std::span<const std::uint32_t> columns) const {
  if (columns.empty() || shift_->empty()) return *this;
  Cells merged = room_for(rows(), nonzeros());
  for (std::size_t i = 0; i < rows(); ++i) {
    const Row row = (*this)[i];
    std::size_t at = 0;
    for (const std::uint32_t j : columns) {
      for (; at < row.size() && row.columns[at] < j; ++at) merged.add(row.columns[at], row.values[at]);
      const bool is_listed = at < row.size() && row.columns[at] == j;
      merged.add(j, (is_listed ? row.values[at++] : 0) + (*shift_)[j]);
    }
    for (; at < row.size(); ++at) merged.add(row.columns[at], row.values[at]);
    merged.end_row();
  }
  std::vector<double> shift = *shift_;
  for (const std::uint32_t j : columns) shift[j] = 0;
  return SparseRows(columns_, std::move(merged)).shifted(std::move(shift));
}

SparseRows SparseRows::less(std::span<const double> centre,
                            const std::function<bool(std::uint32_t, double)>& is_far) const {
  std::vector<double> shift = *shift_;
  shift.resize(columns_);
  std::vector<std::uint32_t> far;
  for (std::uint32_t j = 0; j < columns_; ++j) {
    shift[j] -= centre[j];
    if (shift[j] != 0 && is_far(j, std::abs(shift[j]))) far.push_back(j);
  }
  return shifted(std::move(shift)).spelled_out(far);
}

SparseRows SparseRows::shifted(std::vector<double> shift) const {
  if (!shift.empty() && shift.size() != columns_)
    throw std::invalid_argument("a shift needs a number for each column");
  if (std::ranges::all_of(shift, [](double number) { return number == 0; })) shift = {};
  SparseRows result = *this;
  result.shift_ = std::make_shared<const std::vector<double>>(std::move(shift));
  return result;
}

}  // namespace cleave
