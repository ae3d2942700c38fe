"""Clients that send too much, or what makes no sense. tests/bench has the time that they cost."""

import contextlib
import itertools
import random

import harness
from bots_case import main
from raw_client import RawBrowser, RawClient
from rude_case import RudeTest
from rude_clients import (ANSWER_ME, FRAGMENT, PING, UNRELIABLE, BareEnet, command,
                          connect_tcp, is_hung_up, packed, websocket_frame)

INPUT = packed(input={})


class OverEnet(RudeTest):
    def send_commands(self, rude, numbers, make_command):
        for first in numbers[::32]:
            rude.send(*(make_command(number % 65536) for number in range(first, first + 32)))

    def flood(self, rude, make_command):
        firsts = itertools.count(1, 6400)

        def send_more():
            first = next(firsts)
            self.send_commands(rude, range(first, first + 6400), make_command)
            return self.refusals()
        harness.wait_for(send_more, "a refusal")

    def assert_refused(self, reason):
        self.assertEqual(harness.wait_for(self.refusals, "a refusal"), {reason: 1})
        self.assert_memory_grew_less_than(4)

    def test_junk_costs_no_memory_and_no_line_in_the_log(self):
        self.open()
        junk, chance = BareEnet(self.server.port), random.Random(1)
        for _ in range(10):
            for _ in range(1000):
                junk.peer = chance.choice([0, 1, 0xFFF, chance.getrandbits(15)])
                junk.send(chance.randbytes(chance.choice([0, 1, 48, 1400, 5000])))
            self.assert_the_honest_play()
        self.assert_memory_grew_less_than(4)
        self.assertLessEqual({line["event"] for line in self.server.events()
                              if "batching is off" not in line["message"]},
                             {"listening", "join", "status", "slow", "slow_recovered"})

    def test_a_flood_of_valid_messages_is_cut_off(self):
        self.open()
        self.flood(BareEnet(self.server.port).connect().greet("Rude"),
                   lambda n: command(UNRELIABLE, 1, 0, "HH", n, len(INPUT)) + INPUT)
        self.assert_refused("flooding")

    def test_a_flood_that_only_enet_would_see_is_cut_off(self):
        self.open()
        self.flood(BareEnet(self.server.port).connect(),
                   lambda n: command(PING | ANSWER_ME, 0xFF, n))
        self.assert_refused("flooding")

    def test_empty_messages_cannot_pile_up_behind_one_that_never_comes(self):
        self.open()
        # Too few for their rate to be the offence.
        self.send_commands(BareEnet(self.server.port).connect(), range(1, 1200),
                           lambda n: command(UNRELIABLE, 1, 9, "HH", n, 0))
        self.assert_refused("flooding")

    def test_a_byte_cannot_claim_to_be_one_of_a_million_fragments(self):
        self.open()
        self.send_commands(
            BareEnet(self.server.port).connect(), range(2, 1000),
            lambda n: command(FRAGMENT, 0, n, "HHIIII", n, 1, 1 << 20, 0, 1, 0) + b"x")
        self.assert_refused("bad_message")

    def test_a_datagram_holds_no_more_commands_than_enet_would_put_in_it(self):
        self.open()
        BareEnet(self.server.port).connect().send(*[command(PING | ANSWER_ME, 0xFF, 2)] * 33)
        self.assert_refused("bad_message")


class OverWebSocket(RudeTest):
    def flood(self, frames, first=b""):
        rude = RawBrowser(self.web_port).join()
        rude.acknowledges = False
        rude.socket.sock.sendall(first)
        with contextlib.suppress(ConnectionError):
            harness.wait_for(lambda: rude.socket.sock.sendall(frames * 1000) or self.refusals(),
                             "a refusal")
        self.assertEqual(self.refusals(), {"flooding": 1})
        harness.wait_for(lambda: is_hung_up(rude.socket.sock), "being hung up on")

    def test_a_flood_of_valid_messages_is_cut_off(self):
        self.open()
        self.flood(websocket_frame(INPUT))

    def test_a_message_of_endless_empty_pieces_is_cut_off(self):
        self.open()
        self.flood(websocket_frame(b"", 0x00), first=websocket_frame(b"", 0x02))

    def test_what_was_held_up_may_come_all_at_once(self):
        self.open()
        late = RawBrowser(self.web_port).join()
        late.socket.sock.sendall(websocket_frame(INPUT) * 3000 + websocket_frame(packed(ping=7)))
        late.wait_until(lambda: late.received("pong") or late.received("goodbye"), "an answer")
        self.assertEqual(self.refusals(), {})


class Churning(RudeTest):
    def test_those_who_come_and_go_leave_nothing_behind(self):
        self.open()
        self.assert_the_honest_play()
        actors, descriptors = self.status()["actors"], self.server.descriptors()
        for wave in range(8):
            browsers = [RawBrowser(self.web_port).greet(name=f"{wave}.{i}") for i in range(20)]
            desktop = RawClient(self.server.port).greet(name=str(wave))
            harness.wait_for(lambda: self.status()["players"] == 23, "their joining")
            desktop.leave()
            for browser in browsers:
                browser.socket.send_close()
            harness.wait_for(lambda: self.status()["players"] == 2, "their leaving")
        harness.wait_for(lambda: self.status()["actors"] == actors, "their herders' going")
        harness.wait_for(lambda: self.server.descriptors() <= descriptors, "their sockets' closing")
        self.assert_memory_grew_less_than(8)

    def test_requests_for_pages_and_junk_leave_nothing_behind(self):
        self.open()
        descriptors, chance = self.server.descriptors(), random.Random(1)
        for port, _ in itertools.product([self.web_port, self.admin_port], range(100)):
            for data in (b"GET /game.js HTTP/1.1\r\n\r\n" * 20, b"GET /metrics HTTP/1.1\r\n\r\n",
                         b"POST /api/do HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}",
                         chance.randbytes(300)):
                connect_tcp(port, data).close()
            harness.fetch(port, "GET", "/")
        harness.wait_for(lambda: self.server.descriptors() <= descriptors, "their sockets' closing")
        self.assert_memory_grew_less_than(8)
        self.assertLessEqual({line["event"] for line in self.server.events()
                              if "batching is off" not in line["message"]},
                             {"listening", "join", "status", "slow", "slow_recovered"})


if __name__ == "__main__":
    main()
