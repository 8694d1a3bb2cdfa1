#include "reading/mapping.hpp"

#include <cleave/mapped_files.hpp>

#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <ctime>
#include <mutex>
#include <optional>
#include <set>
#include <system_error>
#include <thread>

namespace cleave {
namespace {

std::chrono::nanoseconds since_1970(timespec time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// A file's times move in ticks, so a write in the same tick as the last one would leave no trace.
void wait_out_tick(const struct stat& status) {
  using namespace std::chrono_literals;
  // Times without a fraction come from a file system that counts whole seconds, or pairs of them.
  const std::chrono::nanoseconds tick = status.st_ctim.tv_nsec == 0 ? 2s : 1ns;
  for (timespec now{}; clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0; std::this_thread::sleep_for(1ms)) {
    const std::chrono::nanoseconds age = since_1970(now) - since_1970(status.st_ctim);
    // A time further ahead is from a file server's clock, and may never come.
    if (age >= tick || age < -20ms) return;
  }
}

struct Mapping {
  std::string name;
  OpenFile file;
  struct stat status {};  // when it was mapped
  char* start = nullptr;
  bool lost_pages = false;

  std::size_t size() const { return static_cast<std::size_t>(status.st_size); }

  // The open file is asked, not its name: one that is replaced by a rename keeps its bytes.
  bool has_changed() const {
    struct stat now {};
    if (lost_pages || fstat(fileno(file.get()), &now) != 0) return true;
    // A writer can set the modification time back, but not the change time. A rename over it sets that too.
    const bool touched =
        now.st_nlink == status.st_nlink && since_1970(now.st_ctim) != since_1970(status.st_ctim);
    return touched || now.st_size != status.st_size || since_1970(now.st_mtim) != since_1970(status.st_mtim);
  }
};

struct Watch {
  std::mutex mutex;
  std::set<Mapping*> mappings;
  std::optional<std::string> changed;  // the first file found so
  struct sigaction earlier_handler {};

  void check(const Mapping& mapping) {
    if (!changed && mapping.has_changed()) changed = mapping.name;
  }
};

// Never destroyed, since a static object may hold a mapping.
Watch& the_watch() {
  static Watch& watch = *new Watch;
  return watch;
}

// The lock is safe here: the fault comes from reading a mapping, which no holder of the lock does.
bool replace_with_zeros(const char* address) {
  Watch& watch = the_watch();
  const std::scoped_lock lock(watch.mutex);
  for (Mapping* mapping : watch.mappings) {
    if (address < mapping->start || address >= mapping->start + mapping->size()) continue;
    mapping->lost_pages = true;
    constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
    return mmap(mapping->start, mapping->size(), PROT_READ, flags, -1, 0) != MAP_FAILED;
  }
  return false;
}

// Reading past the end of a file that was cut short would pass for a crash of whichever method read it.
void on_bus_error(int number, siginfo_t* fault, void* /*context*/) {
  if (fault->si_code == BUS_ADRERR && replace_with_zeros(static_cast<const char*>(fault->si_addr))) return;
  sigaction(number, &the_watch().earlier_handler, nullptr);
  raise(number);
}

void start_watching(Mapping* mapping) {
  Watch& watch = the_watch();
  static std::once_flag handled;
  std::call_once(handled, [&] {
    struct sigaction action {};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &watch.earlier_handler);
  });
  const std::scoped_lock lock(watch.mutex);
  watch.mappings.insert(mapping);
}

// What was read from the file may outlive the mapping, so a change is remembered.
void end_mapping(Mapping* mapping) {
  const std::unique_ptr<Mapping> owner(mapping);
  {
    Watch& watch = the_watch();
    const std::scoped_lock lock(watch.mutex);
    watch.check(*mapping);
    watch.mappings.erase(mapping);
  }
  munmap(mapping->start, mapping->size());
}

}  // namespace

void refuse_unreadable(const std::filesystem::path& path) {
  const std::string reason = std::generic_category().message(errno);
  throw InputError({path}, "cannot read the file: " + reason);
}

Input map_file(const std::filesystem::path& path, OpenFile file) {
  const int descriptor = fileno(file.get());
  Mapping opened{path, std::move(file)};
  if (fstat(descriptor, &opened.status) != 0) refuse_unreadable(path);
  if (opened.size() == 0) return {path};
  wait_out_tick(opened.status);
  opened.start = static_cast<char*>(mmap(nullptr, opened.size(), PROT_READ, MAP_PRIVATE, descriptor, 0));
  if (opened.start == MAP_FAILED) refuse_unreadable(path);
  const std::shared_ptr<Mapping> mapping(new Mapping(std::move(opened)), end_mapping);
  start_watching(mapping.get());
  return {path, mapping, {mapping->start, mapping->size()}};
}

void require_unchanged_files() {
  Watch& watch = the_watch();
  const std::scoped_lock lock(watch.mutex);
  for (const Mapping* mapping : watch.mappings) watch.check(*mapping);
  if (!watch.changed) return;
  throw FileChanged({*watch.changed}, "the file changed while it was in use",
                    "nothing computed since then is kept: run the command again once the file is complete");
}

}  // namespace cleave
