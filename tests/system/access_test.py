"""Passwords and tickets, over real ENet."""

import hashlib
import hmac

import harness
from raw_client import RawClient

PASSWORD = "bäa ram ewe"


def challenge(client):
    client.greet()
    return client.wait_until(lambda: client.received("challenge"), "a challenge")[0].nonce


def answer(nonce, password=PASSWORD):
    return hmac.digest(password.encode(), nonce, hashlib.sha256)


class PasswordTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve(env={"DROVER_PASSWORD": PASSWORD})

    def assert_gets_nowhere(self, client, reason):
        self.assertEqual(client.ending(), reason)
        self.assertEqual([message.WhichOneof("body") for message in client.messages],
                         ["challenge", "goodbye"])

    def test_no_password_a_wrong_one_and_a_replayed_answer_get_nowhere(self):
        honest, empty, wrong, echo = (RawClient(self.server.port) for _ in range(4))
        overheard = answer(challenge(honest))
        ticket = honest.join(proof=overheard).received("welcome")[0].ticket
        challenge(empty)
        self.assert_gets_nowhere(empty.greet(ticket=ticket, team="x"), "password_needed")
        self.assert_gets_nowhere(wrong.greet(proof=answer(challenge(wrong), "baa")),
                                 "wrong_password")
        echo.greet(proof=overheard).greet(proof=overheard)
        self.assert_gets_nowhere(echo, "wrong_password")
        self.assertNotIn("ram ewe", self.server.stderr)

    def test_after_five_wrong_guesses_even_the_right_one_must_wait(self):
        clients = [RawClient(self.server.port) for _ in range(6)]
        nonces = [challenge(client) for client in clients]
        for client in clients[:5]:
            client.greet(proof=bytes(32))
        self.assert_gets_nowhere(clients[5].greet(proof=answer(nonces[5])), "too_many_guesses")

    def test_the_bots_can_answer(self):
        bots = self.start("drover-bots", self.server.address, "--password", PASSWORD)
        self.server.wait_for_event("join")
        bots.stop(status=None)
        run = self.run_program("drover-bots", self.server.address, "--password", "no", status=1)
        self.assertIn("password", run.stdout + run.stderr)


class TicketTest(harness.SystemTest):
    def test_a_ticket_takes_over_from_its_old_connection_even_on_a_full_server(self):
        server = self.serve("--max-players", 1)
        old = RawClient(server.port).join()
        herder = old.wait_until(old.herder, "a herder")
        ticket = old.received("welcome")[0].ticket
        self.assertEqual(RawClient(server.port).greet(ticket=ticket[::-1]).ending(), "full")
        new = RawClient(server.port).join(ticket=ticket)
        self.assertEqual(new.wait_until(new.herder, "a herder"), herder)
        self.assertEqual(old.ending(), "replaced")

    def test_leaving_on_purpose_ends_the_ticket(self):
        server = self.serve()
        old = RawClient(server.port).join()
        old.leave()
        server.wait_for_event("leave")
        new = RawClient(server.port).join(ticket=old.received("welcome")[0].ticket)
        self.assertFalse(new.received("welcome")[0].resumed)

    def test_a_player_whose_connection_drops_gets_the_same_herder_back(self):
        server = self.serve()
        old = RawClient(server.port).join()
        herder = old.wait_until(old.herder, "a herder")
        server.wait_for_event("leave")
        new = RawClient(server.port).join(ticket=old.received("welcome")[0].ticket)
        self.assertEqual(new.wait_until(new.herder, "a herder"), herder)


if __name__ == "__main__":
    harness.main()
