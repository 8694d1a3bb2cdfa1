#pragma once

// read_input maps a file, so its bytes change in memory when someone writes to it. A file that is cut short
// reads as zeros past its new end.

#include <cleave/errors.hpp>

namespace cleave {

class FileChanged : public InputError {
 public:
  using InputError::InputError;
};

// Throws FileChanged if any file has changed while this process had it mapped. Call it after computing
// something and before keeping it. It costs one system call for each file that is mapped now.
void require_unchanged_files();

}  // namespace cleave
