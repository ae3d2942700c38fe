"""drover serve --agones, against a stand-in for the sidecar."""

# Labels: threads

import http.server
import json
import signal
import threading
import unittest

import harness
from raw_client import RawClient

SHORT_ROUND = "world: {size: [3000, 3000]}\ngame: {round_seconds: 2}\n"


class Sidecar(http.server.BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200 if self.server.is_up else 503)
        self.end_headers()
        self.wfile.write(json.dumps({"status": {"state": self.server.state}}).encode())
        if self.server.is_up:
            self.server.calls.append((f"{self.command} {self.path}", body and json.loads(body)))

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


class AgonesTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.sidecar = http.server.HTTPServer(("127.0.0.1", 0), Sidecar)
        self.sidecar.is_up, self.sidecar.state, self.sidecar.calls = True, "Ready", []
        threading.Thread(target=self.sidecar.serve_forever, args=[0.02]).start()
        self.addCleanup(self.sidecar.server_close)
        self.addCleanup(self.sidecar.shutdown)

    def serve_for_agones(self, *arguments):
        return self.serve("--agones", *arguments,
                          env={"AGONES_SDK_HTTP_PORT": str(self.sidecar.server_port)})

    def bodies(self, call):
        return [body for made, body in self.sidecar.calls if made == call]

    def test_a_late_sidecar_hears_of_readiness_health_and_players(self):
        self.sidecar.is_up = False
        server = self.serve_for_agones("--max-players", 7, "--bots", 2)
        server.wait_until(lambda: server.says("no Agones sidecar answers"), "a warning")
        player = RawClient(server.port).join()
        self.sidecar.is_up = True
        player.wait_until(lambda: len(self.bodies("POST /health")) >= 2, "reports of health")
        self.assertEqual(self.sidecar.calls[0], ("POST /ready", {}))
        self.assertEqual(self.bodies("POST /ready"), [{}])
        self.assertEqual(self.bodies("PATCH /v1beta1/counters/players"),
                         [{"count": "1", "capacity": "7"}])
        player.leave()
        server.stop()

    @unittest.skipIf(harness.SANITIZED, "it waits for 30 s")
    def test_an_allocated_server_that_has_only_bots_shuts_itself_down(self):
        self.sidecar.state = "Allocated"
        server = self.serve_for_agones(self.write("short.yaml", SHORT_ROUND), "--bots", 1)
        self.assertEqual(len(server.finish().says("stood empty")), 1)
        self.assertEqual(self.sidecar.calls[-1], ("POST /shutdown", {}))

    def test_sigterm_lets_the_round_finish(self):
        server = self.serve_for_agones(self.write("short.yaml", SHORT_ROUND), "--trace", "trace")
        player = RawClient(server.port).join()
        server.popen.send_signal(signal.SIGTERM)
        self.assertEqual(player.ending(), "shutting_down")
        self.assertEqual(len(server.finish().says("once this round")), 1)
        self.assertEqual(len(harness.read_trace(self.folder / "trace", "round_end")), 1)

    def test_sigterm_does_not_wait_for_bots(self):
        server = self.serve_for_agones("--bots", 2)
        self.assertEqual(server.stop().says("once this round"), [])


if __name__ == "__main__":
    harness.main()
