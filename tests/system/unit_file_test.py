"""The systemd unit, as systemd's own checker reads it, and its back-off. No systemd runs it."""

import configparser
import shutil

import harness

UNIT = harness.SOURCE / "packaging/drover.service.in"
BACK_OFF = harness.SOURCE / "packaging/back-off.sh"


class UnitFileTest(harness.SystemTest):
    def test_systemd_knows_every_line(self):
        checker = shutil.which("systemd-analyze") or self.skipTest("systemd is not installed")
        self.write("drover/back-off", BACK_OFF.read_text()).chmod(0o755)
        unit = self.write("drover.service", UNIT.read_text()
                          .replace("@CMAKE_INSTALL_FULL_BINDIR@", str(harness.BIN))
                          .replace("@CMAKE_INSTALL_FULL_LIBEXECDIR@", str(self.folder)))
        checked = self.run_program(checker, "verify", "--man=no", unit)
        self.assertNotIn("drover", checked.stdout + checked.stderr)

    def test_it_waits_for_the_network_and_never_gives_up(self):
        unit = configparser.ConfigParser(interpolation=None)
        unit.read(UNIT)
        self.assertEqual([unit["Unit"][key] for key in ("Wants", "After", "StartLimitIntervalSec")],
                         ["network-online.target", "network-online.target", "0"])

    def waits_before(self, runs):
        """For runs of so many seconds with these results. The clock and `sleep` are stand-ins."""
        self.write("bin/date", "#!/bin/sh\necho $NOW").chmod(0o755)
        self.write("bin/sleep", "#!/bin/sh\necho $1 >&2").chmod(0o755)
        env = {"PATH": str(self.folder / "bin"), "RUNTIME_DIRECTORY": str(self.folder)}
        now, waits = 10**9, []
        for seconds, result in runs:
            waited = self.run_program(BACK_OFF, "wait", env={**env, "NOW": str(now)})
            waits.append(int(waited.stderr or 0))
            now += seconds
            self.run_program(BACK_OFF, "note",
                             env={**env, "NOW": str(now), "SERVICE_RESULT": result})
        return waits

    def test_waits_double_up_to_a_minute(self):
        self.assertEqual(self.waits_before([(1, "exit-code")] * 9), [0, 0, 2, 4, 8, 16, 32, 60, 60])

    def test_a_long_run_or_a_clean_stop_forgives(self):
        crash = (1, "signal")
        self.assertEqual(
            self.waits_before([crash, crash, (300, "signal"), crash, (1, "success"), crash]),
            [0, 0, 2, 0, 2, 0])


if __name__ == "__main__":
    harness.main()
