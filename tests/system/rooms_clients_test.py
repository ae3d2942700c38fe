"""Rooms as the programs meet them: the bots, the viewer, and the previews that a lobby draws."""

import hashlib
import re
import signal
import urllib.parse

import harness
from media import png
from pictures import NO_DISPLAY, needs_viewer
from rooms_case import YARD, RoomsCase
from sealed_client import SealedBrowser


class BotsTest(RoomsCase):
    def test_bots_are_shared_among_the_rooms_that_they_open(self):
        self.host()
        bots = self.start("drover-bots", self.server.address, "--bots", 7, "--rooms", 3, "--json")
        self.until(lambda: sorted(room["players"] for room in self.listing()["rooms"])
                   == [0, 2, 2, 3], "7 bots in 3 rooms")
        self.until(lambda: min(room["tick"] for room in self.rooms().values()) > 30, "some ticks")
        report = bots.stop(signal.SIGINT).json()
        self.assertEqual((report["connected"], len(self.rooms())), (7, 4))
        self.assertIsNotNone(report["late_ticks_percent"])

    def test_each_bot_of_a_room_that_cannot_be_opened_says_why(self):
        self.host(rooms=1)
        bots = self.run_program("drover-bots", self.server.address, "--bots", 3, "--rooms", 1,
                                status=1)
        self.assertIn("3 bots failed (rooms_full)", bots.stderr)

    def test_flags_that_contradict_rooms_are_refused(self):
        for flags, words in ((("--rooms", 2), "--bots must be at least --rooms"),
                             (("--rooms", 1, "--room", "main"), "leave out --room")):
            bots = self.run_program("drover-bots", "127.0.0.1:1", *flags, status=2)
            self.assertIn(words, bots.stderr)


@needs_viewer
class ViewerTest(RoomsCase):
    def view(self, address, *flags):
        return self.start("drover-view", address, "--screenshot", "shot.png", "--duration", "1h",
                          *flags, env=NO_DISPLAY)

    def test_one_viewer_opens_a_room_and_another_joins_by_its_link(self):
        self.host()
        opener = self.view(self.server.address, "--open", "field")
        code = opener.wait_until(lambda: re.search(r"--room (\w+)", opener.stderr), "a code")[1]
        self.view(f"http://{self.server.address}/?room={code.lower()}")
        self.until(lambda: self.rooms()[code]["players"] == 2, "both viewers")
        self.assertEqual(self.rooms()[code]["scene"], "field")

    def test_an_opener_comes_back_to_its_own_room_after_a_restart(self):
        flags = "--state", "state", "--port", harness.lasting_port()
        self.host(*flags)
        opener = self.view(self.server.address, "--open", "field")
        opener.wait_until(lambda: "--room" in opener.stderr, "a code")
        self.server.stop()
        self.host(*flags)
        opener.wait_until(lambda: opener.stderr.count("The room is") == 2, "its return")
        self.assertEqual(len(set(re.findall(r"--room (\w+)", opener.stderr))), 1)


class PreviewTest(RoomsCase):
    def preview(self, scene, headers=None):
        query = urllib.parse.urlencode({"scene": scene})
        reply, body = harness.fetch(self.server.listening["web_port"], "GET", f"/preview?{query}",
                                    headers=headers)
        return reply.status, body

    def test_a_preview_shows_its_own_scene_and_follows_an_edit(self):
        self.host("--watch")
        self.assertIn(b"field-sheep", self.preview("field")[1])
        self.assertNotIn(b"field-sheep", self.preview("yard")[1])
        self.assertEqual(self.preview("derby")[0], 404)
        self.write("field.yaml", YARD.format("moor"))
        self.until(lambda: b"moor-sheep" in self.preview("field")[1], "the new picture")

    def test_only_a_built_in_scene_has_its_pictures_in_its_preview(self):
        fox = png(8, 4, size=20000)
        (self.folder / "fox.png").write_bytes(fox)
        self.write("den.yaml", "world: {size: [900, 900], night: 0.5}\nlooks: {fox: fox.png}")
        self.scenes += ["den.yaml", "drive"]
        self.host()
        own, built_in = self.preview("den")[1], self.preview("drive")[1]
        self.assertIn(hashlib.sha256(fox).digest(), own)
        self.assertNotIn(fox[:64], own)
        self.assertIn((harness.SOURCE / "scenes/drive/art/ground.png").read_bytes(), built_in)
        self.assertNotIn(b"OggS", built_in)

    def test_a_huge_world_is_cut_short(self):
        self.scenes.append("plains")
        self.host()
        status, messages = self.until(lambda: (got := self.preview("plains"))[0] != 503 and got,
                                      "the preview")
        self.assertEqual(status, 200)
        self.assertIn(len(messages), range(128 << 10, 257 << 10))

    def test_a_password_keeps_previews_from_strangers(self):
        self.host("--password", "fleece")
        self.assertEqual(self.preview("yard")[0], 403)
        self.start("drover-bots", self.server.address, "--password", "fleece")
        self.server.wait_for_event("join")
        self.assertEqual(self.preview("yard")[0], 200)

    def test_it_keeps_them_from_strangers_who_share_a_local_proxy_with_a_player(self):
        self.host("--password", "fleece")
        player = SealedBrowser(self.server.listening["web_port"],
                               header=["X-Forwarded-For: 192.0.2.1"])
        self.clients.append(player.join(password="fleece"))
        self.assertEqual([self.preview("yard", {"X-Forwarded-For": f"192.0.2.{last}"})[0]
                          for last in (1, 2)], [200, 403])


if __name__ == "__main__":
    harness.main()
