"""Many rooms in one server: opening, joining and leading them, and keeping them apart."""

# Labels: threads

from pathlib import Path

import harness
from raw_client import RawBrowser, RawClient
from rooms_case import YARD, RoomsCase, info, tick, welcome
from sealed_client import TOKEN_SECRET, SealedBrowser, SealedClient, make_token, outcome

# Each call stays just within a script's limit, so nothing switches it off.
SPIN = "return {tick = function() for _ = 1, 900000 do end end}"
SWAMP = """\
world: {size: [3000, 3000]}
kinds: {spinner: {script: spin.lua}}
actors: [{at: [1500, 1500], spawner: {kind: spinner, count: 60}}]
"""


class RoomsTest(RoomsCase):
    def test_one_room_is_all_that_a_server_has_unless_it_is_told_otherwise(self):
        self.open()
        listing = self.listing()
        self.assertEqual([(room["code"], room["scene"]) for room in listing["rooms"]],
                         [("main", "meadow")])
        self.assertEqual(listing["scenes"][:2], ["drive", "meadow"])
        self.assertIn("derby", listing["scenes"])
        self.assertNotIn("plains", listing["scenes"])
        self.assertFalse(listing["can_open"])
        self.assertEqual(self.knock(open={}), "rooms_full")
        self.assertIn("--max-rooms", self.api("rooms", {"scene": "meadow"}, 400)["error"])
        self.assertEqual(self.connect().join(room="MAIN").received("room"), [])

    def test_two_scenes_cannot_share_a_name(self):
        other = self.write("more/yard.yaml", YARD.format("yard"))
        run = self.run_program("drover", "serve", "--port", 0, self.scenes[0], other, status=2)
        self.assertIn('both be on offer as "yard"', run.stderr)

    def test_a_private_room_is_found_only_by_its_code(self):
        self.host()
        private = self.join(open={"scene": "field", "bots": 2}, name="Ada")
        listed = self.join(RawBrowser, open={"listed": True})
        code = info(private).code
        self.assertRegex(code, "^[A-Z0-9]{6}$")
        self.assertEqual(info(self.join(room=code.lower(), name="Bo")).code, code)
        self.assertEqual({(room["code"], room["scene"], room["players"])
                          for room in self.listing()["rooms"]},
                         {("main", "yard", 0), (info(listed).code, "yard", 1)})
        self.until(lambda: self.rooms()[code]["bots"] == 2, "its bots")
        self.assertEqual([(player["name"], player["room"])
                          for player in self.api(f"players?room={code}")["players"]],
                         [("Ada", code), ("Bo", code)])
        self.assertEqual(len(self.api("players")["players"]), 3)
        self.assertEqual((self.metrics()["drover_rooms"], self.metrics()["drover_players"]), (3, 3))
        self.assertNotIn(code.encode(), harness.fetch(self.port, "GET", "/metrics")[1])
        self.assertEqual([line["name"] for line in self.server.events("join")
                          if line.get("room") == code], ["Ada", "Bo"])
        self.assertEqual(self.knock(room="BBBBBB"), "no_such_room")
        self.assertEqual(self.knock(open={"scene": "plains"}), "unknown_scene")
        self.assertEqual(self.knock(open={"bots": 16}), "welcome")
        self.assertEqual(self.knock(open={"bots": 17}), "bad_message")

    def test_nothing_of_one_room_reaches_another(self):
        self.host()
        features = ["roster", "chat"]
        first = self.join(name="secret-main", features=features)
        second = self.join(SealedBrowser, open={}, name="secret-second", features=features)
        third = self.join(SealedClient, open={"scene": "field"}, name="secret-third",
                          features=features)
        rooms = {"main": first, "second": second, "third": third}
        # All three have one number, and a ticket is still no good in another room.
        self.assertEqual(len({welcome(client).player for client in rooms.values()}), 1)
        stray = self.join(room=info(second).code, ticket=welcome(first).ticket)
        self.assertFalse(welcome(stray).resumed)

        self.api(f"pause?room={info(second).code}", {})
        for name, client in rooms.items():
            self.api(f"do?room={info(client).code}", {"do": "say", "text": f"line-{name}"})
            client.send(chat=f"chat-{name}")
        self.until(lambda: all(client.received("call") and client.received("chat")
                               for client in rooms.values()), "the lines")
        stood, later = self.api(f"status?room={info(second).code}")["tick"], tick(third) + 10
        self.until(lambda: tick(third) > later, "the others to go on")
        self.assertEqual(tick(second), stood)

        for name, client in rooms.items():
            heard = b"".join(message.SerializeToString() for message in client.messages)
            for other in rooms:
                words = [f"{kind}-{other}" for kind in ("secret", "line", "chat")]
                for word in *words, info(rooms[other]).code:
                    self.assertEqual(word.encode() in heard, other == name, (name, word))
            self.assertEqual(b"field-sheep" in heard, name == "third")

    def test_rooms_that_run_away_hold_up_neither_a_neighbour_nor_the_admin(self):
        self.write("spin.lua", SPIN)
        self.scenes.append(self.write("swamp.yaml", SWAMP))
        self.scenes.append(self.write("bog.yaml", SWAMP.replace("60", "4")))
        self.host("--threads", 1)
        neighbour = self.join(open={})
        plodder = self.join(open={"scene": "bog"})
        # There are more of them than threads for quick rooms.
        for _ in range(4):
            self.assertEqual(self.knock(open={"scene": "swamp"}), "welcome")

        def slow_ticks():
            return [room["tick"] for room in self.rooms().values()
                    if room["scene"] == "swamp" and room["slow"]]
        self.until(lambda: len(slow_ticks()) == 4, "them to be set apart")
        before, later = slow_ticks(), {client: tick(client) + 30 for client in (neighbour, plodder)}
        self.until(lambda: all(tick(client) >= later[client] for client in later),
                   "the ticks of a quick room, and of one that is only a little slow")
        # Had either waited for them, each would have had 30 too.
        self.assertLess(max(now - then for now, then in zip(slow_ticks(), before)), 15)

        code = info(self.clients[-1]).code
        self.assertEqual(self.api(f"status?room={code}")["actors"], 62)
        self.api("rooms/close", {"code": code})
        self.assertEqual(self.clients[-1].ending(), "room_closed")
        self.server.stop()

    def test_the_opener_leads_and_the_next_oldest_stands_in(self):
        self.host()
        ada = self.join(SealedBrowser, open={"bots": 1, "warm_up": True}, team="blue")
        code = info(ada).code
        bo, cy = self.join(SealedClient, room=code, team="blue"), self.join(SealedClient, room=code)
        self.assertEqual(info(cy).leader, welcome(ada).player)
        bo.send(room_command={"kick": welcome(ada).player})
        bo.send(room_command={"start": True})
        later = tick(bo) + 5
        self.until(lambda: tick(bo) > later, "those to be ignored")
        self.assertEqual([self.rooms()[code][key] for key in ("players", "bots", "warm_up")],
                         [3, 0, True])

        ada.send(room_command={"start": True})
        self.until(lambda: len(bo.received("scene")) == 2 and not info(bo).warm_up, "the start")
        self.until(lambda: self.rooms()[code]["bots"] == 1, "the bot")
        ada.send(room_command={"scene": "field"})
        ada.send(room_command={"bots": 3})
        self.until(lambda: bo.received("scene")[-1].name == info(bo).scene == "field"
                   and self.rooms()[code]["bots"] == 3, "the next scene")
        self.assertEqual([player["team"] for player in self.api(f"players?room={code}")["players"]],
                         ["blue", "blue", "red"])

        ada.send(room_command={"kick": welcome(cy).player})
        self.assertEqual(cy.ending(), "kicked")
        self.assertEqual(self.knock(SealedClient, room=code, key=cy.greeting.key), "kicked")
        self.assertEqual(self.knock(SealedClient, key=cy.greeting.key), "welcome")

        self.clients.remove(ada)
        ada.socket.shutdown()
        self.until(lambda: info(bo).leader == welcome(bo).player, "Bo to stand in")
        self.join(SealedClient, room=code, key=ada.greeting.key, ticket=welcome(ada).ticket)
        self.until(lambda: info(bo).leader == welcome(ada).player, "Ada to lead again")

    def cut_off(self, client, code):
        """Returns the room's held places, once this client's is among them."""
        before = len(self.api(f"held?room={code}")["held"])
        self.clients.remove(client)
        client.socket.shutdown()
        self.until(lambda: len(self.api(f"held?room={code}")["held"]) > before, "a held place")
        return self.api(f"held?room={code}")["held"]

    def come_back(self, client):
        return self.connect(SealedClient).greet(
            room=info(client).code, key=client.greeting.key, ticket=welcome(client).ticket)

    def test_a_lone_player_keeps_a_seat_on_a_full_server_but_only_as_long_as_they_had_it(self):
        self.host("--max-players", 2)
        ada, bo = self.join(SealedBrowser, open={}), self.join(SealedBrowser, open={})
        self.until(lambda: tick(bo) > 45, "both to have played for a while")
        # In a pause no time counts, however slow this machine is.
        for client in ada, bo:
            self.api(f"pause?room={info(client).code}", "")
            self.cut_off(client, info(client).code)
        for wish in {}, {"open": {}}, {"room": info(ada).code}:
            self.assertEqual(self.knock(**wish), "full")
        self.join(room=info(bo).code, spectator=True)  # who borrows Bo's seat
        self.assertEqual(outcome(self.come_back(ada)), "welcome")
        self.leave(self.clients[-2])
        self.until(lambda: self.metrics()["drover_spectators"] == 0, "the spectator to go")
        self.api(f"resume?room={info(bo).code}", "")
        self.until_asleep(info(bo).code)
        self.until(lambda: self.knock() == "welcome", "Bo's seat")

    def test_the_leader_kicks_a_held_place_but_a_stand_in_not_the_openers(self):
        self.host()
        ada = self.join(SealedBrowser, open={}, name="Ada")
        code = info(ada).code
        bo, cy = self.join(SealedClient, room=code), self.join(SealedBrowser, room=code, name="Cy")
        tab = self.join(SealedClient, room=code, key=bo.greeting.key)
        self.cut_off(ada, code)
        self.cut_off(cy, code)
        self.until(lambda: info(bo).leader == welcome(bo).player, "Bo to stand in")
        for client in ada, cy, tab:
            bo.send(room_command={"kick": welcome(client).player})
        self.until(lambda: tab.received("goodbye"), "the last kick")
        self.assertEqual([place["name"] for place in self.api(f"held?room={code}")["held"]],
                         ["Ada"])
        self.assertEqual(outcome(self.come_back(cy)), "kicked")
        self.assertEqual(outcome(self.come_back(bo)), "welcome")

    def test_the_host_gives_up_a_held_place_in_its_own_room_alone(self):
        self.host()
        ada = self.join(SealedBrowser, open={}, name="Ada", team="blue")
        code = info(ada).code
        [place] = self.cut_off(ada, code)
        self.assertEqual((place["name"], place["team"]), ("Ada", "blue"))
        actors = self.rooms()[code]["actors"]
        self.api("release", {"id": place["id"]}, 400)
        self.api(f"release?room={code}", {"id": place["id"]})
        self.api(f"release?room={code}", {"id": place["id"]}, 400)
        self.until(lambda: self.rooms()[code]["actors"] == actors - 1, "the herder to go")
        again = self.come_back(ada)
        self.assertEqual(outcome(again), "welcome")
        self.assertFalse(welcome(again).resumed)

    def test_a_team_that_a_token_fixes_outlasts_a_scene_without_it(self):
        self.scenes.append(self.write("heath.yaml", YARD.format("heath").replace("blue", "green")))
        self.host("--token-secret", TOKEN_SECRET)
        ada = self.join(SealedClient, token=make_token(team="BLUE"), open={})

        def team():
            return self.api(f"players?room={info(ada).code}")["players"][0]["team"]
        for scene, wanted in ("heath", "red"), ("field", "blue"):
            ada.send(room_command={"scene": scene})
            self.until(lambda: info(ada).scene == scene and team() == wanted, f"{wanted} again")

    def test_a_token_fixes_the_room_and_the_hosts_rooms_have_no_leader(self):
        self.host("--token-secret", TOKEN_SECRET)
        code = self.api("rooms", {"scene": "field"})["code"]
        for wish in {}, {"room": "main"}, {"open": {}}:
            client = self.join(SealedClient, token=make_token(room=code), **wish)
            self.assertEqual((info(client).code, info(client).leader), (code, 0))
        self.assertEqual(len(self.listing()["rooms"]), 1)
        self.api("rooms/close", {"code": code})
        self.assertEqual(client.ending(), "room_closed")
        self.assertEqual(self.knock(SealedClient, token=make_token(room=code)), "bad_token")
        self.api(f"status?room={code}", status=404)
        for body in {"code": "main"}, {"code": code}, {}:
            self.api("rooms/close", body, 400)
        for mistake in {"scene": ""}, {"scene": "x"}, {"bots": 17}, {"listed": 2}:
            self.api("rooms", {"scene": "yard", **mistake}, 400)

    def test_an_empty_room_stands_still_and_main_does_not(self):
        self.host()
        client = self.join(open={"bots": 2})
        code = info(client).code
        self.leave(client)
        self.until_asleep(code)
        rooms = self.rooms()
        self.until(lambda: self.rooms()["main"]["tick"] > rooms["main"]["tick"] + 10, "main")
        self.assertEqual(self.rooms()[code]["tick"], rooms[code]["tick"])
        self.assertGreater(tick(self.join(room=code)), rooms[code]["tick"])

    def test_bots_join_by_code_or_by_link(self):
        self.host()
        code = self.api("rooms", {"scene": "field"})["code"]
        self.start("drover-bots", self.server.address, "--room", code.lower())
        self.start("drover-bots", f"http://{self.server.address}/?room={code}#key="
                   + self.server.listening["key"])
        self.until(lambda: self.rooms()[code]["players"] == 2, "both")

    def test_an_edit_reaches_the_rooms_of_that_scene(self):
        self.host("--watch")
        yard, field = self.join(), self.join(open={"scene": "field"})
        self.write("field.yaml", YARD.format("wider"))
        self.until(lambda: field.received("scene")[-1].name == "wider", "the edit")
        self.assertEqual(len(yard.received("scene")), 1)
        self.assertEqual(self.join(open={"scene": "field"}).received("scene")[0].name, "wider")


