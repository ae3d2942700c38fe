"""A server left running among bots that come and go, over the worst network that it is meant for.

It lasts DROVER_SOAK_SECONDS. In a build with AddressSanitizer, a leak in any of the programs fails
it too. The long run is:

    DROVER_SOAK_SECONDS=900 DROVER_BUILD=build/asan /usr/bin/python3 tests/system/soak_test.py
"""

import os
import shutil
import signal
import statistics
import time

import harness

SECONDS = float(os.environ.get("DROVER_SOAK_SECONDS", 30))
WORST_NETWORK = ["--loss", 25, "--duplicate", 25, "--latency", "1s"]
CROWDS = {
    "staying": ["--bots", 6, "--behaviour", "herd", *WORST_NETWORK],
    "watching": ["--bots", 1, "--behaviour", "watch", "--at", "4500,3000", *WORST_NETWORK],
    "churning": ["--bots", 12, "--behaviour", "churn", *WORST_NETWORK],
    "churning browsers": ["--bots", 4, "--behaviour", "churn", "--transport", "ws"],
}
# The sanitizer holds freed memory back, by default 256 MiB of it, which would look like growth.
SMALL_QUARANTINE = {"ASAN_OPTIONS": "quarantine_size_mb=1:thread_local_quarantine_size_kb=64"}
# Arrays keep the size of their fullest moment, and a short run has not yet had that.
MOST_GROWTH_KIB = 1024 if SECONDS >= 600 else 8192


class SoakTest(harness.SystemTest):
    def test_replicas_stay_true_and_memory_stays_flat(self):
        for folder in "workshop", "orders":
            shutil.copytree(harness.SOURCE / "scenes" / folder, self.folder / folder)
        scene = shutil.copy(harness.SOURCE / "tests/system/soak.yaml", self.folder)
        # Those who vanish hold their seats for a number of ticks, which a busy machine draws out.
        server = self.serve(scene, "--audit", "--bots", 2, "--threads", 1, "--state", "state",
                            "--save-every", 2, "--record", "recording", "--max-players", 500,
                            env=SMALL_QUARANTINE)
        crowds = {name: self.start("drover-bots", f"127.0.0.1:{self.port_for(server, flags)}",
                                   "--audit", "--json", *flags, env=SMALL_QUARANTINE)
                  for name, flags in CROWDS.items()}
        programs = {"server": server, **crowds}

        memory = {name: [] for name in programs}
        ends = time.monotonic() + SECONDS
        while time.monotonic() < ends:
            for name, program in programs.items():
                self.assertIsNone(program.popen.poll(), program.stderr)
                memory[name].append(program.memory_kib())
            time.sleep(SECONDS / 120)

        for crowd in crowds.values():
            crowd.popen.send_signal(signal.SIGINT)
        for name, crowd in crowds.items():
            with self.subTest(name):
                self.check_report(name, crowd.finish(None))
        stopped = server.stop().events("stopped")[0]
        print(f"server: {stopped['ticks']} ticks, {stopped['late_ticks']} late")
        self.assertEqual([line for line in server.events() if line["level"] != "info"
                          and line["event"] != "slow"], [])
        for name, samples in memory.items():
            with self.subTest(name):
                self.check_memory(name, samples)
        replay = self.start("drover", "replay", "recording", "--json")
        replay.popen.wait(harness.PATIENCE_SECONDS + SECONDS)
        self.assertEqual(replay.finish().json()["hash"], stopped["hash"])

    @staticmethod
    def port_for(server, flags):
        return server.listening["web_port" if "ws" in flags else "port"]

    def check_report(self, name, crowd):
        report = crowd.json()
        faults = {key: report[key] for key in ("dropped", "missing", "ghosts", "stale")}
        print(f"{name}: {report['joins']} joins, {report['failed']} failed, {faults},",
              f"errors of {report['error_p50_cm']} and {report['error_p99_cm']} cm")
        self.assertEqual(faults, dict.fromkeys(faults, 0), report["failures"])
        # On such a network a handshake now and then loses too much to finish in time.
        self.assertLessEqual({failure["reason"] for failure in report["failures"]}, {"no_answer"})
        self.assertLessEqual(report["failed"], 1 + report["joins"] // 200)
        self.assertEqual(crowd.popen.returncode, min(report["failed"], 1), crowd.stderr)
        self.assertNotRegex(crowd.stderr, "Sanitizer|runtime error")
        self.assertGreater(report["audited"], 0)
        # The median, because what is lost takes a round trip of seconds to be put right.
        self.assertLessEqual(report["error_p50_cm"], 12)

    def check_memory(self, name, samples):
        """The first half is for warming up."""
        sixths = [statistics.median(samples[len(samples) * i // 6:len(samples) * (i + 1) // 6])
                  for i in range(6)]
        print(f"{name}: KiB in each sixth of the run:", *map(round, sixths))
        self.assertLess(sixths[5] - sixths[3], MOST_GROWTH_KIB)


if __name__ == "__main__":
    harness.main()
