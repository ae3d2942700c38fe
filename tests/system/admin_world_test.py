"""The admin API's view into a world: pauses, what came of an action, and the map."""

import collections
import random
import signal

import harness
from admin_case import AdminCase
from raw_client import RawClient

YARD = """
world: {size: [8000, 6000]}
kinds: {sheep: {flock: {}}, goat: {flock: {fear: 900}}}
sections: {shed: [{name: bale, at: [100, 100]}]}
actors:
  - {name: barn, at: [1000, 1000], spawner: {kind: sheep, count: 3, spread: 300}}
  - {name: billy, kind: goat, at: [7000, 1000], properties: {mood: "<b>cross"}}
  - {at: [4000, 3000], obstacle: {shape: rectangle, half_width: 300, half_height: 100}}
  - {at: [6000, 5000], obstacle: {shape: rectangle, half_width: 300, half_height: 100}}
  - {name: bell, at: [0, 0], trigger: {max_fires: 1, tasks: [{do: say, text: Dong}]}}
  - {name: clerk, at: [0, 0], script: clerk.lua}
"""
CLERK = "return {sulk = function() error('not today') end}"


class AdminWorldTest(AdminCase):
    def open_yard(self, *arguments):
        self.write("clerk.lua", CLERK)
        self.open(self.write("yard.yaml", YARD), *arguments)

    def outcome(self, number):
        return self.server.wait_until(
            lambda: (found := self.api(f"action?number={number}"))["state"] != "waiting" and found,
            "an outcome")

    def act(self, action, query=""):
        return self.outcome(self.api(f"do{query}", action)["number"])

    def saved(self):
        return max((path.name for path in self.folder.glob("state/checkpoint-*")), default="")

    def obstacles(self):
        return [one for one in self.api("map")["figures"] if "outline" in one]

    def test_a_pause_is_shown_and_its_lines_come_at_once_and_once_only(self):
        self.open_yard()
        player = RawClient(self.server.port).join()

        def lines():
            return [call.arguments[0].text for call in player.received("call")]

        self.api("pause", "")
        player.wait_until(lambda: any(one.paused for one in player.received("standing")), "a pause")
        self.api("do", {"do": "say", "text": "Tea"})
        self.assertEqual(self.act({"do": "say", "text": "Tea"})["state"], "done")
        player.wait_until(lambda: lines() == ["Tea"] * 2, "the lines")
        self.api("resume", "")
        self.api("do", {"do": "say", "text": "Tea"})
        self.api("do", {"do": "say", "text": "Play"})
        player.wait_until(lambda: "Play" in lines(), "the last line")
        self.assertEqual(lines(), ["Tea"] * 3 + ["Play"])
        self.assertFalse(player.received("standing")[-1].paused)

    def test_a_pause_outlasts_a_crash_and_so_does_its_end(self):
        self.open_yard("--state", "state", "--save-every", "1h")
        last = ""
        for call, is_paused in ("pause", True), ("resume", False):
            before = self.server.wait_until(lambda: self.saved() > last and self.saved(), "a start")
            self.api(call, "")
            self.server.wait_until(lambda: self.saved() > before, "a checkpoint")
            self.server.stop(signal.SIGKILL, None)
            last = self.saved()
            self.open_yard("--state", "state", "--save-every", "1h")
            self.assertEqual(self.api("status")["paused"], is_paused)

    def places(self):
        return [(one["x"], one["y"]) for one in self.obstacles()]

    def pause_and_move_a_crate(self):
        """Returns once that is on the disk."""
        self.server.wait_until(self.saved, "the first checkpoint")
        for call, body in ("pause", ""), (f"do?actor={self.obstacles()[0]['id']}",
                                          {"do": "move", "to": [2000, 4000]}):
            before = self.saved()
            self.api(call, body)
            self.server.wait_until(lambda: self.saved() > before, "a checkpoint")

    def test_an_action_that_waits_for_a_pause_outlasts_crashes_and_is_done_once(self):
        flags = "--state", "state", "--save-every", "1h"
        self.open_yard(*flags)
        self.pause_and_move_a_crate()
        for _ in range(2):
            self.server.stop(signal.SIGKILL, None)
            self.open_yard(*flags)
        self.assertEqual(self.places(), [(4000, 3000), (6000, 5000)])
        self.api("resume", "")
        self.assertEqual(self.outcome(1)["state"], "done")
        self.assertEqual(self.places(), [(2000, 4000), (6000, 5000)])
        self.server.stop()
        self.open_yard(*flags)
        self.assertEqual(self.api("do", {"do": "say", "text": "Tea"})["number"], 1)

    def test_a_restart_that_waits_for_a_pause_is_kept_but_a_line_is_not_said_again(self):
        self.open_yard("--state", "state")
        self.act({"do": "destroy"}, f"?actor={self.obstacles()[0]['id']}")
        self.api("pause", "")
        self.api("do", {"do": "say", "text": "Tea"})
        self.api("restart", "")
        for count in 2, 1:
            self.server.stop()
            self.open_yard("--state", "state")
            self.api("resume", "")
            self.assertEqual(self.api("do", {"do": "say", "text": "Play"})["number"], 1)
            self.outcome(1)
            self.assertEqual(len(self.obstacles()), count)
            self.act({"do": "destroy"}, f"?actor={self.obstacles()[0]['id']}")

    def test_an_action_that_waits_is_not_done_to_a_world_that_starts_afresh(self):
        self.open_yard("--state", "state", "--save-every", "1h")
        self.pause_and_move_a_crate()
        self.server.stop()
        self.open(self.write("yard.yaml", YARD.replace("8000", "9000")), "--state", "state")
        self.api("resume", "")
        self.act({"do": "stop", "actors": ["billy"]})
        self.assertEqual(self.places(), [(4000, 3000), (6000, 5000)])

    def test_ids_from_before_a_restart_reach_nobody(self):
        self.open_yard()
        RawClient(self.server.port).join(name="Troll")
        [troll], old = self.api("players")["players"], self.api("status")["instance"]
        crate = self.obstacles()[0]["id"]
        self.server.stop()
        self.open_yard()
        RawClient(self.server.port).join(name="Ann")
        self.api("kick", {"id": troll["id"]}, 400)
        self.assertEqual([one["name"] for one in self.api("players")["players"]], ["Ann"])
        refusal = self.api(f"do?actor={crate}&instance={old}", {"do": "destroy"}, 400)
        self.assertIn("restarted", refusal["error"])

    def test_only_what_happened_is_done(self):
        self.open_yard()
        for action, state, words in [
            ({"do": "fire", "actors": ["bell"]}, "done", ""),
            ({"do": "fire", "actors": ["bell"]}, "failed", "no fires left"),
            ({"do": "destroy", "actors": ["nobody"]}, "failed", "no actor matches"),
            ({"do": "spawn", "actors": ["billy"]}, "failed", "changes nothing"),
            ({"do": "stop", "actors": ["billy"]}, "done", ""),
            ({"do": "stop", "actors": ["billy"]}, "failed", "changes nothing"),
            ({"do": "end_round"}, "failed", "no round"),
            ({"do": "unload", "section": "shed"}, "failed", "not loaded"),
            ({"do": "load", "section": "shed"}, "done", ""),
            ({"do": "load", "section": "shed"}, "failed", "loaded already"),
            ({"do": "attach", "actors": ["bale"], "to": "nobody"}, "failed", "attach to"),
            ({"do": "call", "actors": ["clerk"], "function": "sing"}, "failed", "no function"),
            ({"do": "call", "actors": ["clerk"], "function": "sulk"}, "failed", "not today"),
            ({"do": "call", "actors": ["clerk"], "function": "sulk"}, "failed", "not today"),
            ({"do": "say", "text": "Soon", "delay": 60}, "started", ""),
            ({"do": "move", "actors": ["bale"], "to": [9, 9], "seconds": 60}, "started", ""),
        ]:
            with self.subTest(action):
                outcome = self.act(action)
                self.assertEqual(outcome["state"], state)
                self.assertIn(words, outcome["failure"] or "")

    def test_an_action_on_an_id_waits_out_a_pause_and_replays(self):
        self.open_yard("--record", "game.drover")
        first = self.obstacles()[0]["id"]
        self.api("pause", "")
        number = self.api(f"do?actor={first}", {"do": "move", "to": [2000, 4000]})["number"]
        self.assertEqual(self.api(f"action?number={number}")["state"], "waiting")
        self.api("resume", "")
        self.assertEqual(self.outcome(number)["actors"], 1)
        self.assertEqual(self.places(), [(2000, 4000), (6000, 5000)])
        self.act({"do": "destroy"}, f"?actor={first}")
        self.assertIn("has gone", self.act({"do": "destroy"}, f"?actor={first}")["failure"])
        self.server.stop()
        self.run_program("drover", "replay", "game.drover")

    def test_the_flocks_present_settings_follow_its_members(self):
        self.open_yard()

        def fear():
            return [(one["least"], one["most"], one["unit"])
                    for one in self.api("settings")["flock"] if one["key"] == "fear"]

        self.assertEqual(fear(), [(400, 900, "cm/s²")])
        self.act({"do": "destroy", "actors": ["billy"]})
        self.assertEqual(fear(), [(400, 400, "cm/s²")])
        self.assertEqual(self.act({"do": "set", "tag": "*", "flock": {"fear": 7}})["actors"], 3)
        self.assertEqual(fear(), [(7, 7, "cm/s²")])
        self.act({"do": "destroy", "spawned_by": "barn"})
        self.assertEqual(fear(), [])

    def test_an_actor_is_found_by_name_id_or_place(self):
        self.open_yard()
        self.api("pause", "")
        billy = self.api("actor?name=billy")["actor"]
        self.assertEqual((billy["kind"], billy["properties"]), ("goat", {"mood": "<b>cross"}))
        for query in f"id={billy['id']}", "x=7900&y=0":
            self.assertEqual(self.api(f"actor?{query}")["actor"]["name"], "billy")
        self.assertEqual(self.api("actor?name=barn.2")["actor"]["name"], "barn.2")
        for query in "name=barn.9", "name=", "name=bill", "id=77":
            self.assertIsNone(self.api(f"actor?{query}")["actor"])
        for call in "actor", "actor?id=x", "actor?x=1", "map?left=nan", "action?number=1":
            self.api(call, status=400)

    def test_the_map_of_a_large_flock_is_small_and_leaves_nobody_out(self):
        self.open(self.write("plain.yaml", """
            world: {size: [64000, 64000]}
            kinds: {sheep: {flock: {}}}
            actors: [{at: [32000, 32000], spawner: {kind: sheep, count: 5000, spread: 30000}}]
            """), "--trace", "trace", "--every", 1, "--threads", 1)
        self.api("pause", "")
        tick = self.server.wait_until(
            lambda: (now := self.api("status")["tick"]) == self.api("status")["tick"] and [now],
            "standing still")[0]
        dice = random.Random(1)
        boxes = [(dice.randrange(50000), dice.randrange(50000), 16000, 9000) for _ in range(5)]
        parts = [self.api("map?left={}&top={}&width={}&height={}".format(*box)) for box in boxes]
        whole = self.api("map")
        self.server.stop()
        sheep = [line for line in harness.read_trace(self.folder / "trace", "state")
                 if line["tick"] == tick and line.get("kind") == "sheep"]
        for (left, top, width, height), part in zip(boxes, parts):
            depths = {one["id"]: min(one["x"] - left, left + width - one["x"],
                                     one["y"] - top, top + height - one["y"]) for one in sheep}
            self.assertEqual({one for one in part["dots"][::5] if abs(depths[one]) > 0.01},
                             {one for one, depth in depths.items() if depth > 0.01})
        counts = collections.Counter((int(one["y"] / 400), int(one["x"] / 400)) for one in sheep)
        wrong = [digit for row, digits in enumerate(whole["density"])
                 for column, digit in enumerate(digits)
                 if int(digit, 36) != counts[row, column].bit_length()]
        self.assertEqual((whole["crowd"], "dots" in whole), (5000, False))
        self.assertLess(len(wrong), 10, "but for those that the trace rounds over a line")


if __name__ == "__main__":
    harness.main()
