"""The Python client against a real server: docs/protocol.md says enough, and says it rightly."""

import math
import shutil
import time

from bots_case import PASTURE, BotsTest, main
from harness import PATIENCE_SECONDS, SOURCE, read_trace, states_by_tick
from middlemen import Forwarder
from python_client import Client
from schemas import wire

LETTER = {f"page{number}": f"{number} " + "baa " * 60 for number in range(12)}

# Everything is in view of the middle. The trigger goes round for ever, so no client is too late.
WORKS = f"""
name: Works
world: {{size: [6000, 6000]}}
actors:
  - name: crane
    at: [2000, 2000]
    children: [{{name: jib, at: [400, 0], children: [{{name: hook, at: [0, 150], heading: 30}}]}}]
  - {{name: crate, at: [4000, 4000], properties: {{weight: 1, full: false, label: Åsa}}}}
  - {{name: letter, at: [100, 100], properties: {LETTER}}}
  - {{name: hive, at: [3000, 1000], spawner: {{kind: bee, count: 2, at_start: false}}}}
  - {{name: fold, at: [5000, 1000], pen: {{half_width: 300, half_height: 400, gate: top,
                                         gate_width: 200}}}}
  - at: [0, 0]
    trigger:
      after: 0.1
      tasks:
        - {{do: move, actors: [crane], to: [2500, 2300], heading: 100, seconds: 1}}
        - {{do: attach, actors: [crate], to: hook, offset: [20, 0], delay: 0.3}}
        - {{do: set, actors: [crate], properties: {{weight: 2.5, full: true}}}}
        - {{do: spawn, actors: [hive]}}
        - {{do: say, text: Lifting}}
        - {{do: detach, actors: [crate], delay: 0.5}}
        - {{do: move, actors: [crane], to: [2000, 2000], heading: 0, delay: 0.5}}
        - {{do: set, actors: [crate], properties: {{weight: 1, full: false}}}}
        - {{do: back_to, step: 1, delay: 0.2}}
kinds:
  bee: {{flock: {{cruise_speed: 300}}, lifespan: 0.6, colour: "#ffcc00", radius: 10}}
"""


class ProtocolTest(BotsTest):
    def connect(self, port, **options):
        client = Client("127.0.0.1", port, **options)
        self.addCleanup(client.close)
        return client

    def pump(self, condition, *clients):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            for client in clients:
                self.assertIsNone(client.goodbye)
                client.update()

    def pump_ticks(self, ticks, *clients):
        self.pump(lambda: clients[0].replica and clients[0].replica.tick, *clients)
        end = clients[0].replica.tick + ticks
        self.pump(lambda: clients[0].replica.tick >= end, *clients)


