"""The server's bots find the gate of a pen, whichever way it is turned."""

import harness

SCENE = """
world: {size: [12000, 12000]}
kinds: {sheep: {flock: {}}}
actors:
  - {at: [5000, 6000], heading: %d, pen: {half_width: 1800, half_height: 800, gate: right}}
  - {at: [9000, 6000], spawner: {kind: sheep, count: 20, spread: 600}}
  - {at: [11000, 6000], player_start: {}}
"""


class TurnedPenTest(harness.SystemTest):
    def test_a_bot_pens_most_of_the_flock_at_any_heading(self):
        for heading in 35, 90, 160, 235, 300:
            scene = self.write("turned.yaml", SCENE % heading)
            result = self.run_program("drover", "simulate", scene, "--json", "--duration", 150,
                                      "--bots", 1).json()
            self.assertGreaterEqual(result["penned"], 18, heading)


if __name__ == "__main__":
    harness.main()
