"""What the tests of the admin API share."""

import json

import harness


class AdminCase(harness.SystemTest):
    def open(self, *arguments, **options):
        self.server = self.serve(*arguments, **options)
        self.port = self.server.listening["admin_port"]

    def api(self, call, body=None, status=200):
        token = self.server.listening["admin_token"]
        response, answer = harness.fetch(
            self.port, "GET" if body is None else "POST", f"/api/{call}",
            json.dumps(body) if isinstance(body, dict) else body,
            {"Authorization": f"Bearer {token}"})
        self.assertEqual(response.status, status, answer)
        return json.loads(answer) if status != 413 else answer

    def metrics(self):
        lines = harness.fetch(self.port, "GET", "/metrics")[1].decode().splitlines()
        return {line.split()[0]: float(line.split()[1]) for line in lines if line[0] != "#"}
