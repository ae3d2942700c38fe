"""drover simulate: its result, its trace, and the ways that it can be cut short."""

import os
import pty
import signal
import subprocess

import harness

POST = """
world: {size: [2000, 2000]}
kinds:
  post: {properties: {height: 3, share: 0.125, lit: true, sign: "Zoë's \\"gate\\""}}
actors:
  - {name: east, kind: post, at: [100, 200.5], heading: 90, lifespan: 1}
  - {name: fold, at: [1000, 1000], pen: {half_width: 100, half_height: 100}}
"""


class SimulateTest(harness.SystemTest):
    def result(self, *arguments, **options):
        return self.run_program("drover", "simulate", "--json", *arguments, **options).json()

    def test_the_result_depends_on_the_seed_and_not_on_the_machine(self):
        game = ["--duration", 5, "--bots", 2]
        plain = self.result(*game, "--threads", 1, "--simd", "scalar")
        self.assertEqual((plain["ticks"], plain["simd"], plain["threads"]), (150, "scalar", 1))
        self.assertGreater(plain["tick_ms"], 0)
        self.assertEqual(self.result(*game, "--threads", 2, "--trace", "t")["hash"], plain["hash"])
        self.assertNotEqual(self.result(*game, "--seed", 2)["hash"], plain["hash"])

    def test_threads_default_to_the_cores_that_it_may_use(self):
        core = min(os.sched_getaffinity(0))
        result = self.result("--duration", 0, preexec_fn=lambda: os.sched_setaffinity(0, {core}))
        self.assertEqual(result["threads"], 1)

    def test_an_instruction_set_of_another_machine_is_refused(self):
        foreign = "neon" if os.uname().machine == "x86_64" else "avx2"
        run = self.run_program("drover", "simulate", "--duration", 1, "--simd", foreign, status=2)
        self.assertIn(f"cannot run --simd {foreign}", run.stderr)

    def test_the_totals_agree_with_the_trace(self):
        result = self.result("--duration", 40, "--bots", 4, "--trace", "t", "--every", 1200)
        trace = harness.read_trace(self.folder / "t")
        self.assertGreater(result["penned"], 10)
        self.assertEqual(result["penned"], sum(line["event"] == "penned" for line in trace))
        self.assertEqual(result["actors"], len(harness.states_by_tick(trace)[1200]))
        self.assertEqual(sum(line["event"] == "join" for line in trace), 4)

    def test_a_state_line_spells_numbers_and_properties(self):
        run = self.run_program("drover", "simulate", self.write("post.yaml", POST), "--duration", 0,
                               "--trace", "-")
        self.assertIn('"name":"east","kind":"post","x":100.00,"y":200.50,"vx":0.00,"vy":0.00,'
                      '"heading":90.00,"properties":{', run.stdout)
        self.assertIn('"height":3.00', run.stdout)
        states = {line["name"]: line for line in harness.parse_lines(run.stdout, "state")}
        self.assertEqual(states["east"]["properties"],
                         {"height": 3, "share": 0.125, "lit": True, "sign": "Zoë's \"gate\""})
        self.assertNotIn("properties", states["fold"])

    def test_states_come_once_on_each_tick_that_every_divides(self):
        scene = self.write("post.yaml", POST)
        for flags, ticks in ([], [0, 30, 60]), (["--every", 25], [0, 25, 50]), (["--every", 0], []):
            trace = self.simulate(scene, "--duration", 2, *flags)
            self.assertEqual([line["tick"] for line in trace
                              if line["event"] == "state" and line["name"] == "fold"], ticks)

    def test_the_tag_of_a_star_means_every_actor(self):
        scene = self.write("yard.yaml", """
            world: {size: [9000, 9000]}
            actors:
              - {at: [1000, 1000], flock: {}}
              - {at: [5000, 5000]}
              - at: [1000, 1000]
                trigger: {radius: 400, tasks: [{do: destroy, tag: "*"}]}
            """)
        run = self.run_program("drover", "simulate", scene, "--duration", 0.2, "--json")
        self.assertEqual((run.json()["actors"], run.stderr), (0, ""))

    def test_every_actor_is_seen_to_end_play(self):
        scene = self.write("post.yaml", POST)
        trace = self.simulate(scene, "--duration", 2, "--lifecycle")
        self.assertEqual([(line["tick"], line["name"], line["reason"]) for line in trace
                          if line["event"] == "despawn"],
                         [(30, "east", "lifespan"), (60, "fold", "shutdown")])
        self.assertEqual(sum(line.get("step") == "end_play" for line in trace), 2)
        self.assertFalse(any("step" in line for line in self.simulate(scene, "--duration", 2)))

    def test_a_chatty_script_neither_floods_the_log_nor_hides_its_error(self):
        self.write("chat.lua", "return {tick = function(self)\n"
                               "  for i = 1, 50 do print('baa') end\n"
                               "  error('lost')\nend}\n")
        scene = self.write("post.yaml", POST.replace("lifespan: 1", "script: chat.lua"))
        log = self.run_program("drover", "simulate", scene, "--duration", 1).stderr
        self.assertEqual(log.count("baa"), 2 * 20)  # tick 30 begins the next second
        self.assertRegex(log, r"warning: tick 1: east: .*chat\.lua:3.*lost")
        self.assertEqual(log.count("east"), 1)
        self.assertRegex(log, r"30 times so far: .*chat\.lua:3: lost")

    def test_errors_that_all_differ_make_few_lines_and_forge_none(self):
        self.write("chat.lua", "return {tick = function() error('\\nforged' .. world.time()) end}")
        scene = self.write("post.yaml", "{world: {size: [900, 900]}, actors: [{script: chat.lua}]}")
        lines = self.run_program("drover", "simulate", scene, "--duration", 60).stderr.splitlines()
        # Eight messages, word of the rest, and their count at 10, 100, 1,000 and the end.
        self.assertEqual(len(lines), 8 + 1 + 4)
        self.assertRegex(lines[0], r"tick 1: actor \d+: .*chat\.lua:1: \\x0aforged")
        self.assertIn("1792 times so far", lines[-1])

    def test_a_signal_finishes_the_trace_and_the_report(self):
        for number in signal.SIGINT, signal.SIGTERM:
            path = self.folder / f"trace{number}"
            run = self.start("drover", "simulate", "--duration", "999h", "--json", "--trace", path)
            run.wait_until(lambda: path.exists() and path.stat().st_size, "tracing")
            ticks = run.stop(number).json()["ticks"]
            last = harness.read_trace(path)[-1]
            self.assertEqual((last["tick"], last["reason"]), (ticks, "shutdown"))

    def test_a_full_disk_is_a_failure(self):
        run = self.run_program("drover", "simulate", "--duration", "999h", "--trace", "/dev/full",
                               status=1)
        self.assertIn("cannot write the trace to /dev/full: No space left", run.stderr)
        with open("/dev/full", "w") as full:
            run = self.run_program("drover", "simulate", "--duration", 0, stdout=full, status=1)
        self.assertIn("cannot write to standard output", run.stderr)

    def test_a_reader_who_leaves_ends_the_run_without_an_error(self):
        run = self.start("drover", "simulate", "--duration", "999h", "--trace", "-",
                         stdout=subprocess.PIPE)
        self.assertIn(b'"tick":0', run.popen.stdout.readline())
        run.popen.stdout.close()
        self.assertNotIn("error", run.finish().stderr)

    def test_only_a_terminal_gets_a_progress_bar(self):
        self.assertEqual(self.run_program("drover", "simulate", "--duration", 20).stderr, "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        run = self.start("drover", "simulate", "--duration", "999h", stderr=terminal,
                         env={"TERM": "xterm"})
        os.close(terminal)
        self.assertRegex(os.read(screen, 1000).decode(), r"\[[# ]+\] +\d+%")
        run.stop()


if __name__ == "__main__":
    harness.main()
