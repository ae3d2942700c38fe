"""A stand-in for Agones: the sidecar's calls, and the allocation of the one server that it has."""

import http.server
import json
import threading

from admin_case import AdminCase


class Agones(http.server.BaseHTTPRequestHandler):
    def allocate(self, spec):
        """As Agones documents it: a selector must match, and then the counters change."""
        agones = self.server

        def available(name):
            return int(agones.counters[name]["capacity"]) - int(agones.counters[name]["count"])

        if not any(selector["gameServerState"] == agones.state and
                   all(available(name) >= wanted["minAvailable"]
                       for name, wanted in selector["counters"].items())
                   for selector in spec["selectors"]):
            return {"state": "UnAllocated"}
        for name, change in spec["counters"].items():
            counter = agones.counters[name]
            counter["count"] = str(int(counter["count"]) + change["amount"])
        agones.state = "Allocated"
        return {"state": "Allocated", "address": "localhost",
                "ports": [{"name": "game", "port": agones.game_port}],
                "addresses": [{"type": "Hostname", "address": "localhost"},
                              {"type": "PodIP", "address": "127.0.0.1"}]}

    def obey(self, body):
        agones = self.server
        if self.path.endswith("/gameserverallocations"):
            return self.allocate(body["spec"])
        if self.path == "/allocate":
            agones.state = "Allocated"
        if self.path.startswith("/v1beta1/counters/"):
            agones.counters[self.path.split("/")[-1]] = dict(body)
        agones.calls.append((f"{self.command} {self.path}", body))
        return {"state": agones.state, "counters": agones.counters}

    def answer(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.is_up and self.obey(body and json.loads(body))
        self.send_response(200 if status else 503)
        self.end_headers()
        self.wfile.write(json.dumps({"status": status}).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


class AgonesCase(AdminCase):
    def setUp(self):
        super().setUp()
        self.sidecar = http.server.HTTPServer(("127.0.0.1", 0), Agones)
        self.sidecar.is_up, self.sidecar.state = True, "Ready"
        self.sidecar.calls, self.sidecar.counters = [], {}
        threading.Thread(target=self.sidecar.serve_forever, args=[0.02]).start()
        self.addCleanup(self.sidecar.server_close)
        self.addCleanup(self.sidecar.shutdown)

    def serve_for_agones(self, *arguments, **env):
        self.open("--agones", *arguments,
                  env={"AGONES_SDK_HTTP_PORT": str(self.sidecar.server_port), **env})
        self.sidecar.game_port = self.server.listening["web_port"]
        return self.server

    def bodies(self, call):
        return [body for made, body in self.sidecar.calls if made == call]

    def wait_for_counters(self, clients, **wanted):
        """Each is a count and a capacity. The clients are kept alive meanwhile."""
        def have_come():
            for client in clients:
                client.service()
            return self.sidecar.counters == {name: {"count": str(count), "capacity": str(capacity)}
                                             for name, (count, capacity) in wanted.items()}
        self.server.wait_until(have_come, f"the counters {wanted}")
