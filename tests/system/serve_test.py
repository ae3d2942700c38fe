"""drover serve over real sockets: who gets in, who is turned away, and how it stops."""

import contextlib
import itertools
import re
import signal
import socket
import time
from pathlib import Path

import harness
from raw_client import RawClient
from rude_clients import BareEnet


class ServeTest(harness.SystemTest):
    def test_it_runs_the_same_world_as_simulate_and_never_ahead_of_the_clock(self):
        game = ["--duration", 1, "--bots", 2, "--every", 10, "--lifecycle"]
        began = time.monotonic()
        server = self.serve(*game, "--trace", "served").finish()
        self.assertGreaterEqual(time.monotonic() - began, 1)
        result = self.run_program("drover", "simulate", *game, "--trace", "simulated", "--json")
        self.assertEqual(server.events("stopped")[0]["hash"], result.json()["hash"])
        self.assertEqual(*[(self.folder / name).read_bytes() for name in ("served", "simulated")])

    def test_it_says_how_to_join(self):
        run = self.run_program("drover", "serve", "--port", 0, "--duration", 0)
        self.assertRegex(run.stderr, r"To join: .*drover-view 127\.0\.0\.1:[1-9]\d+\n")
        self.assertIn("--bind 0.0.0.0", run.stderr)

    def test_a_large_server_starts_again_for_huge_pages_and_keeps_its_secrets(self):
        server = self.serve("--max-players", 250, env={"DROVER_TOKEN_SECRET": "s" * 32})
        self.assertIn(b"GLIBC_TUNABLES=", Path(f"/proc/{server.popen.pid}/environ").read_bytes())
        self.assertRegex(RawClient(server.port).greet().ending(), "token")

    def test_a_large_server_can_be_run_through_the_dynamic_loader(self):
        loader = re.search(r"/\S+/ld-\S+", Path("/proc/self/maps").read_text())[0]
        self.run_program(loader, harness.BIN / "drover", "serve", "--port", 0, "--duration", 0,
                         "--max-players", 250)

    def test_a_port_in_use_is_said_plainly_and_harms_nothing(self):
        first = self.serve("--trace", "trace")
        second = self.run_program("drover", "serve", "--port", first.port, "--trace", "trace",
                                  status=1)
        self.assertIn(f"port {first.port} is already in use", second.stderr)
        first.stop()
        self.assertEqual(harness.read_trace(self.folder / "trace")[0]["tick"], 0)

    def test_a_player_joins_and_leaves_and_their_name_stays_text(self):
        server = self.serve("--trace", "trace", "--every", 0)
        name = 'Zoë "%s\\'
        RawClient(server.port).join(name=name).leave()
        self.assertEqual(server.wait_for_event("leave")["name"], name)
        server.wait_until(lambda: harness.read_trace(self.folder / "trace", "leave"), "tracing it")
        self.assertEqual(harness.read_trace(self.folder / "trace", "join")[0]["player"], name)

    def test_a_full_server_says_so_until_a_seat_is_free(self):
        server = self.serve("--max-players", 1)
        first = RawClient(server.port).join()
        self.assertEqual(RawClient(server.port).greet().ending(), "full")
        self.assertEqual(server.wait_for_event("refusal")["reason"], "full")
        first.leave()
        server.wait_for_event("leave")
        RawClient(server.port).join()

    def test_a_wrong_version_or_a_bad_message_is_refused_by_name(self):
        server = self.serve()
        self.assertEqual(RawClient(server.port).greet(version=999).ending(), "wrong_version")
        self.assertEqual(RawClient(server.port).greet(audit=True).ending(), "audit_off")
        client = RawClient(server.port).join()
        client.send(probe=bytes(3000))
        self.assertEqual(client.ending(), "bad_message")

    def test_bots_give_their_seats_to_players_and_take_them_back(self):
        server = self.serve("--bots", 2, "--max-players", 2, "--trace", "trace", "--every", 0)

        def comings_and_goings():
            return [(line["event"], line["player"]) for line in
                    harness.read_trace(self.folder / "trace") if "player" in line]
        server.wait_until(comings_and_goings, "the bots join")
        RawClient(server.port).join(spectator=True).leave()
        server.wait_for_event("leave")
        RawClient(server.port).join(name="Ann").leave()
        server.wait_until(lambda: len(comings_and_goings()) == 6, "the bot is back")
        self.assertEqual(comings_and_goings(), [
            ("join", "Bot 1"), ("join", "Bot 2"), ("join", "Ann"), ("leave", "Bot 2"),
            ("leave", "Ann"), ("join", "Bot 2")])

    def test_a_signal_tells_the_clients_and_finishes_the_trace(self):
        for number in signal.SIGINT, signal.SIGTERM:
            server = self.serve("--trace", "trace", "--every", 0)
            client = RawClient(server.port).join()
            server.popen.send_signal(number)
            self.assertEqual(client.ending(), "shutting_down")
            ticks = server.finish().events("stopped")[0]["ticks"]
            last = harness.read_trace(self.folder / "trace")[-1]
            self.assertEqual((last["tick"], last["reason"]), (ticks, "shutdown"))

    def test_a_client_that_has_vanished_does_not_hold_up_the_stop(self):
        server = self.serve()
        RawClient(server.port).join()
        # ENet gives up on any one by itself, so more keep coming and vanishing until the end.
        vanishing, numbers = BareEnet(server.port), itertools.count()
        vanishing.knock(next(numbers))
        server.popen.terminate()

        def has_stopped():
            with contextlib.suppress(ConnectionRefusedError):
                vanishing.knock(next(numbers))
            return server.popen.poll() is not None
        harness.wait_for(has_stopped, "the stop")
        server.finish()

    def test_empty_oversized_and_junk_datagrams_do_not_hide_a_player(self):
        server = self.serve()
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as junk:
            for data in [b"", bytes(9000), b"\xff" * 40] * 20:
                junk.sendto(data, ("127.0.0.1", server.port))
        RawClient(server.port).join().leave()
        server.stop()

    def test_a_peer_that_never_greets_or_falls_silent_is_dropped(self):
        server = self.serve()
        healthy = RawClient(server.port).join()
        shy = RawClient(server.port)
        silent = RawClient(server.port).join()
        silent.acknowledges = False
        healthy.wait_until(lambda: shy.service() or silent.service() or
                           (shy.received("goodbye") and silent.received("goodbye")), "deadlines")
        self.assertEqual((shy.ending(), silent.ending()), ("no_greeting", "stalled"))
        self.assertEqual(len(shy.messages), 1)
        self.assertEqual(healthy.received("goodbye"), [])

        status = server.wait_for_event("status")
        self.assertGreater(status["phase_ms"]["steer"], 0)
        self.assertGreater(status["sent_bytes_s"], 0)

    def test_a_suspended_server_does_not_race_to_catch_up(self):
        began = time.monotonic()
        server = self.serve("--duration", 1.5)
        server.popen.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        server.popen.send_signal(signal.SIGCONT)
        self.assertEqual(server.finish().events("stopped")[0]["ticks"], 45)
        self.assertGreater(time.monotonic() - began, 2.5)

    def test_a_trace_that_cannot_be_written_stops_it_with_a_failure(self):
        server = self.serve("--trace", "/dev/full").finish(status=1)
        self.assertIn("No space left", server.events("error")[0]["message"])


if __name__ == "__main__":
    harness.main()
