#include "estimator_model.hpp"

#include <cleave/errors.hpp>
#include <cleave/memory.hpp>
#include <cleave/sparse.hpp>

#include <fmt/core.h>

#include <bit>
#include <new>
#include <optional>

namespace cleave::python {
namespace {

std::vector<std::uint32_t> shifted_columns(const SparseRows& rows) {
  std::vector<std::uint32_t> columns;
  for (std::uint32_t column = 0; column < rows.shift().size(); ++column) {
    if (rows.shift()[column] != 0) columns.push_back(column);
  }
  return columns;
}

// SciPy knows no shift.
SparseRows without_shift(const SparseRows& rows) {
  const std::vector<std::uint32_t> columns = shifted_columns(rows);
  return columns.empty() ? rows : rows.spelled_out(columns);
}

void send_cells(Interpreter& python, const SparseRows& rows) {
  python.send_array(std::span(rows.cells().values));
  python.send_array(std::span(rows.cells().columns));
  python.send_array(std::span(rows.cells().starts));
}

}  // namespace

void require_dense_room(std::size_t rows, std::size_t features, const std::string& reason) {
  const std::size_t bytes = rows * features * sizeof(double);
  if (bytes <= memory_limit() / 2) return;  // most estimators copy them
  throw Infeasible(
      fmt::format("{}, and {} dense rows of {} features would take {:.1f} GB: put select before it", reason,
                  rows, features, static_cast<double>(bytes) / 1e9));
}

EstimatorModel::EstimatorModel(const Source& source, const Value::Map& recipe, const Sample& sample)
    : seat_(source), classes_(sample.classes()), class_bits_(std::bit_ceil(classes_) - 1) {
  Value::Map request = recipe;
  request.insert(request.end(), {{"features", sample.features()}, {"classes", classes_}});
  is_sparse_ = sample.is_sparse() && stays_sparse(source.name, request, sample);
  const auto cells = is_sparse_ ? std::optional(without_shift(sample.sparse_rows())) : std::nullopt;
  request.insert(request.end(), {{"do", "fit"},
                                 {"rows", sample.size()},
                                 {"cells", cells ? Value(cells->nonzeros()) : Value()},
                                 {"weighted", sample.is_weighted()},
                                 {"seed", sample.seed() % (1U << 31U)}});
  ask(std::move(request), [&](Interpreter& python) {
    const auto send_block = [&](const arma::mat& rows, std::size_t /*first*/) {
      python.send_array(std::span(rows.memptr(), rows.n_elem));
    };
    cells ? send_cells(python, *cells) : sample.for_each_block(send_block);
    python.send_array(std::span<const std::int32_t>(sample.labels()));
    if (sample.is_weighted()) python.send_array(std::span(sample.weights().memptr(), sample.size()));
    const Value fitted = python.receive();
    has_probabilities_ = fitted.at("probabilities").flag();
    decides_ = fitted.at("decides").flag();
    for (const std::string& warning : fitted.at("warnings").texts()) attention(warning);
  });
}

// The runner tries a fit that ran out of memory again, with the machine to itself.
void EstimatorModel::ask(Value::Map request, const Conversation& converse) const {
  try {
    seat_.ask(std::move(request), converse);
  } catch (const Ended& ended) {
    if (ended.was_killed) throw std::bad_alloc();
    throw;
  }
}

bool EstimatorModel::stays_sparse(const std::string& name, Value::Map request, const Sample& sample) const {
  const SparseRows& rows = sample.sparse_rows();
  if (shifted_columns(rows).size() * rows.rows() > 4 * rows.nonzeros()) {
    require_dense_room(sample.size(), sample.features(),
                       "an earlier stage has centred the rows that " + name + " gets");
    return false;
  }
  bool takes = false;
  request.insert(request.end(), {{"do", "try_sparse"}, {"planning", false}});
  ask(std::move(request), [&](Interpreter& python) { takes = python.receive().flag(); });
  if (!takes) require_dense_room(sample.size(), sample.features(), name + " takes no sparse rows");
  return takes;
}

arma::mat EstimatorModel::ask_scores(Value::Map request, std::size_t rows,
                                     const Conversation& send_rows) const {
  arma::mat scores(classes_ == 2 && !has_probabilities_ ? 1 : classes_, rows);
  std::vector<std::int32_t> decided(decides_ ? rows : 0);
  if (rows == 0) return scores;
  request.insert(request.end(), {{"do", "score"}, {"rows", rows}});
  ask(std::move(request), [&](Interpreter& python) {
    send_rows(python);
    python.receive();
    python.receive_array(std::span(scores.memptr(), scores.n_elem));
    python.receive_array(std::span(decided));
  });
  for (std::size_t i = 0; i < decided.size(); ++i) {
    const std::uint64_t bits = std::bit_cast<std::uint64_t>(scores(0, i)) & ~class_bits_;
    scores(0, i) = std::bit_cast<double>(bits | static_cast<std::uint64_t>(decided[i]));
  }
  return scores;
}

// An estimator scores rows in the form that it was fitted on.
arma::mat EstimatorModel::scores(const arma::mat& rows) const {
  const std::span cells(rows.memptr(), rows.n_elem);
  if (is_sparse_) return sparse_scores(SparseRows(rows.n_rows, cells));
  return ask_scores({{"features", rows.n_rows}, {"cells", Value()}}, rows.n_cols,
                    [&](Interpreter& python) { python.send_array(cells); });
}

arma::mat EstimatorModel::sparse_scores(const SparseRows& rows) const {
  if (!is_sparse_) return Model::sparse_scores(rows);
  const SparseRows cells = without_shift(rows);
  return ask_scores({{"features", rows.columns()}, {"cells", cells.nonzeros()}}, rows.rows(),
                    [&](Interpreter& python) { send_cells(python, cells); });
}

std::vector<ClassId> EstimatorModel::decide(const arma::mat& scores) const {
  if (!decides_) return Model::decide(scores);
  std::vector<ClassId> decided(scores.n_cols);
  for (std::size_t i = 0; i < decided.size(); ++i)
    decided[i] = static_cast<ClassId>(std::bit_cast<std::uint64_t>(scores(0, i)) & class_bits_);
  return decided;
}

arma::mat EstimatorModel::log_probabilities(const arma::mat& scores) const {
  return has_probabilities_ ? log_softmax(scores) : arma::mat();
}

}  // namespace cleave::python