class LimitsTest(RoomsCase):
    def test_max_rooms_and_max_players_count_the_whole_server(self):
        self.host("--max-players", 4, rooms=3)
        first, second = self.join(open={}), self.join(open={})
        self.assertEqual(self.knock(open={}), "rooms_full")
        self.join(spectator=True)
        last = self.join(room=info(first).code)
        for wish in {}, {"room": info(second).code}, {"spectator": True}, {"open": {}}:
            self.assertEqual(self.knock(**wish), "full")
        again = self.join(room=info(first).code, ticket=welcome(last).ticket)
        self.assertEqual(last.ending(), "replaced")
        self.leave(again)
        self.until(lambda: self.metrics()["drover_players"] == 2, "a free seat")
        self.join(room=info(second).code)

    def test_a_large_server_shares_its_port_among_sockets_but_with_no_other_server(self):
        self.host("--max-players", 20000, "--threads", 2)
        queues = [line.split() for line in Path("/proc/net/udp").read_text().splitlines()[1:]]
        self.assertEqual(sum(int(queue[1][-4:], 16) == self.server.port for queue in queues), 8)
        # Each comes from a port of its own, so they are dealt among those.
        for _ in range(20):
            self.connect().greet()
        self.until(lambda: all(client.herder() for client in self.clients), "their herders")
        second = self.run_program("drover", "serve", "--port", self.server.port, "--admin-port", 0,
                                  "--max-players", 20000, status=1)
        self.assertIn("UDP", second.stderr)

    def test_an_address_has_four_rooms_and_a_deserted_one_gives_way(self):
        self.host("--trust-proxy")
        own = [self.join(address="192.0.2.1", open={}) for _ in range(4)]
        self.assertEqual(self.knock(address="192.0.2.1", open={}), "too_many_rooms")
        self.assertEqual(self.knock(address="192.0.2.2", open={}), "welcome")
        self.leave(own[0])
        self.until_asleep(info(own[0]).code)
        self.assertEqual(self.knock(address="192.0.2.1", open={}), "welcome")
        self.assertNotIn(info(own[0]).code, self.rooms())

    def test_each_visitor_through_a_local_proxy_has_limits_though_it_is_not_trusted(self):
        self.host("--max-per-address", 4, "--allow-plain")
        self.assertEqual([self.knock(address="192.0.2.1", open={}) for _ in range(3)],
                         ["welcome", "welcome", "too_many_rooms"])
        self.assertEqual(self.knock(address="192.0.2.2", open={}), "welcome")
        self.assertEqual([self.knock(address=f"192.0.2.{first}, 192.0.2.3") for first in range(5)],
                         ["welcome"] * 4 + ["address_full"])
        self.api("ban", {"address": "127.0.0.1"})
        self.assertEqual(self.knock(address="192.0.2.4"), "banned")

    def test_a_header_that_is_not_trusted_buys_no_more_guesses(self):
        self.host("--allow-plain")
        addresses = (f"192.0.2.{last}" for last in range(250))
        self.assertTrue(any(self.knock(address=address, room="BBBBBB") == "too_many_guesses"
                            for address in addresses))

    def test_guessing_codes_is_limited_by_address(self):
        self.host("--trust-proxy")
        code = self.api("rooms", {"scene": "yard"})["code"]
        listed = self.api("rooms", {"scene": "yard", "listed": True})["code"]
        ticket = welcome(self.join(address="192.0.2.1", room=code)).ticket
        elsewhere = welcome(self.join(address="192.0.2.1", room=listed)).ticket
        answers = [self.knock(address="192.0.2.1", room="BBBBBB") for _ in range(20)]
        self.assertEqual(set(answers), {"no_such_room"})
        # One more is allowed every 5 s, so a slow machine may get a few.
        self.until(lambda: self.knock(address="192.0.2.1", room="BBBBBB") == "too_many_guesses"
                   and self.knock(address="192.0.2.1", room=code) == "too_many_guesses",
                   "the limit")
        for wrong in bytes(len(ticket)), elsewhere:
            self.until(lambda: {self.knock(address="192.0.2.1", room=room, ticket=wrong)
                                for room in ("BBBBBB", code)} == {"too_many_guesses"}, "one answer")
        for _ in range(3):
            self.assertEqual(self.knock(address="192.0.2.1", room=code, ticket=ticket), "welcome")
        self.assertEqual(self.knock(address="192.0.2.1", room=listed), "welcome")
        self.assertEqual(self.knock(address="192.0.2.2", room=code), "welcome")


