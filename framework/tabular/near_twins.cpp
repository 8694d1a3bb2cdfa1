#include "tabular/near_twins.hpp"

#include "tabular/row_hashes.hpp"

#include <cleave/random.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace cleave::tabular {
namespace {

constexpr std::uint32_t no_column = UINT32_MAX;

// A row's hash is the sum of those of its cells that are not 0, so one subtraction gives its hash without any
// one column. Near twins are rows of different hashes that agree without some column.
class RowKeys {
 public:
  // The row's hash without a column. With no_column it is whole, as it is without any column of zeros.
  struct Key {
    std::uint64_t hash = 0;
    std::uint32_t column = no_column;

    bool matches(const Key& other) const {
      return hash == other.hash &&
             (column == other.column || column == no_column || other.column == no_column);
    }
  };

  // Free text is no column here: texts repeat because they were copied, however many others there are.
  explicit RowKeys(const Encoding& encoding) {
    for (std::uint32_t j = 0; j < encoding.uses.size(); ++j) {
      const ColumnUse& use = encoding.uses[j];
      column_of_.resize(column_of_.size() + use.features(), use.role == Role::words ? no_column : j);
    }
  }

  // The first is the whole row's.
  std::span<const Key> of(SparseRows::Row row) {
    keys_.assign(1, {});
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::uint64_t hash = derive_seed(std::bit_cast<std::uint64_t>(row.values[at]), row.columns[at]);
      keys_.front().hash += hash;
      // A column that is not free text has one such cell at most.
      if (const std::uint32_t column = column_of_[row.columns[at]]; column != no_column)
        keys_.push_back({hash, column});
    }
    for (Key& key : std::span(keys_).subspan(1)) key.hash = keys_.front().hash - key.hash;
    return keys_;
  }

 private:
  std::vector<std::uint32_t> column_of_;
  std::vector<Key> keys_;
};

// The rows that look for a twin.
class Seekers {
 public:
  Seekers(const Matrix& values, std::span<const RowId> rows, RowKeys& row_keys)
      : wholes_(rows.size()), has_twin_(rows.size()), entries_(1) {
    for_each_listed_row(values, rows, [&](std::size_t seeker, SparseRows::Row row) {
      const std::span<const RowKeys::Key> keys = row_keys.of(row);
      wholes_[seeker] = keys.front().hash;
      for (const RowKeys::Key& key : keys) entries_.push_back({key, static_cast<std::uint32_t>(seeker)});
    });
    heads_.resize(std::bit_ceil(8 * entries_.size()));
    for (std::uint32_t at = 1; at < entries_.size(); ++at)
      entries_[at].next = std::exchange(head_of(entries_[at].key.hash), at);
  }

  void offer(std::span<const RowKeys::Key> keys) {
    for (const RowKeys::Key& key : keys) {
      for (std::uint32_t at = head_of(key.hash); at != 0; at = entries_[at].next) {
        const Entry& entry = entries_[at];
        if (!entry.key.matches(key) || wholes_[entry.seeker] == keys.front().hash || has_twin_[entry.seeker])
          continue;
        has_twin_[entry.seeker] = true;
        ++found_;
      }
    }
  }

  bool mostly_found() const { return 2 * found_ >= wholes_.size(); }

 private:
  struct Entry {
    RowKeys::Key key;
    std::uint32_t seeker = 0;
    std::uint32_t next = 0;  // with the same head; 0 ends the chain
  };

  std::uint32_t& head_of(std::uint64_t key) { return heads_[key & (heads_.size() - 1)]; }

  std::vector<std::uint64_t> wholes_;
  std::vector<bool> has_twin_;
  std::size_t found_ = 0;
  std::vector<std::uint32_t> heads_;
  std::vector<Entry> entries_;
};

}  // namespace

bool mostly_have_near_twins(const Matrix& values, const Encoding& encoding, std::vector<RowId> copied,
                            std::span<const RowId> distinct) {
  RowKeys keys(encoding);
  // Enough to tell a share to a few percent, and few enough for their keys to stay in the cache.
  const std::size_t most_seekers =
      std::clamp<std::size_t>(65536 / std::min(encoding.uses.size(), held_per_row(values)), 16, 1024);
  Random(0).shuffle(copied);
  copied.resize(std::min(copied.size(), most_seekers));
  Seekers seekers(values, copied, keys);
  constexpr std::size_t run = 1024;
  for (std::size_t first = 0; first < distinct.size() && !seekers.mostly_found(); first += run) {
    for_each_listed_row(values, distinct.subspan(first, std::min(run, distinct.size() - first)),
                        [&](std::size_t /*place*/, SparseRows::Row row) { seekers.offer(keys.of(row)); });
  }
  return seekers.mostly_found();
}

}  // namespace cleave::tabular
