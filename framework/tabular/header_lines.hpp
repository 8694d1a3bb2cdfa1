#pragma once

// Rows that are really headers: a second line of names, units or questions, and the header again where files
// were joined.

#include "tabular/column.hpp"

#include <optional>
#include <string>
#include <vector>

namespace cleave::tabular {

// The rows that repeat the header. Refuses one that gives the names in another order.
std::vector<RowId> find_repeated_headers(const RawTablePtr& table);

// The words of the header lines that come before the first row of data. Refuses a line that could be either.
std::vector<std::string> find_header_words(const RawTablePtr& table, std::span<const RowId> repeated_headers,
                                           const std::optional<std::string>& label);

// The repeated headers, and the rows below any header that hold only such words. They rise.
std::vector<RowId> all_header_rows(const RawTablePtr& table, std::span<const RowId> repeated_headers,
                                   std::span<const std::string> header_words);

}  // namespace cleave::tabular
