"""drover-bots against a real server: what its bots do and see, and how a run ends."""
# Labels: threads

import itertools
import math
import signal
import socket

import harness
from bots_case import PASTURE, BotsTest, main
from harness import read_trace, states_by_tick

PROMISED = ["connected", "failed", "dropped", "visible_mean", "bytes_per_client_s",
            "bytes_per_actor_s", "rtt_p99_ms", "tick_p99_ms", "late_ticks_percent"]

STILL_LIFE = """
world: {size: [9000, 9000]}
actors:
  - {name: cart, at: [1000, 1000], net: {cull_distance: 500},
     properties: {load: 2.5, label: 'a "cart"', open: true},
     children: [{name: lamp, at: [100, 0]}]}
  - {name: candle, at: [1000, 1200], net: {cull_distance: 500}}
  - {name: far, at: [4500, 4500], net: {cull_distance: 500}}
"""


def distance(a, b):
    return math.hypot(a["x"] - b["x"], a["y"] - b["y"])


class Seeing(BotsTest):
    def test_a_spectator_traces_the_actors_in_reach_each_within_12_cm(self):
        server = self.serve_scene(PASTURE, "--trace", "server.jsonl", "--every", 5)
        report = self.report_after(90, server.address, "--behaviour", "watch", "--at", "2500,3500")
        server.stop()
        truth = states_by_tick(read_trace(self.folder / "server.jsonl"))
        seen = states_by_tick(self.seen())

        for tick in sorted(seen)[3:]:
            reach = {id: distance(state, {"x": 2500, "y": 3500})
                     for id, state in truth[tick].items() if state["kind"] == "sheep"}
            self.assertLessEqual({id for id in reach if reach[id] < 1999}, set(seen[tick]), tick)
            self.assertLessEqual(set(seen[tick]), {id for id in reach if reach[id] < 2101}, tick)
            for id, state in seen[tick].items():
                self.assertLessEqual(distance(state, truth[tick][id]), 12)

        ticks = [line["tick"] for line in self.seen()]
        self.assertEqual(ticks, sorted(ticks))
        self.assertEqual({line["reason"] for line in self.seen("despawn")}, {"out_of_view"})
        mean = sum(map(len, seen.values())) / len(seen)
        self.assertAlmostEqual(report["visible_mean"], mean, delta=mean / 5)
        for name in PROMISED:
            self.assertIsInstance(report[name], (int, float), name)

    def test_a_state_line_has_what_the_servers_has_but_the_name(self):
        server = self.serve_scene(STILL_LIFE, "--trace", "server.jsonl", "--every", 5)
        self.report_after(10, server.address, "--behaviour", "watch", "--at", "1000,1000")
        server.stop()
        seen = states_by_tick(self.seen())
        truth = states_by_tick(read_trace(self.folder / "server.jsonl"))[max(seen)]
        self.assertEqual({truth[id].pop("name") for id in seen[max(seen)]},
                         {"cart", "lamp", "candle"})
        for id, state in seen[max(seen)].items():
            self.assertLess(distance(state, truth[id]), 2)
            self.assertEqual({**state, "x": 0, "y": 0}, {**truth[id], "x": 0, "y": 0})