class Replicating(ProtocolTest):
    def watch(self, server, client, ticks):
        """Checks each tick against the server's trace, and returns what that traced of them."""
        drawn, listed = {}, {}

        def note():
            replica = client.replica
            actors = replica.actors.values()
            drawn[replica.tick - 3] = {actor.id: replica.place_of(actor, replica.tick - 3)
                                       for actor in actors if actor.appeared <= replica.tick - 3}
            listed[replica.tick] = {
                actor.id: (actor.kind,
                           None if actor.parent is None else replica.actors[actor.parent].id,
                           {name: value for name, value in actor.properties.items()
                            if "." not in name})
                for actor in actors}
        self.pump_ticks(30, client)
        client.on_frame = note
        self.pump_ticks(ticks, client)
        server.stop()

        truth = states_by_tick(read_trace(self.folder / "server.jsonl"))
        for tick in list(listed)[:-1]:
            for id, place in drawn[tick - 3].items():
                state = truth[tick - 3][id]
                self.assertLessEqual(math.dist(place[:2], (state["x"], state["y"])), 12, state)
            for id, known in listed[tick].items():
                state = truth[tick][id]
                self.assertEqual(known, (state["kind"] or "", state.get("parent"),
                                         state.get("properties", {})), state)
        return [(truth[tick], listed[tick]) for tick in list(listed)[:-1]]

    def serve_traced(self, scene):
        return self.serve_scene(scene, "--trace", "server.jsonl", "--every", 1)

    def test_a_flock_comes_and_goes_about_a_spectators_viewpoint(self):
        server = self.serve_traced(PASTURE)
        client = self.connect(server.port, spectator=True)
        client.viewpoint = (2000, 2500)
        for truth, known in self.watch(server, client, 60):
            for id, state in truth.items():
                reach = math.dist(client.viewpoint, (state["x"], state["y"]))
                if state["kind"] == "sheep" and not 1999 < reach < 2101:
                    self.assertEqual(id in known, reach < 2000, state)
        self.assertEqual({reason for _, reason in client.replica.departures}, {"out_of_view"})

    def test_riders_jumps_changes_and_parcels_arrive(self):
        server = self.serve_traced(WORKS)
        client = self.connect(server.port, spectator=True)
        crates = set()
        for truth, known in self.watch(server, client, 100):
            named = {state["name"]: id for id, state in truth.items() if "name" in state}
            self.assertEqual(set(known), {named[name] for name in named if name != "hive"})
            crates.add((known[named["crate"]][1] is None, known[named["crate"]][2]["weight"]))
        self.assertEqual(crates, {(True, 1), (False, 2.5), (True, 2.5)})
        self.assertEqual(client.replica.find(named["letter"]).properties, LETTER)
        self.assertEqual(len(client.replica.find(named["fold"]).outline.points), 12)
        self.assertEqual({reason for _, reason in client.replica.departures}, {"lifespan"})
        self.assertEqual((client.scene.name, client.scene.width), ("Works", 6000))
        self.assertIn((0, "say", ["Lifting"], True), client.calls)

    def test_the_replica_heals_after_heavy_loss(self):
        server = self.serve_traced(WORKS)
        forwarder = Forwarder(server.port)
        self.addCleanup(forwarder.close)
        client = self.connect(forwarder.port, spectator=True)
        # Plain ENet doubles its wait after each loss, so its greeting could miss the deadline.
        self.pump(lambda: client.welcome, client)
        forwarder.loss = 0.3
        self.pump(lambda: client.replica and len(client.replica.departures) >= 4 and
                  any(actor.properties == LETTER for actor in client.replica.actors.values()),
                  client)
        forwarder.loss = 0
        for truth, known in self.watch(server, client, 20):
            self.assertEqual(len(known), len(truth) - 2)  # less the spawner and the trigger

    def test_a_maps_walls_come_in_the_stream(self):
        self.write("room.map", "type octile\nheight 3\nwidth 3\nmap\n...\n.@.\n...\n")
        client = self.connect(self.serve("room.map").port, spectator=True)
        self.pump(lambda: client.walls, client)
        [solid] = client.walls[0].solids
        self.assertEqual(set(solid.points), {100, 200})


class Playing(ProtocolTest):
    def test_steering_moves_the_herder_by_the_documented_rule(self):
        server = self.serve_scene("""
world: {size: [90000, 9000]}
actors: [{at: [1000, 4500], player_start: {spread: 0}}]
""")
        client = self.connect(server.port, name="Shep")
        speeds = {}
        self.pump(lambda: client.herder, client)
        client.on_frame = lambda: speeds.update({client.replica.tick: client.herder.vx})
        client.steer = (127, 0)
        self.pump(lambda: client.herder.vx > 899, client)
        gains = {round(speeds[tick] - speeds[tick - 1]) for tick in speeds if tick - 1 in speeds}
        self.assertEqual(max(gains), round(2000 / 30))

        me = client.replica.find(client.herder.actor)
        self.assertEqual((me.owned, me.properties["herder.name"]), (True, "Shep"))
        place = client.replica.place_of(me, client.replica.tick)
        self.assertLessEqual(math.dist(place[:2], (client.herder.x, client.herder.y)), 12)

    def test_a_refusal_has_a_reason_and_a_text(self):
        server = self.serve_scene(PASTURE)
        client = self.connect(server.port, version=2)
        self.pump(lambda: client.goodbye, client)
        self.assertEqual(client.goodbye.reason, wire.REFUSAL_WRONG_VERSION)
        self.assertIn("version", client.goodbye.text)

    def test_a_password_and_a_ticket_bring_the_same_herder_back(self):
        server = self.serve_scene(PASTURE, "--password", "bää")
        first = self.connect(server.port, password="bää")
        self.pump(lambda: first.herder, first)
        second = self.connect(server.port, password="bää", ticket=first.welcome.ticket,
                              key=first.key)
        self.pump(lambda: second.herder, second)
        self.assertEqual((second.welcome.resumed, second.herder.actor), (True, first.herder.actor))
        self.pump(lambda: first.goodbye, first)
        self.assertEqual(first.goodbye.reason, wire.REFUSAL_REPLACED)

    def test_a_ping_comes_back(self):
        client = self.connect(self.serve_scene(PASTURE).port)
        self.pump_ticks(0, client)
        client.ping(2**63)
        self.pump(lambda: client.pongs == [2**63], client)


