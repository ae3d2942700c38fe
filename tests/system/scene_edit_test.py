"""Which edits make another scene, and what becomes of the saved world, live and after a restart."""

# Labels: threads

import re
import shutil

import harness

FILES = {
    "yard.yaml": "world: {map: yard.tmx}\n"
                 "actors:\n  - {name: post, at: [50, 50], script: post.lua, properties: {n: 1}}\n",
    "post.lua": "local WORDS = {'a -- b', [==[c ]] -- d]==], \"e\\\" -- f\"}\n"
                "return {begin_play = function(self) print(#WORDS - -1) end}\n",
    "orders/stay.lua": "return {name = 'Stay', description = 'Goes nowhere.',\n"
                       "        next = function() return 'wait' end}\n",
    "yard.tmx": '<map orientation="orthogonal" width="3" height="2" tilewidth="32" tileheight="32">'
                '<tileset firstgid="1" tilecount="2" tilewidth="32" tileheight="32"/>'
                '<layer name="walls" width="3" height="2"><data encoding="csv">0,0,0,0,0,1</data>'
                '</layer><objectgroup><object id="1" name="mark" type="player_start" x="40" y="8">'
                '<point/></object></objectgroup></map>',
}

LOOKS = [
    ("yard.yaml", "world: {map: yard.tmx}", "# The yard\n\nworld:\n    map: 'yard.tmx'  # small"),
    ("yard.yaml", "name: post, at: [50, 50]", 'name: "post",\r\n     at: [ 50,50 ]'),
    ("post.lua", "local WORDS = {", "--[=[ ]] it's ]=] local\n\tWORDS={ -- \"words\n"),
    ("post.lua", "'a -- b'", '"a -- b"'),
    ("orders/stay.lua", "return {", "-- Stays.\nreturn\n{"),
    ("yard.tmx", "0,0,0,0,0,1", "\n0,0,0,\n0,0,1\n"),
    ("yard.tmx", '<object id="1" name="mark"', "\n <!-- start -->\n <object name='mark' id='1'"),
]

MEANINGS = [
    ("yard.yaml", "[50, 50]", "[50, 51]"),
    ("yard.yaml", "n: 1", "n: '1'"),
    ("yard.tmx", "0,0,0,0,0,1", "0,0,1,0,0,0"),
    ("yard.tmx", 'x="40"', 'x="41"'),
]

SCRIPTS = [
    ("post.lua", "a -- b", "a -- x"),
    ("post.lua", "-- d", "--  d"),
    ("post.lua", "-- f", "-- x"),
    ("post.lua", "- -1", "--1\n"),
    ("orders/stay.lua", "nowhere", "home"),
]


class SceneEditTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.state = self.folder / "state"
        self.restore()

    def restore(self):
        for name, text in FILES.items():
            self.write(name, text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name + ".new", text.replace(old, new)).replace(self.folder / name)

    def resumed_tick(self, scene="yard.yaml"):
        server = self.serve(scene, "--state", "state", "--duration", 0).finish()
        return next((line["tick"] for line in server.events("resumed")), None)

    def test_across_a_restart_only_the_meaning_of_the_scene_itself_counts(self):
        for scene in "yard.yaml", "yard.tmx":
            self.restore()
            self.serve(scene, "--state", scene + ".saved", "--duration", 0.1).finish()
            for edit in LOOKS + SCRIPTS + MEANINGS:
                if scene in ("yard.yaml", edit[0]):
                    with self.subTest(scene=scene, edit=edit):
                        self.restore()
                        self.edit(*edit)
                        shutil.rmtree(self.state, ignore_errors=True)
                        shutil.copytree(self.folder / (scene + ".saved"), self.state)
                        self.assertEqual(self.resumed_tick(scene), None if edit in MEANINGS else 3)

    def test_an_edit_to_looks_or_a_mended_mistake_leaves_the_game_running(self):
        server = self.serve("yard.yaml", "--watch", "--state", "state")
        for count, edit in enumerate(LOOKS[::2], 1):
            self.edit(*edit)
            server.wait_for_event("unchanged", count)
        self.edit("yard.yaml", "actors", "actros")
        server.wait_for_event("reload_failed")
        self.edit("yard.yaml", "actros", "actors")
        server.wait_for_event("unchanged", count + 1)
        server.stop()
        self.assertEqual(server.events("reloaded") + list(self.state.glob("*.old-scene")), [])
        self.assertEqual(self.resumed_tick(), server.events("stopped")[0]["ticks"])

    def test_any_edit_to_what_a_script_says_is_taken_live(self):
        server = self.serve("yard.yaml", "--watch", "--state", "state")
        for count, edit in enumerate(SCRIPTS, 1):
            self.edit(*edit)
            server.wait_for_event("scripts_reloaded", count)
        server.stop()
        self.assertEqual(list(self.state.glob("*.old-scene")), [])

    def test_a_live_edit_sets_the_world_aside_as_it_last_stood(self):
        server = self.serve("yard.yaml", "--watch", "--state", "state", "--save-every", "1h",
                            "--trace", "trace")
        self.edit(*MEANINGS[0])
        server.wait_for_event("reloaded")
        server.stop()
        reloaded = harness.read_trace(self.folder / "trace", "despawn")[0]["tick"]
        for _ in range(2):  # more saves than are kept
            self.assertEqual(self.resumed_tick(), server.events("stopped")[0]["ticks"])

        newest = max(self.state.glob("*.old-scene"))
        for path in self.state.glob("*.drover"):
            path.unlink()
        newest.rename(newest.with_suffix(""))
        self.restore()
        self.assertEqual(self.resumed_tick(), reloaded - 1)

    def test_the_log_leads_back_to_each_world_after_many_edits_and_restarts(self):
        worlds = []
        for number, x in enumerate([50, 51, 50, 52, 51, 53]):
            self.write("yard.yaml", FILES["yard.yaml"].replace("[50,", f"[{x},"))
            server = self.serve("yard.yaml", "--state", "state", "--duration", number / 30).finish()
            if worlds:
                worlds[-1].append(server.events("afresh")[0]["message"])
            worlds.append([x, self.resumed_tick()])
        for x, tick, message in worlds[:-1]:
            kept, name = re.search(r"kept as (\S+)\. .* as (\S+),", message).groups()
            self.write("yard.yaml", FILES["yard.yaml"].replace("[50,", f"[{x},"))
            (self.folder / f"back{tick}").mkdir()
            shutil.copy(self.folder / kept, self.folder / f"back{tick}" / name)
            server = self.serve("yard.yaml", "--state", f"back{tick}", "--duration", 0).finish()
            self.assertEqual(server.events("resumed")[0]["tick"], tick)

    def test_a_checkpoint_of_the_first_release_outlasts_comments_once_it_has_resumed(self):
        fixtures = harness.SOURCE / "tests/fixtures"
        shutil.rmtree(self.folder / "orders")
        self.state.mkdir()
        shutil.copy(fixtures / "checkpoint-1.drover", self.state / "checkpoint-0000000001.drover")
        for comment in "", "# Six sheep\n":
            self.write("paddock.yaml", comment + (fixtures / "paddock.yaml").read_text())
            self.assertEqual(self.resumed_tick("paddock.yaml"), 30)


if __name__ == "__main__":
    harness.main()
