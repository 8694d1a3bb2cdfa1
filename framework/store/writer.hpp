#pragma once

#include "engine/plan.hpp"
#include "engine/result.hpp"
#include "store/packed_result.hpp"
#include "store/records.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

namespace cleave {

namespace store {
class Connection;
}

// The version of the SQLite library in use.
const char* sqlite_version();

// Writes one run into a results database, from one thread. It holds no lock between calls. Every function
// throws InputError if the file is read-only, damaged, foreign or of a newer format, or the disk is full.
class Writer {
 public:
  // Checks the file, but makes none before the first commit.
  explicit Writer(std::filesystem::path path, Patience patience = {});
  ~Writer();

  // For each of the dataset's batches, whether the series has a result that is done or skipped.
  std::vector<bool> stored(const SeriesRef& series);

  // Keeps a result for the next commit. All three are indices in the plan.
  void add(std::size_t dataset, std::size_t method, std::size_t batch, PackedResult result);
  std::size_t pending_bytes() const { return pending_bytes_; }

  // Stores the run's record and the results added, all or nothing. The first commit also stores the plan,
  // and makes it the experiment's latest.
  void commit(const Plan& plan, const RunRecord& run, const Pool& pool);

 private:
  struct Pending {
    std::size_t dataset = 0;
    std::size_t method = 0;
    std::size_t batch = 0;
    PackedResult result;
  };

  std::filesystem::path path_;
  Patience patience_;
  std::unique_ptr<store::Connection> connection_;
  std::int64_t plan_id_ = 0;
  std::vector<Pending> pending_;
  std::size_t pending_bytes_ = 0;
};

}  // namespace cleave
