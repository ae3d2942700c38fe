"""drover-bots as a load test: requirements, capacity, reports, and watching itself."""

import os
import pty
import select
import shutil
import signal
import time
from html.parser import HTMLParser

import harness
from bots_case import PASTURE, BotsTest, main

# Stands in for a low net.core.rmem_max, which only root could set.
SMALL_BUFFERS = """
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
int setsockopt(int socket, int level, int name, const void *value, socklen_t size)
{
    int cap = 100000, is_capped = level == SOL_SOCKET && name == SO_RCVBUF;
    return syscall(SYS_setsockopt, socket, level, name, is_capped ? &cap : value, size);
}
"""


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


class Requiring(BotsTest):
    def test_a_requirement_that_is_not_met_ends_with_99(self):
        server = self.serve_scene(PASTURE)
        self.report_after(30, server.address, "--require", "connected==1",
                          "--require", "tick_p50_ms>0")
        report = self.report_after(5, server.address, "--require", "connected==1",
                                   "--require", "visible_mean>1000", status=99)
        self.assertEqual([row["met"] for row in report["requirements"]], [True, False])

    def test_a_failed_bot_outranks_a_requirement(self):
        server = self.serve_scene(PASTURE, "--max-players", 1)
        self.run_program("drover-bots", server.address, "--bots", 2, "--duration", 3,
                         "--require", "connected==2", status=1)

    def test_the_ramp_spreads_the_arrivals(self):
        server = self.serve_scene(PASTURE)
        bots = self.start_bots(server.address, "--bots", 4, "--ramp", 2)
        started = time.monotonic()
        server.wait_for_event("join", 4)
        self.assertGreater(time.monotonic() - started, 1.4)
        bots.stop()


class FindingCapacity(BotsTest):
    def search(self, server, *arguments, status=0):
        return self.run_program("drover-bots", server.address, "--find-capacity", "--step", 0.5,
                                "--behaviour", "idle", "--json", *arguments, status=status).json()

    def test_it_finds_where_a_requirement_breaks(self):
        # In an empty world a bot sees as many actors as there are bots.
        server = self.serve_scene("world: {size: [3000, 3000]}")
        report = self.search(server, "--bots", 2, "--require", "visible_mean<5.5",
                             "--require", "join_max_ms>0")
        self.assertEqual([step["bots"] for step in report["steps"]], [2, 4, 8, 6, 5])
        self.assertEqual((report["capacity"], report["connected"]), (5, 5))

    def test_it_finds_the_seats_of_a_full_server(self):
        server = self.serve_scene(PASTURE, "--max-players", 11)
        report = self.search(server, "--bots", 8, "--require", "dropped==0")
        self.assertEqual((report["capacity"], report["failed"]), (11, 0))
        self.assertIn("--max-players", report["capacity_limit"])

    def test_it_ends_with_99_if_even_one_bot_is_too_many(self):
        report = self.search(self.serve_scene(PASTURE), "--require", "connected==0", status=99)
        self.assertEqual(report["capacity"], 0)

    def test_a_server_that_goes_away_is_no_capacity(self):
        server = self.serve_scene(PASTURE)
        bots = self.start("drover-bots", server.address, "--find-capacity", "--step", 1, "--json",
                          "--require", "dropped==0")
        bots.wait_until(lambda: "held" in bots.stderr, "a step that holds")
        server.stop()
        self.assertEqual(bots.finish(1).json()["ending"], "no bots left")


