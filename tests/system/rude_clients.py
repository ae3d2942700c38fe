"""Clients that no library would let us write, and an honest player to watch beside them."""

import contextlib
import socket
import struct
import threading
from typing import Any

import harness
from raw_client import RawClient
from schemas import wire

# ENet's commands, and the flag that asks for one to be acknowledged.
ACKNOWLEDGE, CONNECT, PING, RELIABLE, UNRELIABLE, FRAGMENT = 1, 2, 5, 6, 7, 8
ANSWER_ME = 0x80
NO_PEER, HAS_TIME = 0xFFF, 0x8000


def command(kind: int, channel: int, sequence: int, layout: str = "", *fields: int) -> bytes:
    return struct.pack(">BBH" + layout, kind, channel, sequence, *fields)


def packed(**body: Any) -> bytes:
    return wire.ClientMessage(**body).SerializeToString()


class BareEnet:
    """A socket that writes ENet's datagrams itself, and answers nothing unless it is told to."""

    def __init__(self, port: int, source: str = "127.0.0.1") -> None:
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind((source, 0))
        self.socket.connect(("127.0.0.1", port))
        self.socket.setblocking(False)
        self.peer = NO_PEER

    def __del__(self) -> None:
        self.socket.close()

    def send(self, *commands: bytes) -> None:
        with contextlib.suppress(BlockingIOError):
            self.socket.send(struct.pack(">HH", self.peer | HAS_TIME, 0) + b"".join(commands))

    def receive(self) -> bytes:
        with contextlib.suppress(BlockingIOError):
            return self.socket.recv(4096)
        return b""

    def knock(self, number: int = 0, padding: int = 0) -> None:
        """The first step of a handshake. Each number asks for a connection of its own.

        The server answers with no more bytes than it gets, so it takes 8 more to hear a goodbye.
        """
        self.send(command(CONNECT | ANSWER_ME, 0xFF, 1, "HBB10I", number % NO_PEER, 0xFF, 0xFF,
                          1400, 65536, 3, 0, 0, 5000, 2, 2, number, 0), bytes(padding))

    def connect(self) -> "BareEnet":
        answer = harness.wait_for(lambda: self.knock() or self.receive(), "a handshake")
        sent_time, sequence, peer, session = struct.unpack(">2xH2xHHxB", answer[:12])
        self.peer = peer | session << 12
        self.send(command(ACKNOWLEDGE, 0xFF, 1, "HH", sequence, sent_time))
        return self

    def greet(self, name: str) -> "BareEnet":
        hello = packed(hello={"version": 1, "name": name})
        self.send(command(RELIABLE | ANSWER_ME, 0, 1, "H", len(hello)) + hello)
        return self


def connect_tcp(port: int, data: bytes = b"") -> socket.socket:
    opened = socket.create_connection(("127.0.0.1", port), harness.PATIENCE_SECONDS)
    opened.sendall(data)
    return opened


def is_hung_up(opened: socket.socket) -> bool:
    """Throws away whatever has come."""
    opened.setblocking(False)
    try:
        while opened.recv(1 << 16):
            pass
    except BlockingIOError:
        return False
    except ConnectionError:
        pass
    return True


def websocket_frame(payload: bytes, first_byte: int = 0x82) -> bytes:
    """By default a whole binary message. Its mask is of zeros, which change nothing."""
    return bytes([first_byte, 0x80 | len(payload), 0, 0, 0, 0]) + payload


class HonestPlayer(threading.Thread):
    """Steers and acknowledges on a thread of its own, whatever the test is busy with."""

    def __init__(self, client: RawClient) -> None:
        super().__init__(daemon=True)
        self.client = client.join(name="Honest")
        self.steers_sent = self.steers_applied = 0
        self.is_done = threading.Event()
        self.start()

    def run(self) -> None:
        while not self.is_done.wait(1 / 30) and self.client.disconnect_data is None:
            self.steers_sent += 1
            self.client.send(1, input={"newest_steer": self.steers_sent, "steers": [100, 0]})
            self.client.messages.clear()
            self.client.service()
            for frame in self.client.received("frame"):
                self.steers_applied = frame.herder.steer

    def is_heard(self) -> None:
        """Waits for a frame that shows the effect of a steer which has yet to be sent."""
        wanted = self.steers_sent + 2
        harness.wait_for(lambda: self.steers_applied >= wanted or not self.is_alive(), "steering")
        assert self.is_alive(), f"the honest player was dropped: {self.client.received('goodbye')}"

    def stop(self) -> None:
        self.is_done.set()
        self.join()
