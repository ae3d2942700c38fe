"""Nobody loses their herder: to a close that is no goodbye, an outage one way, or a restart."""

import subprocess
import time

import harness
import library_test
from harness import BUILD, SOURCE
from middlemen import Forwarder
from raw_client import FRAMES, RawBrowser, RawClient

YARD = """
world: {size: [6000, 6000]}
actors: [{at: [3000, 3000], player_start: {}}]
game: {round_seconds: 3600, teams: [Blue, Orange]}
"""


def welcome(client):
    return client.received("welcome")[0]


class Yard(harness.SystemTest):
    def open(self, *flags):
        self.server = self.serve(self.write("yard.yaml", YARD), *flags)
        self.web_port = self.server.listening["web_port"]

    def forward(self):
        forwarder = Forwarder(self.server.port)
        self.addCleanup(forwarder.close)
        return forwarder


class Seats(Yard):
    def test_only_a_deliberate_close_of_a_websocket_is_a_goodbye(self):
        self.open()
        for code, is_held in (1001, True), (1011, True), (1000, False), (4000, False):
            old = RawBrowser(self.web_port).join()
            old.wait_until(old.herder, "a herder")
            ended = len(self.server.events("leave"))
            old.socket.send_close(code)
            self.server.wait_for_event("leave", ended + 1)
            new = RawBrowser(self.web_port).join(ticket=welcome(old).ticket)
            self.assertEqual(welcome(new).resumed, is_held, code)
            new.leave()
            self.server.wait_for_event("leave", ended + 2)

    def test_a_copied_ticket_takes_a_held_place_and_not_one_that_is_in_use(self):
        self.open()
        first = RawBrowser(self.web_port).join()
        first.wait_until(first.herder, "a herder")
        hello = {"ticket": welcome(first).ticket, "keep_connected": True}
        copy = RawClient(self.server.port).join(**hello)
        self.assertNotEqual(welcome(copy).player, welcome(first).player)
        first.socket.send_close(1001)
        self.assertIn("was cut off", self.server.wait_for_event("leave")["message"])
        self.assertTrue(welcome(RawClient(self.server.port).join(**hello)).resumed)

    def test_onlookers_take_no_seat_and_the_newest_32_may_look(self):
        self.open("--max-players", 1)
        lookers = [RawBrowser(self.web_port).greet(spectator=True, onlooker=True)
                   for _ in range(32)]
        self.server.wait_for_event("join", 32)
        RawClient(self.server.port).join()
        RawClient(self.server.port).join(spectator=True, onlooker=True)
        self.server.wait_for_event("leave")
        harness.wait_for(lambda: [one for one in lookers
                                  if one.service() or one.received("goodbye")], "one to make room")

        late = RawClient(self.server.port).greet()
        self.assertEqual(late.ending(), "full")
        self.assertEqual(late.received("goodbye")[0].text, "the server is full")
        self.assertIn("--max-players", self.server.wait_for_event("refusal")["message"])

    def test_a_spectator_gives_a_held_seat_back(self):
        self.open("--max-players", 1)
        old = RawBrowser(self.web_port).join()
        old.wait_until(old.herder, "a herder")
        old.socket.send_close(1001)
        self.server.wait_for_event("leave")
        spectator = RawClient(self.server.port).join(spectator=True)
        new = RawClient(self.server.port).join(ticket=welcome(old).ticket)
        self.assertEqual((welcome(new).resumed, spectator.ending()), (True, "full"))


class Outages(Yard):
    def test_an_outage_in_either_direction_is_no_goodbye(self):
        """Each client goes on sending, so the server hears one of them to the end."""
        self.open()
        forwarders = [self.forward(), self.forward()]
        clients = [RawClient(forwarder.port).join() for forwarder in forwarders]
        herders = [client.wait_until(client.herder, "a herder") for client in clients]
        forwarders[0].passes_down = forwarders[1].passes_up = False

        def both_are_gone():
            for client in clients:
                client.send(FRAMES, ping=1)
            return len(self.server.events("leave")) == 2
        began = time.monotonic()
        harness.wait_for(both_are_gone, "the server to give up")
        self.assertGreater(time.monotonic() - began, 8)
        for client, herder in zip(clients, herders):
            back = RawClient(self.server.port).join(ticket=welcome(client).ticket)
            self.assertEqual(back.wait_until(back.herder, "a herder"), herder)


class Library(Yard):
    def test_reconnecting_at_once_to_a_restarted_server_gives_a_live_connection(self):
        subprocess.run([library_test.COMPILER, *library_test.FLAGS,
                        "-I", SOURCE / "client/lib/include",
                        SOURCE / "tests/system/library/comeback.c", "-L", BUILD / "lib", "-ldrover",
                        f"-Wl,-rpath,{BUILD / 'lib'}", "-o", self.folder / "comeback"], check=True)
        flags = "--state", "state", "--port", harness.lasting_port()
        self.open(*flags)
        player = self.start(self.folder / "comeback", self.server.address, stdin=subprocess.PIPE)
        self.addCleanup(player.popen.stdin.close)
        player.wait_until(lambda: player.stdout, "a herder")
        # The player's answer to the goodbye is still queued when it connects again.
        self.server.stop()
        player.wait_until(lambda: "ended" in player.stdout, "the end")
        self.open(*flags)
        player.popen.stdin.write(b"\n")
        player.popen.stdin.flush()

        def since():
            return player.stdout.split("ended", 1)[1].splitlines()[1:]
        player.wait_until(lambda: since()[1:] or "ended" in "".join(since()), "some play")
        self.assertEqual(since(), [player.stdout.splitlines()[0], "settled"])
        self.assertEqual(self.server.events("leave"), [])


if __name__ == "__main__":
    harness.main()
