"""Who is on, chat, teams and the vote, over ENet and WebSocket."""

import time

import jwt

from harness import main
from raw_client import RawBrowser, RawClient
from rooms_case import RoomsCase, info
from stored_files import read_inputs

FEATURES = ["roster", "chat", "team", "vote"]
# The teams start a kilometre apart, far out of each other's sight.
FIELD = """
world: {size: [120000, 2000]}
game: {teams: [Blå, Κόκκινος]}
actors:
  - {at: [1000, 1000], player_start: {team: Blå, spread: 0}}
  - {at: [110000, 1000], player_start: {team: Κόκκινος, spread: 0}}
"""
SECRET = "a secret that is long enough for HS256"


def roster(client):
    places = {}
    for member in (member for change in client.received("roster") for member in change.members):
        places[member.place] = member
    return {member.name: member for member in places.values() if not member.vacant}


def lines(client):
    return [(line.name, line.text) for chat in client.received("chat") for line in chat.lines]


class SocialTest(RoomsCase):
    def setUp(self):
        super().setUp()
        self.scenes = [self.write("teams.yaml", FIELD)]

    def join(self, kind=RawClient, **hello):
        return self.connect(kind).join(**{"features": FEATURES, **hello})

    def test_everyone_is_listed_though_out_of_sight(self):
        self.open(*self.scenes, "--bots", 1)
        ada = self.join(name="Ada", team="Blå", features=["roster", "telepathy"])
        bo = self.join(RawBrowser, name="Bo", team="Κόκκινος")
        onlooker = self.join(name="Di", spectator=True, onlooker=True)
        self.assertEqual(onlooker.received("welcome")[0].features, [])
        self.join(name="Cy", spectator=True)
        self.assertEqual(ada.received("welcome")[0].features, ["roster"])
        self.until(lambda: len(roster(ada)) == 4, "a full roster")
        self.assertEqual({name: (one.team, one.bot, one.player > 0)
                          for name, one in roster(ada).items()},
                         {"Ada": (0, False, True), "Bo": (1, False, True),
                          "Bot 1": (0, True, True), "Cy": (0, False, False)})
        self.assertNotIn("Bo", [one.value.text for frame in ada.received("frame")
                                for details in frame.details for one in details.properties])
        bo.send(leave=True)
        self.until(lambda: "Bo" not in roster(ada), "Bo's leaving")

    def test_a_team_is_chosen_and_changed_in_any_letter_case_and_a_replay_agrees(self):
        self.open(*self.scenes, "--record", "match.drover")
        ada = self.join(name="Ada", team="ΚΌΚΚΙΝΟΣ")
        self.until(lambda: roster(ada), "a roster")
        self.assertEqual(roster(ada)["Ada"].team, 1)
        ada.send(team="BLÅ")
        self.until(lambda: roster(ada)["Ada"].team == 0, "the other team")
        self.until(lambda: ada.received("frame")[-1].herder.x == 1000, "a herder at its start")
        ada.send(chat="That'll do.")
        self.until(lambda: lines(ada), "the line")
        self.server.stop()

        self.assertEqual([(one.player, one.team or one.chat)
                          for one in read_inputs(self.folder / "match.drover")
                          if one.WhichOneof("body") in ("team", "chat")],
                         [(roster(ada)["Ada"].player, text) for text in ("Blå", "That'll do.")])
        self.run_program("drover", "replay", "match.drover")

    def test_a_team_that_a_token_fixes_cannot_be_changed(self):
        self.open(*self.scenes, "--token-secret", SECRET)
        fixed, free = (
            self.join(name=sub, team="blå", token=jwt.encode(
                {"sub": sub, "exp": time.time() + 3600, **claims}, SECRET))
            for sub, claims in (("fixed", {"team": "BLÅ"}), ("free", {})))
        self.assertNotIn("team", fixed.received("welcome")[0].features)
        fixed.send(team="Κόκκινος")
        fixed.send(chat="I have asked.")
        self.until(lambda: lines(free), "the line")
        free.send(team="Κόκκινος")
        self.until(lambda: roster(free)["free"].team == 1, "the other team")
        self.assertEqual(roster(free)["fixed"].team, 0)

    def test_chat_goes_on_in_a_pause_and_stays_text_in_the_log(self):
        self.open(*self.scenes)
        name = '"},{"event":"x" %n'
        ada, bo = self.join(name=name), self.join(RawBrowser, spectator=True)
        self.api("pause", "")
        ada.send(chat='%s"\\\n{"event":"forged"}\x1b[2J')
        self.until(lambda: lines(bo), "the line")
        bo.send(chat="<b>hi</b>")
        self.until(lambda: len(lines(ada)) == 2, "the answer")
        said = [(name, '%s"\\ {"event":"forged"} [2J'), ("Spectator", "<b>hi</b>")]
        self.assertEqual(lines(ada), said)
        self.server.wait_for_event("chat", 2)
        self.assertEqual([(one["name"], one["text"]) for one in self.server.events("chat")], said)
        self.assertEqual(self.server.events("forged"), [])
        self.assertEqual([one["name"] for one in self.api("players")["players"]
                          if one["person"] == self.server.events("chat")[0]["person"]], [name])

    def test_a_person_is_the_same_after_a_restart_but_not_on_another_server(self):
        token = jwt.encode({"sub": "the same", "exp": time.time() + 3600}, SECRET)
        people = []
        for folder in "one", "one", "other":
            self.clients.clear()
            self.open(*self.scenes, "--token-secret", SECRET, "--state", folder)
            people.append(self.join(token=token).received("welcome")[0].person)
            self.server.stop()
        self.assertEqual([person == people[0] for person in people], [True, True, False])

    def test_nothing_of_one_room_reaches_another(self):
        self.host("--token-secret", SECRET)
        token = jwt.encode({"sub": "the same", "exp": time.time() + 3600}, SECRET)
        ada = self.join(name="Ada", token=token)
        bo = self.join(RawBrowser, name="Bo", token=token, open={})
        self.until(lambda: bo.received("room"), "a room")
        ada.send(chat="in main")
        self.until(lambda: lines(ada), "the first line")
        bo.send(chat="in private")
        self.until(lambda: lines(bo), "the second line")
        ada.send(chat="in main again")
        self.until(lambda: len(lines(ada)) > 1, "the third line")
        self.assertEqual(lines(ada), [("Ada", "in main"), ("Ada", "in main again")])
        self.assertEqual(lines(bo), [("Bo", "in private")])
        self.assertEqual([list(roster(ada)), list(roster(bo))], [["Ada"], ["Bo"]])
        self.assertNotEqual(roster(ada)["Ada"].person, roster(bo)["Bo"].person)
        self.assertEqual(self.server.wait_for_event("chat", 2)["room"], info(bo).code)


if __name__ == "__main__":
    main()
