"""The example matchmaker and the Fleet's settings, with a real server and a stand-in for Agones."""

import re
import sys
import urllib.parse

import harness
from agones_case import AgonesCase
from pages import BLOCK
from sealed_client import TOKEN_SECRET, SealedBrowser, refusal

MATCHMAKER = harness.SOURCE / "docker/matchmaker.py"
FLEET = (harness.SOURCE / "docker/fleet.yaml").read_text()
SECRET = {"DROVER_TOKEN_SECRET": TOKEN_SECRET, "DROVER_ADMIN_TOKEN": "sesame"}


class MatchmakerTest(AgonesCase):
    def serve_as_the_fleet_does(self, *more):
        arguments = re.search(r"args: \[serve, (.*)\]", FLEET)[1].replace('"', "").split(", ")
        self.serve_for_agones(*arguments, *more, **SECRET)
        self.server.listening["admin_token"] = "sesame"

    def match(self, *party, status=0):
        return self.run_program(sys.executable, MATCHMAKER, *party, status=status, env={
            **SECRET, "KUBERNETES_URL": f"http://127.0.0.1:{self.sidecar.server_port}",
            "DROVER_ADMIN_PORT": str(self.port), "no_proxy": "*"})

    def test_parties_get_rooms_of_their_own_on_one_server(self):
        self.serve_as_the_fleet_does()
        declared = re.findall(r"(\w+): {count: (\d+), capacity: (\d+)}", FLEET)
        self.wait_for_counters([], **{name: tally for name, *tally in declared})
        links = [urllib.parse.urlsplit(line) for party in (["Ada", "Ben"], ["Cy"])
                 for line in self.match("derby", *party).stdout.splitlines()]
        tokens = [link.fragment.removeprefix("token=") for link in links]
        clients = [SealedBrowser(link.port).join(token=token) for link, token in zip(links, tokens)]
        rooms = {one["name"]: one["room"] for one in self.api("players")["players"]}
        self.assertEqual([f"room={rooms[name]}" for name in ("Ada", "Ben", "Cy")],
                         [link.query for link in links])
        self.assertEqual((rooms["Ada"], len({"main", *rooms.values()})), (rooms["Ben"], 3))
        self.wait_for_counters(clients, players=(3, 128), rooms=(3, 17))

        other = self.serve("--max-rooms", 17, env=SECRET)
        stray = SealedBrowser(other.listening["web_port"]).greet(token=tokens[0])
        self.assertIn("is not one that this server has", refusal(stray))

    def test_a_full_fleet_is_said_to_be(self):
        self.serve_as_the_fleet_does("--max-rooms", 2)
        self.wait_for_counters([], players=(0, 128), rooms=(1, 2))
        self.match("meadow", "Ada")
        self.assertIn("No server has space", self.match("meadow", "Ben", status=1).stderr)

    def test_the_manual_shows_this_very_program(self):
        manual = (harness.SOURCE / "docs/deploying.md").read_text()
        self.assertIn(("python", MATCHMAKER.read_text()), BLOCK.findall(manual))


if __name__ == "__main__":
    harness.main()
