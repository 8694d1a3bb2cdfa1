#include "store/connection.hpp"

#include "store/format.hpp"

#include <SQLiteCpp/Backup.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <thread>
#include <utility>

namespace cleave::store {
namespace {

namespace fs = std::filesystem;

constexpr double default_patience = 60;  // seconds
constexpr std::string_view choose_another = "name another file with --db";

void check_is_file(const fs::path& path) {
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw InputError({path.string()},
                     fs::is_directory(path) ? "is a folder, not a database" : "is not a file",
                     "name a file with --db, such as results/results.db");
  }
}

// SQLite takes a file system's lack of locks for a failing disk, or for a lock that is never released.
// Closing a file drops this process's locks on it, so no transaction on it may be open.
void check_has_locks(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  struct flock first_byte {};  // SQLite never locks that one
  first_byte.l_type = F_RDLCK;
  first_byte.l_len = 1;
  const int error = fcntl(file, F_SETLK, &first_byte) == 0 ? 0 : errno;
  close(file);
  if (error == 0 || error == EAGAIN || error == EACCES) return;
  throw InputError({path.string()},
                   fmt::format("its file system offers no file locks ({}), which keep the database whole",
                               std::strerror(error)),
                   "work on a local disk, as with --db /tmp/results.db, and copy the file afterwards");
}

}  // namespace

void throw_damaged() { throw SQLite::Exception("a stored value is malformed", SQLITE_CORRUPT); }

bool Query::next() {
  column_ = 0;
  return statement_.executeStep();
}

int Query::run() { return statement_.exec(); }

double Query::real() {
  const SQLite::Column column = statement_.getColumn(column_++);
  return column.isNull() ? no_value : column.getDouble();
}

std::string_view Query::text() {
  const SQLite::Column column = statement_.getColumn(column_++);
  const auto* bytes = static_cast<const char*>(column.getBlob());
  return {bytes, static_cast<std::size_t>(column.getBytes())};
}

void check_writable(const fs::path& path) {
  if (path.filename().empty()) throw InputError({"cleave"}, "--db needs a file's name, such as results.db");
  check_is_file(path);
  if (fs::exists(path) && access(path.c_str(), W_OK) != 0) {
    throw InputError({path.string()}, "the database is read-only",
                     fmt::format("allow writing to it, or {}", choose_another));
  }
  fs::path folder = fs::weakly_canonical(fs::absolute(path)).parent_path();
  while (!fs::exists(folder)) folder = folder.parent_path();
  if (access((folder / ".").c_str(), W_OK | X_OK) != 0) {
    throw InputError({path.string()},
                     fmt::format("cannot write in {}: {}", folder.string(), std::strerror(errno)),
                     choose_another);
  }
}

Connection::Connection(fs::path path, Access access, Patience patience)
    : path_(std::move(path)), patience_(std::move(patience)) {
  check_is_file(path_);
  if (access == Access::write) {
    check_writable(path_);
    fs::create_directories(fs::absolute(path_).parent_path());
  } else if (!fs::exists(path_)) {
    throw InputError({path_.string()}, "there is no such database",
                     "`cleave run CONFIG` makes one, and --db names another");
  }
  try {
    // Readers too ask for writing, where it is allowed: only so can they roll back a killed run's journal.
    // An absolute path is never taken for a URI or for ":memory:".
    const int create = access == Access::write ? SQLite::OPEN_CREATE : 0;
    database_.emplace(fs::absolute(path_).string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX | create);
    sqlite3_busy_handler(database_->getHandle(), wait_for_lock, this);
  } catch (const SQLite::Exception& error) {
    throw explained(error);
  }
  check_has_locks(path_);
  transact(Access::read, [] {});
  if (access == Access::read && format_ > 0 && format_ < current_format) switch_to_upgraded_copy();
}

// Reading never changes a file, which may be read-only or still in use with an older cleave.
void Connection::switch_to_upgraded_copy() {
  SQLite::Database copy("",
                        SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX);  // temporary
  transact(Access::read, [&] {
    SQLite::Backup(copy, *database_).executeStep();
    upgrade(copy, format_);
  });
  statements_.clear();
  database_.emplace(std::move(copy));
  format_ = current_format;
}

bool Connection::has_schema() const { return format_ == current_format; }

int Connection::wait_for_lock(void* connection, int attempts) {
  auto& self = *static_cast<Connection*>(connection);
  const auto now = std::chrono::steady_clock::now();
  if (attempts == 0) self.waiting_since_ = now;
  const double waited = std::chrono::duration<double>(now - self.waiting_since_).count();
  if (self.patience_ ? !self.patience_(waited) : waited > default_patience) return 0;
  std::this_thread::sleep_for(std::chrono::milliseconds(std::min(1 + attempts, 25)));
  return 1;
}

SQLite::Statement& Connection::prepared(std::string_view sql) {
  const auto found = statements_.find(sql);
  if (found != statements_.end()) return found->second;
  return statements_.try_emplace(std::string(sql), *database_, std::string(sql)).first->second;
}

void Connection::transact(Access access, const std::function<void()>& body) {
  const auto roll_back = [this, format = format_] {
    database_->tryExec("ROLLBACK");
    format_ = format;
  };
  try {
    // A deferred transaction that begins to write fails at once when another one is writing.
    query(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN").run();
    if (!has_schema() || access == Access::write) format_ = format_of(*database_, path_);
    if (access == Access::write) upgrade(*database_, std::exchange(format_, current_format));
    body();
    query("COMMIT").run();
  } catch (const SQLite::Exception& error) {
    roll_back();
    throw explained(error);
  } catch (...) {
    roll_back();
    throw;
  }
}

InputError Connection::explained(const SQLite::Exception& error) const {
  const Location where{path_.string()};
  switch (error.getErrorCode() & 0xff) {
    case SQLITE_NOTADB:
      return foreign_file(path_);
    case SQLITE_FULL:
      return {where, "the disk is full",
              "what was stored before is intact: make room, and run the same command to continue"};
    case SQLITE_IOERR:
      return {where,
              "could not be read or written: the disk is full or failing, or the file is at its size limit",
              "what was stored before is intact: make room, and run the same command to continue"};
    case SQLITE_READONLY:
      return {where, "the database is read-only, or was moved while in use",
              fmt::format("allow writing to it and its folder, or {}", choose_another)};
    case SQLITE_CANTOPEN:
      return {where, "cannot be opened", "check the permissions of the file and its folder"};
    case SQLITE_BUSY:
      return {where, "another program keeps the database locked", "close it there, and try again"};
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:  // a table or column is missing
      return {where, fmt::format("the database is damaged ({})", error.what()),
              fmt::format("restore a copy, {}, or rescue what is intact:\n"
                          "  sqlite3 FILE .dump | sed 's/^ROLLBACK;.*/COMMIT;/' | sqlite3 rescued.db",
                          choose_another)};
    case SQLITE_NOMEM:
      return {where, "out of memory"};
    default:
      return {where, error.what()};
  }
}

}  // namespace cleave::store