class Reporting(BotsTest):
    def test_the_page_has_plots_and_needs_nothing_else(self):
        server = self.serve_scene(PASTURE, "--audit")
        report = self.report_after(75, server.address, "--audit", "--html", "page.html")
        page = Page((self.folder / "page.html").read_text())
        plots = [attrs["aria-label"] for tag, attrs in page.tags if tag == "svg"]
        self.assertLessEqual({"Server's tick, ms", "Round trip, ms", "Position error, cm"},
                             set(plots))
        for tag, attrs in page.tags:
            self.assertFalse(tag == "script" or {"src", "href"} & set(attrs), tag)
            if tag == "path":
                self.assertRegex(attrs["d"], r"^M[\d. hLM]+$")
        self.assertIn(f"bots checked{report['audited']}", page.text)

    def test_what_a_user_typed_stays_text_in_the_page(self):
        server = self.serve_scene(PASTURE)
        self.report_after(5, server.address, "--html", "page.html", "--require", "failed<1")
        self.assertIn("failed<1", Page((self.folder / "page.html").read_text()).text)
        self.assertNotIn("failed<1", (self.folder / "page.html").read_text())

    def test_a_terminal_gets_a_line_that_is_redrawn(self):
        server = self.serve_scene(PASTURE)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        bots = self.start("drover-bots", server.address, stderr=theirs, env={"TERM": "xterm"})
        shown = bytearray()

        def has_two_lines():
            shown.extend(os.read(ours, 4096) if select.select([ours], [], [], 0)[0] else b"")
            return shown.count(b"1/1 bots") >= 2
        harness.wait_for(has_two_lines, "progress")
        self.assertNotIn(b"\n", shown)
        self.assertIn("(interrupted)", bots.stop(signal.SIGINT).stdout)

    def test_the_memory_of_a_bot_is_not_hidden_by_a_large_parent(self):
        server = self.serve_scene(PASTURE)
        self.ballast = b"wool" * (64 << 20)
        bots = self.run_program("drover-bots", server.address, "--bots", 20, "--json",
                                "--duration", 0.5, status=None)
        self.assertGreater(bots.json()["memory_kb_per_bot"], 0)


class Blaming(BotsTest):
    def report_after_pausing(self, choose):
        server = self.serve_scene(PASTURE)
        bots = self.start_bots(server.address)
        self.watch_ticks(bots, 15)
        paused = choose(server, bots).popen
        paused.send_signal(signal.SIGSTOP)
        time.sleep(1)
        paused.send_signal(signal.SIGCONT)
        self.watch_ticks(bots, 75)
        return bots.stop()

    def test_bots_that_fall_behind_say_so(self):
        bots = self.report_after_pausing(lambda server, bots: bots)
        self.assertEqual(bots.json()["bottleneck"], "bots")
        self.assertIn("The bots, not the server", bots.stderr)

    def test_a_server_that_falls_behind_has_late_ticks_and_a_gap(self):
        report = self.report_after_pausing(lambda server, bots: server).json()
        self.assertGreater(report["late_ticks_percent"], 0)
        self.assertGreater(report["gap_max_ms"], 500)

    def test_a_cap_on_socket_buffers_is_named_with_its_cure(self):
        if harness.SANITIZED:
            self.skipTest("a sanitizer's library must be the first that is loaded")
        self.run_program(shutil.which("cc"), "-shared", "-fPIC", "-o", "cap.so",
                         self.write("cap.c", SMALL_BUFFERS))
        capped = {"LD_PRELOAD": str(self.folder / "cap.so")}
        server = self.serve(self.write("scene.yaml", PASTURE), "--max-players", 4000, env=capped)
        self.assertIn("net.core.rmem_max=4194304", server.stderr)
        for count, is_advised in (50, True), (1, False):
            bots = self.run_program("drover-bots", server.address, "--bots", count, "--json",
                                    "--duration", 0.1, env=capped, status=None)
            self.assertEqual("rmem_max" in str(bots.json()["advice"]), is_advised)

    def test_too_few_files_are_named_before_the_run(self):
        server = self.serve_scene(PASTURE)
        bots = self.run_program("/usr/bin/prlimit", "--nofile=64", harness.BIN / "drover-bots",
                                server.address, "--bots", 4000, status=1)
        self.assertIn("ulimit -n", bots.stderr)
        self.assertEqual(server.events("join"), [])


if __name__ == "__main__":
    main()
