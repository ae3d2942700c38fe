"""What the tests of badly behaved clients have in common."""

import json
import re
from typing import Any

import harness
from raw_client import RawBrowser, RawClient
from rude_clients import HonestPlayer

FIELD = """
world: {size: [9000, 9000]}
kinds:
  sheep: {flock: {cruise_speed: 200}}
actors:
  - {at: [4500, 4500], spawner: {kind: sheep, count: 20, spread: 2000}}
"""


class RudeTest(harness.SystemTest):
    """A server with an honest player on each transport. Both must outlast the test."""

    def open(self, *arguments: Any, scene: str = FIELD, **options: Any) -> None:
        self.server = self.serve(self.write("scene.yaml", scene), "--threads", 1, *arguments,
                                 **options)
        self.web_port = self.server.listening["web_port"]
        self.admin_port = self.server.listening["admin_port"]
        self.honest = [HonestPlayer(RawClient(self.server.port)),
                       HonestPlayer(RawBrowser(self.web_port))]
        for player in self.honest:
            self.addCleanup(player.stop)
        self.memory_before_kib = self.server.memory_kib()

    def tearDown(self) -> None:
        self.assert_the_honest_play()
        for player in self.honest:
            player.stop()
            player.client.leave()
        self.server.stop()

    def assert_the_honest_play(self) -> None:
        for player in self.honest:
            player.is_heard()

    def assert_memory_grew_less_than(self, mib: int) -> None:
        """A sanitizer holds on to what is freed."""
        if not harness.SANITIZED:
            self.assertLess(self.server.memory_kib() - self.memory_before_kib, mib << 10)

    def status(self) -> dict[str, Any]:
        token = {"Authorization": f"Bearer {self.server.listening['admin_token']}"}
        return json.loads(harness.fetch(self.admin_port, "GET", "/api/status", None, token)[1])

    def refusals(self) -> dict[str, int]:
        metrics = harness.fetch(self.admin_port, "GET", "/metrics")[1].decode()
        return {reason: int(count) for reason, count in
                re.findall(r'refusals_total\{reason="(\w+)"\} ([1-9]\d*)', metrics)}

    def keep(self, opened: Any) -> Any:
        self.addCleanup(opened.close)
        return opened
