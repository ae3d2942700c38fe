"""Readers of a trace or a recording that stall: a live program goes on, and any other waits."""

# Labels: threads

import json
import os
import select

import harness
from raw_client import RawClient

# About 2 MB of trace for each tick, at little cost.
WORDY = ("world: {size: [9000, 9000]}\nkinds:\n  post: {properties: {"
         + ", ".join(f"p{number}: {'x' * 200}" for number in range(10)) + "}}\n"
         "actors:\n  - {at: [4500, 4500], spawner: {kind: post, count: 1000}}\n")


class SlowReaderTest(harness.SystemTest):
    def pipe(self):
        reading, writing = os.pipe()
        ends = open(reading, "rb"), open(writing, "wb")
        for end in ends:
            self.addCleanup(end.close)
        return ends

    def wait_until_full(self, writing):
        harness.wait_for(lambda: not select.select([], [writing], [], 0)[1], "a full pipe")

    def assert_it_plays(self, port):
        client = RawClient(port).join(spectator=True)
        client.wait_until(lambda: len(client.received("frame")) > 5, "more ticks")
        client.leave()

    def test_the_game_goes_on_and_a_signal_saves_it(self):
        reading, writing = self.pipe()
        server = self.serve("--state", "state", "--trace", "-", "--every", 1, stdout=writing)
        self.wait_until_full(writing)
        self.assert_it_plays(server.port)
        ticks = server.stop().events("stopped")[0]["ticks"]
        resumed = self.serve("--state", "state", "--duration", 0).finish().events("resumed")
        self.assertEqual(resumed[0]["tick"], ticks)

        writing.close()
        taken = reading.read()
        whole = self.run_program("drover", "simulate", "--duration", ticks / 30, "--every", 1,
                                 "--trace", "-").stdout.encode()
        self.assertTrue(whole.startswith(taken) and taken.endswith(b"\n"))
        self.assertEqual(taken.count(b"\n") + server.events("trace_lost")[0]["lines"],
                         whole.count(b"\n"))

    def test_the_log_may_share_the_stalled_pipe(self):
        reading, writing = self.pipe()
        port = harness.lasting_port()
        server = self.start("drover", "serve", "--port", port, "--trace", "-", "--every", 1,
                            stdout=writing, stderr=writing)
        self.wait_until_full(writing)
        self.assert_it_plays(port)
        server.stop()

    def test_a_reader_who_comes_back_is_told_exactly_what_was_lost(self):
        self.write("wordy.yaml", WORDY)
        os.mkfifo(self.folder / "pipe")
        server = self.serve("wordy.yaml", "--trace", "pipe", "--every", 1)
        server.wait_for_event("trace_stalled")
        before = server.memory_kib()
        self.assert_it_plays(server.port)
        if not harness.SANITIZED:
            self.assertLess(server.memory_kib() - before, 8 << 10)

        with open(self.folder / "pipe", "rb") as pipe:
            kept = 0
            while b'"event":"gap"' not in (line := next(pipe)):
                kept += b'"event":"state"' in line
            gap, after = json.loads(line), json.loads(next(pipe))
        self.assertEqual((kept + gap["lines"]) // 1001, after["tick"])
        self.assertEqual(kept // 1001, gap["from_tick"])
        self.assertEqual(server.finish().events("trace_lost")[0]["lines"], gap["lines"])

    def test_a_recording_that_nobody_reads_holds_up_nothing(self):
        os.mkfifo(self.folder / "pipe")
        server = self.serve("--record", "pipe")
        self.assert_it_plays(server.port)
        self.assertTrue(server.stop(status=1).says("nothing was reading it"))

    def test_a_load_test_ends_though_its_trace_is_not_read(self):
        _, writing = self.pipe()
        run = self.run_program("drover-bots", self.serve().address, "--bots", 1, "--duration", 1,
                               "--trace", "-", "--every", 1, stdout=writing)
        self.assertIn("lines of the trace were lost", run.stderr)

    def test_a_simulation_and_a_replay_wait_and_lose_nothing(self):
        self.write("wordy.yaml", WORDY)
        simulate = ["simulate", "wordy.yaml", "--duration", 0.7, "--record", "game"]
        self.run_program("drover", *simulate, "--every", 1, "--trace", "whole")
        whole = (self.folder / "whole").read_bytes()
        self.assertGreater(len(whole), 40 << 20, "more than a live trace lets wait")
        for command in simulate, ["replay", "game"]:
            reading, writing = self.pipe()
            run = self.start("drover", *command, "--every", 1, "--trace", "-", stdout=writing)
            self.wait_until_full(writing)
            writing.close()
            self.assertTrue(reading.read() == whole)
            run.finish()


if __name__ == "__main__":
    harness.main()
