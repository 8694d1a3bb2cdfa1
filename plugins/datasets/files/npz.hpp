#pragma once

#include <cleave/input.hpp>
#include <cleave/raw_table.hpp>

#include <map>
#include <string>
#include <vector>

namespace cleave::files {

// The names of the files that scipy.sparse.save_npz may put in its zip archive.
std::vector<std::string> npz_members();

// From those of them that the archive has.
RawTable parse_npz(const Input& archive, std::map<std::string, Input> members);

}  // namespace cleave::files
