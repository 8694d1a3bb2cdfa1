#pragma once

#include "store/records.hpp"

#include <cleave/errors.hpp>

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <chrono>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cleave::store {

using Id = std::int64_t;

// Stored content that cleave cannot have written.
[[noreturn]] void throw_damaged();

// One use of a prepared statement. Its columns are read from left to right.
class Query {
 public:
  template <class... Values>
  explicit Query(SQLite::Statement& statement, const Values&... values) : statement_(statement) {
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
  }
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query() { statement_.tryReset(); }

  bool next();  // moves to the next row, if there is one
  int run();    // gives the rows changed

  Id integer() { return statement_.getColumn(column_++).getInt64(); }
  double real();            // no_value for NULL
  std::string_view text();  // or a blob; valid until the next row

  template <class... Fields>
  void read(Fields&... fields) {
    (read_one(fields), ...);
  }

 private:
  void bind(int index, std::integral auto value) { statement_.bind(index, static_cast<Id>(value)); }
  void bind(int index, double value) { statement_.bind(index, value); }
  void bind(int index, const std::string& text) { statement_.bind(index, text); }
  void bind(int index, std::span<const std::uint8_t> blob) {
    statement_.bindNoCopy(index, blob.data(), static_cast<int>(blob.size()));
  }

  template <std::integral Integer>
  void read_one(Integer& field) {
    field = static_cast<Integer>(integer());
  }
  void read_one(double& field) { field = real(); }
  void read_one(std::string& field) { field = text(); }

  SQLite::Statement& statement_;
  int column_ = 0;
};

enum class Access : std::uint8_t { read, write };

// An open database that is cleave's own, or still empty.
class Connection {
 public:
  // To write, it makes the file and its folder if they are missing. To read, it leaves an older file as it
  // is, and works on an upgraded copy.
  Connection(std::filesystem::path path, Access access, Patience patience = {});
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  const std::filesystem::path& path() const { return path_; }
  bool has_schema() const;  // of the current format, as of the latest transaction
  Id last_id() const { return database_->getLastInsertRowid(); }

  // Only valid within `transact`.
  template <class... Values>
  Query query(std::string_view sql, const Values&... values) {
    return Query(prepared(sql), values...);
  }

  // Runs `body` on one state of the database, and keeps all its changes or none. Writing first makes or
  // upgrades the schema. SQLite's errors become InputErrors that say what to do.
  void transact(Access access, const std::function<void()>& body);

 private:
  SQLite::Statement& prepared(std::string_view sql);
  void switch_to_upgraded_copy();
  InputError explained(const SQLite::Exception& error) const;
  static int wait_for_lock(void* connection, int attempts);

  std::filesystem::path path_;
  Patience patience_;
  std::chrono::steady_clock::time_point waiting_since_;
  std::optional<SQLite::Database> database_;
  std::map<std::string, SQLite::Statement, std::less<>> statements_;
  int format_ = 0;
};

// Throws unless the file, or a new one in its place, and a journal beside it could be written.
void check_writable(const std::filesystem::path& path);

}  // namespace cleave::store
