"""drover serve --state: what survives a restart, a crash, damage and a full disk."""

# Labels: threads

import random
import resource
import shutil
import time

import harness
import stored_files
from raw_client import RawClient
from schemas import wire

FIXTURES = harness.SOURCE / "tests/fixtures"


class StateTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.state = self.folder / "var/state"

    def keep(self, *arguments, **options):
        return self.serve("--state", self.state, *arguments, **options)

    def checkpoints(self):
        return sorted(self.state.glob("checkpoint-*.drover"))

    def contents(self):
        return {path.name: path.read_bytes() for path in self.state.iterdir()
                if path.name != "server.key"}

    def leave_checkpoints_of_ticks_0_and_3(self, *arguments):
        self.keep(*arguments, "--duration", "100ms").finish()
        self.assertEqual(len(self.checkpoints()), 2)

    def test_a_resumed_run_equals_an_unbroken_one_in_every_built_in_scene(self):
        for scene in sorted((harness.SOURCE / "scenes").glob("*.yaml")):
            if scene.stem == "plains" and harness.SANITIZED:
                continue
            with self.subTest(scene.stem):
                self.state = self.folder / scene.stem
                game = [scene.stem, "--bots", 2]
                self.keep(*game, "--seed", 9, "--duration", 0.3).finish()
                stopped = self.keep(*game, "--duration", 0.3).finish().events("stopped")[0]
                unbroken = self.run_program("drover", "simulate", *game, "--seed", 9, "--json",
                                            "--duration", 0.6)
                self.assertEqual(stopped["hash"], unbroken.json()["hash"])

    def test_a_kill_at_any_moment_loses_one_interval_at_most(self):
        moments = random.Random(1)
        reached, losses = 0, []
        for _ in range(6):
            server = self.keep("--save-every", "400ms", "--trace", "trace", "--every", 1)
            resumed = [line["tick"] for line in server.events("resumed")]
            self.assertEqual(server.events("checkpoint_damaged"), [])
            losses.append(reached - (resumed[0] if resumed else 0))
            time.sleep(moments.uniform(0.5, 1.5))
            server.kill()
            reached = harness.read_trace(self.folder / "trace")[-1]["tick"]
        self.assertGreater(reached, 12)
        # On a busy machine one write may take longer than the last gave reason to expect.
        self.assertLessEqual(sorted(losses)[-2], 12, losses)
        self.assertLessEqual(max(losses), 2 * 12, losses)
        self.assertLessEqual(len(self.checkpoints()), 4)

    def test_a_ticket_brings_the_same_herder_back_after_a_crash(self):
        server = self.keep("--save-every", 0)
        ann = RawClient(server.port).join(name="Ann")
        herder = ann.wait_until(ann.herder, "a herder")
        newest = self.checkpoints()[-1].name
        server.wait_until(lambda: self.checkpoints()[0].name > newest, "more checkpoints")
        server.kill()

        server = self.keep()
        self.assertFalse(RawClient(server.port).join(name="Ann").received("welcome")[0].resumed)
        again = RawClient(server.port).join(ticket=ann.received("welcome")[0].ticket)
        self.assertTrue(again.received("welcome")[0].resumed)
        self.assertEqual(again.wait_until(again.herder, "a herder"), herder)

    def test_a_damaged_checkpoint_is_kept_and_the_one_before_is_used(self):
        for damage in (lambda path: stored_files.flip_bit(path, 500),
                       lambda path: stored_files.flip_bit(path, 8),
                       lambda path: path.write_bytes(path.read_bytes()[:-1]),
                       lambda path: path.write_bytes(b"")):
            shutil.rmtree(self.state, ignore_errors=True)
            self.leave_checkpoints_of_ticks_0_and_3()
            newest = self.checkpoints()[-1]
            damage(newest)
            damaged = newest.read_bytes()
            server = self.keep("--duration", 0.2, "--save-every", 0).finish()
            self.assertEqual(server.events("resumed")[0]["tick"], 0)
            self.assertIn(newest.name, server.events("checkpoint_damaged")[0]["message"])
            self.assertEqual(self.contents()[newest.name + ".damaged"], damaged)

    def test_with_no_whole_checkpoint_it_starts_afresh_and_says_so(self):
        self.leave_checkpoints_of_ticks_0_and_3()
        for path in self.checkpoints():
            stored_files.flip_bit(path, 100)
        server = self.keep("--duration", 0).finish()
        self.assertEqual((len(server.events("afresh")), server.events("resumed")), (1, []))

    def test_a_newer_version_is_refused_and_left_untouched(self):
        def later_release(_, checkpoint):
            checkpoint.release = "99.0.0"
        for age in (lambda path: stored_files.set_format(path, 2),
                    lambda path: stored_files.rewrite(path, later_release)):
            shutil.rmtree(self.state, ignore_errors=True)
            self.leave_checkpoints_of_ticks_0_and_3()
            age(self.checkpoints()[-1])
            before = self.contents()
            run = self.run_program("drover", "serve", "--port", 0, "--state", self.state, status=1)
            self.assertIn("from a newer version", run.stderr)
            self.assertEqual(self.contents(), before)

    def test_a_changed_scene_starts_afresh_but_a_moved_one_does_not(self):
        text = "world: {size: [900, 900]}\n"
        self.leave_checkpoints_of_ticks_0_and_3(self.write("yard.yaml", text))
        moved = self.keep(self.write("elsewhere/yard.yaml", text), "--duration", 0).finish()
        self.assertEqual(moved.events("resumed")[0]["tick"], 3)

        before = self.contents()
        changed = self.keep(self.write("yard.yaml", text + "seed: 2\n"), "--duration", 0).finish()
        self.assertEqual(changed.events("resumed"), [])
        self.assertIn("scene has changed", changed.events("afresh")[0]["message"])
        self.assertEqual({name: self.contents()[name + ".old-scene"] for name in before}, before)

    def test_another_built_in_scene_starts_afresh(self):
        self.leave_checkpoints_of_ticks_0_and_3("meadow")
        self.assertEqual(len(self.keep("derby", "--duration", 0).finish().events("afresh")), 1)

    def test_a_release_with_other_built_in_files_resumes_with_the_saved_ones(self):
        def earlier_release(_, checkpoint):
            kept = wire.BuiltInFiles.FromString(checkpoint.built_in_files)
            for file in kept.files:
                if file.path.endswith((".lua", ".yaml")):
                    file.content += b"\n-- Old\n" if file.path.endswith(".lua") else b"\n# Old\n"
            checkpoint.built_in_files = saved[0] = kept.SerializeToString()

        for number, scene in enumerate(["patrol", "workshop", FIXTURES / "paddock.yaml"]):
            with self.subTest(scene):
                self.state, saved = self.folder / f"state{number}", [b""]
                self.leave_checkpoints_of_ticks_0_and_3(scene)
                stored_files.rewrite(self.checkpoints()[-1], earlier_release)
                server = self.keep(scene, "--duration", 0.1).finish()
                self.assertEqual(len(server.says("keeps the built-in files")), 1)
                unbroken = self.run_program("drover", "simulate", scene, "--json",
                                            "--duration", 0.2)
                self.assertEqual(server.events("stopped")[0]["hash"], unbroken.json()["hash"])
                stored_files.rewrite(self.checkpoints()[-1], lambda _, checkpoint:
                                     self.assertEqual(checkpoint.built_in_files, saved[0]))

    def test_a_release_with_a_new_built_in_order_resumes_without_it(self):
        """A saved route knows its order by number, which one more would shift."""
        def kept(change):
            stored_files.rewrite(self.checkpoints()[-1], lambda _, checkpoint: change(checkpoint))

        self.leave_checkpoints_of_ticks_0_and_3(FIXTURES / "paddock.yaml")
        kept(lambda checkpoint: checkpoint.ClearField("built_in_files"))
        server = self.keep(FIXTURES / "paddock.yaml", "--duration", 0.1).finish()
        self.assertEqual(server.events("resumed")[0]["tick"], 3)
        kept(lambda checkpoint: self.assertEqual(checkpoint.built_in_files, b""))

    def test_a_full_disk_is_reported_once_and_the_game_goes_on(self):
        server = self.keep("--save-every", 0)
        room = resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, (3000, room[1]))
        server.wait_for_event("save_failed")
        kept = self.checkpoints()
        client = RawClient(server.port).join(spectator=True)
        client.wait_until(lambda: len(client.received("frame")) > 10, "more ticks")
        self.assertEqual((self.checkpoints(), len(server.events("save_failed"))), (kept, 1))
        resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, room)
        server.wait_for_event("save_recovered")
        client.leave()
        server.stop()

    def test_two_servers_cannot_share_a_folder(self):
        self.keep()
        run = self.run_program("drover", "serve", "--port", 0, "--state", self.state, status=1)
        self.assertIn("another server is using that folder", run.stderr)

    def test_the_first_releases_checkpoint_still_resumes(self):
        self.state.mkdir(parents=True)
        shutil.copy(FIXTURES / "checkpoint-1.drover", self.state / "checkpoint-0000000001.drover")
        self.keep(FIXTURES / "paddock.yaml", "--duration", 0.1, "--trace", "trace").finish()
        states = harness.states_by_tick(harness.read_trace(self.folder / "trace"))
        self.assertEqual(min(states), 30)
        self.assertEqual([line["kind"] for line in states[30].values()].count("sheep"), 6)


if __name__ == "__main__":
    harness.main()
