"""Games that a referee runs: their seats, their results, and scenes that follow one another."""

from harness import SystemTest, main, read_trace, wait_for
from raw_client import RawClient
from schemas import wire

# The two lead to each other: one by its referee, from its result, and the other by a trigger.
FIRST = """\
world: {size: [4000, 4000]}
game: {script: game.lua, round_seconds: 0.5, seats: 2}
"""
REFEREE = """\
return {
  round_end = function(self)
    world.act("end_round", { text = "<b>On you go</b>", won = true })
    world.act("change_scene", { scene = "levels/second.yaml", delay = 0.5 })
  end,
}
"""
SECOND = """\
world: {size: [6000, 6000]}
game: {}
actors:
  - trigger: {after: %s, tasks: {do: change_scene, scene: ../first.yaml}}
"""


class RefereeTest(SystemTest):
    def write_game(self, second_lasts=0.5):
        (self.folder / "levels").mkdir(exist_ok=True)
        self.write("game.lua", REFEREE)
        self.write("levels/second.yaml", SECOND % second_lasts)
        self.write("first.yaml", FIRST)
        return "first.yaml"

    def check(self, status):
        return self.run_program("drover", "check", "first.yaml", status=status).stderr

    def test_check_follows_links_round_a_cycle(self):
        self.write_game()
        self.assertEqual(self.check(0), "")
        self.write("levels/second.yaml", (SECOND % 1).replace("../first", "third"))
        self.assertIn('levels/second.yaml:4:58: error: unknown scene "third.yaml"', self.check(2))
        self.write("levels/third.yaml", "world: {size: [10, 10]}\ngame: {script: no.lua}\n")
        self.assertIn("levels/third.yaml:2:16: error:", self.check(2))
        self.write("levels/no.lua", "return {\n  round_end = function(\n}")
        self.assertIn("levels/no.lua:3:", self.check(2))

    def test_a_scene_leads_to_a_thousand_at_most(self):
        for number in range(1, 1001):
            self.write(f"{number}.yaml", (SECOND % 1).replace("../first", str(number % 1000 + 1)))
        self.run_program("drover", "check", "1.yaml")
        self.write("first.yaml", (SECOND % 1).replace("../first", "1"))
        self.assertIn("999.yaml:4:58: error: this leads past the limit of 1000", self.check(2))

    def test_check_reads_the_links_that_a_script_spells_out(self):
        self.write_game()
        self.write("game.lua", REFEREE.replace("levels/second.yaml", "medow"))
        self.assertIn('game.lua:4:41: error: unknown scene "medow"', self.check(2))
        self.write("game.lua", """-- world.act("change_scene", {scene = "old.yaml"})
            local LEVELS = {"levels/second.yaml", "lost.yaml"}
            return {use = function() world.act("change_scene", {scene = LEVELS[2]})
              world.act("change_scene", {scene = "meadow"})
              world.act("change_scene", {scene = "level" .. 2 .. ".yaml"}) end}""")
        self.assertRegex(self.check(0),
                         r'\Agame.lua:2:51: warning: unknown scene "lost.yaml".*\n\Z')

    def test_a_simulation_goes_round_the_scenes_and_its_recording_needs_none_of_them(self):
        result = self.run_program("drover", "simulate", self.write_game(), "--bots", 3, "--json",
                                  "--duration", 4, "--trace", "trace", "--record", "tape").json()
        ends = read_trace(self.folder / "trace", "round_end")
        # 15 ticks of play, 15 of the result and 15 of the second scene, and one for each change.
        self.assertEqual([(end["tick"], end["text"], end["won"]) for end in ends],
                         [(tick, "<b>On you go</b>", True) for tick in (16, 63, 110)])
        (self.folder / "levels/second.yaml").unlink()
        replayed = self.run_program("drover", "replay", "tape", "--json").json()
        self.assertEqual(replayed["hash"], result["hash"])

    def test_players_see_the_result_and_go_on_together(self):
        server = self.serve(self.write_game(second_lasts=3600))
        client = RawClient(server.listening["port"]).join(name="Ada")
        client.wait_until(lambda: len(client.received("scene")) == 2, "the second scene")
        self.assertEqual([scene.name for scene in client.received("scene")], ["first", "second"])
        results = {(standing.result, standing.outcome) for standing in client.received("standing")}
        self.assertEqual(results, {("", 0), ("<b>On you go</b>", wire.OUTCOME_WON)})

    def test_a_run_that_is_resumed_in_any_scene_equals_an_unbroken_one(self):
        game = [self.write_game(), "--bots", 2, "--seed", 9]
        # It stops in the result, in the tick that asks for a change, in the second scene, and back
        # in the first.
        for ticks in 20, 11, 6, 13:
            server = self.serve(*game, "--state", "state", "--duration", ticks / 30).finish()
            self.assertEqual(server.events("afresh"), [])
        unbroken = self.run_program("drover", "simulate", *game, "--json", "--duration", 50 / 30)
        self.assertEqual(server.events("stopped")[0]["hash"], unbroken.json()["hash"])

    def test_a_scene_that_the_game_has_gone_on_to_is_watched_too(self):
        server = self.serve(self.write_game(second_lasts=3600), "--watch")
        client = RawClient(server.listening["port"]).join()
        client.wait_until(lambda: len(client.received("scene")) == 2, "the second scene")
        frames = len(client.received("frame"))
        client.wait_until(lambda: len(client.received("frame")) > frames + 2, "more frames")
        self.write("levels/second.yaml", "name: edited\n" + SECOND % 3600)
        client.wait_until(lambda: client.received("scene")[-1].name == "edited", "the edit")

    def test_a_scene_that_cannot_be_opened_is_reported_and_the_game_goes_on(self):
        server = self.serve(self.write_game())
        (self.folder / "levels/second.yaml").unlink()
        client = RawClient(server.listening["port"]).join()
        wait_for(lambda: client.service() or server.events("scene_refused"), "the refusal")
        frames = len(client.received("frame"))
        client.wait_until(lambda: len(client.received("frame")) > frames + 5, "more frames")
        self.assertEqual(len(server.stop().events("scene_refused")), 1)

    def test_a_game_seats_so_many_players_and_any_number_of_spectators(self):
        scene = self.write("duel.yaml", "world: {size: [4000, 4000]}\ngame: {seats: 2}\n")
        server = self.serve(scene, "--bots", 5, "--trace", "trace", "--every", 1)
        port = server.listening["port"]
        clients = [RawClient(port).join(), RawClient(port).join(spectator=True),
                   RawClient(port).join()]
        self.assertIn("full", RawClient(port).greet().ending().lower())
        self.assertNotEqual(clients[0].herder(), clients[2].herder())
        server.stop()
        ticks = [line["tick"] for line in read_trace(self.folder / "trace", "state")]
        self.assertEqual(max(map(ticks.count, set(ticks))), 2)


if __name__ == "__main__":
    main()
