"""Each step of docs/tutorial.md gives a game that does what the step says."""

import tutorial
from harness import SystemTest, main
from raw_client import RawClient

# Stands in for a player, with one of the server's bots. It glides their herder to the back of the
# fold, at a herder's speed; or holds it where it is.
GUIDE = """return {join = function(self, herder)
  local x, y = world.find("fold"):position()
  herder:act("stop", {component = "herder"})
  if %s then herder:act("move", {to = {x + 1000, y}, seconds = 5.5}) end
end}"""
# Wins the round at once.
CARRIER = """return {round_start = function()
  world.act("move", {tag = "sheep", to = {world.find("fold"):position()}})
end}"""


def events(trace, name, key):
    return [line.get(key) for line in trace if line["event"] == name]


def ever_shown(client, name):
    return [one for screen in client.received("screen") for one in screen.fresh if one.id == name]


def eaten(trace):
    """A pen takes its sheep out of the world too."""
    gone = [line["id"] for line in trace if line.get("reason") == "destroyed"]
    return len(set(gone) - set(events(trace, "penned", "id")))


class TutorialTest(SystemTest):
    def write_step(self, step):
        """Saves the files that the step changes, and each at once, as an editor does."""
        for name, text in tutorial.files_after(step).items():
            path = self.folder / name
            if not path.exists() or path.read_text() != text:
                self.write("saving", text).replace(path)

    def add_guide(self):
        scene = (self.folder / "field.yaml").read_text()
        self.write("field.yaml", scene.replace("actors:\n", "actors:\n  - {script: guide.lua}\n"))

    def play(self, step, seconds, leads=True):
        self.write_step(step)
        self.write("guide.lua", GUIDE % str(leads).lower())
        self.add_guide()
        trace = self.simulate("field.yaml", "--bots", 1, "--duration", seconds, "--every", 30)
        self.assertEqual(events(trace, "script_error", "text"), [])
        return trace

    def join(self, server):
        return RawClient(server.port).join(name="Ada", features=["widgets"])

    def test_every_step_passes_the_check_and_can_be_won(self):
        self.assertEqual(len(tutorial.STEPS), 7)
        for step in range(1, 8):
            with self.subTest(step=step):
                self.write_step(step)
                self.assertEqual(self.run_program("drover", "check", "field.yaml").stderr, "")
                self.assertEqual(events(self.play(step, 12), "round_end", "reason"), ["goal"])

    def test_one_server_follows_a_reader_through_every_step(self):
        self.write_step(1)
        server = self.serve("field.yaml", "--watch")
        ada = self.join(server)
        for step in range(2, 8):
            loads = len(server.events("reloaded"))
            if step == 2:  # the reader names the wolf's script before they write it
                self.write("field.yaml", tutorial.files_after(2)["field.yaml"])
                ada.wait_until(lambda: server.events("reload_failed"), "the complaint")
            self.write_step(step)
            ada.wait_until(lambda: len(server.events("reloaded")) > loads, f"step {step}")
        ada.wait_until(lambda: {"coins", "spare"} <= set(ada.widgets()), "the widgets")
        self.assertEqual(server.stop().events("script_error"), [])

    def test_the_wolf_eats_a_flock_that_is_left_standing(self):
        self.assertGreater(eaten(self.play(2, 30, leads=False)), 0)

    def test_the_whistle_sends_the_wolf_off(self):
        self.write_step(3)
        ada = self.join(self.serve("field.yaml"))
        ada.call("herder.press", "whistle")
        [said] = ada.wait_until(lambda: ada.received("call"), "the line")
        self.assertEqual(said.arguments[0].text, "The wolf runs off.")

    def test_the_shop_sells_nothing_to_a_player_with_no_coins(self):
        self.write_step(4)
        ada = self.join(self.serve("field.yaml"))
        ada.call("herder.press", "shop")
        shop = ada.wait_until(lambda: ada.widgets().get("shop"), "the shop")
        self.assertEqual([(option.name, option.disabled) for option in shop.options],
                         [("boots", True), ("Leave", False)])
        ada.call("herder.choose", "shop", "Leave")
        ada.wait_until(lambda: list(ada.widgets()) == ["coins"], "the shop closing")

    def test_the_fourth_sheep_that_is_eaten_loses_the_round(self):
        trace = self.play(5, 90, leads=False)
        end = next(line for line in trace if line["event"] == "round_end")
        self.assertEqual((end["text"], end["won"]), ("The wolf has had its fill", False))
        so_far = [line for line in trace if line["tick"] <= end["tick"]]
        self.assertEqual(eaten(so_far), 4)

    def test_a_win_leads_to_the_wood(self):
        self.assertIn("tree", events(self.play(6, 16), "state", "kind"))

    def test_a_best_time_and_coins_outlast_the_server(self):
        self.write_step(7)
        self.write("guide.lua", CARRIER)
        self.add_guide()
        boards = []
        for _ in range(2):
            server = self.serve("field.yaml", env={"XDG_STATE_HOME": str(self.folder)})
            ada = self.join(server)
            best = ada.wait_until(lambda: ever_shown(ada, "best"), "the best times")[0]
            ada.wait_until(lambda: any(one.value >= 7 for one in ever_shown(ada, "coins")), "pay")
            boards.append(list(best.cells))
            server.stop()
            self.write("guide.lua", "return {}")
        self.assertEqual(boards[0][:3], ["Shepherd", "Seconds", "Ada"])
        self.assertEqual(boards[1], boards[0])


if __name__ == "__main__":
    main()
