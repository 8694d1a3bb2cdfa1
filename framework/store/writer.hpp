#pragma once

#include "engine/plan.hpp"
#include "engine/result.hpp"
#include "store/packed_result.hpp"
#include "store/records.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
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

  // For each of the dataset's batches, a stored series whose result there has all the predictions that this
  // series needs, with other metrics; or 0.
  std::vector<std::int64_t> equal_fits(const SeriesRef& series);
  StoredResult read(std::int64_t series, const PlannedDataset& dataset, const Batch& batch);

  // Keeps a result for the next commit. All three are indices in the plan. `run` is that of a stored result
  // from which this one was made.
  void add(std::size_t dataset, std::size_t method, std::size_t batch, PackedResult result,
           std::int64_t run = 0);
  std::size_t pending_bytes() const { return pending_bytes_; }

  // Stores the run's record and the results added, all or nothing. The first commit also stores the plan,
  // and makes it the experiment's latest.
  void commit(const Plan& plan, const RunRecord& run, const Pool& pool);
  // After a commit: the plan's own name, or a longer one if that belongs to another config file.
  const std::string& experiment() const { return experiment_; }

 private:
  struct Pending {
    std::size_t dataset = 0;
    std::size_t method = 0;
    std::size_t batch = 0;
    PackedResult result;
    std::int64_t run = 0;
  };

  std::filesystem::path path_;
  Patience patience_;
  std::unique_ptr<store::Connection> connection_;
  std::int64_t plan_id_ = 0;
  std::string experiment_;
  std::vector<Pending> pending_;
  std::size_t pending_bytes_ = 0;
};

}  // namespace cleave
