#pragma once

#include <cleave/value.hpp>

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cleave::python {

// Python raised an exception. The interpreter can take the next request.
class Raised : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The interpreter could not start, or is gone.
class Ended : public std::runtime_error {
 public:
  explicit Ended(const std::string& message, bool killed = false)
      : runtime_error(message), was_killed(killed) {}

  bool was_killed;  // by SIGKILL, as when memory runs out
};

// Owns a file descriptor.
class File {
 public:
  File() = default;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { reset(); }

  int number() const { return number_; }
  void reset(int number = -1);

 private:
  int number_ = -1;
};

// The user's Python, running one of the plugin's scripts. It and its children die with this object, or with
// this process. One thread at a time may talk to it, in the terms of scripts/cleave_channel.py.
class Interpreter {
 public:
  explicit Interpreter(std::string_view script);
  ~Interpreter();

  // CLEAVE_PYTHON, else python3.
  static std::string program();

  void send(const Value& value);
  template <class Number>
  void send_array(std::span<const Number> numbers) {
    send_bytes(std::as_bytes(numbers));
  }

  // Throws Raised if the script sends an exception in its place.
  Value receive();
  template <class Number>
  void receive_array(std::span<Number> numbers) {
    receive_bytes(std::as_writable_bytes(numbers));
  }

  // Whether it was found to have ended.
  bool has_ended() const { return id_ == 0; }

 private:
  void send_bytes(std::span<const std::byte> bytes);
  void receive_bytes(std::span<std::byte> bytes);
  std::size_t receive_count();
  std::string receive_text();
  void wait_for(short event);
  bool pass_on_prints();
  int stop();
  [[noreturn]] void throw_ended();

  pid_t id_ = 0;
  File socket_;
  File prints_;
  File lifeline_;
  std::size_t printed_ = 0;  // bytes
  std::string last_prints_;
};

}  // namespace cleave::python
