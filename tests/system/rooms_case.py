"""What the tests of rooms share."""

import json

import harness
from admin_case import AdminCase
from raw_client import RawBrowser, RawClient
from sealed_client import outcome

# One game, with names that say which scene an actor or a team is from.
YARD = """\
name: {0}
world: {{size: [3000, 3000]}}
game: {{round_seconds: 600, teams: [red, blue]}}
kinds: {{{0}-sheep: {{flock: {{}}}}}}
actors:
  - {{at: [1500, 1500], spawner: {{kind: {0}-sheep, count: 3, spread: 300}}}}
"""


class RoomsCase(AdminCase):
    def setUp(self):
        super().setUp()
        self.clients = []
        self.scenes = [self.write(f"{name}.yaml", YARD.format(name)) for name in ("yard", "field")]

    def host(self, *arguments, rooms=8):
        self.open(*self.scenes, "--max-rooms", rooms, *arguments)

    def until(self, condition, what):
        """Waits, and keeps all the clients answering meanwhile."""
        def check():
            for client in self.clients:
                client.service()
            return condition()
        return self.server.wait_until(check, what)

    def connect(self, kind=RawClient, address=None):
        """An address other than loopback needs a server with --trust-proxy."""
        if address:
            client = RawBrowser(self.server.listening["web_port"], header=[
                f"X-Forwarded-For: {address}", "X-Forwarded-Proto: https"])
        else:
            client = kind(self.server.listening["web_port"] if issubclass(kind, RawBrowser)
                          else self.server.port)
        self.clients.append(client)
        return client

    def join(self, kind=RawClient, address=None, **hello):
        client = self.connect(kind, address).greet(**hello)
        self.assertEqual(outcome(client), "welcome")
        self.until(lambda: client.received("room") and (client.herder() or hello.get("spectator")),
                   "a room and a herder")
        return client

    def knock(self, kind=RawClient, address=None, **hello):
        """The answer to a greeting."""
        return outcome(self.connect(kind, address).greet(**hello))

    def leave(self, client):
        self.clients.remove(client)
        client.leave()

    def rooms(self):
        return {room["code"]: room for room in self.api("rooms")["rooms"]}

    def listing(self):
        return json.loads(harness.fetch(self.server.listening["web_port"], "GET", "/rooms")[1])

    def until_asleep(self, code):
        self.until(lambda: self.rooms()[code]["asleep"], "the room to sleep")


def info(client):
    return client.received("room")[-1]


def welcome(client):
    return client.received("welcome")[0]


def tick(client):
    return max(frame.tick for frame in client.received("frame"))