class FilesTest(RoomsCase):
    def restart(self, *arguments, **options):
        self.clients.clear()
        self.host("--state", "state", *arguments, **options)

    def wait_for_saves(self, *folders):
        """Until each has a checkpoint that was begun after now."""
        def newest(folder):
            paths = (self.folder / folder).glob("checkpoint-*")
            return max(int(path.stem.removeprefix("checkpoint-")) for path in paths)
        wanted = {folder: newest(folder) + 2 for folder in folders}
        self.until(lambda: all(newest(folder) >= wanted[folder] for folder in folders), "saves")

    def test_after_kill_9_every_room_comes_back_with_its_players(self):
        self.restart("--save-every", "200ms")
        home = self.join(SealedClient)
        ada = self.join(SealedClient, open={"listed": True, "bots": 1})
        code = info(ada).code
        bo, cy = self.join(SealedClient, room=code), self.join(SealedClient, room=code)
        ada.send(room_command={"scene": "field"})
        ada.send(room_command={"kick": welcome(cy).player})
        self.until(lambda: info(bo).scene == "field" and cy.received("goodbye"), "the commands")
        empty, closed = (self.api("rooms", {"scene": "yard"})["code"] for _ in range(2))
        self.api(f"status?room={closed}")
        self.api("rooms/close", {"code": closed})
        state = self.folder / "state/rooms"
        self.until(lambda: not (state / closed).exists()
                   and list(state.glob(f"{empty}/checkpoint-*")), "the folders")
        self.wait_for_saves("state", f"state/rooms/{code}")
        self.server.kill()

        self.restart()
        self.assertEqual(
            {(room["code"], room["scene"], room["listed"]) for room in self.rooms().values()},
            {("main", "yard", True), (code, "field", True), (empty, "yard", False)})
        self.assertGreater(welcome(self.join(room=code)).player, welcome(bo).player)
        for client in home, bo, ada:
            again = self.join(SealedClient, room=info(client).code, key=client.greeting.key,
                              ticket=welcome(client).ticket)
            self.assertTrue(welcome(again).resumed)
            self.assertEqual(again.herder(), client.received("frame")[-1].herder.actor)
        self.assertEqual((info(again).leader, info(again).bots), (welcome(ada).player, 1))
        self.assertEqual(self.knock(SealedClient, room=code, key=cy.greeting.key), "kicked")
        self.assertEqual(list(state.rglob("*.old-scene")), [])

    def test_a_place_that_is_held_over_a_restart_is_kicked_for_good(self):
        self.restart("--save-every", "200ms")
        ada = self.join(SealedClient, open={})
        code = info(ada).code
        bo = self.join(SealedClient, room=code)
        self.wait_for_saves(f"state/rooms/{code}")
        self.server.kill()
        self.restart()
        self.join(SealedClient, room=code, key=ada.greeting.key, ticket=welcome(ada).ticket).send(
            room_command={"kick": welcome(bo).player})
        self.until(lambda: not self.api(f"held?room={code}")["held"], "the kick")
        self.assertEqual(self.knock(SealedClient, room=code, key=bo.greeting.key), "kicked")

    def test_a_room_that_cannot_come_back_is_kept_until_it_can(self):
        self.restart()
        code = self.api("rooms", {"scene": "field"})["code"]
        self.server.stop()
        field = self.scenes.pop()
        self.restart()
        self.assertTrue(self.server.says('"field", is not on offer'))
        self.server.stop()
        self.scenes.append(field)
        self.restart(rooms=1)
        self.assertTrue(self.server.says("--max-rooms is 1"))
        self.server.stop()
        self.restart(rooms=2)
        self.assertEqual(self.rooms()[code]["scene"], "field")

    def test_main_resumes_on_the_scene_that_a_script_led_it_to(self):
        self.write("cellar.yaml", YARD.format("cellar"))
        self.write("yard.yaml", YARD.format("yard") + "  - {at: [9, 9], script: go.lua}\n")
        self.write("go.lua", """return {join = function()
            world.act("change_scene", {scene = "cellar.yaml"})
        end}""")
        self.restart()
        client = self.join()
        self.until(lambda: self.api("status")["scene"] == "cellar", "the next scene")
        self.assertEqual(self.listing()["rooms"][0]["scene"], "yard")
        self.server.stop()
        self.restart()
        self.assertTrue(welcome(self.join(ticket=welcome(client).ticket)).resumed)
        self.assertEqual(self.api("status")["scene"], "cellar")
        self.assertEqual(info(self.clients[-1]).scene, "yard")
        self.assertEqual(self.listing()["rooms"][0]["scene"], "yard")
        # A host who names another first scene wants that one.
        self.server.stop()
        self.scenes.reverse()
        self.restart()
        self.assertEqual(self.api("status")["scene"], "field")

    def test_the_game_after_a_warm_up_is_round_1_and_a_replay_agrees(self):
        self.host("--record", "night.drover")
        ada = self.join(open={"warm_up": True})
        code, rounds = info(ada).code, []
        for command in {"scene": "field"}, {"start": True}, {"start": True}:
            scenes = len(ada.received("scene"))
            ada.send(room_command=command)
            self.until(lambda: len(ada.received("scene")) > scenes, "the scene")
            rounds.append(self.api(f"status?room={code}")["round"])
        self.assertEqual(rounds, [2, 1, 2])
        self.server.stop()
        self.run_program("drover", "replay", f"night-{code}.drover")

    def test_each_room_has_a_recording_that_replays(self):
        self.host("--record", "night.rec")
        client = self.join(RawClient, open={"bots": 1})
        client.send(room_command={"scene": "field"})
        self.until(lambda: info(client).scene == "field", "the next scene")
        client.send(room_command={"start": True})
        self.until(lambda: len(client.received("scene")) == 3, "the restart")
        self.server.stop()
        for name in "night.rec", f"night-{info(client).code}.rec":
            self.run_program("drover", "replay", name)


if __name__ == "__main__":
    harness.main()
