#include "reading.hpp"

#include <cleave/mapped_files.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace cleave::testing {
namespace {

// A change is remembered for as long as the process lives, so each is tried in a process of its own.
std::string outcome_of(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      work();
      require_unchanged_files();
    } catch (const FileChanged&) {
      _exit(3);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0 ? "unchanged" : WIFEXITED(status) && WEXITSTATUS(status) == 3 ? "changed" : "crashed";
}

}  // namespace

TEST_CASE_METHOD(Reading, "A change to a mapped file is found") {
  namespace fs = std::filesystem;
  const std::string content(100'000, 'a');
  const fs::path file = *this / "x";
  const auto overwrite = [&] { std::fstream(file, std::ios::in | std::ios::out) << 'b'; };
  const auto while_mapped = [&](const std::function<void(const Input&)>& change) {
    return outcome_of([&] {
      const Input input = read_input(write("x", content));
      change(input);
      require_unchanged_files();
    });
  };

  // These writes come at once, within the tick of the clock in which the file was made.
  for (int attempt = 0; attempt < 5; ++attempt)
    CHECK(while_mapped([&](const Input&) { overwrite(); }) == "changed");
  CHECK(while_mapped([&](const Input&) {
          const fs::file_time_type time = fs::last_write_time(file);
          overwrite();
          fs::last_write_time(file, time);
        }) == "changed");
  CHECK(while_mapped([&](const Input& input) {
          fs::resize_file(file, 0);
          if (input.bytes.back() != 0) std::abort();
        }) == "changed");
  CHECK(outcome_of([&] {
          const Input dropped = read_input(write("x", content));
          overwrite();
        }) == "changed");

  CHECK(while_mapped([&](const Input& input) {
          fs::rename(write("new", "b"), file);
          if (input.bytes != content) std::abort();
        }) == "unchanged");
  CHECK(outcome_of([&] {
          read_input(write("x", content));
          overwrite();
        }) == "unchanged");
  CHECK(while_mapped([](const Input&) {
          close(STDERR_FILENO);  // where a sanitizer would report it
          raise(SIGBUS);
        }) == "crashed");
}

}  // namespace cleave::testing
