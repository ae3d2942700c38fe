"""The campaign, `drive`: bots finish it, and a person's coins, goods and times last.

DROVER_CAMPAIGN_SEEDS=10 has every crew from 1 to 8 bots play it with that many seeds.
"""
# Labels: heavy

import os

import harness
from raw_client import FRAMES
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

    def test_the_example_script_gets_round_a_parked_lorry(self):
        lines = self.simulate(LAST_LEVEL, "--bots", 1, "--threads", 1, "--bot-script", SCRIPT,
                              "--every", 0, "--duration", "4m")
        self.assertTrue(any(line["event"] == "round_end" and line["won"] for line in lines))


class PeoplePlayTest(RoomsCase):
    def enter(self, name, **hello):
        return self.join(name=name, features=["widgets", "vote"], **hello)

    def widget(self, client, name, condition=bool):
        return self.until(lambda: (widget := client.widgets().get(name)) is not None and
                          condition(widget) and widget, f"the widget {name}")

    def until_coins(self, client, coins):
        self.widget(client, "coins", lambda widget: widget.value == coins)

    def until_level(self, client, title):
        self.widget(client, "stars", lambda widget: title in widget.label)

    def do(self, verb, **keys):
        self.api("do", {"do": verb, **keys})

    def pass_ticks(self, count):
        last = self.api("status")["tick"] + count
        self.until(lambda: self.api("status")["tick"] > last, f"tick {last}")

    def walk_to(self, client, kind):
        actor = self.api(f"actor?name={kind}")["actor"]
        self.api(f"do?actor={client.herder()}", {"do": "move", "to": [actor["x"], actor["y"]]})

    def run_for_most_of_the_level(self, client):
        """Westward, away from everything. The server repeats a steer until the next comes."""
        def x():
            return self.api(f"actor?id={client.herder()}")["actor"]["x"]

        start = x()
        self.until(lambda: client.send(FRAMES, input={"newest_steer": 1, "steers": [-127, 0]}) or
                   x() < start - 10, "the herder to run")
        self.pass_ticks(self.api("status")["tick"] + 30)

    def win_the_first_level(self, client):
        """With all 8 coins, and so 3 stars."""
        self.until_level(client, "Home Field")
        self.do("fire", tag="coin")
        self.until_coins(client, 8)
        self.run_for_most_of_the_level(client)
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
        self.assertEqual(self.listing()["rooms"][0]["scene"], "drive")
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

    def test_one_who_only_watches_earns_no_stars_but_can_go_where_a_friend_has_been(self):
        self.open("drive", "--state", "state", "--max-rooms", 2)
        ada, bo = self.enter("Ada"), self.enter("Bo")
        self.win_the_first_level(ada)
        self.until(lambda: ada.received("standing")[-1].result.endswith("a new record!"), "praise")
        self.assertIn("+9 coins", self.widget(ada, "earned").text)
        self.assertIn("too little", self.widget(bo, "earned").text)
        self.assertEqual(self.widget(bo, "best").cells[::2], ["Ada"])
        self.assertEqual(self.widget(bo, "coins").value, 8)

        ada = self.enter("Ada", open={})
        code = ada.received("room")[-1].code
        bo = self.enter("Bo", room=code)
        for client in ada, bo:
            self.api(f"do?room={code}&actor={client.herder()}", {"do": "move", "to": [1500, 4100]})
            self.assertFalse(self.widget(client, "levels").options[1].disabled)
            client.call("herder.choose", "levels", "2")
        self.until_level(bo, "Mill Bridge")

    def test_a_person_has_one_purse_however_many_herders_and_rooms(self):
        self.open("drive", "--state", "state", "--max-rooms", 2)
        first, second, elsewhere = self.enter("Ada"), self.enter("Ada"), self.enter("Ada", open={})
        elsewhere.call("herder.press", "shop")
        self.do("fire", tag="coin")
        self.widget(first, "stars", lambda widget: "8 of 8" in widget.text)
        for client in first, second, elsewhere:
            self.until_coins(client, 8)
        self.widget(elsewhere, "shop", lambda widget: "8 coins" in widget.label)
        elsewhere.call("herder.press", "shop")
        self.until(lambda: "shop" not in elsewhere.widgets(), "the shop's button to close it")

    def test_one_who_waits_by_the_van_gets_it_when_its_driver_leaves(self):
        self.open(LAST_LEVEL, "--state", "state", "--max-rooms", 2)
        ada, bo = self.enter("Ada"), self.enter("Bo")
        self.walk_to(ada, "van")
        self.widget(ada, "van")
        self.walk_to(bo, "van")
        self.pass_ticks(5)
        self.leave(ada)
        self.widget(bo, "van")
        self.assertEqual(self.server.stop().events("script_error"), [])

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

    def test_sheep_cannot_be_cornered_where_a_road_leaves_the_map(self):
        self.open(harness.SOURCE / "scenes/drive/road.yaml", "--state", "state", "--max-rooms", 2)
        ada = self.enter("Ada")
        self.do("stop", actors=["rush_hour"])
        for x in 5500, 9500:
            for dog_y, sheep_y in (1500, 500), (5700, 6700):
                self.api(f"do?actor={ada.herder()}", {"do": "move", "to": [x, dog_y]})
                self.do("move", actors=["near_flock.1"], to=[x, sheep_y])
                self.pass_ticks(2)
                self.until(lambda: 1150 < self.api("actor?name=near_flock.1")["actor"]["y"] < 6050,
                           "the sheep to come out")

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