class Behaving(BotsTest):
    def walked(self, behaviour):
        server = self.serve_scene("world: {size: [9000, 9000]}")
        self.report_after(45, server.address, "--behaviour", behaviour)
        states = self.seen("state")
        return sum(map(distance, states, states[1:]))

    def test_an_idle_bot_stands_still(self):
        self.assertEqual(self.walked("idle"), 0)

    def test_a_wandering_bot_moves(self):
        self.assertGreater(self.walked("wander"), 200)

    def test_a_herding_bot_pens_a_sheep_that_would_never_move_by_itself(self):
        server = self.serve_scene("""
world: {size: [9000, 6000]}
kinds: {sheep: {flock: {}}}
actors:
  - {at: [2000, 3000], pen: {half_width: 1500, half_height: 1500, gate: right}}
  - {at: [4200, 3000], kind: sheep}
  - {at: [6000, 3000], player_start: {spread: 0}}
""")
        bots = self.start_bots(server.address, every=0)
        left = bots.wait_until(lambda: self.seen("despawn"), "penning the sheep")
        self.assertEqual(left[0]["reason"], "destroyed")
        bots.stop()

    def test_many_bots_share_sockets_and_threads_and_all_leave(self):
        server = self.serve_scene(PASTURE, "--max-players", 120)
        bots = self.start_bots(server.address, "--bots", 120, "--threads", 2, "--behaviour", "idle",
                               every=0)
        server.wait_for_event("join", 120)
        bots.wait_until(lambda: len(self.seen("spawn")) >= 120, "seeing the other herders")
        report = bots.stop().json()
        self.assertEqual((report["connected"], report["failed"], report["dropped"]), (120, 0, 0))
        server.wait_for_event("leave", 120)

    def test_churning_bots_come_back_and_some_vanish_without_a_word(self):
        server = self.serve_scene("world: {size: [9000, 9000]}", "--max-players", 200)
        bots = self.start_bots(server.address, "--bots", 40, "--behaviour", "churn")
        server.wait_for_event("join", 120)
        report = bots.stop().json()
        self.assertEqual((report["connected"], report["failed"], report["dropped"]), (40, 0, 0))
        self.assertGreater(report["joins"], 60)
        # The server goes on holding the seats of those that vanished.
        seats = [{"join": 1, "leave": -1}.get(line["event"], 0) for line in server.events()]
        self.assertGreater(max(itertools.accumulate(seats)), 40)
        self.assertGreater(seats.count(-1), 20)

    def test_a_goodbye_gets_through_a_slow_link_while_others_come_and_go(self):
        server = self.serve_scene("world: {size: [9000, 9000]}", "--max-players", 200)
        self.start_bots(server.address, "--bots", 30, "--behaviour", "churn", "--latency", "1s")
        server.wait_for_event("leave", 40)
        # One in four vanishes on purpose, and is found out only later.
        self.assertLess(sum("reason" in line for line in server.events("leave")[:40]), 15)


