"""One whole world ends in one state, whatever the compiler, the vector width and the threads.

The sanitized builds are clang's, so running this in every build holds them equal to gcc's. A change
to the rules or to what is saved changes the hash: pin the new one, and see that they all agree.
"""

# Labels: threads

import platform

import harness

PINNED_HASH = "935d00a1c45bfc16"

MAP = "type octile\nheight 8\nwidth 10\nmap\n" + "..........\n" * 5 + "...@@.....\n" * 3
SCENE = """
seed: 11
world: {map: {file: field.map, cell: 1000}}
kinds:
  sheep: {flock: {cruise_speed: 200}}
  lamb: {radius: 25, flock: {group: sheep, neighbour_radius: 400, rest_distance: 120}}
  goose: {flock: {fears: [ox], follows: [warden, ox]}}
  ox:
    radius: 110
    tags: [ox]
    flock: {neighbour_radius: 1300, rest_distance: 400, count_herders: true}
actors:
  - {at: [5200, 2500], spawner: {kind: sheep, count: 150, spread: 1800}}
  - {at: [4000, 3000], spawner: {kind: lamb, count: 80, spread: [3000, 2000]}}
  - {at: [2000, 2000], spawner: {kind: ox, count: 12, spread: 1500}}
  - {at: [2000, 5000], spawner: {kind: goose, count: 40, spread: 1800}}
  - {at: [8000, 2500], pen: {half_width: 1000, half_height: 1200, gate: left}}
  - {at: [5000, 4000], obstacle: {shape: circle, radius: 300, sides: 7}}
  - {at: [2500, 3500], obstacle: {shape: polygon, points: [[0, 0], [600, 0], [200, 200], [0, 700]]}}
  - {name: bar, at: [3000, 1500], obstacle: {shape: fence, points: [[-900, 0], [900, 0]]}}
  - {name: well, at: [6000, 7000], control_point: {}}
  - {at: [1000, 7000], tags: [warden], route: {points: [well]}}
  - trigger:
      after: 1
      tasks: [{do: move, actors: [bar], to: [5500, 2000], heading: 130, seconds: 6}]
game: {}
"""


class PinnedWorldTest(harness.SystemTest):
    def test_a_mixed_world_ends_with_the_pinned_hash(self):
        self.write("field.map", MAP)
        scene = self.write("mixed.yaml", SCENE)
        narrow = ["--simd", "sse2" if platform.machine() == "x86_64" else "scalar"]
        for flags in ["--simd", "scalar", "--threads", 1], narrow, ["--threads", 2]:
            result = self.run_program("drover", "simulate", scene, "--json", "--duration", 15,
                                      "--bots", 2, *flags).json()
            self.assertGreater(min(result["penned"], result["contacts"]), 0)
            self.assertEqual(result["hash"], PINNED_HASH, flags)


if __name__ == "__main__":
    harness.main()
