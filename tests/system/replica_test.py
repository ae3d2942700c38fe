"""Over real ENet, a client has exactly the actors that it should, close to where they are."""

import math

import harness

CULL_CM, LEAVE_MARGIN, VIEWPOINT = 1500, 1.05, (3000, 3000)

FIELD = f"""
world: {{size: [6000, 6000]}}
kinds:
  sheep: {{flock: {{cruise_speed: 400}}, net: {{cull_distance: {CULL_CM}}}}}
  lamb: {{flock: {{cruise_speed: 400}}, net: {{cull_distance: {CULL_CM}}}, lifespan: 1}}
  herder: {{net: {{cull_distance: {CULL_CM}}}}}
actors:
  - {{name: barn, at: [3000, 3000], spawner: {{kind: sheep, count: 200, spread: [5600, 5600]}}}}
  - {{name: crib, at: [3000, 3000], spawner: {{kind: lamb, count: 99, spread: 900, interval: 0.2}}}}
  - {{name: secret, at: [3000, 3100], hidden: true}}
  - {{name: beacon, at: [100, 100], net: {{always_relevant: true}}, properties: {{lit: true}}}}
"""


class ReplicaTest(harness.SystemTest):
    def test_a_spectator_has_what_is_relevant_within_12_cm(self):
        server = self.serve(self.write("field.yaml", FIELD), "--bots", 2, "--trace", "truth",
                            "--every", 1)
        watcher = self.start("drover-bots", server.address, "--behaviour", "watch",
                             "--trace", "seen", "--at", "%d,%d" % VIEWPOINT, "--every", 1)
        watcher.wait_until(lambda: len(self.states("seen")) > 120, "watching for 120 ticks")
        watcher.stop()
        server.stop()

        truth, seen = self.states("truth"), self.states("seen")
        first, last = min(seen), max(seen)
        relevant, arrivals, departures = set(seen[first]), 0, 0
        # Its first frames are still filling the view.
        settled = first + 10
        for tick in range(first, last + 1):
            now = {id for id, actor in truth[tick].items()
                   if self.is_relevant(actor, id in relevant)}
            arrivals += len(now - relevant)
            departures += len(relevant - now)
            relevant = now if tick >= settled else set(seen.get(tick, now))
            if tick >= settled and tick in seen:
                self.compare(tick, seen[tick], {id: truth[tick][id] for id in relevant})
        self.assertGreater(min(arrivals, departures, len(relevant)), 5)

    def states(self, name):
        return harness.states_by_tick(harness.read_trace(self.folder / name))

    @staticmethod
    def is_relevant(actor, was_relevant):
        name = actor.get("name")
        if name in ("barn", "crib", "secret", "beacon"):
            return name == "beacon"
        reach = CULL_CM * (LEAVE_MARGIN if was_relevant else 1)
        return math.dist((actor["x"], actor["y"]), VIEWPOINT) <= reach

    def compare(self, tick, seen, truth):
        self.assertEqual(seen.keys(), truth.keys(), f"at tick {tick}")
        for id, actor in seen.items():
            real = truth[id]
            self.assertLessEqual(math.dist((actor["x"], actor["y"]), (real["x"], real["y"])), 12,
                                 f"{actor} is really {real}")
            self.assertEqual((actor["kind"], actor.get("properties")),
                             (real["kind"], real.get("properties")))


if __name__ == "__main__":
    harness.main()
