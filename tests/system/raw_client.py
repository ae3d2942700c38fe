"""A client that does only what a test tells it to, over real ENet or a real WebSocket."""

import contextlib
import select
from typing import Any

import enet
import websocket

import harness
from schemas import wire

RELIABLE, FRAMES = 0, 1
STREAM = ("scene", "wall_chunk", "standing", "parcel", "call", "roster", "chat", "ballot", "screen",
          "file_chunk")


class RawClient:
    """Connects at once. It keeps every message, and acknowledges frames until told not to."""

    def __init__(self, port: int, **options: Any) -> None:
        self.messages: list[Any] = []
        self.acknowledges = True
        self.connected = False
        self.stream_bytes = 0
        self.disconnect_data: int | None = None
        self.connect(port, **options)

    def connect(self, port: int, source: str | None = None) -> None:
        self.host = enet.Host(enet.Address(source.encode(), 0) if source else None, 1, 3, 0, 0)
        self.peer = self.host.connect(enet.Address(b"127.0.0.1", port), 3)
        self.wait_until(lambda: self.connected, "connecting")

    def send(self, channel: int = RELIABLE, **body: Any) -> None:
        self.send_bytes(wire.ClientMessage(**body).SerializeToString(), channel)

    def send_bytes(self, data: bytes, channel: int = RELIABLE) -> None:
        flags = enet.PACKET_FLAG_RELIABLE if channel == RELIABLE else 0
        self.peer.send(channel, enet.Packet(data, flags))
        self.host.flush()

    def service(self) -> None:
        while (event := self.host.service(0)).type != enet.EVENT_TYPE_NONE:
            if event.type == enet.EVENT_TYPE_CONNECT:
                self.connected = True
            elif event.type == enet.EVENT_TYPE_DISCONNECT:
                self.disconnect_data = event.data
            else:
                self.take(event.packet.data)

    def take(self, data: bytes) -> None:
        message = wire.ServerMessage.FromString(data)
        self.messages.append(message)
        if message.WhichOneof("body") in STREAM:
            self.stream_bytes += len(data)
        elif message.HasField("frame") and self.acknowledges:
            self.send(FRAMES, input={"acknowledged": message.frame.sequence,
                                     "stream_bytes": self.stream_bytes})

    def wait_until(self, condition: Any, what: str) -> Any:
        return harness.wait_for(lambda: self.service() or condition(), what)

    def received(self, body: str) -> list[Any]:
        return [getattr(message, body) for message in self.messages if message.HasField(body)]

    def herder(self) -> int:
        """The id of its own herder, or 0 before it has one."""
        return max((frame.herder.actor for frame in self.received("frame")), default=0)

    def greet(self, **hello: Any) -> "RawClient":
        self.send(hello={"version": 1, **hello})
        return self

    def join(self, **hello: Any) -> "RawClient":
        self.greet(**hello).wait_until(lambda: self.received("frame") or self.received("goodbye"),
                                       "an answer")
        assert not self.received("goodbye"), self.received("goodbye")
        return self

    def call(self, name: str, *texts: str) -> None:
        """Calls its own herder, once it has one."""
        herders = self.wait_until(lambda: [frame.herder.actor for frame in self.received("frame")
                                           if frame.herder.actor], "a herder")
        self.send(call={"actor": herders[-1], "name": name,
                        "arguments": [{"text": text} for text in texts]})

    def widgets(self) -> dict[str, Any]:
        """Those on its screen now, by id, if it has asked for that feature."""
        shown: list[Any] = []
        for screen in self.received("screen"):
            fresh = iter(screen.fresh)
            shown = [shown[source - 1] if source else next(fresh) for source in screen.sources]
        return {widget.id: widget for widget in shown}

    def leave(self) -> None:
        self.peer.disconnect_now()

    def ending(self) -> str:
        """Waits to be hung up on, and returns the reason that the server gave."""
        self.wait_until(lambda: self.disconnect_data is not None, "being disconnected")
        [goodbye] = self.received("goodbye")
        assert goodbye.text and goodbye.reason == self.disconnect_data
        return wire.Refusal.Name(goodbye.reason).removeprefix("REFUSAL_").lower()


class RawBrowser(RawClient):
    """The options are those of websocket.create_connection."""

    def connect(self, port: int, **options: Any) -> None:
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}/ws", harness.PATIENCE_SECONDS, http_no_proxy=["127.0.0.1"],
            suppress_origin="origin" not in options, **options)

    def send_bytes(self, data: bytes, channel: int = RELIABLE) -> None:
        # The server may have hung up, with its reason still on the way.
        with contextlib.suppress(ConnectionError):
            self.socket.send_binary(data)

    def service(self) -> None:
        while self.disconnect_data is None and select.select([self.socket.sock], [], [], 0)[0]:
            frame = self.socket.recv_frame()
            if frame.opcode == websocket.ABNF.OPCODE_CLOSE:
                self.disconnect_data = int.from_bytes(frame.data[:2], "big") - 4000
                self.socket.shutdown()
            elif frame.opcode == websocket.ABNF.OPCODE_BINARY:
                self.take(frame.data)

    def leave(self) -> None:
        self.socket.close()

    def __del__(self) -> None:
        if hasattr(self, "socket"):
            self.socket.shutdown()
