#pragma once

#include <memory>
#include <ostream>
#include <streambuf>
#include <string>

namespace cleave {

// While it lives, the stream spells out every control character but line breaks and tabs.
class VisibleOutput : private std::streambuf {
 public:
  explicit VisibleOutput(std::ostream& stream) : stream_(stream), target_(stream.rdbuf(this)) {}
  VisibleOutput(const VisibleOutput&) = delete;
  VisibleOutput& operator=(const VisibleOutput&) = delete;
  ~VisibleOutput() override { stream_.rdbuf(target_); }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  int_type overflow(int_type byte) override;
  int sync() override { return target_->pubsync(); }

  std::ostream& stream_;
  std::streambuf* target_;
  std::string held_;  // the first byte of what may be a control character of two
};

// Keeps users' text from steering a terminal through std::cout or std::cerr. Files and pipes get it
// unchanged.
class TerminalGuard {
 public:
  TerminalGuard();

 private:
  std::unique_ptr<VisibleOutput> output_;
  std::unique_ptr<VisibleOutput> errors_;
};

}  // namespace cleave
