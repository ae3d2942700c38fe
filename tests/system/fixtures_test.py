"""Today's programs open, whole, what release 0.2.0 stored: tests/fixtures/0.2.0.

With --write, this makes those files again. The README beside them says when that is right.
"""

import json
import shutil
import sys
import unittest

from dissononce.dh.x25519.private import PrivateKey
from dissononce.dh.x25519.x25519 import X25519DH

import harness
from pictures import NO_DISPLAY, needs_viewer, read_png
from python_client.channel import new_key, spell
from rooms_case import RoomsCase, info, welcome
from sealed_client import SealedClient

RELEASE = "0.2.0"
KEPT = harness.SOURCE / "tests/fixtures" / RELEASE
HOST = ["game/downs.yaml", "game/inn.yaml", "--state", "state", "--max-rooms", 2]
GUEST = {"name": "Ada", "features": ["widgets"]}
RING = "ring {} true 7=7 0.5=0.5 café=café false=false loft=loft value/1"
STALE = "this release no longer opens its own files; see the README in tests/fixtures"


def read_key(path):
    return X25519DH().generate_keypair(PrivateKey(bytes.fromhex(path.read_text())))


class InnCase(RoomsCase):
    def ring(self, guest):
        """Returns what the script then prints."""
        guest.call("herder.press", "ring")
        return self.until(lambda: self.server.says("ring "), "the bell")[0]["message"]

    def places(self):
        """Where each actor was at the trace's first tick, by its id."""
        ticks = harness.states_by_tick(harness.read_trace(self.folder / "trace"))
        return {str(id): [line["x"], line["y"]] for id, line in ticks[min(ticks)].items()}


class FixturesTest(InnCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(KEPT, self.folder, dirs_exist_ok=True)
        self.facts = json.loads((KEPT / "facts.json").read_text())
        self.is_same_release = RELEASE in self.run_program("drover", "--version").stdout

    def test_a_coasting_flock_is_as_it_was_saved(self):
        self.open(*HOST, "--duration", 0, "--trace", "trace", "--every", 1)
        stopped = self.server.finish().events("stopped")[0]
        self.assertEqual(self.server.events("resumed")[0]["tick"], self.facts["tick"])
        sheep = self.places()
        self.assertEqual(len(sheep), 2001)
        self.assertEqual({id: sheep[id] for id in self.facts["sheep"]}, self.facts["sheep"])
        if self.is_same_release:
            self.assertEqual(stopped["hash"], self.facts["hash"], STALE)

    def test_a_room_comes_back_with_its_guest_its_scripts_data_and_storage(self):
        self.open(*HOST)
        self.assertEqual(self.server.listening["key"], self.facts["server_key"])
        self.assertEqual(self.api("bans")["identities"], ["rustler"])
        code = self.facts["room"]
        guest = self.join(SealedClient, key=read_key(KEPT / "player.key"), room=code,
                          ticket=bytes.fromhex(self.facts["ticket"]), **GUEST)
        self.assertEqual((welcome(guest).resumed, guest.herder()), (True, self.facts["herder"]))
        room = info(guest)
        self.assertEqual((room.code, room.scene, room.listed, room.bots), (code, "inn", True, 1))
        self.until(lambda: "greeting" in guest.widgets(), "the widget")
        self.assertIn(RING.format(2), self.ring(guest))
        self.assertEqual([line for line in self.server.stop().events()
                          if line["level"] != "info" and line["event"] != "slow"], [])

    def test_the_recording_replays_what_its_script_read_from_storage(self):
        run = self.run_program("drover", "replay", "inn.drover", "--trace", "-", status=None)
        if self.is_same_release or run.popen.returncode == 0:
            self.assertEqual(run.popen.returncode, 0, f"{run.stderr}{STALE}")
            self.assertEqual([line["text"] for line in harness.parse_lines(run.stdout, "print")],
                             [RING.format(1)])
        else:
            self.assertRegex(run.stderr, "made it.*drover-view can still show it")

    def view(self, source):
        home = dict.fromkeys(["XDG_STATE_HOME", "XDG_CACHE_HOME"], str(self.folder))
        self.run_program("drover-view", source, "--screenshot", "shot.png", "--size", "480x320",
                         "--span", 3200, env=NO_DISPLAY | home)

    @needs_viewer
    def test_the_viewer_shows_the_recordings_art(self):
        shutil.rmtree(self.folder / "game")
        self.view("inn.drover")
        self.assertEqual(read_png(self.folder / "shot.png")[160][150], (255, 0, 0))

    @needs_viewer
    def test_the_viewer_is_the_player_whose_key_it_kept(self):
        (self.folder / "drover").mkdir()
        shutil.copy(KEPT / "player.key", self.folder / "drover")
        self.open("game/inn.yaml", env={"XDG_STATE_HOME": str(self.folder)})
        self.view(self.server.address)
        self.assertEqual(self.server.events("join")[0]["identity"], self.facts["identity"])


class Writer(InnCase):
    def write_files(self):
        shutil.copytree(KEPT / "game", self.folder / "game")
        self.open(*HOST, "--record", "all.drover")
        self.api("ban", {"identity": "rustler"})
        code = self.api("rooms", {"scene": "inn", "bots": 1, "listed": True})["code"]
        key = read_key(KEPT / "player.key") if (KEPT / "player.key").exists() else new_key()
        guest = self.join(SealedClient, key=key, room=code, **GUEST)
        self.ring(guest)
        self.until(lambda: self.rooms()["main"]["tick"] > 20, "the flock to coast")
        stopped = self.server.stop().events("stopped")[0]
        self.keep_state()
        shutil.copy(self.folder / f"all-{code}.drover", KEPT / "inn.drover")
        (KEPT / "player.key").write_text(key.private.data.hex() + "\n")

        self.open(*HOST, "--duration", 0, "--trace", "trace", "--every", 1)
        facts = {"tick": self.server.finish().events("resumed")[0]["tick"], "hash": stopped["hash"],
                 "server_key": self.server.listening["key"], "identity": spell(key), "room": code,
                 "ticket": welcome(guest).ticket.hex(), "herder": guest.herder(),
                 "sheep": dict(list(self.places().items())[::250])}
        (KEPT / "facts.json").write_text(json.dumps(facts) + "\n")

    def keep_state(self):
        shutil.rmtree(KEPT / "state", ignore_errors=True)
        shutil.copytree(self.folder / "state", KEPT / "state")
        for folder in KEPT / "state", *KEPT.glob("state/rooms/*"):
            for older in sorted(folder.glob("checkpoint-*"))[:-1]:
                older.unlink()


if __name__ == "__main__":
    if sys.argv[1:] == ["--write"]:
        sys.exit(not unittest.TextTestRunner().run(Writer("write_files")).wasSuccessful())
    harness.main()
