#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <filesystem>
#include <string>

namespace cleave::testing {

// What a client other than cleave sees: a line for each row, with "|" between the columns.
inline std::string sql(const std::filesystem::path& file, const std::string& query) {
  constexpr int patience_ms = 60'000;
  const SQLite::Database database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, patience_ms);
  SQLite::Statement rows(database, query);
  std::string text;
  for (bool first = true; rows.executeStep(); first = false) {
    for (int column = 0; column < rows.getColumnCount(); ++column) {
      text += column > 0 ? "|" : first ? "" : "\n";
      text += rows.getColumn(column).getText("NULL");
    }
  }
  return text;
}

}  // namespace cleave::testing
