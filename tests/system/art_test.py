"""A scene's files and sounds on their way to clients, over real sockets."""

import hashlib

import harness
from admin_case import AdminCase
from media import png, wav
from middlemen import Forwarder
from python_client import Client
from raw_client import RawBrowser, RawClient
from schemas import wire

SCENE = """\
world: {size: [100000, 3000], colour: "#20304a", night: 0.5}
looks:
  fox: {image: fox.png, size: 140, frames: 2, tint: true, light: 300}
  twin: copy.png
  sheep: {colour: red}
sounds: {yip: yip.wav}
actors:
  - {at: [500, 500], player_start: {spread: 0}}
  - {name: near, at: [900, 500], look: fox, script: coin.lua}
  - {name: far, at: [90000, 500], look: fox}
  - {at: [500, 900], look: water, trigger: {radius: 250}}
"""
LEVEL = """\
<map width="20" height="20" tilewidth="10" tileheight="10"><objectgroup>
  <object id="1" type="obstacle" x="10" y="10" width="20" height="20">
    <properties><property name="look" value="water"/></properties></object>
  <object id="2" type="obstacle" x="50" y="10" width="20" height="20">
    <properties><property name="look" value="road"/>
      <property name="obstacle.solid" type="bool" value="false"/></properties></object>
  <object id="3" type="trigger" x="90" y="10" width="20" height="20">
    <properties><property name="look" value="clay"/></properties></object>
</objectgroup></map>
"""
COIN = "return {take = function(self) self:act('play', {sound = 'coin'}) self:act('destroy') end}"
FOX, YIP = png(8, 4, size=20000), wav()


def name_of(content):
    return hashlib.sha256(content).digest()


