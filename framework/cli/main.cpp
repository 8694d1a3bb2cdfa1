#include "cli/command_line.hpp"

#include <cleave/errors.hpp>
#include <cleave/parallel.hpp>

#include <malloc.h>

#include <cstdio>
#include <iostream>
#include <new>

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
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

}  // namespace

int main(int argc, char** argv) {
  using cleave::ExitStatus;
  try {
    keep_freed_memory();
    cleave::use_single_threaded_blas();
    const auto command = cleave::parse_command_line(argc, argv);
    const ExitStatus status = command ? command->run() : ExitStatus::done;
    check_standard_output();
    return static_cast<int>(status);
  } catch (const cleave::InputError& error) {
    std::cerr << error.what() << '\n';
  } catch (const std::bad_alloc&) {
    std::cerr << "cleave: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "cleave: " << error.what() << '\n';
  } catch (...) {
    std::cerr << "cleave: a plugin threw something that is not a std::exception\n";
  }
  return static_cast<int>(ExitStatus::bad_input);
}
