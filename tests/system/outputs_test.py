"""What every output flag of every program does with whatever is at its path."""

import os
import shutil

import harness

SCENE = "world: {size: [900, 900]}\nactors: [{at: [9, 9], script: post.lua}]\n"
SIMULATE = ["drover", "simulate", "yard.yaml", "--duration", 0.1]
SERVE = ["drover", "serve", "yard.yaml", "--port", 0, "--duration", 0]
VIEW = ["drover-view", "input.drover", "--size", "320x180", "--duration", 0.1]


class OutputsTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.write("yard.yaml", SCENE)
        self.write("post.lua", "return {}\n")
        self.run_program(*SIMULATE, "--record", "input.drover")

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")
                if ".output-" not in str(path)}

    def assert_refused(self, words, *command, **options):
        before = self.contents()
        self.assertIn(words, self.run_program(*command, status=2, **options).stderr)
        self.assertEqual(self.contents(), before)

    def writers(self):
        """Each kind of output, the name that it needs, and the command that ends in its flag."""
        bots = ["drover-bots", self.serve("yard.yaml").address, "--bots", 1, "--duration", 0.8]
        found = [("trace", [*SIMULATE, "--trace"]), ("trace", [*SERVE, "--trace"]),
                 ("trace", ["drover", "replay", "input.drover", "--trace"]),
                 ("trace", [*bots, "--trace"]), ("html", [*bots, "--html"]),
                 ("drover", [*SIMULATE, "--record"]), ("drover", [*SERVE, "--record"]),
                 ("svg", ["drover", "path", "yard.yaml", "--svg"])]
        if (harness.BIN / "drover-view").exists():
            found.append(("png", [*VIEW, "--screenshot"]))
            if shutil.which("ffmpeg"):
                found += [("mp4", [*VIEW, "--video"]), ("gif", [*VIEW, "--video"])]
        return found

    def test_each_output_replaces_its_own_kind_and_nothing_else(self):
        writers = self.writers()
        made = {}
        for kind, command in writers:
            path = self.folder / f"out.{kind}"
            path.touch()
            for _ in range(1 if kind in made else 2):
                self.run_program(*command, path)
            made[kind] = path.read_bytes()
            self.assertTrue(made[kind], command)
        lookalikes = {"trace": b'{"tick":3,"price":4}\n', "html": b"<!DOCTYPE html>\n<p>Hello",
                      "svg": b'<svg xmlns="http://www.w3.org/2000/svg"/>', "drover": b"DROVERC\n"}
        for number, (kind, command) in enumerate(writers):
            others = [data for other, data in made.items() if other != kind]
            lookalike = lookalikes.get(kind) or made[kind].replace(b"drover-view", b"other-paint")
            for data in lookalike, others[number % len(others)]:
                with self.subTest(command=command, data=data[:30]):
                    (self.folder / f"taken.{kind}").write_bytes(data)
                    self.assert_refused("choose another name", *command, f"taken.{kind}")

    def test_an_input_is_refused_by_any_of_its_names(self):
        (self.folder / "soft").symlink_to("yard.yaml")
        os.link(self.folder / "yard.yaml", self.folder / "hard")
        for name in "yard.yaml", "./soft", "hard", "post.lua":
            self.assert_refused("would overwrite the input", *SERVE, "--record", name)
        self.assert_refused("would overwrite the input", "drover", "path", "yard.yaml",
                            "--svg", "soft")

    def test_two_outputs_cannot_be_one_file(self):
        (self.folder / "dangling").symlink_to("new")
        os.mkfifo(self.folder / "pipe")
        for trace, record in ("new", "./new"), ("dangling", "new"), ("pipe", "pipe"):
            self.assert_refused("goes there too", *SIMULATE, "--trace", trace, "--record", record)
        self.assert_refused("goes there too", *SIMULATE, "--trace", "-", "--record", "/dev/stdout")
        self.run_program(*SIMULATE, "--trace", "/dev/null", "--record", "/dev/null")

    def test_a_refusal_comes_before_anything_is_touched(self):
        self.run_program(*SIMULATE, "--trace", "trace")
        for record in "yard.yaml", "no/folder", ".":
            self.assert_refused("cannot write the recording", *SIMULATE, "--trace", "trace",
                                "--record", record)
        self.assert_refused("input", *SERVE, "--state", "state", "--record", "yard.yaml")

        self.run_program(*SERVE, "--state", "state", "--record", "state/game.drover")
        self.write("yard.yaml", SCENE + "seed: 2\n")
        for trace in "no/folder", "state/unfinished.tmp", "state/checkpoint-0000000003.drover":
            self.assert_refused("cannot write", *SERVE, "--state", "state", "--trace", trace)

    def test_every_earlier_recording_is_set_aside_and_a_link_stays_a_link(self):
        (self.folder / "disk").mkdir()
        link = self.folder / "game"
        link.symlink_to("disk/game")
        made = []
        for seed in range(4):
            self.run_program(*(SERVE if seed % 2 else SIMULATE), "--seed", seed, "--record", link)
            made.append(link.read_bytes())
        self.assertTrue(link.is_symlink())
        self.assertEqual([(self.folder / f"disk/game{ending}").read_bytes()
                          for ending in (".before-0", ".before-0.2", ".before-0.3", "")], made)

    def test_two_servers_cannot_share_an_output(self):
        first = self.serve("yard.yaml", "--record", "game", "--trace", "trace")
        for flags in ["--record", "game"], ["--trace", "trace"]:
            self.assertIn("another program is writing",
                          self.run_program(*SERVE, *flags, status=2).stderr)
        ticks = first.stop().events("stopped")[0]["ticks"]
        replayed = self.run_program("drover", "replay", "game", "--json", "--trace", "again")
        self.assertEqual(replayed.json()["ticks"], ticks)
        self.assertEqual(*[(self.folder / name).read_bytes() for name in ("trace", "again")])


if __name__ == "__main__":
    harness.main()
