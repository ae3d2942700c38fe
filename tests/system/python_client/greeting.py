"""From the first byte to the Welcome, over any carrier: the handshake, the password, the token."""

import hmac
from collections.abc import Callable
from typing import Any

from dissononce.dh.keypair import KeyPair

from python_client.channel import Channel, new_key
from python_client.cpace import CPace
from schemas import wire


class Greeting:
    """All of a connection's messages pass through it. A false server raises ConnectionError."""

    def __init__(self, carry: Callable[[bytes, int], None], password: str = "", token: str = "",
                 key: KeyPair | None = None, server_key: str = "", **hello: Any) -> None:
        """`carry` sends bytes on one of ENet's channels."""
        self.key = key or new_key()
        self.channel = Channel(self.key)
        self.hello = {"version": 1, **hello}
        self._carry = carry
        self._password, self._token, self._server_key = password, token, server_key
        self._server_proof = b""

    def begin(self) -> None:
        self._send_handshake()

    def send(self, data: bytes, channel: int) -> None:
        self._carry(self.channel.seal(data, reliable=channel == 0), channel)

    def receive(self, data: bytes) -> bytes | None:
        """Returns the ServerMessage, unless it is one to drop."""
        if self.channel.is_open and (data := self.channel.open(data)) is None:
            return None
        message = wire.ServerMessage.FromString(data)
        kind = message.WhichOneof("body")
        if not self.channel.is_open:
            if kind == "handshake":
                self._finish_handshake(message.handshake)
            return data if kind == "goodbye" else None
        if kind == "challenge":
            self.answer(message.challenge.share)
        elif kind == "welcome" and self._server_proof not in (b"", message.welcome.proof):
            raise ConnectionError("the server does not have the password")
        elif kind == "welcome" and self._password and not (self._server_proof or self._server_key):
            raise ConnectionError("the server asked for no password")
        return data

    def _send_handshake(self) -> None:
        message = wire.ClientMessage(handshake=self.channel.write_handshake())
        self._carry(message.SerializeToString(), 0)

    def _send_hello(self, **answer: bytes) -> None:
        self.send(wire.ClientMessage(hello={**answer, **self.hello}).SerializeToString(), 0)

    def _finish_handshake(self, message: bytes) -> None:
        self.channel.read_handshake(message)
        if self._server_key not in ("", self.channel.their_key):
            raise ConnectionError("the server has another key")
        self._send_handshake()
        if self._token:
            signed, dot, signature = self._token.rpartition(".")
            self.hello["token"] = signed + dot
            self.hello.setdefault("token_proof",
                                  hmac.digest(signature.encode(), self.channel.hash, "sha256"))
        self._send_hello()

    def answer(self, their_share: bytes) -> None:
        if not self._password:
            self._send_hello()
            return
        cpace = CPace(self._password, self.channel.hash)
        proof, self._server_proof = cpace.proofs(their_share)
        self._send_hello(share=cpace.share, proof=proof)
