"""What drover says to someone who has not read the manual."""

import json

import harness


class CommandLineTest(harness.SystemTest):
    def test_no_command_lists_the_commands_and_scenes(self):
        usage = self.run_program("drover", status=2).stderr
        for word in "serve", "simulate", "check", "meadow", "plains":
            self.assertIn(word, usage)

    def test_help_and_version_go_to_standard_output(self):
        for command in [], ["serve"], ["simulate"], ["check"]:
            text = self.run_program("drover", *command, "--help").stdout
            self.assertTrue(text.startswith(" ".join(["Usage: drover", *command])), text)
            self.assertLessEqual(max(map(len, text.splitlines())), 100)
            version = self.run_program("drover", *command, "--version").stdout
            self.assertRegex(version, r"^drover \d+\.\d+\.\d+\n$")

    def test_help_is_a_command_too(self):
        for command in "path", "orders", "replay":
            self.assertIn(f"Usage: drover {command}",
                          self.run_program("drover", "help", command).stdout)

    def test_flags_that_cannot_have_their_way_are_warned_of(self):
        log = self.serve("Meadow", "--watch", "--bots", 2, "--max-players", 1).stderr
        self.assertIn("--watch has no file to watch", log)
        self.assertIn("only 1 of the 2 bots", log)

    def test_a_mistake_is_named_with_its_cure(self):
        for words, message in {
            "simulat": 'did you mean "simulate"?',
            "--port 0": "a command comes first",
            "check": "name the scene",
            "check meadow plains": 'unexpected argument "plains"',
            "simulate": "--duration 30s",
            "simulate --durtion 1": 'did you mean "--duration"?',
            "simulate --dur 1": 'unknown flag "--dur"',
            "simulate -duration 1": 'did you mean "--duration"?',
            "simulate --duration": "--duration needs a value",
            "simulate --duration 1 --trace --json": "--trace needs a value",
            "simulate --duration 1,5": "a duration such as",
            "simulate --duration nan": "a duration such as",
            "simulate --duration -1": "at least 0s",
            "simulate --duration 1 --json=1": "--json takes no value",
            "simulate --duration 1 --bots -1": "a whole number",
            "simulate --duration 1 --bots 4001": "from 0 to 4000",
            "simulate --duration 1 --threads 0": "from 1 to",
            "simulate --duration 1 --seed 18446744073709551616": "at most 18446744073709551615",
            "simulate --duration 1 --simd avx": 'did you mean "avx2"?',
            "simulate --duration 1 --trace no/such/folder": "cannot write the trace to no/such",
            "yard.yaml": 'use "drover serve yard.yaml"',
            "path": "name the scene",
            "replay": "name the recording",
            "serve --port 65535": "give --admin-port",
            "serve --public-url example.com": "must start with https://",
            "serve --allow-origin example.com": "must be like https://example.com",
            "serve --port 65536": "from 0 to 65535",
            "serve --max-players 20001": "from 1 to 20000",
        }.items():
            with self.subTest(words):
                run = self.run_program("drover", *words.split(), status=2)
                self.assertIn(message, run.stderr)
                self.assertEqual(run.stdout, "")

    def test_a_duration_takes_a_unit(self):
        for text, ticks in {"0": 0, "2": 60, "100ms": 3, "1.5s": 45, "0.1m": 180}.items():
            run = self.run_program("drover", "simulate", "--json", f"--duration={text}")
            self.assertEqual(run.json()["ticks"], ticks)

    def test_what_a_user_typed_cannot_forge_a_line_or_steer_the_terminal(self):
        message = self.run_program("drover", "simulate", "--bots", "1\n\x1b[2J", status=2).stderr
        self.assertIn(r'"1\x0a\x1b[2J"', message)

    def test_serve_reads_the_environment_but_a_flag_wins(self):
        env = {"DROVER_SEED": "5", "DROVER_THREADS": "nonsense", "DROVER_DURATION": "0"}
        listening = self.serve("--threads", 1, env=env).finish().listening
        self.assertEqual((listening["seed"], listening["threads"]), (5, 1))
        run = self.run_program("drover", "serve", "--port", 0, env=env, status=2)
        self.assertIn("DROVER_THREADS must be a whole number", run.stderr)

    def test_a_value_that_kubernetes_injected_is_ignored(self):
        self.serve("--duration", 0, env={"DROVER_BOTS": "udp://127.0.0.1:7777"}).finish()

    def test_every_command_reports_all_of_a_scenes_problems(self):
        self.write("bad.yaml", "world: {size: [900, 900]}\nactors:\n"
                               "  - {at: [1, 1], radiu: 5}\n  - {at: [1, 1], hiden: true}\n")
        for command in ["check"], ["simulate", "--duration", 1], ["serve", "--port", 0]:
            lines = self.run_program("drover", *command, "bad.yaml", status=2).stderr.splitlines()
            self.assertEqual(len(lines), 2, lines)
            self.assertRegex(lines[0], r'^bad\.yaml:3:18: error: .*did you mean "radius"')
            self.assertRegex(lines[1], r'^bad\.yaml:4:18: error: .*did you mean "hidden"')
        log = self.run_program("drover", "serve", "bad.yaml", "--port=0", "--log=json", status=2)
        self.assertEqual([json.loads(line)["level"] for line in log.stderr.splitlines()],
                         ["error", "error"])

    def test_a_sound_scene_is_ok(self):
        self.assertEqual(self.run_program("drover", "check", "meadow").stdout, "meadow: ok\n")


if __name__ == "__main__":
    harness.main()
