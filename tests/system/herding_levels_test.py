"""Bots try a designer's level: they find a way round what is in it, and share the work.

DROVER_HERDING_SEEDS=1-10 plays those generated levels, in place of the first three.
"""

import collections
import itertools
import json
import math
import os
import signal

import harness
from bots_case import BotsTest
from herding_levels import FLOCK, level

# The herder starts in a yard that opens away from the sheep, which cannot move.
YARD = """
world: {size: [9000, 6000]}
actors:
  - {at: [2400, 3000], player_start: {spread: 0}}
  - at: [2000, 3000]
    obstacle: {shape: fence, points: [[-900, -500], [900, -500], [900, 500], [-900, 500]]}
  - {at: [4500, 3000], flock: {fear: 0}}
  - {at: [8000, 3000], pen: {half_width: 500, half_height: 500, gate: left}}
"""

# A door slides over from the far gap, and shuts the one that is on the straight way.
DOOR = """
world: {size: [9000, 9000]}
kinds: {sheep: {flock: {cruise_speed: 200}}}
actors:
  - {at: [500, 2000], player_start: {}}
  - {at: [2000, 2000], spawner: {kind: sheep, count: 20, spread: 1000}}
  - {at: [4500, 0], obstacle: {shape: fence, points: [[0, 0], [0, 1600]]}}
  - {at: [4500, 0], obstacle: {shape: fence, points: [[0, 2400], [0, 6600]]}}
  - {at: [4500, 0], obstacle: {shape: fence, points: [[0, 7400], [0, 9000]]}}
  - {name: door, at: [4500, 7000], obstacle: {shape: fence, points: [[0, -450], [0, 450]]}}
  - {at: [7800, 2000], pen: {half_width: 700, half_height: 700, gate: left, gate_width: 1000}}
  - trigger: {after: 1, tasks: [{do: move, actors: [door], to: [4500, 2000], seconds: 3}]}
game: {}
"""


class HerdingLevelsTest(BotsTest):
    def play(self, scene, seconds, every=0):
        return self.simulate(self.write("level.yaml", scene), "--bots", 4, "--every", every,
                             "--threads", 1, "--duration", seconds)

    def penned_in_first_round(self, scene, seconds):
        first = itertools.takewhile(lambda line: line["event"] != "round_end",
                                    self.play(scene, seconds))
        return sum(line["event"] == "penned" for line in first)

    def test_four_bots_pen_nine_tenths_on_eight_levels_of_ten(self):
        first, last = map(int, os.environ.get("DROVER_HERDING_SEEDS", "1-3").split("-"))
        penned = {seed: self.penned_in_first_round(level(seed), 600)
                  for seed in range(first, last + 1)}
        print(f"penned of {FLOCK}, by seed: {penned}")
        won = sum(count >= 0.9 * FLOCK for count in penned.values())
        self.assertGreaterEqual(won, 0.8 * len(penned), penned)

    def test_bots_change_their_way_when_a_door_moves(self):
        self.assertGreaterEqual(self.penned_in_first_round(DOOR, 300), 18)

    def test_bots_do_not_stand_on_one_spot(self):
        trace = self.play(level(1), 60, every=30)
        spots = collections.defaultdict(list)
        for line in trace:
            if line["event"] == "state" and line.get("kind") == "herder":
                spots[line["tick"]].append((line["x"], line["y"]))
        gaps = [min(itertools.starmap(math.dist, itertools.combinations(four, 2)))
                for four in spots.values() if len(four) == 4]
        self.assertGreater(len(gaps), 50)
        self.assertLess(sum(gap < 100 for gap in gaps), 0.1 * len(gaps), gaps)

    def test_a_bot_on_the_network_finds_its_way_out_of_a_yard(self):
        bots = self.start_bots(self.serve_scene(YARD).address, "--bots", 1, "--behaviour", "herd")

        def is_out():
            path = self.folder / "bot.jsonl"
            lines = map(json.loads, path.read_text().split("\n")[:-1] if path.exists() else [])
            return any(line["event"] == "state" and line.get("kind") == "herder"
                       and line["x"] > 3500 for line in lines)
        bots.wait_until(is_out, "getting out of the yard")
        bots.stop(signal.SIGINT, 0)


if __name__ == "__main__":
    harness.main()
