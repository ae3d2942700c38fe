"""An edit to scripts alone leaves the game running: live, in every room, and across a restart."""

# Labels: threads

import harness
import rooms_case

SCENE = """\
world: {size: [3000, 3000]}
game: {script: game.lua, round_seconds: 600}
kinds: {sheep: {flock: {}}}
actors: [{at: [1500, 1500], spawner: {kind: sheep, count: 5, spread: 300}}]
"""

SCRIPT = """\
local WORD = "old"
return {
  begin_play = function(self)
    self.beats, self.game = 0, storage.add("games", 1)
    self:every(0.1, "beat")
  end,
  beat = function(self)
    self.beats = self.beats + 1
    print(WORD, self.game, self.beats, storage.add("beats " .. self.game, 1))
  end,
}
"""


class ReloadTest(rooms_case.RoomsCase):
    def setUp(self):
        super().setUp()
        self.write("game.yaml", SCENE)
        self.write("game.lua", SCRIPT)

    def edit(self, name, text):
        self.write(name + ".new", text).replace(self.folder / name)

    def beats(self, trace="trace"):
        return [line["text"].split() for line in harness.read_trace(self.folder / trace, "print")]

    def until_heard(self, *words):
        self.until(lambda: any(beat[:len(words)] == list(words) for beat in self.beats()), words)

    def assert_unbroken(self, beats):
        self.assertEqual([beat[1:] for beat in beats],
                         [[beats[0][1], str(n + 1), str(n + 1)] for n in range(len(beats))])

    def test_self_and_timers_stay_in_every_room_and_recordings_replay(self):
        self.open("game.yaml", "--watch", "--max-rooms", 2, "--bots", 1, "--state", "state",
                  "--trace", "trace", "--record", "game.rec")
        code = self.api("rooms", {"scene": "game"})["code"]
        herder = self.join(room=code).herder()
        self.until(lambda: self.server.says("old 2"), "the second room's beat")
        self.edit("game.lua", SCRIPT.replace("return {", "return {{{"))
        self.server.wait_for_event("reload_failed")
        count = len(self.beats())
        self.until(lambda: len(self.beats()) > count, "the old script to go on")
        for word in "new", "newer":
            self.edit("game.lua", SCRIPT.replace("old", word))
            self.until_heard(word)
            self.until(lambda: self.server.says(f"{word} 2"), "the second room's edit")
        self.assertEqual(self.clients[0].herder(), herder)
        self.server.stop()
        self.assertEqual(list(self.folder.glob("state/**/*.old-scene")), [])

        for recording in "game.rec", f"game-{code}.rec":
            self.run_program("drover", "replay", recording, "--trace", "replayed")
            self.assert_unbroken(self.beats("replayed"))
            self.assertEqual({beat[0] for beat in self.beats("replayed")}, {"old", "new", "newer"})
            self.assertEqual(len(harness.read_trace(self.folder / "replayed", "round_start")), 1)

    def test_an_edit_to_the_scene_starts_over_and_keeps_storage(self):
        self.open("game.yaml", "--watch", "--state", "state", "--trace", "trace",
                  "--record", "game.rec")
        self.edit("game.lua", SCRIPT.replace("old", "new"))
        self.until_heard("new", "1")
        self.edit("game.yaml", SCENE.replace("count: 5", "count: 6"))
        self.until_heard("new", "2", "1")
        self.server.stop()
        self.run_program("drover", "replay", "game.rec")

    def test_a_checkpoint_outlasts_edits_to_scripts(self):
        beats = []
        for word, seconds in ("old", 0.4), ("unrun", 0), ("new", 0.4), ("new", 0.4):
            self.write("game.lua", SCRIPT.replace("old", word))
            self.serve("game.yaml", "--state", "state", "--bots", 1, "--duration", seconds,
                       "--trace", "trace", "--record", "game.rec").finish()
            self.run_program("drover", "replay", "game.rec")
            beats += self.beats()
        self.assertEqual([beat[0] for beat in beats], ["old"] * 4 + ["new"] * 8)
        self.assert_unbroken(beats)

    def test_stopping_and_resuming_equals_an_unbroken_run(self):
        def final_hash(state, *durations):
            for seconds in durations:
                server = self.serve("game.yaml", "--state", state, "--bots", 1,
                                    "--duration", seconds).finish()
            return server.events("stopped")[0]["hash"]
        self.assertEqual(final_hash("broken", 0.2, 0.3), final_hash("whole", 0.5))


if __name__ == "__main__":
    harness.main()
