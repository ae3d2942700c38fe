"""Stands between one client and the test's own server, and passes whole messages by either carrier.

Nothing moves but while the test is in `Relay.wait_until` or `Relay.moving`.
"""

import base64
import contextlib
import hashlib
import re
import select
import socket
import threading
from collections.abc import Callable, Iterator
from typing import Any

import enet
import websocket

import harness
from python_client.channel import Channel, new_key
from raw_client import FRAMES, RELIABLE, RawBrowser, RawClient
from schemas import wire


class EnetFront:
    """A server's end, for one client."""

    def __init__(self) -> None:
        self._host = enet.Host(enet.Address(b"127.0.0.1", 0), 1, 3, 0, 0)
        self.port = self._host.address.port

    def receive(self) -> Iterator[tuple[bytes, int]]:
        while (event := self._host.service(0)).type != enet.EVENT_TYPE_NONE:
            self._peer = event.peer
            if event.type == enet.EVENT_TYPE_RECEIVE:
                yield event.packet.data, event.channelID

    def send(self, data: bytes, channel: int) -> None:
        if self._peer.state == enet.PEER_STATE_CONNECTED:
            flags = enet.PACKET_FLAG_RELIABLE if channel == RELIABLE else 0
            self._peer.send(channel, enet.Packet(data, flags))
            self._host.flush()

    def close(self) -> None:
        pass


class WebSocketFront:
    """The same, by RFC 6455."""

    def __init__(self) -> None:
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]
        self._frames = None

    def _accept(self) -> None:
        with self._socket as listener:
            self._socket = listener.accept()[0]
        key = re.search(rb"(?i)sec-websocket-key: *(\S+)", self._socket.recv(4096))[1]
        digest = hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest()
        self._socket.sendall(b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                             b"Connection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n"
                             % base64.b64encode(digest))
        self._frames = websocket.WebSocket()
        self._frames.sock = self._socket

    def receive(self) -> Iterator[tuple[bytes, int]]:
        with contextlib.suppress(ConnectionError, websocket.WebSocketConnectionClosedException):
            while self._socket.fileno() >= 0 and select.select([self._socket], [], [], 0)[0]:
                if not self._frames:
                    self._accept()
                elif (frame := self._frames.recv_frame()).opcode == websocket.ABNF.OPCODE_BINARY:
                    yield frame.data, RELIABLE

    def send(self, data: bytes, channel: int) -> None:
        frame = websocket.ABNF(1, 0, 0, 0, websocket.ABNF.OPCODE_BINARY, 0, data)
        with contextlib.suppress(OSError):
            self._socket.sendall(frame.format())

    def close(self) -> None:
        self._socket.close()


CARRIERS = {"enet": (EnetFront, RawClient), "ws": (WebSocketFront, RawBrowser)}


class Relay:
    """Passes everything on as it is, and keeps a copy."""

    def __init__(self, transport: str, server_port: int) -> None:
        front, self._connect = CARRIERS[transport]
        self._server_port = server_port
        self.front = front()
        self.back: Any = None
        self.address = f"127.0.0.1:{self.front.port}"
        self.up: list[bytes] = []
        self.down: list[bytes] = []

    def step(self) -> None:
        for data, channel in self.front.receive():
            if not self.back:
                self.back = self._connect(self._server_port)
                self.back.take = self._take
            self.up.append(data)
            self.from_client(data, channel)
        if self.back:
            self.back.service()

    def _take(self, data: bytes) -> None:
        self.down.append(data)
        self.from_server(data)

    def wait_until(self, condition: Callable[[], Any], what: str) -> Any:
        return harness.wait_for(lambda: self.step() or condition(), what)

    @contextlib.contextmanager
    def moving(self) -> Iterator[None]:
        """For while the test is blocked in a call."""
        done = threading.Event()
        thread = threading.Thread(target=self.wait_until, args=(done.is_set, "the test"))
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def from_client(self, data: bytes, channel: int) -> None:
        self.back.send_bytes(data, channel)

    def from_server(self, data: bytes) -> None:
        self.front.send(data, RELIABLE)


class FalseServer(Relay):
    """Ends the client's channel with a key of its own, and so reads all that the client says.

    It keeps the client waiting until the test tells it what to say.
    """

    def __init__(self, transport: str) -> None:
        super().__init__(transport, 0)
        self.channel = Channel(new_key(), initiator=False)
        self.heard: list[Any] = []

    def step(self) -> None:
        for data, _ in self.front.receive():
            self.up.append(data)
            if self.channel.is_open:
                self.heard.append(wire.ClientMessage.FromString(self.channel.open(data)))
                continue
            self.channel.read_handshake(wire.ClientMessage.FromString(data).handshake)
            if not self.channel.is_open:
                answer = wire.ServerMessage(handshake=self.channel.write_handshake())
                self.front.send(answer.SerializeToString(), RELIABLE)

    def say(self, **body: Any) -> None:
        message = wire.ServerMessage(**body).SerializeToString()
        self.front.send(self.channel.seal(message, reliable=True), RELIABLE)

    def hello(self, number: int = 1) -> Any:
        return self.wait_until(lambda: self.heard[number - 1:], "a hello")[0].hello


def spoil(sealed: bytes) -> list[bytes]:
    """Forgeries of a message: cut, lengthened, changed, renumbered, and made the other kind."""
    def flip(at: int, bit: int) -> bytes:
        return sealed[:at] + bytes([sealed[at] ^ bit]) + sealed[at + 1:]
    return [sealed[:2], sealed[:3], sealed[:-1], sealed + b"\0", flip(3, 1),
            flip(len(sealed) - 1, 128), flip(1, 8), flip(0, 1)]


class Meddler(Relay):
    """Surrounds each sealed message with forgeries, sends it twice, and sends it back too.

    It also swaps unreliable messages with the one after.
    """

    def __init__(self, transport: str, server_port: int) -> None:
        super().__init__(transport, server_port)
        self._held: dict[Any, bytes] = {}

    def _meddle(self, sealed: bytes, onward: Any, back: Any) -> None:
        channel = RELIABLE if sealed[0] & 1 else FRAMES
        if channel == FRAMES and onward not in self._held:
            self._held[onward] = sealed
            return
        for data in [*spoil(sealed), sealed, sealed]:
            onward(data, channel)
        if channel == FRAMES:
            onward(self._held.pop(onward), channel)
        back(sealed, channel)

    def from_client(self, data: bytes, channel: int) -> None:
        if len(self.up) <= 2:
            super().from_client(data, channel)
        else:
            self._meddle(data, self.back.send_bytes, self.front.send)

    def from_server(self, data: bytes) -> None:
        if len(self.down) <= 1:
            super().from_server(data)
        else:
            self._meddle(data, self.front.send, self.back.send_bytes)