class Calling(ProtocolTest):
    def setUp(self):
        super().setUp()
        shutil.copy(SOURCE / "tests/system/library/echo.lua", self.folder)
        self.server = self.serve_scene("world: {size: [900, 900]}\n"
                                       "kinds: {herder: {script: echo.lua}}")

    def test_calls_go_to_the_server_and_back_to_the_owner_or_to_all(self):
        caller, other = self.connect(self.server.port), self.connect(self.server.port)
        self.pump(lambda: caller.herder and other.herder and len(other.replica.actors) == 2,
                  caller, other)
        me = caller.herder.actor
        other.call(me, "to_all", "not mine to call")
        for name in ("hastily_to_owner", "to_owner", "hastily_to_all", "to_all"):
            count = len(caller.calls)
            caller.call(me, name, name, -2.5, False, reliable="hastily" not in name)
            self.pump(lambda: len(caller.calls) > count, caller, other)
            self.assertEqual(caller.calls[count:],
                             [(me, "echo", [name, -2.5, False], "hastily" not in name)])
        self.pump(lambda: other.calls and other.calls[-1].arguments[0] == "to_all", caller, other)
        self.assertEqual(other.calls, caller.calls[2:])

    def test_reliable_calls_keep_their_order_through_loss(self):
        forwarder = Forwarder(self.server.port)
        self.addCleanup(forwarder.close)
        client = self.connect(forwarder.port)
        self.pump(lambda: client.herder, client)
        forwarder.loss = 0.15
        for number in range(30):
            client.call(client.herder.actor, "to_owner", number)
        self.pump(lambda: len(client.calls) >= 30, client)
        self.assertEqual([call.arguments for call in client.calls], [[n] for n in range(30)])


class Probing(ProtocolTest):
    def ask(self, client, **request):
        """The replies that come before that of a later request for tick times."""
        self.pump_ticks(3, client)
        client.probe_replies.clear()
        client.probe(**request)
        self.pump_ticks(3, client)
        client.probe(tick_times={})
        self.pump(lambda: client.probe_replies and client.probe_replies[-1].tick_times.first > 1,
                  client)
        return client.probe_replies[:-1]

    def test_tick_times_start_at_the_tick_asked_for(self):
        client = self.connect(self.serve_scene(PASTURE).port)
        [reply] = self.ask(client, tick_times={"first": 1})
        self.assertEqual(reply.tick_times.first, 1)
        self.assertGreaterEqual(len(reply.tick_times.took_us), 3)
        self.assertEqual(len(reply.tick_times.took_us), len(reply.tick_times.late))

    def test_the_truth_covers_every_slot_and_matches_the_trace(self):
        server = self.serve_scene(WORKS, "--audit", "--trace", "server.jsonl", "--every", 1)
        client = self.connect(server.port, spectator=True, audit=True)
        parts = [reply.truth for reply in self.ask(client, truth={})]
        server.stop()
        self.assertEqual([0, *(part.end_slot for part in parts)],
                         [*(part.first_slot for part in parts), 2**21])
        traced = states_by_tick(read_trace(self.folder / "server.jsonl"))[parts[0].tick]
        told = {id: (x, y) for part in parts for id, x, y in zip(part.ids, part.x, part.y)}
        self.assertEqual(len(told), len(traced) - 2)
        for id, place in told.items():
            self.assertLess(math.dist(place, (traced[id]["x"], traced[id]["y"])), 0.02)
        texts = {entry.name: entry.text for part in parts for entry in part.properties}
        self.assertLessEqual(LETTER.items(), texts.items())

    def test_a_client_that_did_not_ask_to_audit_is_told_no_truth(self):
        client = self.connect(self.serve_scene(PASTURE, "--audit").port)
        self.assertEqual(self.ask(client, truth={}), [])


if __name__ == "__main__":
    main()
