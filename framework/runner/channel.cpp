#include "runner/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <utility>

namespace cleave::runner {

std::array<int, 2> socket_pair() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  return ends;
}

void Channel::send(const Message& message) {
  const std::string bytes = encode(message);
  const std::uint64_t length = bytes.size();
  outgoing_.reserve(outgoing_.size() + sizeof length + bytes.size());
  outgoing_.append(reinterpret_cast<const char*>(&length), sizeof length).append(bytes);
  flush();
}

void Channel::flush() {
  while (sent_ < outgoing_.size()) {
    const ssize_t count = ::send(socket_.number(), outgoing_.data() + sent_, outgoing_.size() - sent_,
                                 MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN) return;
    if (count < 0) break;  // the other end is gone, as `receive` will find
    sent_ += static_cast<std::size_t>(count);
  }
  outgoing_.clear();
  sent_ = 0;
}

bool Channel::fill(void* target, std::size_t size) {
  while (filled_ < size) {
    const ssize_t count =
        recv(socket_.number(), static_cast<char*>(target) + filled_, size - filled_, MSG_DONTWAIT);
    if (count <= 0) {
      closed_ = count == 0 || errno != EAGAIN;
      return false;
    }
    filled_ += static_cast<std::size_t>(count);
  }
  filled_ = 0;
  return true;
}

std::optional<Message> Channel::receive() {
  if (body_.empty()) {
    if (!fill(&length_, sizeof length_)) return std::nullopt;
    body_.resize(length_);
  }
  if (!fill(body_.data(), body_.size())) return std::nullopt;
  return decode(std::exchange(body_, {}));
}

void Channel::wait(std::chrono::milliseconds longest, int also) {
  const auto events = static_cast<short>(is_sending() ? POLLIN | POLLOUT : POLLIN);
  std::array<pollfd, 2> watched{{{socket_.number(), events, 0}, {also, POLLIN, 0}}};
  poll(watched.data(), watched.size(), static_cast<int>(longest.count()));
  flush();
}

}  // namespace cleave::runner
