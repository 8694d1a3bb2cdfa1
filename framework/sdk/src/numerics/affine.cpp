#include "numerics/blas.hpp"
#include "numerics/loops.hpp"

#include <cleave/affine.hpp>
#include <cleave/errors.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace cleave {
namespace {

using Terms = std::vector<std::vector<Affine::Term>>;

void require_size(std::size_t found, std::size_t expected, const char* what) {
  if (found == expected) return;
  throw std::invalid_argument(fmt::format("an affine map needs {} {}, but got {}", expected, what, found));
}

// One for all the functions of a wide model, whose centres would take as much room as their weights.
std::shared_ptr<const arma::vec> shared_zeros(std::size_t size) {
  thread_local std::weak_ptr<const arma::vec> last;
  std::shared_ptr<const arma::vec> zeros = last.lock();
  if (!zeros || zeros->n_elem != size)
    last = zeros = std::make_shared<const arma::vec>(size, arma::fill::zeros);
  return zeros;
}

// Column i of M A', from entry `first` down.
void add_mapped_column(const arma::mat& matrix, const std::vector<Affine::Term>& terms, std::size_t first,
                       double* out) {
  for (const Affine::Term& term : terms) {
    detail::add_scaled(out + first, matrix.colptr(term.input) + first, term.weight, matrix.n_rows - first);
  }
}

arma::mat map_scatter_sparse(const Terms& outputs, const arma::mat& scatter) {
  arma::mat half(scatter.n_rows, outputs.size(), arma::fill::zeros);
  for (std::size_t i = 0; i < outputs.size(); ++i) add_mapped_column(scatter, outputs[i], 0, half.colptr(i));
  arma::inplace_trans(half);
  arma::mat mapped(outputs.size(), outputs.size(), arma::fill::zeros);
  for (std::size_t i = 0; i < outputs.size(); ++i) add_mapped_column(half, outputs[i], i, mapped.colptr(i));
  detail::mirror_lower(mapped);

  // Where terms cancel, as in the square of a balanced 0/1 feature, rounding must not pass for spread.
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    double spread = 0;
    for (const Affine::Term& term : outputs[i]) {
      spread += std::abs(term.weight) * std::sqrt(scatter.at(term.input, term.input));
    }
    if (mapped.at(i, i) > 1e-13 * spread * spread) continue;
    mapped.col(i).zeros();
    mapped.row(i).zeros();
  }
  return mapped;
}

// The inputs that a direction uses, if they are so few, as under a lasso, that the others are worth skipping.
std::optional<std::vector<std::uint32_t>> few_used_inputs(const double* weights, std::size_t inputs) {
  constexpr std::size_t least_inputs = 256;
  if (inputs < least_inputs) return std::nullopt;
  std::vector<std::uint32_t> used;
  for (std::uint32_t j = 0; j < inputs; ++j) {
    if (weights[j] == 0) continue;
    if (16 * used.size() > std::min<std::size_t>(inputs, j + least_inputs)) return std::nullopt;
    used.push_back(j);
  }
  return used;
}

void project_blocks(const Affine& map, const double* rows, std::size_t count, double* out) {
  const std::size_t inputs = map.inputs();
  const std::size_t block = std::min(count, std::max<std::size_t>(48, 16384 / (inputs + 1)));
  arma::mat centred(inputs, block, arma::fill::none);
  for (std::size_t first = 0; first < count; first += block) {
    const std::size_t size = std::min(block, count - first);
    detail::subtract_centre(rows + first * inputs, map.centre().memptr(), inputs, size, centred.memptr());
    detail::project_rows(map.weights().memptr(), map.offset().memptr(), map.outputs(), centred.memptr(),
                         inputs, size, out + first * map.outputs());
  }
}

