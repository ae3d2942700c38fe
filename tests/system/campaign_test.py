"""The campaign, `drive`: bots finish it, and a person's coins, goods and times last.

DROVER_CAMPAIGN_SEEDS=10 has every crew from 1 to 8 bots play it with that many seeds.
"""
# Labels: heavy

import os

import harness
from rooms_case import RoomsCase

LEVELS = ["Home Field", "Mill Bridge", "High Road", "Wolf Wood", "To Market"]
SCRIPT = harness.SOURCE / "scenes/drive/bot.lua"
LAST_LEVEL = harness.SOURCE / "scenes/drive/market.yaml"
SEEDS = int(os.environ.get("DROVER_CAMPAIGN_SEEDS", 0))
GAMES = [(bots, seed) for bots in range(1, 9) for seed in range(1, SEEDS + 1)] or [(1, 1), (8, 2)]


class BotsPlayTest(harness.SystemTest):
    def test_it_has_no_warning(self):
        self.assertEqual(self.run_program("drover", "check", "drive").stderr, "")

    def test_bots_finish_every_level(self):
        for bots, seed in GAMES:
            with self.subTest(bots=bots, seed=seed):
                lines = self.simulate("drive", "--bots", bots, "--seed", seed, "--threads", 1,
                                      "--every", 0, "--duration", "12m" if bots < 4 else "9m")
                self.assertEqual([line for line in lines if line["event"] == "script_error"], [])
                won = [line["text"][3:].split(" in ")[0].strip() for line in lines
                       if line["event"] == "round_end" and line["won"]]
                self.assertEqual(won[:5], LEVELS)

    def test_the_example_script_finishes_every_level_and_its_checks_pass(self):
        report = self.run_program("drover", "simulate", "drive", "--bots", 2, "--threads", 1,
                                  "--bot-script", SCRIPT, "--duration", "10m", "--json").json()
        self.assertEqual(report["checks_failed"], 0)
        self.assertIn("To Market", [span["name"] for span in report["spans"] if span["count"]])


class PeoplePlayTest(RoomsCase):
    def enter(self, name):
        return self.join(name=name, features=["widgets", "vote"])

    def widget(self, client, name, condition=bool):
        return self.until(lambda: (widget := client.widgets().get(name)) is not None and
                          condition(widget) and widget, f"the widget {name}")

    def until_coins(self, client, coins):
        self.widget(client, "coins", lambda widget: widget.value == coins)

    def until_level(self, client, title):
        self.widget(client, "stars", lambda widget: title in widget.label)

    def do(self, verb, **keys):
        self.api("do", {"do": verb, **keys})

    def walk_to(self, client, kind):
        actor = self.api(f"actor?name={kind}")["actor"]
        self.api(f"do?actor={client.herder()}", {"do": "move", "to": [actor["x"], actor["y"]]})

    def win_the_first_level(self, client):
        """With all 8 coins, and so 3 stars."""
        self.until_level(client, "Home Field")
        self.do("fire", tag="coin")
        self.until_coins(client, 8)
        self.until(lambda: self.do("move", tag="sheep", to=[10000, 3200]) or
                   "best" in client.widgets(), "the result")
        self.until_coins(client, 8 + 3 * 3)

    def test_coins_goods_times_and_the_level_outlast_a_restart(self):
        self.open("drive", "derby", "--state", "state", "--max-rooms", 2)
        ada = self.enter("Ada")
        self.win_the_first_level(ada)
        self.assertEqual(self.widget(ada, "best").cells[0], "Ada")
        ada.call("herder.press", "shop")
        self.widget(ada, "shop")
        ada.call("herder.choose", "shop", "whistle")
        self.until_coins(ada, 7)
        self.do("fire", actors=["level"])
        self.until_level(ada, "Mill Bridge")
        self.assertFalse(any(ballot.candidates for ballot in ada.received("ballot")))
        self.leave(ada)
        self.assertEqual(self.server.stop().events("script_error"), [])

        self.open("drive", "--state", "state", "--max-rooms", 2)
        ada, bo = self.enter("Ada"), self.enter("Bo")
        self.until_level(bo, "Mill Bridge")
        self.until_coins(ada, 7)
        self.until_coins(bo, 0)
        ada.call("herder.press", "shop")
        self.assertIn("(yours)", self.widget(ada, "shop").options[0].label)
        self.walk_to(ada, "signpost")
        options = self.widget(ada, "levels").options
        self.assertRegex(options[0].label, r"★★★  Home Field  0:\d\d")
        self.assertEqual([option.disabled for option in options[:3]], [False, False, True])

        self.leave(bo)
        self.until(lambda: ada.call("herder.choose", "levels", "1") or
                   self.api("status")["scene"] == "Drive", "going back to the first level")

    def test_only_the_last_level_has_a_vote_and_it_outranks_the_next_level(self):
        self.open(LAST_LEVEL, "derby", "--state", "state", "--max-rooms", 2)
        ada = self.enter("Ada")

        def vote_and_go_on(choice):
            self.until_level(ada, "To Market")
            ada.messages = [one for one in ada.messages if not one.HasField("ballot")]
            self.do("end_round")
            self.until(lambda: ada.send(vote=choice) or any(
                one.chosen for ballot in ada.received("ballot") for one in ballot.candidates),
                "the vote to count")
            self.do("fire", actors=["level"])

        vote_and_go_on("market")
        self.until(lambda: not ada.received("ballot")[-1].candidates, "the vote to close")
        self.api("restart", {})
        self.until(lambda: self.api("status")["round"] == 2, "another round")
        self.assertEqual(self.api("status")["scene"], "To Market")
        vote_and_go_on("derby")
        self.until(lambda: self.api("status")["scene"] != "To Market", "another scene")
        self.assertEqual(self.api("status")["scene"], "Derby")

    def test_a_person_gets_the_van_from_a_bot_and_a_bot_from_a_person_who_stops(self):
        self.open(LAST_LEVEL, "--bots", 1, "--state", "state", "--max-rooms", 2)
        ada = self.enter("Ada")

        def driver():
            return self.api("actor?name=van")["actor"]["properties"].get("vehicle.driver")

        self.until(driver, "the bot to drive")
        self.do("set", actors=["van"], max_speed=1)
        self.walk_to(ada, "van")
        self.widget(ada, "van")
        self.until(lambda: driver() not in (0, ada.herder()) and "van" not in ada.widgets(),
                   "the bot to take over")

    def test_a_wolf_takes_a_straggler_unless_it_hears_a_bark(self):
        self.open(harness.SOURCE / "scenes/drive/bridge.yaml", "--max-rooms", 2)
        ada = self.enter("Ada")

        def wolf():
            return self.api("actor?name=wolf")["actor"]

        def lose_a_sheep(name):
            self.do("stop", actors=[name])
            self.do("move", actors=[name], to=[9900, 1800])
            self.do("move", actors=["wolf"], to=[9900, 1650])
            self.do("call", actors=["wolf"], function="look")
            self.until(lambda: "Bark at me!" in wolf()["properties"].values(), "a catch")

        lose_a_sheep("north_flock.1")
        self.walk_to(ada, "wolf")
        self.until(lambda: ada.call("bark") or not wolf()["properties"]["objective.open"], "a bark")
        self.assertIn("1:15", self.widget(ada, "stars").text)
        self.api("restart", {})
        self.until(lambda: self.api("status")["round"] == 2, "a new round")
        lose_a_sheep("north_flock.1")
        self.widget(ada, "stars", lambda widget: "1:10" in widget.text)


if __name__ == "__main__":
    harness.main()
