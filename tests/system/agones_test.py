"""drover serve --agones, against a stand-in for the sidecar."""

# Labels: threads

import signal
import unittest

import harness
from agones_case import AgonesCase
from raw_client import RawClient

ROUND_OVER = 3
SHORT_ROUND = "world: {size: [3000, 3000]}\ngame: {round_seconds: 2}\n"


class AgonesTest(AgonesCase):
    def test_a_late_sidecar_hears_of_readiness_health_and_players(self):
        self.sidecar.is_up = False
        server = self.serve_for_agones("--max-players", 7, "--bots", 2)
        server.wait_until(lambda: server.says("no Agones sidecar answers"), "a warning")
        player = RawClient(server.port).join()
        self.sidecar.is_up = True
        player.wait_until(lambda: len(self.bodies("POST /health")) >= 2, "reports of health")
        self.assertEqual(self.sidecar.calls[0], ("POST /ready", {}))
        self.assertEqual(self.bodies("POST /ready"), [{}])
        self.assertEqual(self.bodies("PATCH /v1beta1/counters/players"),
                         [{"count": "1", "capacity": "7"}])
        player.leave()
        server.stop()

    def test_rooms_and_the_seats_that_are_really_taken_are_counted(self):
        self.serve_for_agones("--max-players", 9, "--max-rooms", 3, "--bots", 2)
        code = self.api("rooms", {"scene": "meadow"})["code"]
        clients = [RawClient(self.server.port).join(**hello) for hello in (
            {}, {"room": code}, {"room": code, "spectator": True},
            {"spectator": True, "onlooker": True})]
        self.wait_for_counters(clients, players=(3, 9), rooms=(2, 3))
        self.api("rooms/close", {"code": code})
        self.wait_for_counters(clients, players=(1, 9), rooms=(1, 3))

    def test_a_server_that_people_found_by_themselves_allocates_itself(self):
        server = self.serve_for_agones("--bots", 2)
        server.wait_until(lambda: len(self.bodies("POST /health")) >= 2, "a whole report")
        self.assertEqual(self.sidecar.state, "Ready")
        RawClient(server.port).join().wait_until(lambda: self.sidecar.state == "Allocated", "that")

    def test_a_reservation_that_is_never_used_is_given_back(self):
        self.serve_for_agones("--max-players", 9)
        self.wait_for_counters([], players=(0, 9))
        self.sidecar.counters["players"]["count"] = "4"
        self.wait_for_counters([], players=(0, 9))

    def test_sigterm_reports_no_space_and_waits_for_every_rooms_round(self):
        server = self.serve_for_agones("--max-rooms", 3)
        code = self.api("rooms", {"scene": "meadow"})["code"]
        clients = [RawClient(server.port).join(room=room) for room in ("main", code)]
        for client in clients:
            client.wait_until(client.herder, "a herder")
        server.popen.send_signal(signal.SIGTERM)
        self.wait_for_counters(clients, players=(2, 2), rooms=(2, 2))
        self.api("do", {"do": "end_round"})
        clients[0].wait_until(lambda: clients[0].received("standing")[-1].phase == ROUND_OVER,
                              "the result")
        # A round that begins after the signal is not waited for.
        self.api("restart", "")
        clients[0].wait_until(lambda: len(clients[0].received("scene")) > 1, "starting over")
        self.api(f"do?room={code}", {"do": "end_round"})
        self.assertEqual([client.ending() for client in clients], ["shutting_down"] * 2)
        server.finish()

    @unittest.skipIf(harness.SANITIZED, "it waits for 30 s")
    def test_an_allocated_server_that_has_only_bots_shuts_itself_down(self):
        self.sidecar.state = "Allocated"
        server = self.serve_for_agones(self.write("short.yaml", SHORT_ROUND), "--bots", 1)
        self.assertEqual(len(server.finish().says("stood empty")), 1)
        self.assertEqual(self.sidecar.calls[-1], ("POST /shutdown", {}))

    def test_sigterm_lets_the_round_finish(self):
        server = self.serve_for_agones(self.write("short.yaml", SHORT_ROUND), "--trace", "trace")
        player = RawClient(server.port).join()
        server.popen.send_signal(signal.SIGTERM)
        self.assertEqual(player.ending(), "shutting_down")
        self.assertEqual(len(server.finish().says("once this round")), 1)
        self.assertEqual(len(harness.read_trace(self.folder / "trace", "round_end")), 1)

    def test_sigterm_does_not_wait_for_bots(self):
        server = self.serve_for_agones("--bots", 2)
        self.assertEqual(server.stop().says("once this round"), [])


if __name__ == "__main__":
    harness.main()