void apply_dense(const Affine& map, const double* rows, std::size_t count, double* out) {
  std::vector<std::pair<std::size_t, std::vector<std::uint32_t>>> sparse;
  for (std::size_t i = 0; i < map.outputs(); ++i) {
    if (auto used = few_used_inputs(map.weights().colptr(i), map.inputs()))
      sparse.emplace_back(i, std::move(*used));
  }
  if (sparse.size() < map.outputs()) project_blocks(map, rows, count, out);
  // A sparse direction is always summed in this way, so that its last bit does not depend on the others.
  for (const auto& [i, used] : sparse) {
    for (std::size_t row = 0; row < count; ++row) {
      double sum = 0;
      for (const std::uint32_t j : used)
        sum += map.weights().at(j, i) * (rows[row * map.inputs() + j] - map.centre()[j]);
      out[row * map.outputs() + i] = sum + map.offset()[i];
    }
  }
}

}  // namespace

Affine Affine::diagonal(arma::vec scale, arma::vec centre) {
  require_size(centre.n_elem, scale.n_elem, "centre values");
  Affine map;
  map.kind_ = Kind::diagonal;
  map.offset_.zeros(scale.n_elem);
  map.weights_ = std::move(scale);
  map.centre_ = std::make_shared<const arma::vec>(std::move(centre));
  return map;
}

Affine Affine::sparse(std::size_t inputs, Terms outputs, arma::vec offset) {
  require_size(offset.n_elem, outputs.size(), "offsets");
  for (const std::vector<Term>& terms : outputs) {
    for (const Term& term : terms) {
      if (term.input >= inputs) throw std::invalid_argument("a sparse map's term is past its last input");
    }
  }
  Affine map;
  map.kind_ = Kind::sparse;
  map.terms_ = std::move(outputs);
  map.centre_ = shared_zeros(inputs);
  map.offset_ = std::move(offset);
  return map;
}

Affine Affine::dense(arma::mat directions, arma::vec centre, arma::vec offset) {
  if (offset.is_empty()) offset.zeros(directions.n_cols);
  require_size(offset.n_elem, directions.n_cols, "offsets");
  Affine map;
  map.centre_ = centre.is_empty() ? shared_zeros(directions.n_rows)
                                  : std::make_shared<const arma::vec>(std::move(centre));
  require_size(map.inputs(), directions.n_rows, "centre values");
  map.weights_ = std::move(directions);
  map.offset_ = std::move(offset);
  return map;
}

Affine Affine::selection(std::size_t inputs, std::vector<std::uint32_t> columns) {
  if (columns.empty() || *std::max_element(columns.begin(), columns.end()) >= inputs)
    throw std::invalid_argument("a selection needs at least one column, and none past its last input");
  Affine map;
  map.kind_ = Kind::selection;
  map.centre_ = shared_zeros(inputs);
  map.offset_.zeros(columns.size());
  map.columns_ = std::move(columns);
  return map;
}

arma::mat Affine::apply(const arma::mat& rows) const {
  require_size(rows.n_rows, inputs(), "features");
  arma::mat out(outputs(), rows.n_cols, arma::fill::none);
  apply(rows.memptr(), rows.n_cols, out.memptr());
  return out;
}

void Affine::apply(const double* rows, std::size_t count, double* out) const {
  if (kind_ == Kind::diagonal) {
    detail::centre_and_scale(rows, centre_->memptr(), weights_.memptr(), inputs(), count, out);
  } else if (kind_ == Kind::dense) {
    apply_dense(*this, rows, count, out);
  } else if (kind_ == Kind::selection) {
    for (std::size_t row = 0; row < count; ++row, rows += inputs()) {
      for (const std::uint32_t column : columns_) *out++ = rows[column];
    }
  } else {
    for (std::size_t row = 0; row < count; ++row, rows += inputs()) {
      for (std::size_t i = 0; i < outputs(); ++i, ++out) {
        *out = offset_[i];
        for (const Term& term : terms_[i]) *out += term.weight * rows[term.input];
      }
    }
  }
}

