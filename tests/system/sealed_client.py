"""The raw clients, speaking through the secure channel."""

import time
from typing import Any

import jwt

from python_client.greeting import Greeting
from raw_client import RELIABLE, RawBrowser, RawClient
from schemas import wire

TOKEN_SECRET = "thirty-two bytes that nobody could guess"


def make_token(secret: str | None = TOKEN_SECRET, algorithm: str = "HS256", **claims: Any) -> str:
    """A claim that is None is left out."""
    claims = {"sub": "account-7", "exp": time.time() + 3600, **claims}
    return jwt.encode({name: value for name, value in claims.items() if value is not None},
                      secret, algorithm)


class SealedClient(RawClient):
    """Its handshake begins at greet() or join(), which take the options of a Greeting."""

    greeting: Greeting | None = None

    def carry(self, data: bytes, channel: int = RELIABLE) -> None:
        """Sends the bytes as they are."""
        super().send_bytes(data, channel)

    def send_bytes(self, data: bytes, channel: int = RELIABLE) -> None:
        self.greeting.send(data, channel)

    def take(self, data: bytes) -> None:
        if opened := self.greeting.receive(data) if self.greeting else data:
            super().take(opened)

    def greet(self, **options: Any) -> "SealedClient":
        self.greeting = Greeting(self.carry, **options)
        self.greeting.begin()
        return self

    def leave(self) -> None:
        self.send(leave=True)
        super().leave()


class SealedBrowser(SealedClient, RawBrowser):
    pass


def refusal(client: RawClient) -> str:
    """Waits to be hung up on, and returns "reason: text"."""
    return f"{client.ending()}: {client.received('goodbye')[0].text}"


def outcome(client: RawClient) -> str:
    """Waits for the answer to a greeting: "welcome", or the reason for refusing it."""
    client.wait_until(lambda: client.received("welcome") or client.disconnect_data is not None,
                      "an answer")
    return ("welcome" if client.received("welcome")
            else wire.Refusal.Name(client.disconnect_data).removeprefix("REFUSAL_").lower())
