#include "sessions.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace cleave::python {

struct Session {
  std::mutex talking;
  Interpreter interpreter{"cleave_estimators.py"};
  std::atomic<bool> is_lost = false;

  // These belong to the pool's mutex.
  std::size_t seats = 0;
  std::thread::id thread;
  Source source;
  std::optional<std::filesystem::path> folder;  // of the files that it has run
  Value::List vacated;                          // the seats that the interpreter has yet to hear of
};

namespace {

struct SessionPool {
  std::mutex mutex;
  std::vector<std::shared_ptr<Session>> sessions;
  std::size_t seats_given = 0;
};

// Never destroyed: models may outlive any static object, and the interpreters end with the process.
SessionPool& session_pool() {
  static SessionPool& pool = *new SessionPool;
  return pool;
}

}  // namespace

Seat::Seat(const Source& source) {
  const std::filesystem::path folder = std::filesystem::path(source.file).parent_path();
  const auto is_free = [&](const auto& session) {
    return session->seats == 0 && (source.file.empty() || session->folder.value_or(folder) == folder);
  };
  SessionPool& pool = session_pool();
  const std::scoped_lock lock(pool.mutex);
  std::erase_if(pool.sessions, [](const auto& session) { return session->is_lost.load(); });
  auto found = std::ranges::find_if(pool.sessions, [&source](const auto& session) {
    return session->thread == std::this_thread::get_id() && session->source == source;
  });
  if (found == pool.sessions.end()) found = std::ranges::find_if(pool.sessions, is_free);
  session_ = found != pool.sessions.end() ? *found : pool.sessions.emplace_back(std::make_shared<Session>());
  session_->thread = std::this_thread::get_id();
  session_->source = source;
  if (!source.file.empty()) session_->folder = folder;
  ++session_->seats;
  number_ = ++pool.seats_given;
}

Seat::~Seat() {
  const std::scoped_lock lock(session_pool().mutex);
  --session_->seats;
  session_->vacated.emplace_back(number_);
}

void Seat::ask(Value::Map request, const std::function<void(Interpreter&)>& converse) const {
  const std::scoped_lock talking(session_->talking);
  if (session_->is_lost) throw Ended("Python ended during another fit, and this model with it");
  request.emplace_back("seat", number_);
  {
    const std::scoped_lock lock(session_pool().mutex);
    request.emplace_back("vacated", std::exchange(session_->vacated, {}));
  }
  try {
    session_->interpreter.send(std::move(request));
    converse(session_->interpreter);
  } catch (const Raised&) {
    throw;
  } catch (...) {
    session_->is_lost = true;  // or it is in the middle of a message
    throw;
  }
}

}  // namespace cleave::python
