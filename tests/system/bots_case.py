"""What the tests of drover-bots have in common."""

import io
import json
import signal
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from harness import Process, SystemTest, read_trace

# A flock that roams in and out of sight of the middle.
PASTURE = """
world: {size: [6000, 6000]}
kinds:
  sheep:
    flock: {cruise_speed: 400, neighbour_radius: 250}
    net: {cull_distance: 2000}
    properties: {fleece: 3}
actors:
  - {at: [3000, 3000], spawner: {kind: sheep, count: 60, spread: 2800}}
"""


class BotsTest(SystemTest):
    bots_program: Any = "drover-bots"

    def serve_scene(self, scene: str, *arguments: Any) -> Any:
        return self.serve(self.write("scene.yaml", scene), "--threads", 1, *arguments)

    def start_bots(self, address: str, *arguments: Any, every: int = 5) -> Process:
        """Starts bots that report as JSON, and trace the first bot to bot.jsonl."""
        (self.folder / "bot.jsonl").unlink(missing_ok=True)
        return self.start(self.bots_program, address, "--json", "--trace", "bot.jsonl",
                          "--every", every, *arguments)

    def seen(self, event: str | None = None) -> list[dict[str, Any]]:
        return read_trace(self.folder / "bot.jsonl", event)

    def watch_ticks(self, bots: Process, ticks: int) -> None:
        """Waits until the first bot has seen so many ticks go by."""
        def span() -> int:
            path = self.folder / "bot.jsonl"
            lines = path.read_text().split("\n")[:-1] if path.exists() else []
            return json.loads(lines[-1])["tick"] - json.loads(lines[0])["tick"] if lines else -1
        bots.wait_until(lambda: span() >= ticks, f"seeing {ticks} ticks")

    def report_after(self, ticks: int, address: str, *arguments: Any, status: int = 0,
                     every: int = 5) -> Any:
        """The report of bots that are interrupted after so many ticks."""
        bots = self.start_bots(address, *arguments, every=every)
        self.watch_ticks(bots, ticks)
        return bots.stop(signal.SIGINT, status).json()


def main() -> None:
    """Runs a file's tests several at a time, since each spends its time waiting on real ticks."""
    def run(test: unittest.TestCase) -> bool:
        output = io.StringIO()
        passed = unittest.TextTestRunner(output).run(test).wasSuccessful()
        print(f"ok {test.id()}" if passed else output.getvalue(), flush=True)
        return passed

    classes = unittest.defaultTestLoader.loadTestsFromModule(sys.modules["__main__"])
    wanted = [word for word in sys.argv[1:] if not word.startswith("-")]
    tests = [test for suite in classes for test in suite if all(w in test.id() for w in wanted)]
    with ThreadPoolExecutor(5) as pool:
        sys.exit(0 if tests and all(list(pool.map(run, tests))) else 1)
