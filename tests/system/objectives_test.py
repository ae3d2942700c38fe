"""Bots do what a level's objectives ask of them."""

import harness
from bots_case import BotsTest

# The script reports each thing that a herder does, and where.
WITNESS = """
local function report(herder, what) print(what, herder:id(), herder:position()) end
return {
  use = function(self, herder) report(herder, "use") end,
  on = {
    bark = function(self, herder) report(herder, "bark") end,
    press = function(self, herder, button) report(herder, button) end,
  },
}
"""

FIELD = """
world: {size: [9000, 6000]}
controls: {buttons: [{name: dig}]}
game: {script: witness.lua}
actors:
  - {at: [1000, 3000], player_start: {spread: 300}}
"""

WALL = "  - {at: [4000, 0], obstacle: {shape: fence, points: [[0, 0], [0, %d]]}}\n"


class ObjectivesTest(BotsTest):
    def level(self, actors):
        self.write("witness.lua", WITNESS)
        return self.write("level.yaml", FIELD + actors)

    def deeds(self, actors, bots=1):
        """As (what, who, x, y)."""
        lines = self.simulate(self.level(actors), "--bots", bots, "--every", 0, "--duration", 25)
        printed = [line["text"].split() for line in lines if line.get("event") == "print"]
        return [(what, who, float(x), float(y)) for what, who, x, y in printed]

    def test_a_bot_goes_round_a_wall_and_presses_within_reach(self):
        for press in "bark", "use", "dig":
            deeds = self.deeds(WALL % 5000 +
                               "  - {at: [7000, 1000], objective: {press: %s, reach: 300}}" % press)
            self.assertEqual({what for what, *_ in deeds}, {press})
            for *_, x, y in deeds:
                self.assertLess(abs(complex(x - 7000, y - 1000)), 320)

    def test_as_many_stay_as_it_needs(self):
        for crew in 1, 3:
            deeds = self.deeds("  - {at: [7000, 1000], objective: {press: use, crew: %d}}" % crew,
                               bots=6)
            self.assertEqual(len({who for _, who, *_ in deeds[-12:]}), crew)

    def test_it_passes_over_those_that_are_shut_cut_off_out_of_range_or_for_drivers(self):
        deeds = self.deeds(WALL % 6000 + """\
  - {at: [1000, 3000], objective: {press: use, active: false}}
  - {at: [1000, 3000], objective: {press: use, driving: true}}
  - {at: [1000, 2000], objective: {press: use, range: 500}}
  - {at: [4200, 3000], objective: {press: use}}
  - {at: [3500, 5800], objective: {press: dig}}
""")
        self.assertEqual({what for what, *_ in deeds}, {"dig"})

    def test_it_takes_the_wheel_and_drives(self):
        deeds = self.deeds("""\
  - name: van
    at: [2500, 3000]
    vehicle: {}
    objective: {}
    trigger: {radius: 400, tasks: [{do: drive, vehicle: van}]}
  - {at: [7000, 1000], objective: {press: dig, driving: true, reach: 600}}
""")
        self.assertEqual({what for what, *_ in deeds}, {"dig"})

    def test_bots_on_the_network_do_the_same(self):
        server = self.serve(self.level("  - {at: [2000, 3000], objective: {press: dig}}"))
        self.start("drover-bots", server.address, "--behaviour", "herd",
                   "--duration", "100s")
        self.assertIn("dig", server.wait_for_event("print")["message"])

    def test_an_unknown_button_is_refused(self):
        level = self.level("  - {objective: {press: dug}}")
        self.assertRegex(self.run_program("drover", "check", level, status=2).stderr,
                         r"level.yaml:7:\d+: error: .*bark, use, or one of the scene's buttons")


if __name__ == "__main__":
    harness.main()
