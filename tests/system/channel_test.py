"""Whom a server lets into the secure channel, or past it; and the server's own key."""

import stat
import time

import bots_case
from python_client.channel import Channel, new_key, spell
from python_client.cpace import CPace
from raw_client import RawBrowser, RawClient
from sealed_client import TOKEN_SECRET, SealedBrowser, SealedClient, make_token, outcome, refusal

EMPTY = "world: {size: [1000, 1000]}"
# On Curve25519, these have the orders 2, 4 and 8.
LOW_ORDER = [bytes(32), bytes([1]) + bytes(31),
             bytes.fromhex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800")]


class OverEnet(bots_case.BotsTest):
    plain, sealed = RawClient, SealedClient

    def port(self, server):
        return server.port

    def halfway(self, server, key=None):
        """A connection whose third Noise message is due, and that message."""
        client, channel = self.plain(self.port(server)), Channel(key or new_key())
        client.send(handshake=channel.write_handshake())
        [second] = client.wait_until(lambda: client.received("handshake"), "the server's key")
        channel.read_handshake(second)
        return client, channel.write_handshake()

    def test_a_bad_handshake_is_refused_by_name(self):
        server = self.serve_scene(EMPTY)
        clients = []
        for first in [*LOW_ORDER, b"", b"\x09" * 31, b"\x09" * 33]:
            clients.append(self.plain(self.port(server)))
            clients[-1].send(handshake=first)
        weak = new_key()
        weak.public._data = LOW_ORDER[2]
        self.assertEqual(spell(weak), LOW_ORDER[2].hex())
        _, anothers = self.halfway(server)
        for key, change in ((weak, bytes), (None, lambda third: third[:-1]),
                            (None, lambda third: third[::-1]), (None, lambda third: anothers)):
            client, third = self.halfway(server, key)
            client.send(handshake=change(third))
            clients.append(client)
        self.assertEqual([client.ending() for client in clients], ["bad_handshake"] * 10)

    def test_a_share_that_is_no_point_is_refused_by_name(self):
        server = self.serve_scene(EMPTY, "--password", "baa")
        for share in bytes(32), b"\xff" * 32, CPace("baa", b"").share[:31]:
            client = self.sealed(self.port(server)).greet(password="baa", share=share)
            self.assertEqual(client.ending(), "bad_handshake")

    def test_a_handshake_that_stops_halfway_is_refused_by_name(self):
        client, _ = self.halfway(self.serve_scene(EMPTY))
        self.assertRegex(refusal(client), "no_greeting: .*halfway")

    def test_a_password_of_any_length_is_proved_both_ways(self):
        for password in "b", "bää" * 60:
            server = self.serve_scene(EMPTY, "--password", password)
            self.assertEqual([outcome(self.sealed(self.port(server)).greet(password=given))
                              for given in (password, password + "a", "")],
                             ["welcome", "wrong_password", "password_needed"])

    def test_a_bad_token_is_refused_with_its_fault(self):
        server = self.serve_scene(EMPTY, "--token-secret", TOKEN_SECRET)
        header, _, signature = make_token().split(".")
        faults = [("", "needs a join token"), ("a.b.c", "not a JSON Web Token"),
                  (make_token(exp=time.time() - 5), "expired"), (make_token(exp=None), '"exp"'),
                  (make_token(nbf=time.time() + 3000), "not valid yet"),
                  (make_token(sub=None), '"sub"'), (make_token(None, "none"), "unsigned"),
                  (make_token(algorithm="HS512"), "another way"),
                  (make_token("another secret"), "secret"),
                  (f"{header}.{make_token(sub='root').split('.')[1]}.{signature}", "secret")]
        tries = [(kind(self.port(server)).greet(token=token), fault)
                 for token, fault in faults for kind in (self.sealed, self.plain)]
        for client, fault in tries:
            self.assertRegex(refusal(client), f"bad_token: .*{fault}")
        self.assertEqual(server.events("join"), [])

    def test_a_token_says_who_a_player_is(self):
        server = self.serve("derby", "--token-secret", TOKEN_SECRET)
        for kind in self.sealed, self.plain:
            kind(self.port(server)).join(token=make_token(sub="zoë", name="Zoë"), name="Mallory")
        server.wait_for_event("join", 2)
        self.assertEqual([(line["identity"], line["name"], line["encrypted"])
                          for line in server.events("join")],
                         [("zoë", "Zoë", True), ("zoë", "Zoë", False)])


class OverWebSocket(OverEnet):
    plain, sealed = RawBrowser, SealedBrowser

    def port(self, server):
        return server.listening["web_port"]


class PlainClients(bots_case.BotsTest):
    def test_behind_a_proxy_they_need_tls_or_the_hosts_leave(self):
        def tries(*flags):
            port = self.serve_scene(EMPTY, *flags).listening["web_port"]
            return [outcome(kind(port, header=["X-Forwarded-For: 192.0.2.1",
                                               f"X-Forwarded-Proto: {scheme}"]).greet())
                    for kind, scheme in ((RawBrowser, "http"), (RawBrowser, "https"),
                                         (SealedBrowser, "http"))]
        self.assertEqual(tries("--trust-proxy"), ["encryption_needed", "welcome", "welcome"])
        self.assertEqual(tries("--trust-proxy", "--allow-plain"), ["welcome"] * 3)

    def test_from_another_address_they_are_told_what_to_do(self):
        source = self.own_address()
        self.assertRegex(refusal(RawClient(self.serve_scene(EMPTY).port, source=source).greet()),
                         "encryption_needed: .*update.*allow plain")
        RawClient(self.serve_scene(EMPTY, "--allow-plain").port, source=source).join()


class ServerKey(bots_case.BotsTest):
    def key_of(self, *flags):
        server = self.serve(*flags, env={"XDG_STATE_HOME": str(self.folder / "home")}, umask=0)
        SealedClient(server.port).join(server_key=server.listening["key"])
        return server.stop().listening["key"]

    def test_it_lasts_and_is_for_its_user_alone(self):
        users, kept = self.key_of(), self.key_of("--state", "state")
        self.assertNotEqual(users, kept)
        self.assertEqual((self.key_of(), self.key_of("--state", "state")), (users, kept))
        for path in "home/drover/server.key", "state/server.key":
            self.assertEqual(stat.S_IMODE((self.folder / path).stat().st_mode), 0o600)

    def test_a_damaged_one_is_reported_and_left_alone(self):
        path = self.write("state/server.key", "half a key")
        path.chmod(0o600)
        run = self.run_program("drover", "serve", "--port", 0, "--state", "state", status=1)
        self.assertIn("state/server.key", run.stderr)
        self.assertEqual(path.read_text(), "half a key")


if __name__ == "__main__":
    bots_case.main()
