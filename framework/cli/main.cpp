#include "cli/blas_setup.hpp"
#include "cli/command_line.hpp"
#include "engine/memory_budget.hpp"
#include "output/terminal.hpp"
#include "output/text.hpp"

#include <cleave/errors.hpp>
#include <cleave/threads.hpp>

#include <malloc.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <new>
#include <optional>
#include <sstream>

namespace {

// Without this, a table cut short by a full disk would pass for the whole.
void check_standard_output() {
  std::cout.flush();
  if (std::cout.fail() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw cleave::InputError({"cleave"}, "could not write to standard output, so the output is incomplete",
                             "check that the disk has room");
  }
}

// Large temporaries come and go in every fit. Handing them back to the kernel would fault each page anew.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, cleave::largest_heap_block);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

cleave::ExitStatus run_on_its_threads(cleave::Command& command) {
  std::optional<tbb::global_control> limit;
  if (command.computes_here()) {
    const std::size_t cores = cleave::allowed_cores();
    const std::size_t threads = cleave::reserve_threads(std::min(cores, cleave::core_quota())).count;
    if (threads < cores) limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
  return command.run();
}

// Messages quote users' text, whose control characters must not reach a terminal, even through a log.
void print_error(const std::string& message) {
  std::istringstream lines(message);
  for (std::string line; std::getline(lines, line);) std::cerr << cleave::visible(line) + '\n';
}

}  // namespace

int main(int argc, char** argv) {
  using cleave::ExitStatus;
  try {
    cleave::set_up_blas();
    keep_freed_memory();
    const cleave::TerminalGuard terminal;
    const auto command = cleave::parse_command_line(argc, argv);
    const ExitStatus status = command ? run_on_its_threads(*command) : ExitStatus::done;
    check_standard_output();
    return static_cast<int>(status);
  } catch (const cleave::InputError& error) {
    print_error(error.what());
  } catch (const std::bad_alloc&) {
    std::cerr << "cleave: out of memory\n";
  } catch (const std::exception& error) {
    print_error(std::string("cleave: ") + error.what());
  } catch (...) {
    std::cerr << "cleave: a plugin threw something that is not a std::exception\n";
  }
  return static_cast<int>(ExitStatus::bad_input);
}