arma::mat Affine::map_scatter(const arma::mat& scatter) const {
  require_size(scatter.n_rows, inputs(), "features");
  if (kind_ == Kind::sparse) return map_scatter_sparse(terms_, scatter);
  if (kind_ == Kind::selection) {
    const auto kept = arma::conv_to<arma::uvec>::from(columns_);
    return scatter(kept, kept);
  }
  if (kind_ == Kind::diagonal) {
    arma::mat mapped(arma::size(scatter), arma::fill::none);
    for (std::size_t j = 0; j < inputs(); ++j) mapped.col(j) = scatter.col(j) % (weights_ * weights_[j]);
    return mapped;
  }
  const arma::mat half = scatter * weights_;
  arma::mat mapped = weights_.t() * half;
  detail::mirror_lower(mapped);
  for (std::size_t i = 0; i < outputs(); ++i) mapped.at(i, i) = std::max(mapped.at(i, i), 0.0);
  return mapped;
}

arma::mat Affine::pull_back(const arma::mat& directions) const {
  require_size(directions.n_rows, outputs(), "weights");
  if (kind_ == Kind::dense) return weights_ * directions;
  if (kind_ == Kind::diagonal) return directions.each_col() % weights_.col(0);
  arma::mat pulled(inputs(), directions.n_cols, arma::fill::zeros);
  for (std::size_t k = 0; k < directions.n_cols; ++k) {
    for (std::size_t i = 0; i < columns_.size(); ++i) pulled.at(columns_[i], k) += directions.at(i, k);
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      for (const Term& term : terms_[i]) pulled.at(term.input, k) += term.weight * directions.at(i, k);
    }
  }
  return pulled;
}

Affine Affine::after(const Affine& first) const {
  if (kind_ != Kind::dense) throw std::invalid_argument("only a dense map can absorb another");
  return dense(first.pull_back(weights_), first.centre(), apply(first.offset_));
}

Value Affine::save() const {
  if (kind_ == Kind::diagonal)
    return Value::Map{{"scale", list_value(weights_)}, {"centre", list_value(centre())}};
  if (kind_ == Kind::selection) return Value::Map{{"inputs", inputs()}, {"columns", list_value(columns_)}};
  const arma::mat directions = kind_ == Kind::dense ? weights_ : pull_back(arma::eye(outputs(), outputs()));
  // An input without weight needs no centre, which keeps a sparse model's file short.
  arma::vec used = centre();
  used.elem(arma::find(arma::any(directions, 1) == 0)).zeros();
  return Value::Map{{"directions", matrix_value(directions)},
                    {"centre", list_value(used)},
                    {"offset", list_value(offset_)}};
}

Affine Affine::load(const Value& saved) {
  if (const Value* listed = saved.find("columns")) {
    constexpr std::size_t most_inputs = std::size_t{1} << 26U;
    const std::size_t inputs = saved.at("inputs").count();
    if (inputs > most_inputs) throw InputError("a selection has too many inputs");
    std::vector<std::uint32_t> columns;
    for (const Value& column : listed->list())
      columns.push_back(static_cast<std::uint32_t>(std::min(column.count(), inputs)));
    return selection(inputs, std::move(columns));
  }
  const arma::vec centre(saved.at("centre").numbers());
  if (const Value* scale = saved.find("scale")) return diagonal(arma::vec(scale->numbers()), centre);
  return dense(to_matrix(saved.at("directions")), centre, arma::vec(saved.at("offset").numbers()));
}

Value matrix_value(const arma::mat& matrix) {
  Value::List columns;
  for (std::size_t j = 0; j < matrix.n_cols; ++j) {
    columns.emplace_back(Value::List(matrix.begin_col(j), matrix.end_col(j)));
  }
  return columns;
}

arma::mat to_matrix(const Value& columns) {
  const Value::List& list = columns.list();
  const std::size_t height = list.empty() ? 0 : list.front().list().size();
  for (const Value& column : list) {
    if (column.list().size() != height) throw InputError("the lists of a matrix differ in length");
  }
  arma::mat matrix(height, list.size());
  for (std::size_t j = 0; j < list.size(); ++j) matrix.col(j) = arma::vec(list[j].numbers());
  return matrix;
}

}  // namespace cleave
