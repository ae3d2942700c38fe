"""Clients that take a place and then do nothing, and readers of the server's output that stop."""

import contextlib
import json
import os
import resource
import socket

import harness
from bots_case import main
from raw_client import RawBrowser, RawClient
from rude_case import RudeTest
from rude_clients import NO_PEER, BareEnet, connect_tcp, is_hung_up

SPARE_PEERS, SPARE_PEERS_PER_ADDRESS = 192, 16


class OverEnet(RudeTest):
    def count_answered_knocks(self, rude):
        with self.server.suspended():
            for number in range(300):
                rude.knock(number)
        self.assert_the_honest_play()
        # An answer ends with the number of its knock.
        return len({answer[44:] for answer in iter(rude.receive, b"") if len(answer) == 48})

    def test_one_address_can_leave_only_a_few_handshakes_half_open(self):
        self.open("--max-per-address", 2)
        rude = BareEnet(self.server.port, self.own_address())
        self.assertEqual(self.count_answered_knocks(rude), 2 + SPARE_PEERS_PER_ADDRESS)
        RawClient(self.server.port).join()

    def test_half_open_handshakes_that_take_every_place_lose_them(self):
        """How soon, here and in a crowd, is counted in ticks by the test gateway/gateway."""
        self.open("--max-players", 3)
        self.assertEqual(self.count_answered_knocks(BareEnet(self.server.port)), 2 + SPARE_PEERS)
        BareEnet(self.server.port).connect()
        RawClient(self.server.port).join()
        self.assertEqual(self.server.events("refusal"), [])

    def test_a_newcomer_does_not_inherit_the_deadline_of_the_place_that_it_takes(self):
        self.open("--max-players", 3)
        rude, knocked_at, lives = BareEnet(self.server.port), [], []

        def knock_and_listen():
            """Each place is asked for again as soon as it is free."""
            tick = self.status()["tick"]
            for _ in range(10 if knocked_at else 200):
                rude.knock(len(knocked_at), padding=8)
                knocked_at.append(tick)
            dismissed = [int.from_bytes(answer[:2], "big") & NO_PEER
                         for answer in iter(rude.receive, b"") if len(answer) < 48]
            tick = self.status()["tick"]
            lives.extend(tick - knocked_at[number] for number in dismissed if number >= 200)
            return len(lives) > 20
        harness.wait_for(knock_and_listen, "dismissals")
        self.assertGreaterEqual(min(lives), 15)

    def test_those_who_say_nothing_give_way_in_a_crowd(self):
        self.open("--max-players", 3)
        silent = [BareEnet(self.server.port) for _ in range(150)]
        for one in silent:
            one.knock()
        for one in silent:
            one.connect()
        self.assertEqual(list(harness.wait_for(self.refusals, "their refusal")), ["no_greeting"])
        RawClient(self.server.port).join()
        self.assert_memory_grew_less_than(4)

    def test_one_who_acknowledges_nothing_at_all_is_dropped(self):
        self.open()
        gone = RawClient(self.server.port).join()
        self.assertIn(self.server.wait_for_event("leave").get("reason"), (None, "stalled"))
        gone.leave()
        self.assert_memory_grew_less_than(4)


class OverTcp(RudeTest):
    def test_a_request_has_one_deadline_however_it_trickles_in(self):
        self.open()
        head, body = b"GET / HTTP/1.1\r\nX: ", b"POST / HTTP/1.1\r\nContent-Length: 60000\r\n\r\n"
        ports = self.web_port, self.admin_port
        stalled = [self.keep(connect_tcp(port, data))
                   for port in ports for data in (b"", head, body)]
        trickling = [self.keep(connect_tcp(port, data)) for port in ports for data in (head, body)]

        def trickle():
            for opened in trickling:
                with contextlib.suppress(ConnectionError):
                    opened.send(b"x")
            return all(map(is_hung_up, stalled + trickling))
        harness.wait_for(trickle, "being hung up on")

    def test_silent_connections_do_not_keep_a_probe_from_the_admin_port(self):
        self.open()
        descriptors = self.server.descriptors()
        silent = [self.keep(connect_tcp(self.admin_port)) for _ in range(300)]
        self.assertEqual(harness.fetch(self.admin_port, "GET", "/metrics")[0].status, 200)
        harness.wait_for(lambda: all(map(is_hung_up, silent[:300 - 256])), "the oldest's going")
        self.assertLessEqual(self.server.descriptors(), descriptors + 256)

    def test_silent_connections_keep_out_no_browser_and_no_checkpoint(self):
        self.open("--state", "state", "--save-every", 0.1,
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128)))
        for _ in range(200):
            self.keep(connect_tcp(self.web_port))
        RawBrowser(self.web_port).join()
        saved = set(os.listdir(self.folder / "state"))
        harness.wait_for(lambda: len(set(os.listdir(self.folder / "state")) - saved) > 1, "saves")
        self.assertEqual(self.server.events("save_failed"), [])

    def test_a_browser_that_stops_reading_is_dropped_even_if_it_talks_on(self):
        self.open()
        deaf = RawBrowser(self.web_port, sockopt=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)])
        deaf.join().wait_until(lambda: len(deaf.received("frame")) > 3, "acknowledging")
        harness.wait_for(lambda: deaf.send(input={}) or deaf.send(ping=1) or self.refusals(),
                         "a refusal")
        self.assertEqual(self.refusals(), {"stalled": 1})
        self.assert_memory_grew_less_than(4)


class OfTheLog(harness.SystemTest):
    def test_a_reader_who_stops_stops_nothing_and_is_told_what_was_lost(self):
        reading, writing = os.pipe()
        server = self.start("drover", "serve", "--port", 0, "--log", "json", "--admin-token", "t",
                            stderr=writing)
        os.close(writing)
        log = open(reading)
        self.addCleanup(log.close)
        lines = map(json.loads, log)
        listening = next(line for line in lines if line["event"] == "listening")

        def call(padding):
            """The log repeats a call's body."""
            answer = harness.fetch(listening["admin_port"], "POST", "/api/resume",
                                   json.dumps({"x": padding}), {"Authorization": "Bearer t"})
            self.assertEqual(answer[0].status, 200)
        for _ in range(400):
            call("x" * 4000)
        RawClient(listening["port"]).join().leave()

        kept = 0
        while "were lost" not in (line := next(lines))["message"]:
            kept += line["event"] == "admin"
        self.assertTrue(250 < kept < 400 <= kept + int(line["message"].split()[0]), (kept, line))

        for _ in range(40):
            call("x" * 4000)
        server.stop()


if __name__ == "__main__":
    main()
