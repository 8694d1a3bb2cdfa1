#pragma once

#include <cleave/raw_table.hpp>

#include <filesystem>
#include <string>

namespace cleave::python {

// The cells of a file in the format "parquet" or "feather", read by pyarrow. Throws InputError.
RawTable read_arrow(const std::filesystem::path& path, const std::string& format);

}  // namespace cleave::python
