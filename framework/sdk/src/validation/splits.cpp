#include <cleave/splits.hpp>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace cleave {
namespace {

// Divides each part into its rows that are among `rows` and those that are not.
void refine_parts(Codes& parts, const std::vector<std::uint32_t>& rows) {
  std::vector<std::uint32_t> inside(parts.count + 1, no_part);
  const std::size_t known = parts.count;
  for (const std::uint32_t row : rows) {
    std::uint32_t& part = parts.of_row.at(row);
    if (part != no_part && part >= known) throw std::invalid_argument("a fold lists a row twice");
    std::uint32_t& renamed = inside[part == no_part ? known : part];
    if (renamed == no_part) renamed = static_cast<std::uint32_t>(parts.count++);
    part = renamed;
  }
  std::vector<std::uint32_t> dense(parts.count, no_part);
  parts.count = 0;
  for (std::uint32_t& part : parts.of_row) {
    if (part == no_part) continue;
    if (dense[part] == no_part) dense[part] = static_cast<std::uint32_t>(parts.count++);
    part = dense[part];
  }
}

std::vector<std::uint32_t> parts_holding(const Codes& parts, const std::vector<std::uint32_t>& rows) {
  std::vector<bool> held(parts.count);
  for (const std::uint32_t row : rows) held[parts.of_row[row]] = true;
  std::vector<std::uint32_t> found;
  for (std::uint32_t part = 0; part < parts.count; ++part) {
    if (held[part]) found.push_back(part);
  }
  return found;
}

}  // namespace

std::vector<std::size_t> Population::class_sizes() const {
  std::vector<std::size_t> sizes(classes.size());
  for (const ClassId k : labels) ++sizes[k];
  return sizes;
}

std::vector<std::uint32_t> Population::in_order() const {
  std::vector<std::uint32_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::is_sorted(times.begin(), times.end()))
    std::stable_sort(order.begin(), order.end(), [this](auto a, auto b) { return times[a] < times[b]; });
  return order;
}

Splits Splits::of_parts(Codes parts, std::size_t tested) { return {std::move(parts), tested}; }

Splits Splits::of_rows(std::size_t rows, std::span<const Fold> folds) {
  Splits splits{{std::vector<std::uint32_t>(rows, no_part)}, folds.size()};
  for (const Fold& fold : folds) {
    refine_parts(splits.parts, fold.training);
    refine_parts(splits.parts, fold.test);
  }
  for (const Fold& fold : folds)
    splits.listed.push_back(
        {parts_holding(splits.parts, fold.training), parts_holding(splits.parts, fold.test)});
  return splits;
}

}  // namespace cleave
