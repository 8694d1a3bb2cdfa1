#pragma once

#include <cleave/errors.hpp>

#include <SQLiteCpp/Database.h>

#include <filesystem>

namespace cleave::store {

inline constexpr int current_format = 3;

InputError foreign_file(const std::filesystem::path& path);

// 0 for a database that is still empty. Throws InputError for another program's, or a newer cleave's.
int format_of(SQLite::Database& database, const std::filesystem::path& path);

// Gives an empty or older database the current format, within the caller's transaction.
void upgrade(SQLite::Database& database, int format);

}  // namespace cleave::store
