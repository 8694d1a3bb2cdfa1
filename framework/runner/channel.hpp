#pragma once

#include "runner/descriptor.hpp"
#include "runner/messages.hpp"

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace cleave::runner {

std::array<int, 2> socket_pair();

// Messages over one end of a socket pair, each after its length. Only `wait` blocks, so the two ends can
// send at the same time.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  void send(const Message& message);
  bool is_sending() const { return !outgoing_.empty(); }

  // The next message, if all of it has come.
  std::optional<Message> receive();
  // Whether the other end is gone, and all that it sent was received.
  bool is_closed() const { return closed_; }

  // Until there is something to receive, a signal comes, or the descriptor `also` is readable.
  void wait(std::chrono::milliseconds longest, int also = -1);

 private:
  void flush();
  bool fill(void* target, std::size_t size);

  Descriptor socket_;
  std::string outgoing_;
  std::size_t sent_ = 0;
  std::uint64_t length_ = 0;
  std::string body_;  // empty while the length is coming
  std::size_t filled_ = 0;
  bool closed_ = false;
};

}  // namespace cleave::runner
