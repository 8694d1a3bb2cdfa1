// Values and arrays on an interpreter's socket. scripts/cleave_channel.py describes them.
#include "interpreter.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace cleave::python {
namespace {

void encode_number(double number, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void encode(const Value& value, std::string& bytes) {
  if (value.is_null()) {
    bytes += '0';
  } else if (value.is_flag()) {
    bytes += value.flag() ? 'T' : 'F';
  } else if (value.is_number()) {
    encode_number(value.number(), bytes += 'n');
  } else if (value.is_text()) {
    encode_number(static_cast<double>(value.text().size()), bytes += 't');
    bytes += value.text();
  } else if (value.is_list()) {
    encode_number(static_cast<double>(value.list().size()), bytes += 'l');
    for (const Value& item : value.list()) encode(item, bytes);
  } else {
    encode_number(static_cast<double>(value.map().size()), bytes += 'm');
    for (const auto& [key, item] : value.map()) {
      encode(key, bytes);
      encode(item, bytes);
    }
  }
}

}  // namespace

void Interpreter::send_bytes(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (has_ended() || (count < 0 && errno != EAGAIN)) throw_ended();
    count < 0 ? wait_for(POLLOUT) : void(bytes = bytes.subspan(static_cast<std::size_t>(count)));
  }
}

void Interpreter::receive_bytes(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = recv(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EAGAIN)) throw_ended();
    count < 0 ? wait_for(POLLIN) : void(bytes = bytes.subspan(static_cast<std::size_t>(count)));
  }
}

void Interpreter::send(const Value& value) {
  std::string bytes;
  encode(value, bytes);
  send_array(std::span<const char>(bytes));
}

std::size_t Interpreter::receive_count() {
  double count = 0;
  receive_array(std::span(&count, 1));
  return Value(count).count();
}

std::string Interpreter::receive_text() {
  std::string text(receive_count(), '\0');
  receive_array(std::span<char>(text));
  return text;
}

Value Interpreter::receive() {
  char tag = 0;
  receive_array(std::span(&tag, 1));
  if (tag == '0') return {};
  if (tag == 'T' || tag == 'F') return tag == 'T';
  if (tag == 'n') return receive_count();
  if (tag == 't') return receive_text();
  if (tag == '!') throw Raised(receive_text());
  if (tag != 'l' && tag != 'm') throw_ended();
  Value::List list;
  Value::Map map;
  for (std::size_t left = receive_count(); left > 0; --left) {
    Value item = receive();
    tag == 'l' ? list.push_back(std::move(item)) : map.push_back({item.text(), receive()});
  }
  return tag == 'l' ? Value(std::move(list)) : Value(std::move(map));
}

}  // namespace cleave::python
