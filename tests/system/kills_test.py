"""A server whose rooms use storage is killed again and again, at seeded random moments.

It is killed DROVER_KILLS times, by the seed DROVER_SEED. `./dev stress kills` runs many of these,
and lets none lose more than one save interval. Among other tests one kill may (DROVER_OVERRUNS),
because the game does not wait for a disk that those have suddenly slowed.
"""

# Labels: threads

import contextlib
import os
import random
import time

import harness
from ledger_case import LedgerCase
from rooms_case import tick

KILLS = int(os.environ.get("DROVER_KILLS", 5))
SEED = int(os.environ.get("DROVER_SEED", random.randrange(1 << 32)))
OVERRUNS = int(os.environ.get("DROVER_OVERRUNS", 1))
ROOMS = 4
INTERVAL_TICKS = 60
FLAGS = ["game.yaml", "--state", "state", "--save-every", INTERVAL_TICKS / 30,
         "--max-rooms", ROOMS, "--threads", 3]


class KillsTest(LedgerCase):
    def test_rooms_and_storage_go_back_together_and_by_one_interval_at_most(self):
        print(f"seed {SEED}", flush=True)
        self.random = random.Random(SEED)
        self.reached = {}  # the last tick that each room's spectator saw
        self.resumed = {}  # the tick that each room last came back at
        self.losses = []
        self.startup_s = 0.1
        moments = [self.while_starting, self.while_playing, self.while_saving,
                   self.while_rooms_change, self.while_stopping]
        total, staged = 0, 0
        for number in range(KILLS):
            if number % len(moments) == 0:
                self.random.shuffle(moments)
            moments[number % len(moments)]()
            self.server.kill()
            staged += self.is_saving()
            self.part_with_spectators()
            self.assertEqual([line for line in self.server.events() if line["level"] != "info"
                              and line["event"] != "slow"], [])
            before, total = total, self.assert_books_balance().get("total", 0)
            self.assertGreaterEqual(total, before)
        self.resume()
        self.server.stop()
        self.assertGreater(self.assert_books_balance()["total"], total)
        self.check_losses(staged)

    def test_a_room_that_was_never_saved_leaves_nothing_behind(self):
        self.write("state/rooms/CCCCCC/unfinished.tmp", "")
        self.write("state/rooms/BBBBBB/checkpoint-0000000001.drover.staged-0000000000000001", "")
        self.open(*FLAGS, "--duration", 0)
        self.assertEqual(self.server.finish().events("room_not_resumed"), [])
        self.assertEqual(list(self.folder.glob("state/rooms/*")), [])

    def while_starting(self):
        self.server = harness.Server(["drover", "serve", "--port", 0, "--log", "json", *FLAGS],
                                     self.folder)
        self.addCleanup(self.server.kill)
        time.sleep(self.random.uniform(0, self.startup_s))

    def while_playing(self):
        self.resume()
        self.play(self.random.uniform(1, 4))

    def while_saving(self):
        self.resume()
        self.play(5, until=self.is_saving)
        time.sleep(self.random.expovariate(300))

    def while_rooms_change(self):
        self.resume()
        self.play(self.random.uniform(0, 2))
        code = list(self.spectators)[self.random.randrange(1, ROOMS)]
        self.api("rooms/close", {"code": code})
        self.clients.remove(self.spectators.pop(code))
        self.reached.pop(code, None)
        self.resumed.pop(code, None)
        if self.random.random() < 0.5:
            self.api("rooms", {"scene": "game"})
        time.sleep(self.random.expovariate(100))

    def while_stopping(self):
        self.resume()
        self.play(self.random.uniform(0, 2))
        self.server.popen.terminate()
        time.sleep(self.random.expovariate(50))

    def resume(self):
        """Starts the server, and has each room step, so that its script checks the books."""
        began = time.monotonic()
        self.open(*FLAGS)
        self.startup_s = time.monotonic() - began
        self.note_losses()
        codes = sorted(self.rooms(), key=lambda code: code != "main")
        codes += [self.api("rooms", {"scene": "game"})["code"] for _ in range(ROOMS - len(codes))]
        self.spectators = {code: self.connect().greet(room=code, spectator=True) for code in codes}
        self.until(lambda: all(len(client.received("frame")) > 1 for client in self.clients),
                   "every room to step")

    def note_losses(self):
        resumed = {line.get("room", "main"): line["tick"] for line in self.server.events("resumed")}
        for code, before in self.resumed.items():
            self.assertGreaterEqual(resumed.get(code, -1), before, code)
        if self.reached:
            self.losses.append(max(seen - resumed.get(code, 0)
                                   for code, seen in self.reached.items()))
        self.resumed, self.reached = resumed, {}

    def play(self, seconds, until=None):
        ends = time.monotonic() + seconds
        while time.monotonic() < ends and not (until and until()):
            for client in self.clients:
                client.service()
            time.sleep(0.002 if until else 0.02)

    def is_saving(self):
        with contextlib.suppress(FileNotFoundError):
            return any(".staged-" in name for name in os.listdir(self.database.parent))
        return False

    def part_with_spectators(self):
        if self.clients:
            for client in self.clients:
                client.service()
            self.reached = {code: tick(client) for code, client in self.spectators.items()}
            self.clients = []

    def check_losses(self, staged):
        late = [loss for loss in self.losses if loss > INTERVAL_TICKS]
        print(f"seed {SEED}: {KILLS} kills, {staged} in a commit; the most lost was",
              f"{max(self.losses)} ticks, and {len(late)} lost more than {INTERVAL_TICKS}")
        self.assertLessEqual(len(late), OVERRUNS, late)
        self.assertLessEqual(max(self.losses), 2 * INTERVAL_TICKS)


if __name__ == "__main__":
    harness.main()
