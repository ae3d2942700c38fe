"""A server whose rooms open, vote, change scene and close, among bots that come and go.

One busy room has bots on the worst network that drover is meant for. The others are small, and
come in *waves*: rooms that one process of scripted bots has opened. The first wave lasts. Again
and again the oldest of the others is closed under its bots, and a new one takes its place. Bots do
not vote or fetch art, so a visitor does that in each new room.

It keeps DROVER_SOAK_ROOMS open for DROVER_SOAK_SECONDS, and DROVER_SOAK_ONLOOKERS adds spectators
on each transport. `./dev stress soak` runs it at length with 50 rooms, under the sanitizers, where
a leak in any of the programs fails it too.
"""

import contextlib
import hashlib
import os
import shutil
import signal
import sqlite3
import statistics
import sys
import threading
import time
from collections import Counter, deque

import harness
import media
from rooms_case import RoomsCase, info, tick
from sealed_client import SealedClient

SECONDS = float(os.environ.get("DROVER_SOAK_SECONDS", 24))
ONLOOKERS = int(os.environ.get("DROVER_SOAK_ONLOOKERS", 0))
WAVES = 5
ROOMS_IN_WAVE = int(os.environ.get("DROVER_SOAK_ROOMS", 10)) // WAVES
PATIENCE_TICKS = 1800

WORST_NETWORK = ["--loss", 25, "--duplicate", 25, "--latency", "1s"]
BAD_NETWORK = ["--loss", 5, "--duplicate", 5, "--latency", "150ms", "--jitter", "50ms"]
BUSY_CROWDS = {
    "staying": ["--bots", 6, "--behaviour", "herd", *WORST_NETWORK],
    "watching": ["--bots", 1, "--behaviour", "watch", "--at", "4500,3000", *WORST_NETWORK],
    "churning": ["--bots", 12, "--behaviour", "churn", *WORST_NETWORK],
    "churning browsers": ["--bots", 4, "--behaviour", "churn", "--transport", "ws"],
}
WAVE = ["--rooms", ROOMS_IN_WAVE, "--bots", ROOMS_IN_WAVE, "--script", "shopper.lua",
        "--behaviour", "churn", *BAD_NETWORK]
ROOM_CLOSED = {"room_closed", "no_such_room"}
OTHER_SCENE = {"market": "fair", "fair": "market"}

# Arrays keep the size of their fullest moment, and a short run has not yet had that.
MOST_GROWTH_KIB = 512 if SECONDS >= 600 else 8192


class Visitor(SealedClient):
    """Votes for the scene that its room is not playing, and fetches the art of both."""

    def __init__(self, port):
        self.wish = None
        self.may_vote = False
        self.hashes = []
        self.files = {}
        super().__init__(port)

    def take(self, data):
        known = len(self.messages)
        super().take(data)
        for message in self.messages[known:]:
            if hear := getattr(self, f"hear_{message.WhichOneof('body')}", None):
                hear(getattr(message, message.WhichOneof("body")))

    def hear_room(self, room):
        self.wish = self.wish or OTHER_SCENE[room.scene]

    def hear_scene(self, scene):
        self.hashes = [file.hash for file in scene.art.files]
        self.send(file_request={"hashes": self.hashes})

    def hear_file_chunk(self, chunk):
        name = self.hashes[chunk.file - 1]
        self.files[name] = self.files.get(name, b"")[:chunk.offset] + chunk.data

    def hear_frame(self, _):
        """It votes once it has this scene's art, which a change of scene would cut short."""
        if self.may_vote and self.count_whole_files() >= 2:
            self.may_vote = False
            self.send(vote=self.wish)

    def hear_ballot(self, ballot):
        self.may_vote = any(one.scene == self.wish and not one.chosen for one in ballot.candidates)

    def count_whole_files(self):
        return sum(hashlib.sha256(data).digest() == name for name, data in self.files.items())

    def is_done(self):
        assert self.disconnect_data is None, f"a visitor was cut off: {self.received('goodbye')}"
        return self.count_whole_files() == 4 and info(self).scene == self.wish

    def __repr__(self):
        return f"<{self.wish}, {self.count_whole_files()} files, tick {tick(self)}, {info(self)}>"


