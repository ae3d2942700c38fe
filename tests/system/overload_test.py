"""A server with more work than fits a tick."""

# Labels: threads

import json
import math
import resource

import harness
from raw_client import RawClient
from rude_clients import HonestPlayer

# Every sheep is every other's neighbour, so the work grows with the square of their number.
CRUSH = """
world: {size: [9000, 9000]}
kinds:
  sheep: {flock: {neighbour_radius: 9000, responsiveness: 0.01}, net: {cull_distance: 1000}}
actors:
  - name: barn
    at: [4500, 4500]
    spawner: {kind: sheep, count: SHEEP, spread: [8000, 8000]}
"""


class OverloadTest(harness.SystemTest):
    def write_crush(self, tick_ms):
        """A scene whose scalar tick takes about that much processor time, on any machine."""
        def cpu_ms(sheep, ticks):
            scene = self.write("trial.yaml", CRUSH.replace("SHEEP", str(sheep)))
            before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            self.run_program("drover", "simulate", scene, "--duration", ticks / 30, "--threads", 1,
                             "--simd", "scalar")
            return 1000 * (resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before) / ticks

        sheep = round(1500 * math.sqrt(tick_ms / cpu_ms(1500, 30)))
        return self.write("crush.yaml", CRUSH.replace("SHEEP", str(sheep)))

    def test_stepping_beside_the_sending_changes_nothing_in_the_world(self):
        game = [self.write_crush(120), "--bots", 2, "--every", 5]
        server = self.serve(*game, "--threads", 2, "--simd", "scalar", "--trace", "served")
        spectator = RawClient(server.port).join(spectator=True)
        spectator.wait_until(lambda: server.events("overlap"), "the overlap")
        since = spectator.received("frame")[-1].tick
        spectator.wait_until(lambda: spectator.received("frame")[-1].tick > since + 5, "frames")
        stopped = server.stop().events("stopped")[0]
        self.assertGreater(stopped["late_ticks"], 0)

        result = self.run_program("drover", "simulate", *game, "--duration", stopped["ticks"] / 30,
                                  "--threads", 1, "--trace", "simulated", "--json").json()
        self.assertEqual(result["hash"], stopped["hash"])
        self.assertTrue((self.folder / "served").read_bytes() ==
                        (self.folder / "simulated").read_bytes())

    def test_a_world_too_big_runs_slow_says_so_once_and_recovers(self):
        server = self.serve(self.write_crush(120), "--threads", 1, "--simd", "scalar",
                            "--admin-token", "t")
        admin_port = server.listening["admin_port"]
        player = HonestPlayer(RawClient(server.port))
        self.addCleanup(player.stop)
        server.wait_for_event("slow")
        memory_kib = server.memory_kib()
        server.wait_for_event("status", len(server.events("status")) + 1)
        player.is_heard()
        self.assertEqual(harness.fetch(admin_port, "GET", "/metrics")[0].status, 200)
        self.assertEqual(len(server.events("slow")), 1)
        if not harness.SANITIZED:
            self.assertLess(server.memory_kib() - memory_kib, 4 << 10)

        action = json.dumps({"do": "destroy", "spawned_by": "barn"})
        answer = harness.fetch(admin_port, "POST", "/api/do", action, {"Authorization": "Bearer t"})
        self.assertEqual(answer[0].status, 200)
        server.wait_for_event("slow_recovered")
        player.is_heard()
        server.stop()


if __name__ == "__main__":
    harness.main()