class Ending(BotsTest):
    def silent_port(self):
        """A port of the test's own, on which nothing answers."""
        holder = socket.socket(type=socket.SOCK_DGRAM)
        self.addCleanup(holder.close)
        holder.bind(("127.0.0.1", harness.lasting_port()))
        return holder, holder.getsockname()[1]

    def assert_failure(self, bots, reason, *words):
        self.assertEqual([failure["reason"] for failure in bots.json()["failures"]], [reason])
        for word in (reason, *words):
            self.assertIn(word, bots.stderr)

    def test_a_run_ends_by_itself_with_a_table(self):
        server = self.serve_scene(PASTURE)
        bots = self.run_program("drover-bots", server.address, "--bots", 3, "--duration", "3s",
                                "--ramp", "500ms")
        self.assertRegex(bots.stdout, r"connected +3\n")
        self.assertRegex(bots.stdout, r"round trip, ms( +[\d.]+){4}\n")
        self.assertIn("(finished)", bots.stdout)

    def test_an_absent_server_is_tried_for_ten_seconds(self):
        _, port = self.silent_port()
        bots = self.start_bots(f"127.0.0.1:{port}", "--bots", 2).finish(1)
        self.assert_failure(bots, "no_answer", f"no answer from 127.0.0.1:{port}")
        self.assertEqual((bots.json()["connected"], bots.json()["failed"]), (0, 2))
        self.assertGreaterEqual(bots.json()["elapsed_s"], 10)
        self.assertIn("0/2 bots", bots.stderr)

    def test_a_short_run_against_an_absent_server_fails_too(self):
        _, port = self.silent_port()
        bots = self.start_bots(f"127.0.0.1:{port}", "--duration", 0.3).finish(1)
        self.assert_failure(bots, "no_answer")

    def test_a_name_that_cannot_be_found_gives_a_report(self):
        # The empty label is refused before any name server is asked.
        for more in [], ["--find-capacity"]:
            bots = self.start_bots("no..where", "--bots", 3, "--html", "page.html", *more).finish(1)
            self.assert_failure(bots, "no_such_host", "no..where")
            self.assertEqual((bots.json()["connected"], bots.json()["failed"]), (0, 3))
            self.assertIn("no_such_host", (self.folder / "page.html").read_text())
        self.assertRegex(self.run_program("drover-bots", "no..where", status=1).stdout,
                         r"failed +1\n")

    def test_a_server_that_starts_late_is_joined(self):
        holder, port = self.silent_port()
        bots = self.start_bots(f"127.0.0.1:{port}")
        holder.settimeout(harness.PATIENCE_SECONDS)
        for _ in range(3):
            holder.recv(4096)
        holder.close()
        self.start("drover", "serve", "--port", port)
        self.watch_ticks(bots, 5)
        self.assertEqual(bots.stop().json()["connected"], 1)

    def test_a_full_server_names_the_flag_to_raise(self):
        server = self.serve_scene(PASTURE, "--max-players", 2)
        bots = self.start_bots(server.address, "--bots", 5, "--duration", 3).finish(1)
        self.assert_failure(bots, "full", "--max-players")
        self.assertEqual((bots.json()["connected"], bots.json()["failed"]), (2, 3))

    def test_a_distant_crowd_that_takes_every_handshake_still_hears_that_the_server_is_full(self):
        server = self.serve_scene(PASTURE, "--max-players", 8)
        report = self.start_bots(server.address, "--bots", 240, "--behaviour", "idle",
                                 "--latency", "1s", "--duration", 10).finish(1).json()
        self.assertEqual(report["connected"], 8)
        self.assertGreater(sum(failure["failed"] for failure in report["failures"]
                               if failure["reason"] == "full"), 200, report["failures"])

    def test_a_password_is_needed_checked_and_taken_from_the_environment(self):
        server = self.serve_scene(PASTURE, "--password", "fleece")
        self.assert_failure(self.start_bots(server.address).finish(1), "password_needed")
        self.assert_failure(self.start_bots(server.address, "--password", "wool").finish(1),
                            "wrong_password")
        self.start("drover-bots", server.address, env={"DROVER_PASSWORD": "fleece"})
        server.wait_for_event("join")

    def lose_server(self, number, status):
        server = self.serve_scene(PASTURE)
        bots = self.start_bots(server.address, "--bots", 2)
        server.wait_for_event("join", 2)
        self.watch_ticks(bots, 10)
        server.stop(number, status)
        report = bots.finish(1).json()
        self.assertEqual((report["connected"], report["dropped"]), (2, 2))
        self.assertEqual(report["ending"], "no bots left")
        return bots

    def test_a_server_that_stops_says_so(self):
        self.assert_failure(self.lose_server(signal.SIGTERM, 0), "shutting_down")

    def test_a_server_that_dies_is_noticed(self):
        self.assert_failure(self.lose_server(signal.SIGKILL, None), "silent", "lost the connection")

    def test_bad_usage_is_refused_before_the_run(self):
        _, port = self.silent_port()
        address = f"127.0.0.1:{port}"
        for arguments, words in [
            (["127.0.0.1:99999"], "1 to 65535"),
            ([address, "--bots", 20001], "20000"),
            ([address, "--behaviour", "graze"], "wander"),
            ([address, "--at", "1,1"], "--behaviour watch"),
            ([address, "--ramp", 5, "--duration", 2], "longer than --ramp"),
            ([address, "--json", "--trace", "-"], "standard output"),
            ([address, "--require", "tick_p99<5"], 'did you mean "tick_p99_ms"'),
            ([address, "--require", "ghosts==0"], "--audit"),
            ([address, "--loss", 101], "100"),
            ([address, "--html", "no/such/page.html"], "no/such/page.html"),
            ([address, "--trace", "no/such/trace"], "no/such/trace"),
        ]:
            with self.subTest(arguments):
                bots = self.run_program("drover-bots", *arguments, status=2)
                self.assertIn(words, bots.stderr)
                self.assertEqual(bots.stdout, "")


if __name__ == "__main__":
    main()
