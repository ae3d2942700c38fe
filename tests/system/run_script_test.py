"""scripts/run.sh, which is ./dev run once the programs are built. The viewer is a stand-in."""

import json
import os
import re
import signal
from pathlib import Path

import harness

VIEWER = """#!/usr/bin/env bash
echo "$1" >joined
until [[ -s close ]]; do sleep 0.05; done
exit "$(<close)"
"""


class RunScriptTest(harness.SystemTest):
    def dev_run(self, *arguments, display=True):
        self.write("bin/drover-view", VIEWER).chmod(0o755)
        (self.folder / "bin/drover").symlink_to(harness.BIN / "drover")
        run = self.start(harness.SOURCE / "scripts/run.sh", self.folder / "bin", "--port", 0,
                         *arguments, start_new_session=True,
                         env={"DISPLAY": "stand-in" if display else "", "WAYLAND_DISPLAY": ""})
        self.addCleanup(self.signal_group, run, signal.SIGKILL)
        return run

    @staticmethod
    def signal_group(run, number):
        try:
            os.killpg(run.popen.pid, number)
        except ProcessLookupError:
            pass

    def wait_for_viewer(self, run):
        joined = self.folder / "joined"
        return run.wait_until(lambda: joined.exists() and joined.read_text(), "opening the viewer")

    def assert_ends(self, run, status=0):
        run.finish(status)

        def strays():
            for path in Path("/proc").glob("[0-9]*/stat"):
                try:
                    state, _, group = path.read_text().rpartition(")")[2].split()[:3]
                except OSError:
                    continue
                if int(group) == run.popen.pid and state != "Z":
                    yield path
        harness.wait_for(lambda: not any(strays()), "every process to end")

    def test_with_no_display_it_shows_the_bots_progress(self):
        run = self.dev_run(display=False)
        run.wait_until(lambda: re.search(r"\d+ of 180 penned.* 2 bots", run.stderr), "progress")
        self.assert_ends(run.stop(signal.SIGINT))
        self.assertFalse((self.folder / "joined").exists())

    def test_arguments_choose_the_bots_and_the_duration(self):
        self.assert_ends(self.dev_run("--bots", 1, "--duration", "500ms", "--trace", "t"))
        self.assertEqual(len(harness.read_trace(self.folder / "t", "join")), 1)

    def test_the_viewer_joins_the_right_port_and_closing_it_ends_the_game(self):
        run = self.dev_run("--log", "json")
        address = self.wait_for_viewer(run)
        port = harness.parse_lines(run.stderr, "listening")[0]["port"]
        self.assertEqual(address, f"127.0.0.1:{port}\n")
        self.write("close", "0")
        self.assert_ends(run)
        self.assertIn("Stopped after", run.stderr)

    def test_visitors_can_open_rooms_and_are_offered_the_campaign_first(self):
        run = self.dev_run("--log", "json")
        self.wait_for_viewer(run)
        port = harness.parse_lines(run.stderr, "listening")[0]["web_port"]
        lobby = json.loads(harness.fetch(port, "GET", "/rooms")[-1])
        self.assertEqual(lobby["scenes"], ["drive", "meadow", "derby", "maze", "workshop"])
        self.assertEqual([room["scene"] for room in lobby["rooms"]], ["meadow"])
        self.assertTrue(lobby["can_open"])

    def test_ctrl_c_ends_both(self):
        run = self.dev_run()
        self.wait_for_viewer(run)
        self.signal_group(run, signal.SIGINT)
        self.assert_ends(run)
        self.assertIn("Stopped after", run.stderr)

    def test_a_viewer_that_fails_leaves_the_server_up(self):
        self.write("close", "1")
        run = self.dev_run()
        run.wait_until(lambda: "the viewer failed" in run.stderr, "noticing")
        self.assertNotIn("Stopped after", run.stderr)
        self.assert_ends(run.stop())

    def test_a_server_that_fails_gives_its_status(self):
        run = self.dev_run("nowhere.yaml")
        self.assert_ends(run, status=2)
        self.assertIn("nowhere.yaml", run.stderr)


if __name__ == "__main__":
    harness.main()