class ArtTest(AdminCase):
    def setUp(self):
        super().setUp()
        self.write("scene.yaml", SCENE)
        self.write("coin.lua", COIN)
        self.put(**{"fox.png": FOX, "copy.png": FOX, "yip.wav": YIP, "secret.png": png(seed=9)})

    def put(self, **files):
        for name, content in files.items():
            (self.folder / "new").write_bytes(content)
            (self.folder / "new").replace(self.folder / name)

    def join(self, port=None, features=("art",), **hello):
        client = Client("127.0.0.1", port or self.server.port, features=features, **hello)
        self.addCleanup(client.close)
        self.until(client, lambda: client.scene and client.replica.actors, "joining")
        return client

    def until(self, client, condition, what):
        self.server.wait_until(lambda: client.update() or condition(), what)

    def let_ticks_pass(self, client, count=10):
        last = client.replica.tick + count
        self.until(client, lambda: client.replica.tick >= last, "later frames")

    def test_a_player_is_told_of_the_art_and_gets_each_file_once(self):
        self.open("scene.yaml")
        client = self.join()
        art = client.scene.art
        self.assertEqual((art.ground, art.night), (0xFF20304A, 0.5))
        self.assertEqual([(file.hash, file.size, file.width) for file in art.files],
                         [(name_of(FOX), len(FOX), 8), (name_of(YIP), len(YIP), 0)])
        self.assertEqual([(look.name, look.number, look.image, look.tint) for look in art.looks],
                         [("fox", 32, 1, 1), ("twin", 33, 1, 0), ("sheep", wire.LOOK_SHEEP, 0, 0)])
        self.let_ticks_pass(client)
        self.assertEqual({actor.appearance.look: actor.properties.get("trigger.radius")
                          for actor in client.replica.actors.values()},
                         {32: None, wire.LOOK_DOG: None, wire.LOOK_WATER: 250})
        self.assertEqual(client.file_bytes_received, 0)

        for _ in range(3):
            client.ask_for(name_of(FOX), name_of(YIP), name_of(FOX))
            self.until(client, lambda: len(client.files) == 2, "both files")
        self.let_ticks_pass(client)
        self.assertEqual(client.files, {name_of(FOX): FOX, name_of(YIP): YIP})
        self.assertEqual(client.file_bytes_received, len(FOX) + len(YIP))

    def test_a_tiled_map_can_have_flat_areas(self):
        self.write("scene.yaml", "world: {map: level.tmx}\nlooks: {clay: {flat: true}}")
        self.write("level.tmx", LEVEL)
        self.open("scene.yaml")
        client = self.join(spectator=True)
        self.let_ticks_pass(client)
        self.assertEqual({actor.appearance.look: actor.outline.solid if actor.outline
                          else actor.properties["trigger.half_width"]
                          for actor in client.replica.actors.values()},
                         {wire.LOOK_WATER: True, wire.LOOK_ROAD: False, 32: 100})

    def test_nothing_comes_for_a_hash_that_the_art_does_not_name(self):
        self.open("scene.yaml")
        client = self.join()
        others = [name_of((self.folder / name).read_bytes())
                  for name in ("secret.png", "scene.yaml", "coin.lua")]
        client.ask_for(*others, bytes(32), name_of(YIP))
        self.until(client, lambda: client.files, "the sound")
        self.let_ticks_pass(client)
        self.assertEqual(client.file_bytes_received, len(YIP))
        client.ask_for(b"short")
        self.until(client, lambda: client.goodbye, "a refusal")
        self.assertEqual(client.goodbye.reason, wire.REFUSAL_BAD_MESSAGE)

    def test_an_onlooker_gets_the_files_of_a_built_in_scene_and_not_of_the_next(self):
        self.open("drive", "scene.yaml")
        client = self.join(spectator=True, onlooker=True, viewpoint={"x": 500, "y": 500})
        ground = (harness.SOURCE / "scenes/drive/art/ground.png").read_bytes()
        client.ask_for(name_of(ground))
        self.until(client, lambda: client.file_bytes_received == len(ground), "the tiles")
        self.api("do", {"do": "change_scene", "scene": str(self.folder / "scene.yaml")})
        self.until(client, lambda: client.scene.width == 100000, "the next scene")
        client.ask_for(name_of(FOX))
        self.let_ticks_pass(client)
        self.assertEqual((client.scene.HasField("art"), client.file_bytes_received),
                         (False, len(ground)))

    def test_nothing_comes_to_one_who_is_not_in_or_has_not_the_feature(self):
        self.open("scene.yaml")
        for hello in {"features": []}, {"spectator": True, "onlooker": True,
                                        "viewpoint": {"x": 500, "y": 500}}:
            client = self.join(**hello)
            client.ask_for(name_of(FOX))
            self.let_ticks_pass(client)
            self.assertEqual((client.scene.HasField("art"), client.file_bytes_received), (False, 0))

        locked = self.serve("scene.yaml", "--password", "sesame")
        for greets in False, True:
            stranger = RawClient(locked.port)
            if greets:
                stranger.greet(features=["art"])
                stranger.wait_until(lambda: stranger.received("challenge"), "a challenge")
            stranger.send(file_request={"hashes": [name_of(FOX)]})
            stranger.ending()
            self.assertLessEqual({message.WhichOneof("body") for message in stranger.messages},
                                 {"challenge", "goodbye"})

    def test_files_come_over_a_websocket(self):
        self.open("scene.yaml")
        page = RawBrowser(self.server.listening["web_port"]).join(features=["art"])
        page.send(file_request={"hashes": [name_of(FOX)]})
        page.wait_until(lambda: b"".join(one.data for one in page.received("file_chunk")) == FOX,
                        "the picture")

    def test_frames_flow_while_a_large_file_crosses_a_lossy_link(self):
        large = png(8, 4, size=400000)
        self.put(**{"fox.png": large})
        self.open("scene.yaml")
        forwarder = Forwarder(self.server.port)
        self.addCleanup(forwarder.close)
        client = self.join(forwarder.port)
        ticks = []
        client.on_frame = lambda: ticks.append(client.replica.tick)
        forwarder.loss = 0.05
        client.ask_for(name_of(large))
        self.until(client, lambda: client.files, "the large file")
        # The budget allows it no fewer than 47 ticks.
        self.assertGreater(ticks[-1] - ticks[0], 40)
        self.assertGreater(len(set(ticks)), 0.7 * (ticks[-1] - ticks[0]))

    def test_a_sound_is_heard_by_those_who_see_its_actor(self):
        self.open("scene.yaml")
        client = self.join()
        for action in [{"do": "play", "sound": "howl", "actors": ["far"]},
                       {"do": "play", "sound": "yip", "actors": ["near"]},
                       {"do": "call", "function": "take", "actors": ["near"]},
                       {"do": "play", "sound": "WIN"}]:
            self.api("do", action)
        self.until(client, lambda: len(client.calls) >= 3, "three sounds")
        self.assertEqual([(call.name, *call.arguments) for call in client.calls],
                         [("sound.play", "yip", 900, 500), ("sound.play", "coin", 900, 500),
                          ("sound.play", "win")])

    def test_a_changed_picture_is_sent_while_the_world_goes_on_and_is_replayed(self):
        self.open("scene.yaml", "--watch", "--record", "game.drover")
        client = self.join()
        self.let_ticks_pass(client)
        ids = {actor.id for actor in client.replica.actors.values()}
        self.put(**{"fox.png": (new := png(16, 8))})
        self.until(client, lambda: client.scene.art.files[0].hash == name_of(new), "the new art")
        client.ask_for(name_of(new))
        self.until(client, lambda: client.files, "the new picture")
        self.assertEqual({actor.id for actor in client.replica.actors.values()}, ids)
        self.server.stop()
        for name in "fox.png", "copy.png", "yip.wav":
            (self.folder / name).unlink()
        self.run_program("drover", "replay", "game.drover")

    def test_a_checkpoint_holds_no_picture_and_resumes_with_another(self):
        self.put(**{"fox.png": png(8, 4, size=1 << 20)})
        self.serve("scene.yaml", "--state", "state").stop()
        self.assertLess(max(path.stat().st_size for path in self.folder.glob("state/*")), 1 << 18)
        self.put(**{"fox.png": FOX})
        self.assertTrue(self.serve("scene.yaml", "--state", "state").stop().events("resumed"))

    def test_the_viewer_keeps_files_on_disk_and_mends_a_damaged_one(self):
        self.open("scene.yaml")
        kept = self.folder / "cache/drover" / name_of(FOX).hex()
        for _ in range(2):
            self.run_program("drover-view", self.server.address, "--screenshot", "shot.png",
                             "--duration", 0.1, env={"XDG_CACHE_HOME": str(self.folder / "cache"),
                                                     "SDL_VIDEODRIVER": "dummy"})
            self.assertEqual(kept.read_bytes(), FOX)
            kept.write_bytes(FOX[:-1])


if __name__ == "__main__":
    harness.main()
