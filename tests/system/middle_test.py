"""What someone between a client and its server can learn or do. Each test runs on both carriers."""

import hmac
import signal

import bots_case
from python_client.channel import new_key
from python_client.cpace import CPace
from raw_client import FRAMES, RawBrowser, RawClient
from relay import FalseServer, Meddler, Relay, spoil
from schemas import wire
from sealed_client import TOKEN_SECRET, SealedBrowser, SealedClient, make_token, outcome

PASSWORD = "bäa ram ewe"
YARD = """
world: {size: [1000, 1000]}
actors:
  - at: [0, 0]
    trigger:
      after: 0.1
      tasks: [{do: say, text: Meet at dawn}, {do: back_to, step: 1, delay: 0.1}]
"""


class OverEnet(bots_case.BotsTest):
    transport, plain, sealed = "enet", RawClient, SealedClient

    def port(self, server):
        return server.listening["web_port" if self.transport == "ws" else "port"]

    def stand(self, relay):
        self.addCleanup(relay.front.close)
        return relay

    def connect(self, kind, relay):
        """Connecting waits for the relay, so that has to move meanwhile."""
        with relay.moving():
            return kind(relay.front.port)

    def bot_behind(self, relay, *arguments):
        return self.start_bots(relay.address, "--transport", self.transport, *arguments)

    def lure(self, *arguments):
        false = self.stand(FalseServer(self.transport))
        return false, self.bot_behind(false, *arguments)

    def assert_gives_up(self, false, bots, cause):
        false.wait_until(lambda: bots.popen.poll() is not None, "the bot to give up")
        false.step()
        self.assertEqual([one["reason"] for one in bots.finish(1).json()["failures"]], [cause])
        self.assertEqual([one for one in false.heard if one.HasField("input")], [])

    def tapped(self, kind):
        """Which of a player's secrets a tap finds."""
        server = self.serve_scene(YARD, "--token-secret", TOKEN_SECRET)
        tap = self.stand(Relay(self.transport, self.port(server)))
        token = make_token()
        client = self.connect(kind, tap).greet(name="Ada Lovelace", token=token)
        tap.wait_until(lambda: client.service() or client.herder(), "a herder")
        client.send(call={"actor": client.herder(), "name": "whisper"})
        client.send(ping=1)
        tap.wait_until(lambda: client.service() or (
            client.received("pong") and "dawn" in str(client.messages)), "a call each way")
        secrets = {"name": b"Ada Lovelace", "its call": b"whisper", "their call": b"Meet at dawn",
                   "ticket": client.received("welcome")[0].ticket,
                   "claims": token.split(".")[1].encode(), "signature": token[-40:].encode()}
        return {what for what, secret in secrets.items() if secret in b"".join(tap.up + tap.down)}

    def test_a_tap_finds_a_plain_clients_secrets_and_none_in_the_channel(self):
        self.assertEqual(self.tapped(self.plain),
                         {"name", "its call", "their call", "ticket", "claims", "signature"})
        self.assertEqual(self.tapped(self.sealed), set())

    def test_a_tap_finds_nothing_of_a_bots(self):
        server = self.serve_scene(YARD, "--token-secret", TOKEN_SECRET, "--password", PASSWORD)
        tap = self.stand(Relay(self.transport, self.port(server)))
        token = make_token(name="Ada Lovelace")
        self.bot_behind(tap, "--token", token, "--password", PASSWORD,
                        "--server-key", server.listening["key"])
        tap.wait_until(lambda: len(tap.down) > 20, "some play")
        [joined] = server.events("join")
        self.assertEqual((joined["name"], joined["identity"]), ("Ada Lovelace", "account-7"))
        for secret in ("Ada Lovelace", "Meet at dawn", PASSWORD, *token.split(".")):
            self.assertNotIn(secret.encode(), b"".join(tap.up + tap.down))

    def test_a_false_server_gets_one_guess_and_nothing_to_try_others_against(self):
        for guess in PASSWORD, "wrong":
            false, bots = self.lure("--password", PASSWORD)
            self.assertEqual(false.hello().proof, b"")
            cpace = CPace(guess, false.channel.hash)
            false.say(challenge={"share": cpace.share})
            answer = false.hello(2)
            # Its share commits it to a guess: no password enters the check after that.
            self.assertEqual(cpace.proofs(answer.share, as_server=True)[0] == answer.proof,
                             guess == PASSWORD)
        again = CPace(PASSWORD, false.channel.hash)
        self.assertNotEqual(again.proofs(answer.share, as_server=True)[0], answer.proof)
        false.say(welcome={"version": 1, "player": 1, "position_step": 16, "velocity_step": 1,
                           "proof": answer.proof})
        self.assert_gives_up(false, bots, "wrong_server")

    def test_a_false_server_cannot_leave_the_password_out(self):
        false, bots = self.lure("--password", PASSWORD)
        false.hello()
        false.say(welcome={"version": 1, "ticks_per_second": 30, "player": 1, "position_step": 16,
                           "velocity_step": 1})
        self.assert_gives_up(false, bots, "wrong_server")

    def test_a_false_server_cannot_ask_for_a_plain_clients_proof_or_choose_a_bad_point(self):
        nonce = bytes(range(32))
        for challenge in {"nonce": nonce}, {"share": bytes(32)}, {"share": b"\xff" * 32}:
            false, bots = self.lure("--password", PASSWORD)
            false.hello()
            false.say(challenge=challenge)
            self.assert_gives_up(false, bots, "bad_handshake")
            self.assertEqual([one.hello.proof for one in false.heard if one.hello.proof], [])

    def test_a_false_server_cannot_pass_a_password_on(self):
        server = self.serve_scene(YARD, "--password", PASSWORD)
        for kind in self.sealed, self.plain:
            false, _ = self.lure("--password", PASSWORD)
            false.hello()
            thief = kind(self.port(server)).greet()
            if kind is self.sealed:
                thief.greeting.answer = lambda share: None
            [challenge] = thief.wait_until(lambda: thief.received("challenge"), "a challenge")
            false.say(challenge={"nonce": challenge.nonce,
                                 "share": challenge.share or CPace("", b"").share})
            thief.send(hello=false.hello(2))
            self.assertEqual(thief.ending(), "wrong_password")

    def test_a_false_server_cannot_pass_a_token_on(self):
        server = self.serve_scene(YARD, "--token-secret", TOKEN_SECRET)
        token = make_token()
        false, _ = self.lure("--token", token)
        hello = false.hello()
        signed, _, signature = token.rpartition(".")
        self.assertEqual(hello.token, signed + ".")
        self.assertEqual(hello.token_proof,
                         hmac.digest(signature.encode(), false.channel.hash, "sha256"))
        self.assertNotIn(signature.encode(), hello.SerializeToString())
        for kind in self.sealed, self.plain:
            thief = kind(self.port(server)).greet(token_proof=hello.token_proof, token=hello.token)
            self.assertEqual(outcome(thief), "bad_token")

    def test_a_ticket_that_a_false_server_has_read_takes_no_seat(self):
        server = self.serve_scene(YARD, "--max-players", 1)
        key = new_key()
        ticket = self.sealed(self.port(server)).join(key=key).received("welcome")[0].ticket
        for kind in self.sealed, self.plain:
            self.assertEqual(outcome(kind(self.port(server)).greet(ticket=ticket)), "full")
        owner = self.sealed(self.port(server)).join(key=key, ticket=ticket)
        self.assertTrue(owner.received("welcome")[0].resumed)

    def test_a_client_that_was_given_a_key_tells_another_server_nothing(self):
        false, bots = self.lure("--server-key", "ab" * 32, "--token", make_token())
        self.assert_gives_up(false, bots, "wrong_server")
        self.assertEqual(len(false.up), 1)

    def test_a_bot_plays_on_among_forged_replayed_reordered_and_reflected_messages(self):
        server = self.serve_scene(bots_case.PASTURE, "--audit", "--password", PASSWORD)
        meddler = self.stand(Meddler(self.transport, self.port(server)))
        bots = self.bot_behind(meddler, "--audit", "--password", PASSWORD)
        meddler.wait_until(lambda: len(meddler.down) > 70 or bots.popen.poll(), "some play")
        self.assertEqual(server.events("leave") + server.events("refusal"), [])
        bots.popen.send_signal(signal.SIGINT)
        meddler.wait_until(lambda: bots.popen.poll() is not None, "the bot's report")
        report = bots.finish().json()
        self.assertEqual(report["audited"], 1)
        self.assertEqual([report[key] for key in ("dropped", "missing", "ghosts", "stale")],
                         [0] * 4)
        self.assertEqual(len(server.events("join")), 1)

    def test_the_server_acts_once_on_each_true_message_and_on_no_other(self):
        server = self.serve_scene(YARD)
        client = self.sealed(self.port(server)).join()

        def seal(reliable=False, **body):
            return client.greeting.channel.seal(wire.ClientMessage(**body).SerializeToString(),
                                                reliable)
        pings = {number: seal(ping=number) for number in (1, 2, 3, 4)}
        unsealed = wire.ClientMessage(leave=True).SerializeToString()
        for data in (*spoil(pings[4]), *spoil(seal(True, leave=True)), unsealed, b""):
            client.carry(data)
        for count, number in enumerate((3, 1, 2), 1):
            for data in pings[number], pings[number], pings[3]:
                client.carry(data, FRAMES)
            client.wait_until(lambda: len(client.received("pong")) >= count, "a pong")
            # Only two pings are answered in a tick.
            frames = len(client.received("frame"))
            client.wait_until(lambda: len(client.received("frame")) > frames, "the next tick")
        self.assertEqual(client.received("pong"), [3, 1, 2])

        # The true `leave` has been kept back, so this one comes out of order.
        client.send(leave=True)
        self.assertEqual(client.ending(), "stalled")
        back = self.sealed(self.port(server)).join(key=client.greeting.key,
                                                   ticket=client.received("welcome")[0].ticket)
        self.assertTrue(back.received("welcome")[0].resumed)


class OverWebSocket(OverEnet):
    transport, plain, sealed = "ws", RawBrowser, SealedBrowser


if __name__ == "__main__":
    bots_case.main()
