"""--record and drover replay."""

# Labels: threads

import harness
import stored_files
from raw_client import FRAMES, RawClient

PADDOCK = harness.SOURCE / "tests/fixtures/paddock.yaml"
TRACED = ["--every", 5, "--lifecycle", "--trace"]


class RecordingTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.file = self.folder / "game.drover"

    def record(self, seconds=4):
        return self.run_program("drover", "simulate", PADDOCK, "--bots", 2, "--duration", seconds,
                                "--record", self.file, "--json").json()

    def replay(self, *arguments, status=0):
        return self.run_program("drover", "replay", self.file, *arguments, status=status)

    def assert_replays_the_live_trace(self):
        self.replay(*TRACED, "replayed", "--simd", "scalar", "--threads", 1)
        self.assertTrue((self.folder / "live").read_bytes() ==
                        (self.folder / "replayed").read_bytes())

    def test_every_built_in_scene_replays_to_the_same_result(self):
        for scene in (harness.SOURCE / "scenes").glob("*.yaml"):
            if scene.stem != "plains":
                live = self.run_program("drover", "simulate", scene.stem, "--bots", 2, "--json",
                                        "--duration", 2, "--seed", 5, "--record", self.file).json()
                again = self.replay("--json").json()
                for key in "ticks", "actors", "hash", "contacts", "penned":
                    self.assertEqual(again[key], live[key], scene.stem)

    def test_players_and_reloads_replay_byte_for_byte_with_the_scene_gone(self):
        scene = self.write("yard.yaml", PADDOCK.read_text())
        server = self.serve(scene, "--watch", "--bots", 1, "--record", self.file, *TRACED, "live")
        ann = RawClient(server.port).join(name="Ann")
        ann.send(call={"actor": ann.wait_until(ann.herder, "a herder"), "name": "bark"})
        ann.send(FRAMES, input={"newest_steer": 1, "steers": [-127, 40]})
        scene.write_text(PADDOCK.read_text().replace("count: 6", "count: 9"))
        ann.wait_until(lambda: len(ann.received("scene")) == 2, "the new scene")
        ann.leave()
        server.wait_for_event("leave")
        server.stop()
        scene.unlink()
        self.assert_replays_the_live_trace()

    def test_a_resumed_run_replays_and_keeps_the_recording_before_it(self):
        for _ in range(2):
            self.serve(PADDOCK, "--bots", 1, "--state", "state", "--duration", 0.3,
                       "--record", self.file, *TRACED, "live").finish()
        self.assert_replays_the_live_trace()
        self.run_program("drover", "replay", "game.drover.before-9")

    def test_a_recording_is_usable_after_a_crash(self):
        server = self.serve(PADDOCK, "--bots", 1, "--record", self.file, "--trace", "live")
        server.wait_until(lambda: harness.read_trace(self.folder / "live")[-1]["tick"] >= 60, "2 s")
        server.kill()
        run = self.replay("--json")
        self.assertGreaterEqual(run.json()["ticks"], 29)
        self.assertIn("cut short", run.stderr)

    def test_a_cut_anywhere_leaves_what_came_before(self):
        self.record()
        whole = self.file.read_bytes()
        ticks = []
        for size in range(len(whole) // 4, len(whole), len(whole) // 8):
            self.file.write_bytes(whole[:size] + bytes(size % 2 * 9))
            run = self.replay("--json", status=None)
            self.assertIn(run.popen.returncode, (0, 2))
            ticks += [run.json()["ticks"]] if run.popen.returncode == 0 else []
        self.assertEqual(ticks, sorted(ticks))
        self.assertGreaterEqual(ticks[-1], 89)

    def tamper(self, release=None):
        def change(kind, message):
            if kind == stored_files.START:
                message.release = release or message.release
            for step in getattr(message, "steps", []):
                if step.tick == 77:
                    step.inputs.add(player=1, leave=True)
        stored_files.rewrite(self.file, change)

    def test_the_first_tick_that_differs_is_named(self):
        self.record()
        self.tamper()
        self.assertIn("tick 77 is the first that differs", self.replay(status=1).stderr)

    def test_another_releases_simulation_is_given_as_the_reason(self):
        self.record()
        self.tamper("0.0.1")
        self.assertRegex(self.replay(status=1).stderr,
                         r"cannot verify .*drover 0\.0\.1 made it.*drover-view can still show it")

    def test_the_kept_recording_verifies_unless_another_release_made_it(self):
        """A change to the simulation fails this until the release's number is raised."""
        self.file.write_bytes(PADDOCK.with_name("recording-1.drover").read_bytes())
        run = self.replay("--json", status=None)
        if run.popen.returncode == 0:
            self.assertEqual((run.json()["ticks"], run.json()["actors"]), (330, 10))
        else:
            self.assertRegex(run.stderr, r"cannot verify .*made it.*drover-view can still show it",
                             "this release no longer verifies its own recording; see the README "
                             "in tests/fixtures")

    def test_a_file_that_cannot_be_used_says_why(self):
        self.assertIn("No such file", self.replay(status=2).stderr)
        self.file.write_text("world: {size: [900, 900]}\n")
        self.assertIn("not a drover recording", self.replay(status=2).stderr)
        self.file.unlink()
        self.record()
        self.assertIn("would overwrite", self.replay("--trace", self.file, status=2).stderr)
        for offset in range(-1, -250, -7):
            stored_files.flip_bit(self.file, offset)
            self.assertIn("damaged in the block at byte", self.replay(status=2).stderr)
            stored_files.flip_bit(self.file, offset)
        stored_files.set_format(self.file, 2)
        self.assertIn("newer version", self.replay(status=2).stderr)

    def test_a_full_disk_stops_a_simulation_but_not_a_game(self):
        run = self.run_program("drover", "simulate", "--duration", "999h", "--record", "/dev/full",
                               status=1)
        self.assertIn("No space left", run.stderr)
        server = self.serve("--record", "/dev/full")
        server.wait_for_event("record_failed")
        RawClient(server.port).join().leave()
        server.stop(status=1)


if __name__ == "__main__":
    harness.main()
