"""The socket between cleave's Python plugin and one of its scripts.

A value is a tag and its content: `0` None, `T` and `F`, `n` a double, `t` a text, `l` a list and `m` a map.
The last three start with their length, as a double. For a failure, `!` and a text stand in a value's place.
An array is its bytes alone: both ends know its shape and type.
"""

from __future__ import annotations

import os
import socket
import struct
import sys
from typing import Any, NoReturn

NUMBER = struct.Struct("d")


class Refusal(Exception):
    """Something that the user can mend. Its text needs no traceback."""

    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(f"{problem}\n  {remedy}" if remedy else problem)


def missing_module(name: str) -> Refusal:
    package = {"sklearn": "scikit-learn"}.get(name, name)
    return Refusal(
        f"{sys.executable} has no module '{name}'",
        f"install it, as with `{sys.executable} -m pip install {package}`, "
        "or set CLEAVE_PYTHON to an interpreter that has it",
    )


def encode(value: object) -> bytes:
    if value is None:
        return b"0"
    if isinstance(value, bool):
        return b"T" if value else b"F"
    if isinstance(value, int):
        return b"n" + NUMBER.pack(value)
    if isinstance(value, str):
        text = value.encode(errors="replace")
        return b"t" + NUMBER.pack(len(text)) + text
    if isinstance(value, list):
        return b"l" + NUMBER.pack(len(value)) + b"".join(map(encode, value))
    assert isinstance(value, dict)
    return b"m" + NUMBER.pack(len(value)) + b"".join(encode(k) + encode(v) for k, v in value.items())


class Channel:
    def __init__(self) -> None:
        self.socket = socket.socket(fileno=int(sys.argv.pop()))
        self.socket.set_inheritable(False)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**22)  # fewer turns for a large array
        self.incoming = self.socket.makefile("rb")

    def fill(self, array: Any) -> Any:
        room = memoryview(array)
        if room.nbytes > 0 and self.incoming.readinto(room.cast("B")) != room.nbytes:
            os._exit(0)  # cleave is gone
        return array

    def receive(self) -> Any:
        tag = bytes(self.fill(bytearray(1)))
        if tag in b"0TF":
            return None if tag == b"0" else tag == b"T"
        (number,) = NUMBER.unpack(self.fill(bytearray(NUMBER.size)))
        if tag == b"n":
            return int(number) if number.is_integer() else number
        if tag == b"t":
            return os.fsdecode(bytes(self.fill(bytearray(int(number)))))
        if tag == b"l":
            return [self.receive() for _ in range(int(number))]
        return dict((self.receive(), self.receive()) for _ in range(int(number)))

    def send(self, value: object, *arrays: Any) -> None:
        self.socket.sendall(encode(value))
        for array in arrays:
            self.send_bytes(array)

    def send_bytes(self, array: Any) -> None:
        if len(array) > 0:
            self.socket.sendall(array)

    def send_failure(self, message: str) -> None:
        self.socket.sendall(b"!" + encode(message)[1:])

    def refuse_request(self, refusal: Refusal) -> NoReturn:
        self.receive()
        self.send_failure(str(refusal))
        sys.exit(1)
