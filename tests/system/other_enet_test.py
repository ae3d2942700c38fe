"""The programs on an ENet other than the system's, linked in each way that it may be.

Only common/net includes ENet, so that alone is compiled again, and the programs are relinked.
"""
# Labels: heavy long

import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import harness

ENET = Path(os.environ.get("DROVER_ENET_SOURCE") or harness.BUILD / "enet/source").resolve()
FEATURES = [f"-DHAS_{name}" for name in ("FCNTL", "POLL", "INET_PTON", "INET_NTOP",
                                         "MSGHDR_FLAGS", "SOCKLEN_T", "GETADDRINFO")]
BOTS = "bots_test.Behaving.test_many_bots_share_sockets_and_threads_and_all_leave"
JUNK = "flood_test.OverEnet.test_junk_costs_no_memory_and_no_line_in_the_log"
OUTAGES = "comeback_test.Outages"
NOTICE = "batching is off"


def run(*command, cwd=harness.BUILD):
    return subprocess.check_output(command, cwd=cwd, text=True)


def last_command(target):
    """The words of the command that makes the target."""
    line = run("ninja", "-t", "commands", target).splitlines()[-1]
    return [word for word in shlex.split(line) if word not in (":", "&&")]


class OtherEnet(harness.SystemTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="drover-enet-")
        cls.addClassCleanup(folder.cleanup)
        cls.work = Path(folder.name)
        run("cc", "-c", "-O1", "-fPIC", f"-I{ENET}/include", *FEATURES, *ENET.glob("*.c"),
            cwd=cls.work)
        cls.objects = list(cls.work.glob("*.o"))
        for entry in json.loads((harness.BUILD / "compile_commands.json").read_text()):
            source = Path(entry["file"])
            if source.match("common/net/*.c"):
                words = shlex.split(entry["command"])
                words[words.index("-o") + 1] = cls.work / f"{source.stem}.glue"
                run(*words, "-isystem", ENET / "include", cwd=entry["directory"])
        run("ar", "rcs", cls.work / "libnet.a", *cls.work.glob("*.glue"))

    def relink(self, library):
        (self.folder / "bin").mkdir()
        (self.folder / "CMakeCache.txt").symlink_to(harness.BUILD / "CMakeCache.txt")
        others = {"libenet.so": library, "libnet.a": self.work / "libnet.a"}
        for program in "drover", "drover-bots":
            words = [others.get(Path(word).name, word) for word in last_command(program)]
            self.assertLessEqual(set(others.values()), set(words))
            words[words.index("-o") + 1] = self.folder / "bin" / program
            run(*words)

    def relink_shared(self, *flags):
        run("cc", "-shared", *flags, "-o", self.folder / "enet.so", *self.objects)
        self.relink(self.folder / "enet.so")

    def check(self, is_batched, *tests):
        """Runs tests of this folder on the relinked programs, and reads both programs' logs."""
        done = subprocess.run([sys.executable, "-m", "unittest", *tests], text=True,
                              cwd=Path(__file__).parent, capture_output=True,
                              env={**os.environ, "DROVER_BUILD": str(self.folder)})
        self.assertEqual(done.returncode, 0, done.stderr)
        server = self.run_program(self.folder / "bin/drover", "serve", "--port", 0,
                                  "--duration", "100ms")
        bots = self.run_program(self.folder / "bin/drover-bots", "--duration", "100ms",
                                f"127.0.0.1:{harness.lasting_port()}", status=1)
        self.assertEqual([NOTICE not in one.stderr for one in (server, bots)], [is_batched] * 2)

    def test_a_shared_one_is_batched(self):
        self.relink_shared()
        self.check(True, BOTS, "flood_test.OverEnet", OUTAGES)

    def test_a_self_bound_one_runs_and_the_log_says_that_batching_is_off(self):
        self.relink_shared("-Wl,-Bsymbolic-functions")
        self.check(False, BOTS)

    def test_a_static_one_runs_and_the_log_says_that_batching_is_off(self):
        run("ar", "rcs", self.folder / "libenet.a", *self.objects)
        self.relink(self.folder / "libenet.a")
        self.check(False, BOTS, JUNK)


if __name__ == "__main__":
    if not (ENET / "host.c").exists():
        print(f"skipped: there is no source of ENet in {ENET}")
        sys.exit(77)
    unittest.main()
