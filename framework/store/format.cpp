#include "store/format.hpp"

#include <SQLiteCpp/Column.h>
#include <fmt/core.h>

namespace cleave::store {
namespace {

constexpr int application_id = 0x636c6576;  // "clev"

constexpr const char* tables_script =
#include "schema.inc"
    ;
constexpr const char* views_script =
#include "views.inc"
    ;
constexpr const char* from_format_1_script =
#include "from_format_1.inc"
    ;
constexpr const char* from_format_2_script =
#include "from_format_2.inc"
    ;

// The sqlite3 shell's .dump leaves out both pragmas, so a restored file is known by its tables.
int format_of_dump(SQLite::Database& database) {
  for (const char* table : {"plans", "experiments", "batches", "pairings", "series", "results"}) {
    if (!database.tableExists(table)) return 0;
  }
  if (!database.tableExists("fold_paths")) return 1;
  return 2 + database.execAndGet("SELECT count(*) FROM pragma_table_info('summaries') WHERE name = 'overall'")
                 .getInt();
}

}  // namespace

InputError foreign_file(const std::filesystem::path& path) {
  return {{path.string()}, "is not a cleave database, and was left as it is", "name another file with --db"};
}

int format_of(SQLite::Database& database, const std::filesystem::path& path) {
  const auto number = [&database](const char* sql) { return database.execAndGet(sql).getInt(); };
  const int owner = number("PRAGMA application_id");
  int format = number("PRAGMA user_version");
  if (owner == 0 && format == 0) {
    // SQLite takes a file of one byte for an empty database.
    if (number("SELECT count(*) FROM sqlite_master") == 0 && std::filesystem::file_size(path) != 1) return 0;
    format = format_of_dump(database);
  } else if (owner != application_id) {
    format = 0;
  }
  if (format <= 0) throw foreign_file(path);
  if (format > current_format) {
    throw InputError({path.string()},
                     fmt::format("was written by a newer cleave, in format {}; this one knows format {}",
                                 format, current_format),
                     "update cleave, or name another file with --db");
  }
  return format;
}

void upgrade(SQLite::Database& database, int format) {
  if (format == current_format) return;
  if (format == 1) database.exec(from_format_1_script);
  if (format == 1 || format == 2) database.exec(from_format_2_script);
  database.exec(tables_script);
  database.exec(views_script);
  database.exec(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, current_format));
}

}  // namespace cleave::store
