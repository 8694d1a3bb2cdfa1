#pragma once

#include "store/records.hpp"

#include <cstddef>
#include <filesystem>
#include <vector>

namespace cleave {

// Adds the plans, runs and results of the sources to the target, all or nothing, and gives the number of
// results that were new there. A success replaces a failure, never the reverse. Throws InputError if two of
// the databases have different latest plans under one experiment's name.
std::size_t merge_databases(const std::vector<std::filesystem::path>& sources,
                            const std::filesystem::path& target, const Pool& pool);

}  // namespace cleave
