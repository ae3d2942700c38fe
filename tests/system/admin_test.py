"""The admin port: health, metrics, and the API."""

import math
import shutil
import signal
import subprocess
import threading

import harness
from admin_case import AdminCase
from raw_client import RawClient

PADDOCK = harness.SOURCE / "tests/fixtures/paddock.yaml"


class AdminTest(AdminCase):
    def newest(self):
        ticks = list(harness.states_by_tick(harness.read_trace(self.folder / "trace")).values())
        return {line.get("name"): line for line in ticks[-2].values()} if len(ticks) > 1 else {}

    def test_no_token_or_a_wrong_one_gets_nowhere(self):
        self.open("--admin-token", "sesame")
        self.assertNotIn("sesame", self.server.stderr)
        for header in None, "Bearer ", "Bearer sesam", "Bearer sesame2", "sesame", "Basic sesame":
            for method, path in ("GET", "/api/status"), ("POST", "/api/pause"), ("GET", "/api/x"):
                headers = {"Authorization": header} if header else {}
                response, _ = harness.fetch(self.port, method, path, None, headers)
                self.assertEqual(response.status, 401)
        self.server.listening["admin_token"] = "sesame"
        self.assertFalse(self.api("status")["paused"])

    def test_each_server_makes_a_token_of_its_own(self):
        tokens = {self.serve("--duration", 0).listening["admin_token"] for _ in range(2)}
        self.assertEqual([len(token) for token in tokens], [32, 32])

    def test_health_fails_while_ticks_stall(self):
        self.open()
        self.assertEqual(harness.fetch(self.port, "GET", "/healthz")[0].status, 200)
        self.server.popen.send_signal(signal.SIGSTOP)
        self.addCleanup(self.server.popen.send_signal, signal.SIGCONT)
        with self.assertRaises(TimeoutError):
            harness.fetch(self.port, "GET", "/healthz", patience_seconds=0.5)

    def test_health_is_503_while_ticks_crawl_and_recovers(self):
        scene = self.write("yard.yaml", "world: {size: [20000, 20000]}\n"
                           "kinds: {sheep: {flock: {}}}\nactors:\n  - at: [10000, 10000]\n"
                           "    spawner: {kind: sheep, count: 10000, spread: 9000}\n")
        self.open(scene, "--threads", 1, "--trace", "/dev/null", "--every", 1)
        hurry = threading.Event()

        def throttle():
            """A tick needs several of these turns, and so takes over a second."""
            while not hurry.wait(0.002):
                with self.server.suspended():
                    hurry.wait(0.4)

        def health():
            return harness.fetch(self.port, "GET", "/healthz")[0].status

        self.addCleanup(hurry.set)
        threading.Thread(target=throttle, daemon=True).start()
        self.server.wait_until(lambda: health() == 503, "failing")
        hurry.set()
        self.server.wait_until(lambda: health() == 200, "recovering")
        self.server.stop()

    def test_metrics_count_what_happened(self):
        self.open(PADDOCK, "--max-players", 1)
        player = RawClient(self.server.port).join(name='"} 1\\')
        RawClient(self.server.port).greet().ending()
        player.wait_until(player.herder, "a herder")
        metrics = self.metrics()
        self.assertEqual([metrics[f"drover_{name}"] for name in
                          ("players", "actors", 'refusals_total{reason="full"}')], [1, 10, 1])
        self.assertGreater(metrics["drover_sent_bytes_total"], 0)
        self.assertGreater(metrics['drover_tick_phase_seconds_total{phase="steer"}'], 0)

    def test_promtool_accepts_the_metrics(self):
        if not shutil.which("promtool"):
            self.skipTest("promtool is not installed")
        self.open()
        subprocess.run(["promtool", "check", "metrics"], check=True,
                       input=harness.fetch(self.port, "GET", "/metrics")[1])

    def test_a_kick_is_once_and_a_ban_outlasts_a_restart(self):
        self.open("--state", "state")
        ann = RawClient(self.server.port).join(name="<b>Ann")
        [listed] = self.api("players")["players"]
        self.assertEqual((listed["name"], listed["address"]), ("<b>Ann", "127.0.0.1"))
        self.api("kick", {"id": listed["id"]})
        self.assertEqual(ann.ending(), "kicked")
        ann = RawClient(self.server.port).join(ticket=ann.received("welcome")[0].ticket)
        self.assertFalse(ann.received("welcome")[0].resumed)

        self.assertEqual(self.api("ban", {"address": "127.0.0.1"}), {"bans": ["127.0.0.1"]})
        self.assertEqual(ann.ending(), "banned")
        self.server.stop()
        self.open("--state", "state")
        self.assertEqual(RawClient(self.server.port).ending(), "banned")
        self.api("unban", {"address": "127.0.0.1"})
        RawClient(self.server.port).join()

    def test_a_pause_stops_the_world_and_keeps_the_players(self):
        self.open()
        player = RawClient(self.server.port).join()
        self.api("pause", "")
        tick, frames = self.api("status")["tick"], len(player.received("frame"))
        player.wait_until(lambda: len(player.received("frame")) > frames + 10, "more frames")
        self.assertEqual(self.api("status")["tick"], tick)
        self.assertEqual(harness.fetch(self.port, "GET", "/healthz")[0].status, 200)
        self.api("resume", "")
        player.wait_until(lambda: self.api("status")["tick"] > tick, "more ticks")

    def test_those_who_come_and_go_during_a_pause_never_enter_the_world(self):
        self.open(PADDOCK, "--trace", "trace")
        self.api("pause", "")
        for _ in range(3):
            RawClient(self.server.port).join(name="Gone").leave()
        ticket = RawClient(self.server.port).join(name="Ada").received("welcome")[0].ticket
        stayer = RawClient(self.server.port).join(ticket=ticket)
        self.server.wait_until(lambda: self.api("status")["players"] == 1, "the others leaving")
        self.api("resume", "")
        stayer.wait_until(stayer.herder, "a herder")
        self.server.stop()
        trace = (self.folder / "trace").read_text()
        self.assertEqual(trace.count('"event":"join"'), 1)
        self.assertIn("Ada", trace)
        self.assertNotIn("Gone", trace)

    def test_one_who_joins_during_a_pause_sees_the_world_meanwhile(self):
        self.open(self.write("lone.yaml", "world: {size: [900, 900]}\n"
                                          "actors: [{at: [400, 400], flock: {}}]"))
        self.api("pause", "")
        player = RawClient(self.server.port).join()
        player.wait_until(lambda: any(frame.spawns for frame in player.received("frame")), "actors")
        self.assertFalse(player.herder())
        self.api("resume", "")
        player.wait_until(player.herder, "a herder")

    def test_actions_tuning_and_restarts_change_the_world_and_replay(self):
        traced = ["--every", 3, "--trace"]
        self.open(PADDOCK, "--record", "game.drover", *traced, "trace")
        self.api("do", {"do": "set", "actors": ["sign"], "properties": {"text": "Zoë's 🐑"}})
        self.assertEqual(self.api("flock", {"cruise_speed": 550}), {"tuned": 6})
        self.server.wait_until(lambda: any(math.hypot(line["vx"], line["vy"]) > 400
                                           for line in self.newest().values()), "speeding up")
        self.assertEqual(self.newest()["sign"]["properties"]["text"], "Zoë's 🐑")
        self.api("restart", "")
        self.server.wait_until(lambda: self.newest()["sign"]["properties"]["text"] == "Paddock",
                               "starting over")
        self.server.stop()
        self.run_program("drover", "replay", "game.drover", *traced, "replayed")
        self.assertTrue((self.folder / "trace").read_bytes() ==
                        (self.folder / "replayed").read_bytes())

    def test_tuning_reaches_members_with_no_name_and_nobody_else(self):
        self.open(self.write("yard.yaml", """
            world: {size: [90000, 90000]}
            kinds: {sheep: {flock: {}}}
            actors:
              - {kind: sheep, at: [20000, 20000], velocity: [10, 0]}
              - {at: [40000, 40000], spawner: {kind: sheep}}
              - {name: guard, at: [60000, 60000], max_speed: 300, route: {points: [post]}}
              - {name: post, at: [60000, 60000], control_point: {}}
            """), "--trace", "trace", "--every", 3)
        self.assertEqual(self.api("flock", {"cruise_speed": 300}), {"tuned": 2})

        def moving():
            ticks = harness.states_by_tick(harness.read_trace(self.folder / "trace"))
            return [line["kind"] for line in ticks[max(ticks)].values()
                    if math.hypot(line["vx"], line["vy"]) > 200]
        self.server.wait_until(lambda: moving() == ["sheep"] * 2, "speeding up")

    def test_a_mistake_comes_back_with_its_cause(self):
        self.open()
        for call, body, status, cause in [
            ("do", {"do": "destory", "tag": "x"}, 400, 'did you mean "destroy"'),
            ("do", {"do": "destroy"}, 400, "actors"),
            ("do", {"do": "wait", "seconds": 1}, 400, "only in a list"),
            ("do", {"do": "back_to", "step": 1}, 400, "list"),
            ("do", "", 400, "send an action"),
            ("do", "[" * 5000, 400, "32"),
            ("flock", {"cruise_sped": 1}, 400, 'did you mean "cruise_speed"'),
            ("kick", {"id": 99}, 400, "/api/players"),
            ("ban", "[1]", 400, "address"),
            ("pause", None, 405, "POST"),
            ("nothing", None, 404, "no such call"),
        ]:
            with self.subTest(call=call, cause=cause):
                self.assertIn(cause, self.api(call, body, status)["error"])
        self.assertIn(b"64 KiB", self.api("do", " " * 70000, 413))


if __name__ == "__main__":
    harness.main()
