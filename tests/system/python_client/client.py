"""The connection: the stream, inputs, calls, files and probes."""

import hashlib
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import enet

from python_client.courses import TICKS_PER_SECOND
from python_client.greeting import Greeting
from python_client.replica import Replica, plain
from schemas import wire

RELIABLE, FRAMES, PROBES = range(3)
STREAM = {"scene", "wall_chunk", "standing", "parcel", "call", "file_chunk"}


class Heard(NamedTuple):
    actor: int
    name: str
    arguments: list[Any]
    reliable: bool


def to_value(argument: Any) -> dict[str, Any]:
    key = {bool: "boolean", str: "text"}.get(type(argument), "number")
    return {key: argument}


class Client:
    """Connects at once. Call update() often, and set `steer` or `viewpoint` at any time.

    The options are those of a Greeting.
    """

    def __init__(self, host: str, port: int, **options: Any) -> None:
        self.steer = (0, 0)
        self.viewpoint: tuple[float, float] | None = None
        self.on_frame: Callable[[], None] = lambda: None

        self.welcome = self.goodbye = self.scene = self.standing = self.herder = None
        self.room = None
        self.replica: Replica | None = None
        self.walls: list[Any] = []
        self.calls: list[Heard] = []
        self.pongs: list[int] = []
        self.probe_replies: list[Any] = []
        self.files: dict[bytes, bytes] = {}  # by hash
        self.file_bytes_received = 0
        self._partial = bytearray()

        self._greeting = Greeting(self._carry, **options)
        self.key = self._greeting.key
        self._acknowledged = self._missed = self._stream_bytes = self._call_number = 0
        self._steers: list[tuple[int, int]] = []  # steer n is at n - 1
        self._input_due = 0.0
        self._host = enet.Host(None, 1, 3, 0, 0)
        self._peer = self._host.connect(enet.Address(host.encode(), port), 3)

    def close(self) -> None:
        if self.welcome and self._peer.state == enet.PEER_STATE_CONNECTED:
            self._send(RELIABLE, leave=True)
        self._peer.disconnect_now()

    def update(self, wait_ms: int = 5) -> None:
        event = self._host.service(wait_ms)
        while event.type != enet.EVENT_TYPE_NONE:
            if event.type == enet.EVENT_TYPE_CONNECT:
                self._greeting.begin()
            elif event.type == enet.EVENT_TYPE_RECEIVE:
                self._receive(self._greeting.receive(event.packet.data) or b"")
            event = self._host.service(0)
        if self.welcome and not self.goodbye and time.monotonic() >= self._input_due:
            self._input_due = max(self._input_due + 1 / TICKS_PER_SECOND, time.monotonic())
            self._send_input()

    def call(self, actor: int, name: str, *arguments: Any, reliable: bool = True) -> None:
        self._call_number += not reliable
        self._send(RELIABLE if reliable else FRAMES,
                   call={"actor": actor, "name": name, "arguments": map(to_value, arguments),
                         "number": 0 if reliable else self._call_number})

    def ask_for(self, *hashes: bytes) -> None:
        for first in range(0, len(hashes), 32):
            self._send(RELIABLE, file_request={"hashes": hashes[first:first + 32]})

    def ping(self, number: int) -> None:
        self._send(FRAMES, ping=number)

    def probe(self, **request: Any) -> None:
        self._send(PROBES, probe=wire.ProbeRequest(**request).SerializeToString())

    def _send(self, channel: int, **body: Any) -> None:
        self._greeting.send(wire.ClientMessage(**body).SerializeToString(), channel)

    def _carry(self, data: bytes, channel: int) -> None:
        flags = enet.PACKET_FLAG_RELIABLE if channel == RELIABLE else 0
        self._peer.send(channel, enet.Packet(data, flags))
        self._host.flush()

    def _send_input(self) -> None:
        message = wire.Input(acknowledged=self._acknowledged, missed=self._missed,
                             stream_bytes=self._stream_bytes)
        if self.welcome.player:
            self._steers.append(self.steer)
            unapplied = self._steers[self.herder.steer if self.herder else 0:][-8:]
            message.steers.extend(axis for steer in unapplied for axis in steer)
            message.newest_steer = len(self._steers)
        elif self.viewpoint:
            message.viewpoint.x, message.viewpoint.y = self.viewpoint
        self._send(FRAMES, input=message)

    def _receive(self, data: bytes) -> None:
        message = wire.ServerMessage.FromString(data)
        kind = message.WhichOneof("body")
        if kind in STREAM:
            self._stream_bytes += len(data)
        if kind not in (None, "challenge"):
            getattr(self, f"_on_{kind}")(getattr(message, kind))

    def _on_welcome(self, welcome: Any) -> None:
        self.welcome = welcome
        self.replica = Replica(welcome)

    def _on_goodbye(self, goodbye: Any) -> None:
        self.goodbye = goodbye

    def _on_room(self, room: Any) -> None:
        self.room = room

    def _on_pong(self, number: int) -> None:
        self.pongs.append(number)

    def _on_probe(self, data: bytes) -> None:
        self.probe_replies.append(wire.ProbeReply.FromString(data))

    def _on_scene(self, scene: Any) -> None:
        self.scene = scene
        self.walls = []

    def _on_file_chunk(self, chunk: Any) -> None:
        described = self.scene.art.files[chunk.file - 1]
        assert chunk.offset in (0, len(self._partial)), "a chunk is out of order"
        self._partial[chunk.offset:] = chunk.data
        self.file_bytes_received += len(chunk.data)
        if len(self._partial) == described.size:
            assert hashlib.sha256(self._partial).digest() == described.hash, "a file is damaged"
            self.files[described.hash] = bytes(self._partial)

    def _on_wall_chunk(self, chunk: Any) -> None:
        self.walls.append(chunk)

    def _on_standing(self, standing: Any) -> None:
        self.standing = standing

    def _on_parcel(self, parcel: Any) -> None:
        self.replica.keep_parcel(parcel)

    def _on_call(self, call: Any, reliable: bool = True) -> None:
        if call.actor == 0 or self.replica.find(call.actor):
            self.calls.append(Heard(call.actor, call.name, list(map(plain, call.arguments)),
                                    reliable))

    def _on_frame(self, frame: Any) -> None:
        if not self.scene or frame.sequence <= self._acknowledged:
            return
        # The last frame applied moves up the bits, past a 1 for each that was skipped since.
        gap = frame.sequence - self._acknowledged
        self._missed = (self._missed << gap | (1 << gap - 1) - 1) & (1 << 64) - 1
        self._acknowledged = frame.sequence

        self.replica.apply(frame)
        if frame.HasField("herder"):
            self.herder = frame.herder
        for call in frame.calls:
            self._on_call(call, reliable=False)
        self.on_frame()
