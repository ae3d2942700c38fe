"""The limits of tokens, rooms, chat and votes, each met and passed, under a cap on memory."""

import contextlib
import json

import harness
from limits_case import MIB, WORLD, LimitsCase, repeated
from rooms_case import YARD, RoomsCase, info
from sealed_client import TOKEN_SECRET, SealedClient, make_token, outcome


class RoomLimitsTest(RoomsCase, LimitsCase):
    cap_bytes = 1024 * MIB  # the stacks of a busy server's threads count too

    def open(self, *arguments):
        super().open(*arguments, "--threads", 1, env={"MALLOC_ARENA_MAX": "1"},
                     preexec_fn=self.cap_memory)

    def greet(self, **hello):
        """A road: what the client is told, if it is refused."""
        client = self.connect(SealedClient).greet(**hello)
        return "" if outcome(client) == "welcome" else client.received("goodbye")[0].text

    def test_flags(self):
        def serve(*flags):
            run = self.run_program("drover", "serve", self.scenes[0], "--port", 0, "--threads", 1,
                                   "--duration", 0, *flags, status=None, preexec_fn=self.cap_memory)
            return run.stderr if run.popen.returncode else ""

        self.assert_limit(10000, "--max-rooms.* 10000", rooms=lambda n: serve("--max-rooms", n))
        self.assert_limit(4000, "--bots.* 4000", bots=lambda n: serve("--bots", n))
        self.assert_limit(20000, "--max-players.* 20000", seats=lambda n: serve("--max-players", n))

    def test_the_headers_of_a_request(self):
        self.host()

        def status(size):
            with contextlib.suppress(ConnectionError):
                return harness.fetch(self.server.listening["web_port"], "GET", "/rooms",
                                     headers={"Cookie": "x" * size})[0].status

        self.assertEqual(status((16 << 10) - 100), 200)
        self.assertNotEqual(status(16 << 10), 200)

    def map_of(self, count, actors="", *flags):
        """The admin's map, once it has so many actors."""
        self.scenes = [self.write("yard.yaml", WORLD + f"actors: [{actors}]")]
        self.host("--max-players", 300, *flags)
        answer = self.until(lambda: len((got := self.api("map"))["figures"]) + got["crowd"] == count
                            and got, "all the actors")
        self.server.stop()
        return answer

    def test_what_the_admins_map_draws_in_full(self):
        square = "{at: [1#, 50], obstacle: {shape: square, half_width: 1}}"
        for name, most, road in [("outlines", 500, lambda n: self.map_of(n, repeated(square, n))),
                                 ("herders", 200, lambda n: self.map_of(n, "", "--bots", n)),
                                 ("others", 200, lambda n: self.map_of(n, repeated("{}", n)))]:
            with self.subTest(name):
                self.assertEqual([len(road(n)["figures"]) for n in (most, most + 1)], [most, most])

    def test_the_admins_map_draws_no_more_outlines_once_they_have_8000_corners(self):
        def polygon(corners):
            points = [[i, i * i / 100] for i in range(corners)]
            return f"{{obstacle: {{shape: polygon, points: {points}}}}}"

        for corners, drawn in (7999, 9), (8000, 8):
            actors = ", ".join(map(polygon, [1000] * 7 + [corners - 7000, 3]))
            self.assertEqual(len(self.map_of(9, actors)["figures"]), drawn)

    def test_the_admins_map_shows_2000_bodies_and_the_density_of_more(self):
        sheep = "{at: [9000, #.5], flock: {}}"
        within, beyond = (self.map_of(n, repeated(sheep, n)) for n in (2000, 2001))
        self.assertEqual((len(within["dots"][::5]), "density" in within), (2000, False))
        self.assertEqual(("dots" in beyond, "density" in beyond), (False, True))

    def test_an_address_may_have_two_rooms_however_few_its_connections(self):
        self.host("--trust-proxy", "--max-per-address", 4)
        for _ in range(2):
            self.join(address="192.0.2.1", open={})
        self.assertEqual(self.knock(address="192.0.2.1", open={}), "too_many_rooms")

    def test_an_identity(self):
        self.host("--token-secret", TOKEN_SECRET)
        self.assert_limit(255, '"sub" is at most 255 bytes',
                          token=lambda n: self.greet(token=make_token(sub="x" * n)))
        self.assert_limit(255, "400 .*identity",
                          ban=lambda n: self.post("ban", json.dumps({"identity": "y" * n})))

    def test_a_token_fits_beside_the_longest_name_and_password(self):
        self.host("--token-secret", TOKEN_SECRET, "--password", "p" * 999)
        tokens = (make_token(exp=2**32, more="x" * n) for n in range(500, 700))
        by_size = {len(token): token for token in tokens}

        def play(size):
            self.write("tokens.txt", by_size[size])
            run = self.run_program("drover-bots", self.server.address, "--tokens", "tokens.txt",
                                   "--password", "p" * 999, "--duration", 0.2, status=None)
            return run.stderr if run.popen.returncode else ""

        self.assert_limit(900, "tokens.txt:1: .*limit of 900 bytes", bots=play)
        self.assertEqual(self.greet(token=by_size[900], name="n" * 64, password="p" * 999), "")

    def test_bots_in_a_room(self):
        self.host()
        self.assert_limit(16, "(at most|up to) 16",
                          visitor=lambda n: self.greet(open={"bots": n}),
                          host=lambda n: self.post("rooms", f'{{"scene": "yard", "bots": {n}}}'))
        leader = self.join(open={})
        leader.send(room_command={"bots": 17})
        self.until(lambda: info(leader).bots, "the bots")
        self.assertEqual(info(leader).bots, 16)

    def test_new_rooms_from_one_address(self):
        self.host("--trust-proxy", "--max-per-address", 100, rooms=30)
        answers = []
        self.until(lambda: answers.append(self.knock(address="192.0.2.1", open={})) or
                   answers[-1] != "welcome", "the limit")
        # One more is allowed every 10 s, so a slow machine may get a few.
        self.assertIn(len(answers) - 1, range(10, 14))
        self.assertEqual(answers[-1], "too_many_rooms")
        self.assertEqual(self.knock(address="192.0.2.2", open={}), "welcome")

    def test_rooms_in_the_public_list(self):
        self.host(rooms=1001)
        for count in range(2, 1002):
            self.api("rooms", {"scene": "yard", "listed": True})
            if count >= 1000:
                self.assertEqual(len(self.listing()["rooms"]), 1000)
        self.assertRegex(self.post("rooms", '{"scene": "yard"}'), "--max-rooms")

    def test_a_room_is_named_after_any_number_of_parameters_or_the_call_is_refused(self):
        self.host()
        code = self.api("rooms", {"scene": "yard"})["code"]
        self.api(f"pause?{'a=1&' * 40}room={code}", "")
        with contextlib.suppress(ConnectionError):
            self.assertTrue(self.post(f"pause?{'a=1&' * 400}room={code}", ""))
        self.until(lambda: self.rooms()[code]["paused"], "the pause")
        self.assertFalse(self.rooms()["main"]["paused"])

    def test_outcomes_of_actions_that_are_kept(self):
        self.host()

        def act(count):
            last = [self.api("do", {"do": "say", "text": "a"}) for _ in range(count)][-1]
            self.until(lambda: self.api(f"action?number={last['number']}")["state"] == "done", "it")

        act(1024)
        self.api("action?number=1")
        act(1)
        self.assertIn("no recent action", self.api("action?number=1", status=400)["error"])
        self.api("action?number=2")

    def test_a_line_of_chat(self):
        self.host()

        def say(size):
            client = self.join(features=["chat"])
            client.send(chat="x" * size)
            self.until(lambda: client.received("goodbye") or any(
                len(line.text) == size for chat in client.received("chat") for line in chat.lines),
                "an answer")
            return "".join(goodbye.text for goodbye in client.received("goodbye"))

        self.assert_limit(256, "256 bytes", line=say)

    def test_scenes_in_a_vote(self):
        for count in 8, 9:
            self.clients.clear()
            self.scenes = [self.write(f"s{i}.yaml", YARD.format(f"s{i}")) for i in range(count)]
            self.host()
            voter = self.join(features=["vote"])
            self.api("do", {"do": "end_round"})
            self.until(lambda: any(one.candidates for one in voter.received("ballot")), "a vote")
            self.assertEqual([one.scene for one in voter.received("ballot")[-1].candidates],
                             [f"s{i}" for i in range(8)])
            self.server.stop()


if __name__ == "__main__":
    harness.main()
