#pragma once

#include "readers.hpp"

#include <readstat.h>

#include <exception>
#include <memory>
#include <string_view>

namespace cleave::readers {

// One pass of ReadStat over a file in memory. A derived class sets the handlers that it needs.
class Pass {
 public:
  Pass(const Input& input, const StatisticsRequest& request);
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  [[noreturn]] void refuse(std::string_view reason) const;

 protected:
  readstat_parser_t* parser() const { return parser_.get(); }
  void run();

  // Calls a member of the derived class. An exception may not cross a C library, so `run` throws it
  // afterwards.
  template <class Derived, class... Parameters, class... Arguments>
  static int guarded(void* self, void (Derived::*handle)(Parameters...), const Arguments&... arguments) {
    auto* const pass = static_cast<Pass*>(self);
    try {
      (static_cast<Derived*>(pass)->*handle)(arguments...);
      return READSTAT_HANDLER_OK;
    } catch (...) {
      pass->error_ = std::current_exception();
      return READSTAT_HANDLER_ABORT;
    }
  }

  // Trimmed, and refused unless it is UTF-8.
  std::string_view checked(const char* text) const;
  double cell_of(const readstat_value_t& value, Words& words) const;

  // Refuses a table past the limit on what the file may unpack to.
  void check_size(std::size_t rows, std::size_t columns) const;

  const Input& input_;
  std::string_view last_read_;

 private:
  static readstat_off_t seek(readstat_off_t offset, readstat_io_flags_t whence, void* self);
  static ssize_t read(void* out, std::size_t size, void* self);
  [[noreturn]] void refuse_text() const;

  const StatisticsRequest& request_;
  std::unique_ptr<readstat_parser_t, void (*)(readstat_parser_t*)> parser_{readstat_parser_init(),
                                                                           readstat_parser_free};
  std::size_t place_ = 0;
  std::size_t limit_;
  std::exception_ptr error_;
};

}  // namespace cleave::readers
