"""Seeded levels for bots to try: a river with one bridge between the sheep and the pen, and rocks
and fences on both banks."""

import json
import math
import random

FLOCK = 60
SIZE = 12000
RIVER_WIDTH = 1000
BRIDGE_WIDTH = 600


def scatter(rng, taken, radius):
    """A spot for something this large, 3 m clear of all that is taken and of the river; or None."""
    for _ in range(200):
        at = [rng.randrange(radius, SIZE - radius) for _ in "xy"]
        if abs(at[0] - SIZE / 2) > RIVER_WIDTH / 2 + radius + 300 and all(
                math.dist(at, other) > radius + reach + 300 for other, reach in taken):
            taken.append((at, radius))
            return at
    return None


def level(seed):
    """The scene's text. The sheep start in the west, and the pen is in the east."""
    rng = random.Random(seed)
    bridge = rng.randrange(2000, SIZE - 2000)
    pen = [rng.randrange(9000, 9600), rng.randrange(2800, SIZE - 2800)]
    pasture = [rng.randrange(1800, 3000), rng.randrange(2000, SIZE - 2000)]
    start = [800, rng.randrange(800, SIZE - 800)]
    actors = [
        {"at": pen, "heading": rng.randrange(360),
         "pen": {"half_width": 1000, "half_height": 1000, "gate": "left", "gate_width": 1000}},
        {"at": pasture, "spawner": {"kind": "sheep", "count": FLOCK, "spread": 2000}},
        {"at": start, "player_start": {"spread": 300}},
    ]
    for top, bottom in (0, bridge - BRIDGE_WIDTH / 2), (bridge + BRIDGE_WIDTH / 2, SIZE):
        water = {"shape": "rectangle", "half_width": RIVER_WIDTH / 2,
                 "half_height": (bottom - top) / 2}
        actors.append({"at": [SIZE / 2, (top + bottom) / 2], "colour": "blue", "obstacle": water})
    taken = [(pen, 1600), (pasture, 1400), (start, 300), ([SIZE / 2, bridge], 800)]
    for _ in range(4):
        half = rng.randrange(600, 1300)
        points = [[-half, 0], [0, rng.randrange(-half // 2, half // 2)], [half, 0]]
        if at := scatter(rng, taken, half):
            actors.append({"at": at, "heading": rng.randrange(360),
                           "obstacle": {"shape": "fence", "points": points}})
    for _ in range(10):
        radius = rng.randrange(120, 400)
        if at := scatter(rng, taken, radius):
            actors.append({"at": at, "heading": rng.randrange(360), "obstacle": {
                "shape": "circle", "radius": radius, "sides": rng.randrange(5, 9)}})
    return json.dumps({"seed": seed, "world": {"size": [SIZE, SIZE]},
                       "kinds": {"sheep": {"flock": {"cruise_speed": 200}}}, "actors": actors,
                       "game": {"round_seconds": 600, "goal": 0.9}}, indent=1)
