#include "tabular/near_twins.hpp"

#include "tabular/row_hashes.hpp"

#include <cleave/random.hpp>

#include <algorithm>
#include <bit>

namespace cleave::tabular {
namespace {

// A row's hash is the sum of its columns', so one subtraction gives its hash without any one column.
// Near twins are rows of different hashes that agree in one of those.
class ColumnHashes {
 public:
  explicit ColumnHashes(const Encoding& encoding) {
    for (const ColumnUse& use : encoding.uses) {
      if (use.features() == 0) continue;
      column_of_.resize(column_of_.size() + use.features(), hashes_.size());
      hashes_.push_back(0);
    }
  }

  void take(std::span<const double> features) {
    std::fill(hashes_.begin(), hashes_.end(), 0);
    whole_ = 0;
    for (std::size_t j = 0; j < features.size(); ++j) {
      const std::uint64_t hash = derive_seed(std::bit_cast<std::uint64_t>(features[j]), j);
      hashes_[column_of_[j]] += hash;
      whole_ += hash;
    }
  }

  std::size_t columns() const { return hashes_.size(); }
  std::uint64_t whole() const { return whole_; }
  std::uint64_t without(std::size_t column) const { return whole_ - hashes_[column]; }

 private:
  std::vector<std::size_t> column_of_;
  std::vector<std::uint64_t> hashes_;
  std::uint64_t whole_ = 0;
};

// The rows that look for a twin.
class Seekers {
 public:
  Seekers(const Matrix& values, std::span<const RowId> rows, ColumnHashes& hashes)
      : wholes_(rows.size()),
        has_twin_(rows.size()),
        heads_(std::bit_ceil(8 * rows.size() * hashes.columns())),
        entries_(1) {
    for_each_row(values, rows, [&](std::size_t seeker, std::span<const double> features) {
      hashes.take(features);
      wholes_[seeker] = hashes.whole();
      for (std::size_t j = 0; j < hashes.columns(); ++j) {
        std::uint32_t& head = head_of(hashes.without(j));
        entries_.push_back({hashes.without(j), static_cast<std::uint32_t>(seeker), head});
        head = static_cast<std::uint32_t>(entries_.size() - 1);
      }
    });
  }

  void offer(const ColumnHashes& row) {
    for (std::size_t j = 0; j < row.columns(); ++j) {
      for (std::uint32_t at = head_of(row.without(j)); at != 0; at = entries_[at].next) {
        const Entry& entry = entries_[at];
        if (entry.key != row.without(j) || wholes_[entry.seeker] == row.whole() || has_twin_[entry.seeker])
          continue;
        has_twin_[entry.seeker] = true;
        ++found_;
      }
    }
  }

  bool mostly_found() const { return 2 * found_ >= wholes_.size(); }

 private:
  struct Entry {
    std::uint64_t key = 0;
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
  ColumnHashes hashes(encoding);
  // Enough to tell a share to a few percent, and few enough for their keys to stay in the cache.
  const std::size_t most_seekers = std::clamp<std::size_t>(65536 / hashes.columns(), 16, 1024);
  Random(0).shuffle(copied);
  copied.resize(std::min(copied.size(), most_seekers));
  Seekers seekers(values, copied, hashes);
  constexpr std::size_t run = 1024;
  for (std::size_t first = 0; first < distinct.size() && !seekers.mostly_found(); first += run) {
    for_each_row(values, distinct.subspan(first, std::min(run, distinct.size() - first)),
                 [&](std::size_t /*place*/, std::span<const double> features) {
                   hashes.take(features);
                   seekers.offer(hashes);
                 });
  }
  return seekers.mostly_found();
}

}  // namespace cleave::tabular