class MemoryWatch(threading.Thread):
    """Samples the programs' memory at an even pace, whatever the test is waiting for."""

    def __init__(self, programs, measure):
        super().__init__(daemon=True)
        self.measure = measure
        self.programs = programs
        self.samples = {name: [] for name in programs}
        self.stopping = threading.Event()
        self.start()

    def run(self):
        while not self.stopping.wait(SECONDS / 240):
            for name, program in self.programs.items():
                with contextlib.suppress(OSError, IndexError):  # the test finds that it has ended
                    self.samples[name].append(self.measure(program))

    def stop(self):
        self.stopping.set()
        self.join()
        return self.samples


class SoakTest(RoomsCase):
    def test_replicas_stay_true_and_memory_stays_flat(self):
        ends = time.monotonic() + SECONDS
        self.counts = Counter()
        self.env = self.build_heap_gauge() if harness.SANITIZED else {}
        self.open_server()
        crowds = self.start_crowds()
        crowds["lasting wave"], lasting_rooms = self.open_wave()
        waves = deque(self.open_wave() for _ in range(WAVES - 1))
        memory = MemoryWatch({"server": self.server, **crowds}, self.memory_kib)

        while time.monotonic() < ends or not self.counts["rooms closed"]:
            self.close_wave(*waves.popleft())
            waves.append(self.open_wave())
            self.visit([*waves[-1][1], lasting_rooms[0]])
            lasting_rooms.rotate()
            for crowd in crowds.values():
                self.assertIsNone(crowd.popen.poll(), crowd.stderr)
        samples = memory.stop()

        self.stop_crowds(crowds, [wave for wave, _ in waves])
        stopped = self.server.stop().events("stopped")[0]
        print(f"server: {stopped['ticks']} ticks, {stopped['late_ticks']} late;",
              ", ".join(f"{count} {name}" for name, count in self.counts.items()))
        self.assertEqual([line for line in self.server.events() if line["level"] != "info"
                          and line["event"] != "slow"], [])
        for name in samples:
            with self.subTest(name):
                self.check_memory(name, samples[name])
        self.check_storage()
        self.assertEqual(self.replay("soak.drover")["hash"], stopped["hash"])
        for code in self.busy_room, lasting_rooms[-1]:
            self.replay(f"soak-{code}.drover")

    def build_heap_gauge(self):
        self.run_program(shutil.which("cc"), "-shared", "-fPIC", "-o", "gauge.so",
                         harness.SOURCE / "tests/system/soak/heap_gauge.c")
        return {"LD_PRELOAD": str(self.folder / "gauge.so"), "TSAN_OPTIONS": "halt_on_error=1"}

    def memory_kib(self, program):
        if not harness.SANITIZED:
            return program.memory_kib()
        gauge = (self.folder / f"heap-{program.popen.pid}").read_bytes()
        return int.from_bytes(gauge, sys.byteorder) / 1024

    def open_server(self):
        shutil.copytree(harness.SOURCE / "tests/system/soak", self.folder, dirs_exist_ok=True)
        for folder in "workshop", "orders":
            shutil.copytree(harness.SOURCE / "scenes" / folder, self.folder / folder)
        market = (self.folder / "market.yaml").read_text()
        self.write("fair.yaml", market.replace("Market", "Fair").replace("market.png", "fair.png")
                   .replace("market.wav", "fair.wav"))
        for number, name in enumerate(OTHER_SCENE):
            (self.folder / f"{name}.png").write_bytes(media.png(size=12000, seed=number))
            (self.folder / f"{name}.wav").write_bytes(media.wav(800 + number))
        # Those who vanish hold their seats for a number of ticks, which a busy machine draws out.
        self.open("market.yaml", "fair.yaml", "busy.yaml", "--audit", "--bots", 2, "--threads", 3,
                  "--state", "state", "--save-every", 2, "--record", "soak.drover",
                  "--max-rooms", WAVES * ROOMS_IN_WAVE + 2, "--max-players", 2000,
                  env=self.env)
        self.busy_room = self.api("rooms", {"scene": "busy", "bots": 2})["code"]

    def start_bots(self, *flags):
        port = self.server.listening["web_port" if "ws" in flags else "port"]
        return self.start("drover-bots", f"127.0.0.1:{port}", "--audit", "--json", *flags,
                          env=self.env)

    def start_crowds(self):
        crowds = {name: self.start_bots("--room", self.busy_room, *flags)
                  for name, flags in BUSY_CROWDS.items()}
        for transport in ("enet", "ws") if ONLOOKERS else ():
            crowds[f"onlookers by {transport}"] = self.start_bots(
                "--bots", ONLOOKERS, "--behaviour", "watch", "--transport", transport,
                "--ramp", f"{SECONDS / 6:.0f}s")
        return crowds

    def open_wave(self):
        """Returns the bots and their rooms' codes."""
        before = self.rooms().keys()
        bots = self.start_bots(*WAVE)

        def new_codes():
            time.sleep(0.1)
            codes = self.rooms().keys() - before
            return deque(codes) if len(codes) == ROOMS_IN_WAVE else None
        codes = bots.wait_until(new_codes, "opening its rooms")
        self.counts["rooms opened"] += len(codes)
        return bots, codes

    def visit(self, codes):
        for code in codes:
            self.connect(Visitor).greet(room=code, features=["roster", "chat", "vote", "art"])
            self.until(self.clients[-1].herder, "a herder")
        # A vote takes game time, which a busy machine draws out.
        for visitor in self.clients:
            first = tick(visitor)
            while not visitor.is_done():
                last = tick(visitor)
                self.assertLess(last - first, PATIENCE_TICKS, visitor)
                self.until(lambda: visitor.is_done() or tick(visitor) > last + 10, "more ticks")
        self.counts["votes won"] += len(codes)
        while self.clients:
            self.leave(self.clients[-1])

    def close_wave(self, bots, codes):
        for code in codes:
            self.api("rooms/close", {"code": code})
        bots.stop(signal.SIGINT, None)
        self.check_report(bots, ROOM_CLOSED)
        self.counts["rooms closed"] += len(codes)

    def stop_crowds(self, crowds, waves):
        for bots in *crowds.values(), *waves:
            bots.popen.send_signal(signal.SIGINT)
        for bots in waves:
            self.check_report(bots.finish(None))
        for name, bots in crowds.items():
            with self.subTest(name):
                report = self.check_report(bots.finish(None))
                print(f"{name}: {report['joins']} joins, {report['failed']} failed,",
                      f"errors of {report['error_p50_cm']} and {report['error_p99_cm']} cm")
                self.assertGreater(report["audited"], 0)
                # The median, because what is lost takes a round trip of seconds to be put right.
                self.assertLessEqual(report["error_p50_cm"], 12)
        self.assertGreater(self.counts["checks passed"], 0)

    def check_report(self, bots, expected_reasons=frozenset()):
        self.assertNotRegex(bots.stderr, "Sanitizer|runtime error")
        report = bots.json()
        faults = {key: report.get(key) or 0 for key in ("missing", "ghosts", "stale",
                                                        "checks_failed")}
        self.assertEqual(faults, dict.fromkeys(faults, 0), (bots.command, report))
        # On such a network a handshake now and then loses too much to finish in time.
        failures = [one for one in report["failures"] if one["reason"] not in expected_reasons]
        self.assertLessEqual({one["reason"] for one in failures}, {"no_answer"}, failures)
        self.assertLessEqual(sum(one.get("failed", 0) for one in failures),
                             1 + report["joins"] // 200)
        if not expected_reasons:
            self.assertEqual(report["dropped"], 0, failures)
        self.assertEqual(bots.popen.returncode, 1 if report["failures"] else 0, bots.stderr)
        self.counts["joins"] += report["joins"]
        self.counts["checks passed"] += report.get("checks_passed") or 0
        return report

    def check_memory(self, name, samples):
        """The first half is for warming up."""
        sixths = [statistics.median(samples[len(samples) * i // 6:len(samples) * (i + 1) // 6])
                  for i in range(6)]
        print(f"{name}: KiB in each sixth of the run:", *map(round, sixths))
        self.assertLess(sixths[5] - sixths[3], MOST_GROWTH_KIB)

    def check_storage(self):
        with contextlib.closing(sqlite3.connect(self.folder / "state/storage.sqlite")) as database:
            rows = dict(database.execute("SELECT key, value FROM storage"))
        self.assertEqual(sum(rows[key] for key in rows if key.startswith("coins/")), rows["till"])

    def replay(self, recording):
        """That fails if the world departs from the hashes that were recorded."""
        replay = self.start("drover", "replay", recording, "--json")
        replay.popen.wait(harness.PATIENCE_SECONDS + SECONDS)
        return replay.finish().json()


if __name__ == "__main__":
    harness.main()
