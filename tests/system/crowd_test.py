"""The limit on connections, met and then passed, by a server whose memory is capped."""

# Labels: heavy alone

import resource

import harness
from raw_client import RawBrowser, RawClient

LIMIT = 20000
ROOM_LIMIT = 4000
MOST_MEMORY_BYTES = 512 << 20
EMPTY_PLAIN = "world: {size: [900000, 900000]}\nkinds: {herder: {net: {cull_distance: 100}}}\n"


class CrowdTest(harness.SystemTest):
    def open(self, seats):
        self.seats = seats
        self.server = self.serve(self.write("plain.yaml", EMPTY_PLAIN), "--max-players", seats,
                                 "--threads", 1)
        resource.prlimit(self.server.popen.pid, resource.RLIMIT_DATA, (MOST_MEMORY_BYTES,) * 2)
        self.web_port = self.server.listening["web_port"]

    def players(self):
        metrics = harness.fetch(self.server.listening["admin_port"], "GET", "/metrics")[1]
        return int(metrics.split(b"\ndrover_players ")[1].split()[0])

    def assert_the_last_seat_is_taken_and_then_no_more(self):
        self.server.wait_until(lambda: self.players() == self.seats - 1, "the crowd's joining")
        last = RawClient(self.server.port).join()
        self.assertEqual(self.players(), self.seats)
        for late in RawClient(self.server.port).greet(), RawBrowser(self.web_port).greet():
            self.assertEqual(late.ending(), "full")
        print(f"{self.server.memory_kib() >> 10} MiB for {self.seats} players")
        last.leave()

    def test_the_flag_goes_no_higher(self):
        run = self.run_program("drover", "serve", "--port", 0, "--max-players", LIMIT + 1, status=2)
        self.assertRegex(run.stderr, "--max-players.*20,?000")

    def test_over_enet(self):
        self.open(ROOM_LIMIT)
        self.start("drover-bots", self.server.address, "--bots", self.seats - 1, "--behaviour",
                   "idle", "--ramp", 20)
        self.assert_the_last_seat_is_taken_and_then_no_more()

    def test_over_websocket_past_the_usual_limit_on_open_files(self):
        """As many as over ENet would need more than two cores' worth of TCP."""
        seats = 1100
        if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < seats + 500:
            self.skipTest("too few files may be open")
        self.open(seats)
        self.start("drover-bots", f"127.0.0.1:{self.web_port}", "--transport", "ws",
                   "--bots", seats - 1, "--behaviour", "idle", "--ramp", 6)
        self.assert_the_last_seat_is_taken_and_then_no_more()


if __name__ == "__main__":
    harness.main()
