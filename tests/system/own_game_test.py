"""A game that uses everything that scripts can, on a real server: recorded, resumed and edited."""

import shutil

from harness import SOURCE, SystemTest, main, read_trace, wait_for
from raw_client import RawClient

SCENE = "fair/fair.yaml"


class OwnGameTest(SystemTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "tests/fixtures/fair", self.folder / "fair")

    def edit(self, old, new):
        script = self.folder / "fair/fair.lua"
        self.assertIn(old, script.read_text())
        self.write("edited", script.read_text().replace(old, new)).replace(script)

    def do_until_printed(self, client, word, deed):
        """A new round can take away the herder that a deed was meant for, so it is done again."""
        def is_printed():
            return word in [line["text"] for line in read_trace(self.folder / "trace", "print")]

        def attempt():
            deed()
            frames = len(client.received("frame")) + 20
            client.wait_until(lambda: is_printed() or len(client.received("frame")) > frames, word)
            return is_printed()

        wait_for(attempt, word)

    def test_a_recording_of_all_of_it_replays_without_its_files_or_its_storage(self):
        self.edit("world.set_clock(4)", "world.set_clock(1)")
        server = self.serve(SCENE, "--watch", "--bots", 1, "--state", "state", "--record", "tape",
                            "--trace", "trace", "--every", 10)
        ada = RawClient(server.port).join(name="Ada", features=["chat", "widgets"])
        for word, deed in [
            ("chat", lambda: ada.send(chat="Come by")),
            ("bark", lambda: ada.call("bark")),
            ("drive", lambda: ada.call("herder.press", "ride")),
            ("alight", lambda: ada.call("herder.press", "ride")),
            ("choose", lambda: (ada.call("herder.press", "shop"),
                                ada.call("herder.choose", "shop", "hat"))),
        ]:
            self.do_until_printed(ada, word, deed)
        self.assertIn("Come by", [widget.text for screen in ada.received("screen")
                                  for widget in screen.fresh])
        self.edit("WAGE = 1", "WAGE = 2")
        self.do_until_printed(ada, "wage2", lambda: None)
        ada.wait_until(lambda: len(ada.received("scene")) > 1, "the next scene")
        self.assertEqual(server.stop().events("script_error"), [])

        for folder in "fair", "state":
            shutil.rmtree(self.folder / folder)
        self.run_program("drover", "replay", "tape", "--trace", "again", "--every", 10)
        self.assertEqual(read_trace(self.folder / "again"), read_trace(self.folder / "trace"))

    def test_a_server_that_is_stopped_and_started_ends_as_an_unbroken_run_does(self):
        self.edit("world.set_clock(4)", "world.set_clock(0.5)")
        game = [SCENE, "--bots", 2, "--seed", 4]
        for ticks in 22, 28, 25:
            server = self.serve(*game, "--state", "state", "--duration", ticks / 30).finish()
        unbroken = self.run_program("drover", "simulate", *game, "--json", "--duration", 75 / 30)
        self.assertEqual(server.events("stopped")[0]["hash"], unbroken.json()["hash"])

    def test_players_are_told_when_an_edit_gives_use_a_meaning_or_takes_it_away(self):
        self.edit("world.set_clock(4)", "world.set_clock(3600)")
        self.edit("world.set_goal(5)", "world.set_goal(nil)")
        server = self.serve(SCENE, "--watch")
        ada = RawClient(server.port).join(name="Ada")
        herder = ada.wait_until(ada.herder, "a herder")
        for edit, told in [(("  on = {", "  use = function() end, on = {"), [False, True]),
                           (("use = function() end,", ""), [False, True, False])]:
            self.edit(*edit)
            ada.wait_until(lambda: len(ada.received("scene")) == len(told), "the controls")
            self.assertEqual([scene.controls.use for scene in ada.received("scene")], told)
        self.assertEqual(ada.herder(), herder)


if __name__ == "__main__":
    main()
