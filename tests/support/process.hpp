#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

namespace cleave::testing {

using Words = std::vector<std::string>;

struct Finished {
  int status = 0;  // the exit status, or 128 plus the signal that ended the process
  std::string out;
  std::string err;
};

// So that INFO(finished) shows all three.
std::ostream& operator<<(std::ostream& stream, const Finished& finished);

// A program running in a process group of its own, which is killed when this object dies.
class Process {
 public:
  // `command` starts with the program, which is looked up in PATH. To set variables, start it with "env".
  Process(const Words& command, const std::filesystem::path& folder);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }  // also the group's
  std::string out() const;          // so far
  std::string err() const;

  // Throws if the program has not ended in time.
  Finished wait(int seconds = 600);

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  File out_;
  File err_;
  pid_t id_ = 0;
};

}  // namespace cleave::testing
