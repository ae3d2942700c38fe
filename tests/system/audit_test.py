"""drover-bots --audit finds each kind of fault that is planted, and none that is not."""

import signal

from bots_case import PASTURE, BotsTest, main
from middlemen import Forwarder, Tamperer

SEAL_BYTES = 19

# Each actor takes a different way through the rules of relevancy or the throttle.
RULES = PASTURE + """
  - {name: beacon, at: [100, 100], net: {always_relevant: true, cull_distance: 1}, hidden: true}
  - {name: secret, at: [3000, 3000], net: {owner_only: true}, children: [{at: [50, 0]}]}
  - {name: unseen, at: [3000, 3000], hidden: true}
  - {name: mast, at: [3000, 2000], children: [{at: [2900, 0], net: {cull_distance: 1}}]}
  - {name: safe, at: [3000, 3000], properties: {code: 7}, net: {owner_properties: [code]}}
  - {at: [500, 3000], pen: {half_width: 400, half_height: 2000, gate: top},
     net: {always_relevant: false, cull_distance: 1000}}
  - {name: slow, at: [3000, 3000], properties: {lit: false},
     net: {update_rate: 0.25, min_update_rate: 0.25}}
  - {name: blinker, at: [3000, 3000], properties: {lit: false}}
  - trigger:
      after: 0.5
      tasks:
        - {do: set, actors: [slow, blinker], properties: {lit: true}, delay: 0.1}
        - {do: set, actors: [blinker], properties: {lit: false}, delay: 0.1}
        - {do: back_to, step: 1}
    at: [0, 0]
"""

# Nothing moves. A player who comes near sets off the changes, so that no test can be too late.
STAGE = """
world: {size: [3000, 3000]}
actors:
  - {name: post, at: [500, 500]}
  - {name: candle, at: [600, 500]}
  - {name: sign, at: [700, 500], properties: {says: open}}
  - {at: [1500, 1500], player_start: {spread: 0}, hidden: true}
  - at: [1500, 1500]
    trigger:
      radius: 500
      tasks:
        - {do: destroy, actors: [candle], delay: 0.7}
        - {do: set, actors: [sign], properties: {says: shut}}
"""


def faults(report):
    return {name: report[name] for name in ("missing", "ghosts", "stale")}


class Honest(BotsTest):
    def test_a_sound_server_has_no_fault(self):
        server = self.serve_scene(RULES, "--audit")
        runs = [self.start("drover-bots", server.address, "--json", "--audit", "--bots", 3,
                           "--behaviour", behaviour) for behaviour in ("herd", "watch")]
        reports = [self.report_after(120, server.address, "--audit", "--behaviour", "wander"),
                   *(run.stop().json() for run in runs)]
        for report in reports:
            self.assertEqual(report["audited"], report["connected"])
            self.assertEqual(faults(report), {"missing": 0, "ghosts": 0, "stale": 0})
            self.assertTrue(1 < report["error_p99_cm"] <= 12, report)

    def test_a_bad_network_delays_the_truth_but_makes_no_fault(self):
        server = self.serve_scene(RULES, "--audit")
        report = self.report_after(150, server.address, "--audit", "--bots", 4, "--loss", 5,
                                   "--duplicate", 10, "--latency", "150ms", "--jitter", "20ms")
        self.assertEqual(faults(report), {"missing": 0, "ghosts": 0, "stale": 0})
        self.assertLessEqual(report["error_p90_cm"], 12)
        self.assertGreaterEqual(report["rtt_p50_ms"], 130)
        self.assertGreaterEqual(report["input_p50_ms"], 130)
        self.assertGreaterEqual(report["join_p50_ms"], 260)
        self.assertGreaterEqual(report["gap_p99_ms"], 50)

    def test_every_bot_gets_in_over_the_worst_network(self):
        server = self.serve_scene(PASTURE, "--audit")
        bots = self.start_bots(server.address, "--audit", "--bots", 20, "--behaviour", "idle",
                               "--loss", 25, "--duplicate", 25, "--latency", 1, "--jitter", 0.1)
        server.wait_for_event("join", 20)
        self.watch_ticks(bots, 90)
        report = bots.stop().json()
        self.assertEqual(faults(report), {"missing": 0, "ghosts": 0, "stale": 0})
        self.assertGreater(report["join_p50_ms"], 1800)

    def test_a_server_without_the_flag_refuses(self):
        server = self.serve_scene(PASTURE)
        bots = self.start_bots(server.address, "--audit").finish(1)
        self.assertEqual(bots.json()["failures"][0]["reason"], "audit_off")
        self.assertIn("--audit", bots.stderr)
        self.assertIsNone(bots.json()["missing"])


