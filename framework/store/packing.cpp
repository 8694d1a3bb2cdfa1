// Predictions as a blob. Integers are varints: 7 bits to a byte, low bits first.
//
//   flags (1: groups, 2: scores, 4: log-probabilities, 8: majorities, 16: weights), the number of folds,
//   each fold's size, each fold's majority;
//   for each row: its number minus the one before (modulo 2^32), truth, predicted + 1, and its group;
//   the rows' weights and then the scores, as little-endian doubles.
#include "store/connection.hpp"
#include "store/encoding.hpp"
#include "store/packed_result.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

namespace cleave::store {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint32_t has_groups = 1;
constexpr std::uint32_t has_scores = 2;
constexpr std::uint32_t has_log_probabilities = 4;
constexpr std::uint32_t has_majorities = 8;
constexpr std::uint32_t has_weights = 16;
constexpr std::uint32_t more_bytes = 0x80;

constexpr std::size_t longest_varint = 5;

void put_varint(std::uint8_t*& end, std::uint32_t number) {
  for (; number >= more_bytes; number >>= 7U) *end++ = static_cast<std::uint8_t>(number | more_bytes);
  *end++ = static_cast<std::uint8_t>(number);
}

std::uint32_t take_varint(std::string_view& bytes, std::size_t bound = std::size_t{1} << 32U) {
  std::uint32_t number = 0;
  for (unsigned shift = 0; shift < 32 && !bytes.empty(); shift += 7) {
    const std::uint32_t byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= (byte & ~more_bytes) << shift;
    if (number >= bound) break;
    if (byte < more_bytes) return number;
  }
  throw_damaged();
}

void put_doubles(std::uint8_t*& end, const std::vector<double>& numbers) {
  end = std::copy_n(reinterpret_cast<const std::uint8_t*>(numbers.data()), numbers.size() * sizeof(double),
                    end);
}

std::vector<double> take_doubles(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size() / sizeof(double)) throw_damaged();
  std::vector<double> numbers(count);
  std::copy_n(bytes.data(), count * sizeof(double), reinterpret_cast<char*>(numbers.data()));
  bytes.remove_prefix(count * sizeof(double));
  return numbers;
}

}  // namespace

std::vector<std::uint8_t> pack(const Predictions& predictions) {
  const bool grouped = !predictions.groups.empty();
  const std::size_t integers = 2 + 2 * predictions.fold_sizes.size() + 4 * predictions.rows.size();
  const std::size_t doubles = predictions.weights.size() + predictions.scores.size();
  const auto room =
      std::make_unique_for_overwrite<std::uint8_t[]>(longest_varint * integers + sizeof(double) * doubles);
  std::uint8_t* end = room.get();
  const bool majorities = predictions.majorities.size() == predictions.fold_sizes.size();
  put_varint(end, (grouped ? has_groups : 0) | (predictions.scores.empty() ? 0 : has_scores) |
                      (predictions.log_probabilities ? has_log_probabilities : 0) |
                      (majorities ? has_majorities : 0) | (predictions.weights.empty() ? 0 : has_weights));
  put_varint(end, static_cast<std::uint32_t>(predictions.fold_sizes.size()));
  for (const std::uint32_t size : predictions.fold_sizes) put_varint(end, size);
  if (majorities) {
    for (const ClassId majority : predictions.majorities)
      put_varint(end, static_cast<std::uint32_t>(majority));
  }
  std::uint32_t previous = 0;
  for (std::size_t i = 0; i < predictions.rows.size(); ++i) {
    put_varint(end, predictions.rows[i] - previous);
    previous = predictions.rows[i];
    put_varint(end, static_cast<std::uint32_t>(predictions.truth[i]));
    put_varint(end, static_cast<std::uint32_t>(predictions.predicted[i] + 1));
    if (grouped) put_varint(end, predictions.groups[i]);
  }
  put_doubles(end, predictions.weights);
  put_doubles(end, predictions.scores);
  return {room.get(), end};
}

Predictions unpack(std::string_view packed, std::size_t classes, std::size_t groups) {
  Predictions predictions;
  const std::uint32_t flags = take_varint(packed);
  predictions.log_probabilities = (flags & has_log_probabilities) != 0;
  predictions.fold_sizes.resize(take_varint(packed, packed.size()));
  std::size_t rows = 0;
  for (std::uint32_t& size : predictions.fold_sizes) rows += size = take_varint(packed);
  if (rows > packed.size()) throw_damaged();
  predictions.majorities.resize((flags & has_majorities) != 0 ? predictions.fold_sizes.size() : 0);
  for (ClassId& majority : predictions.majorities)
    majority = static_cast<ClassId>(take_varint(packed, classes));

  predictions.rows.resize(rows);
  predictions.truth.resize(rows);
  predictions.predicted.resize(rows);
  predictions.groups.resize((flags & has_groups) != 0 ? rows : 0);
  std::uint32_t row = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    predictions.rows[i] = row += take_varint(packed);
    predictions.truth[i] = static_cast<ClassId>(take_varint(packed, classes));
    predictions.predicted[i] = static_cast<ClassId>(take_varint(packed, classes + 1)) - 1;
    if (!predictions.groups.empty()) predictions.groups[i] = take_varint(packed, groups);
  }
  predictions.weights = take_doubles(packed, (flags & has_weights) != 0 ? rows : 0);
  predictions.scores = take_doubles(packed, (flags & has_scores) != 0 ? rows * classes : 0);
  if (!packed.empty()) throw_damaged();
  return predictions;
}

}  // namespace cleave::store

namespace cleave {

PackedResult::PackedResult(Result result)
    : Result(std::move(result)), packed(store::pack(std::exchange(predictions, {}))) {}

std::size_t PackedResult::bytes() const {
  std::size_t bytes = sizeof *this + packed.size() + sizeof(double) * values.size() +
                      sizeof(FoldDiagnostic) * diagnostics.size() + sizeof(PathPoint) * path.size();
  for (const FoldWeights& function : weights)
    bytes += (sizeof(double) + sizeof(std::uint32_t)) * function.weights.size();
  return bytes;
}

}  // namespace cleave
