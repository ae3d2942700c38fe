"""Things for a test to put between its own bots and its own server, on loopback."""

import random
import select
import socket
import threading
from collections.abc import Callable
from typing import Any

import enet

from python_client.channel import Channel, new_key
from schemas import wire


class Middleman:
    """Runs `step` on a thread until it is closed."""

    port: int

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    def start(self) -> None:
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        while not self._closing.is_set():
            self.step()

    def step(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        self._closing.set()
        self._thread.join()


class Forwarder(Middleman):
    """Passes on the datagrams of one client socket, or most, and counts the bytes that go to it."""

    def __init__(self, server_port: int, loss: float = 0) -> None:
        self.bytes = 0
        self.loss = loss
        self.passes_up = self.passes_down = True
        self._random = random.Random(1)
        self._server = ("127.0.0.1", server_port)
        self._client = None
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]
        self.start()

    def step(self) -> None:
        if not select.select([self._socket], [], [], 0.05)[0]:
            return
        data, sender = self._socket.recvfrom(4096)
        passes = self.passes_down if sender == self._server else self.passes_up
        if self._random.random() < self.loss or not passes:
            return
        if sender != self._server:
            self._client = sender
            self._socket.sendto(data, self._server)
        else:
            self._socket.sendto(data, self._client)
            self.bytes += len(data)

    def close(self) -> None:
        super().close()
        self._socket.close()


class Tamperer(Middleman):
    """Passes on one client's messages, and plants a fault by editing each frame that it is sent.

    It ends the client's secure channel itself, and is a plain client of the server.
    """

    def __init__(self, server_port: int, edit: Callable[[Any], None]) -> None:
        self.tick = 0
        self._channel = Channel(new_key(), initiator=False)
        self._edit = edit
        self._host = enet.Host(enet.Address(b"127.0.0.1", 0), 2, 3, 0, 0)
        self.port = self._host.address.port
        self._server_port = server_port
        self._client = self._server = None
        self._early: list[tuple[int, bytes]] | None = []
        self.start()

    def step(self) -> None:
        event = self._host.service(20)
        if event.type == enet.EVENT_TYPE_NONE:
            return
        from_server = event.peer.address.port == self._server_port
        if event.type == enet.EVENT_TYPE_CONNECT:
            self._connected(event.peer, from_server)
        elif event.type == enet.EVENT_TYPE_RECEIVE and from_server:
            message = wire.ServerMessage.FromString(event.packet.data)
            if message.HasField("frame"):
                self._edit(message.frame)
                self.tick = message.frame.tick
            # A client counts the stream's bytes, so all else must keep its size.
            data = message.SerializeToString() if message.HasField("frame") else event.packet.data
            sealed = self._channel.seal(data, reliable=event.channelID == 0)
            self._send(self._client, event.channelID, sealed)
        elif event.type == enet.EVENT_TYPE_RECEIVE:
            self._from_client(event.channelID, event.packet.data)
        elif not from_server:
            self._server.disconnect()

    def _from_client(self, channel: int, data: bytes) -> None:
        if not self._channel.is_open:
            self._channel.read_handshake(wire.ClientMessage.FromString(data).handshake)
            if not self._channel.is_open:
                answer = wire.ServerMessage(handshake=self._channel.write_handshake())
                self._send(self._client, channel, answer.SerializeToString())
        elif self._early is not None:
            self._early.append((channel, self._channel.open(data)))
        else:
            self._send(self._server, channel, self._channel.open(data))

    def _connected(self, peer: Any, is_server: bool) -> None:
        if is_server:
            for channel, data in self._early:
                self._send(self._server, channel, data)
            self._early = None
        else:
            self._client = peer
            self._server = self._host.connect(enet.Address(b"127.0.0.1", self._server_port), 3)

    @staticmethod
    def _send(peer: Any, channel: int, data: bytes) -> None:
        if peer.state == enet.PEER_STATE_CONNECTED:
            peer.send(channel, enet.Packet(data, enet.PACKET_FLAG_RELIABLE if channel == 0 else 0))