class Planted(BotsTest):
    def audit_through(self, edit):
        tamperer = Tamperer(self.serve_scene(STAGE, "--audit").port, edit)
        self.addCleanup(tamperer.close)
        return self.report_after(135, tamperer.address, "--audit", "--behaviour", "idle")

    def test_a_despawn_that_is_withheld_is_a_ghost(self):
        report = self.audit_through(lambda frame: frame.ClearField("despawns"))
        self.assertEqual(faults(report), {"missing": 0, "ghosts": 1, "stale": 0})

    def test_a_despawn_that_is_made_up_is_a_missing_actor(self):
        posts = []

        def despawn_the_post(frame):
            if posts and not frame.spawns:
                frame.despawns.append(posts.pop() * 8)
            posts.extend(handle for handle, slot in zip(frame.spawns[::4], frame.spawns[1::4])
                         if slot == 0)
        self.assertEqual(faults(self.audit_through(despawn_the_post)),
                         {"missing": 1, "ghosts": 0, "stale": 0})

    def test_a_change_that_is_withheld_is_a_stale_property(self):
        def keep_the_sign_open(frame):
            for details in frame.details:
                for entry in details.properties:
                    if entry.value.text == "shut":
                        entry.value.text = "open"
        self.assertEqual(faults(self.audit_through(keep_the_sign_open)),
                         {"missing": 0, "ghosts": 0, "stale": 1})

    def test_a_shifted_move_is_a_position_error(self):
        def shift(frame):
            frame.origin_x += 100
            for x in range(2, len(frame.poses), 8):
                frame.poses[x] += 100 * 16
        report = self.audit_through(shift)
        self.assertGreater(report["error_p99_cm"], 50)
        self.assertEqual(faults(report), {"missing": 0, "ghosts": 0, "stale": 0})


class Counting(BotsTest):
    def count(self, *arguments):
        counter = Forwarder(self.serve_scene(PASTURE, "--audit").port)
        self.addCleanup(counter.close)
        bots = self.start_bots(counter.address, "--behaviour", "watch", "--bots", 2, *arguments)
        self.watch_ticks(bots, 60)
        # With nothing more on its way, the two counts are of the same datagrams.
        counter.close()
        return bots.stop(signal.SIGINT, None).json(), counter.bytes

    def test_bytes_equal_a_count_at_the_socket(self):
        report, counted = self.count()
        self.assertEqual(report["bytes"] + report["probe_bytes"], counted)
        kinds = {name: value for name, value in report.items()
                 if name.endswith("_bytes_per_client_s")}
        self.assertAlmostEqual(sum(kinds.values()), report["bytes_per_client_s"], delta=0.1)
        for kind in ("motion", "spawns", "properties", "framing", "transport"):
            self.assertGreater(kinds[f"{kind}_bytes_per_client_s"], 0, kind)

    def test_the_truth_stays_out_of_the_traffic_figures(self):
        report, counted = self.count("--audit")
        self.assertEqual(report["bytes"] + report["probe_bytes"], counted)
        # The truth weighs more than the frames, so any of it would swamp the headers' share.
        self.assertGreater(report["probe_bytes"], report["bytes"])
        self.assertLess(report["transport_bytes_per_client_s"], 30 * (20 + SEAL_BYTES))


if __name__ == "__main__":
    main()
