"""Obstacles and walkers, as a scene's author meets them."""

import math
import re

import harness


class ObstaclesTest(harness.SystemTest):
    def test_the_manuals_guard_waits_at_the_gate_and_goes_on_when_it_opens(self):
        manual = (harness.SOURCE / "docs/obstacles.md").read_text()
        scene = self.write("gate.yaml", re.search(r"```yaml\n(.*?)```", manual, re.S)[1])
        trace = self.simulate(scene, "--duration", 20)
        guard = [line for line in trace if line.get("name") == "guard"]
        told = [(line["event"], line["point"]) for line in guard if "point" in line]
        self.assertEqual(told, [("go", "well"), ("blocked", "well"), ("arrive", "well")])
        places = {line["tick"]: (line["x"], line["y"]) for line in guard if "x" in line}
        self.assertLess(math.dist(places[270], (3000 - 10 - 50, 2000)), 2)
        self.assertLessEqual(math.dist(places[600], (5000, 2000)), 50.01)

    def test_walker_follows_a_corridor_of_its_own_width_through_a_map(self):
        rows = [".......", "@@@@@@.", ".......", ".@@@@@@", "......."]
        self.write("bends.map", "type octile\nheight 5\nwidth 7\nmap\n" + "\n".join(rows))
        scene = self.write("bends.yaml", """
            world: {map: {file: bends.map}}
            actors:
              - {name: exit, at: [650, 450], control_point: {}}
              - {at: [50, 50], route: {points: [exit]}}
        """.rstrip())
        trace = self.simulate(scene, "--duration", 10, "--every", 0)
        arrivals = [line["tick"] for line in trace if line["event"] == "arrive"]
        # Five straights and four quarter circles, less the point's reach, at 10 a tick.
        length = 550 + 100 + 500 + 100 + 550 + 2 * math.pi * 50 - 50
        # So tight a fit may cost it two ticks at each turn.
        self.assertGreaterEqual(arrivals[0], length / 10)
        self.assertLessEqual(arrivals[0], length / 10 + 4 * 2)

    def test_fenced_pen_cannot_also_be_an_obstacle(self):
        scene = self.write("both.yaml", """
            world: {size: [5000, 5000]}
            actors:
              - pen: {half_width: 900, half_height: 900, gate: left}
                obstacle: {shape: square, half_width: 100}
        """.rstrip())
        checked = self.run_program("drover", "check", scene, status=2)
        self.assertRegex(checked.stdout + checked.stderr, r"both.yaml:5:\d+: error: .*one outline")


if __name__ == "__main__":
    harness.main()
