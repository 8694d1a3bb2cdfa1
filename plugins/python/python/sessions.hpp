#pragma once

#include "interpreter.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace cleave::python {

struct Session;

// Where a class comes from.
struct Source {
  std::string name;
  std::string file;  // empty for a class that is imported

  bool operator==(const Source&) const = default;
};

// A place for one fitted estimator in an interpreter that stays alive between fits.
//
// An interpreter holds the estimators of one thread and one class at a time. So no model waits for another
// thread's fit, and a crash takes no other class's model with it. It runs files of one folder only, since
// their imports would hide another folder's modules of the same names.
class Seat {
 public:
  // Starts an interpreter if none is free.
  explicit Seat(const Source& source);
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;
  ~Seat();

  // Sends the request, with this seat's number, and has the interpreter to itself while `converse` runs.
  void ask(Value::Map request, const std::function<void(Interpreter&)>& converse) const;

 private:
  std::shared_ptr<Session> session_;
  std::size_t number_ = 0;
};

}  // namespace cleave::python
