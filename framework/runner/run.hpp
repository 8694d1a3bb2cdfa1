#pragma once

#include "output/text_table.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace cleave {

struct RunOptions {
  std::filesystem::path config;
  std::filesystem::path database;
  std::vector<std::filesystem::path> plugin_folders;
  std::size_t threads = 0;  // 0 for the cores that this process was given
  std::string shard;        // "2/8", or empty
  bool no_reuse = false;
  bool dry_run = false;
  TableFormat format = TableFormat::table;
};

enum class RunOutcome : std::uint8_t { done, some_failed, interrupted };

// Computes the results of a config that the database lacks, and prints the leaderboards. Throws InputError.
RunOutcome run_experiment(const RunOptions& options);

}  // namespace cleave
