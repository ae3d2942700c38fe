"""The two promises, held against the last release itself, which is built here from git's history.

What that release stored must open whole, and programs made with it must keep working.
"""

# Labels: heavy greedy

import functools
import shutil
import struct
import subprocess
import sys

import harness
import stored_files
from bots_case import BotsTest
from harness import BUILD, SOURCE
from pictures import NO_DISPLAY, needs_viewer, read_png
from raw_client import RawClient

VERSION = "0.1.0"
COMMIT = (SOURCE / "tests/last_release.txt").read_text().strip()
OLD = BUILD / f"release-{VERSION}"
OLD_BIN = OLD / "build/bin"
FIELD_HEADER = struct.Struct("<HHII")
BUF = SOURCE / "client/web/node_modules/.bin/buf"
# Release 0.1.0 saw no wall here, and sent the door's guests to the first post.
MAP_READ_BETTER = """
<map width="9" height="6" tilewidth="100" tileheight="100">
 <tileset firstgid="1"><tile id="0">
  <properties><property name="collides" value="true"/></properties></tile></tileset>
 <layer width="1" height="3" offsetx="400"><data encoding="csv">1,1,1</data></layer>
 <objectgroup>
  <object id="1" name="post" type="control_point" x="100" y="500"/>
  <object id="2" name="post" type="control_point" x="830" y="400"/>
  <object name="well" type="control_point" x="830" y="100"/>
  <object name="sheep" type="flock" x="450" y="70"/>
  <object name="early" type="guest" x="60" y="200"><properties>
   <property name="route.points" value="well"/>
   <property name="tags" type="list"><item value="x"/></property></properties></object>
  <object name="door" type="spawner" x="100" y="350"><properties>
   <property name="spawner.kind" value="guest"/><property name="spawner.count" value="2"/>
   <property name="spawner.interval" value="0.5"/>
   <property name="spawner.route.points" type="object" value="2"/></properties></object>
 </objectgroup>
</map>
"""


def run(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}"


def has_history():
    return shutil.which("git") and subprocess.run(
        ["git", "-C", SOURCE, "cat-file", "-e", COMMIT], capture_output=True).returncode == 0


@functools.cache
def build_release():
    run(SOURCE / "tests/build_release.sh", OLD)


def old_scenes():
    return sorted(path.stem for path in (OLD / "source/scenes").glob("*.yaml"))


def saved_fields(folder):
    """The newest checkpoint's world, as the items of each field of each system."""
    world = stored_files.read_checkpoint(max(folder.glob("checkpoint-*.drover"))).world
    fields, at = {}, 0
    while (header := FIELD_HEADER.unpack_from(world, at))[1]:
        system, number, size, count = header
        at += FIELD_HEADER.size
        fields[system, number] = [world[at + i * size:at + (i + 1) * size] for i in range(count)]
        at += size * count
    return fields


class ReleaseTest(BotsTest):
    bots_program = OLD_BIN / "drover-bots"

    def setUp(self):
        super().setUp()
        build_release()

    def serve_old(self, *arguments):
        return self.serve(*arguments, program=OLD_BIN / "drover")

    def test_its_checkpoint_of_every_built_in_scene_resumes_whole(self):
        self.assertIn("workshop", old_scenes())
        for scene in old_scenes():
            with self.subTest(scene):
                state = self.folder / scene
                game = [scene, "--bots", 2, "--state", state]
                self.serve_old(*game, "--duration", 1).finish()
                before = saved_fields(state)

                server = self.serve(*game, "--duration", 0).finish()
                self.assertEqual(server.events("resumed")[0]["tick"], 30)
                after = saved_fields(state)
                # A later release may add fields, and members at the end of an item.
                for key, items in before.items():
                    kept = [item[:len(items[0])] for item in after.get(key, [])]
                    self.assertTrue(kept == items, f"field {key} has changed")

                server = self.serve(*game, "--duration", 0.5).finish()
                self.assertEqual(server.events("stopped")[0]["ticks"], 15)
                self.assertEqual([line for line in server.events() if line["level"] == "error"], [])

    def test_tables_that_its_scripts_kept_are_the_same_ones_and_then_outlast_an_edit(self):
        script = """local A, B = {name = "a"}, {name = "b"}
            return {begin_play = function(self) self.kept, self.other, self.lib = B, A, table end,
                    tick = function(self) print(self.kept == B, self.lib == table, B.name) end}"""
        self.write("a.lua", script)
        self.write("a.yaml", "world: {size: [99, 99]}\nactors: [{at: [9, 9], script: a.lua}]")
        game = ["a.yaml", "--state", "state", "--duration", 0.1]
        self.serve_old(*game).finish()
        for name in "b", "c":
            self.write("a.lua", script.replace('"b"', f'"{name}"'))
            server = self.serve(*game, "--trace", "trace").finish()
            self.assertEqual(len(server.events("resumed")), 1)
            self.assertEqual(harness.read_trace(self.folder / "trace", "print")[0]["text"],
                             f"true true {name}")

    def test_a_ticket_that_it_gave_brings_the_herder_back(self):
        server = self.serve_old("--state", "state")
        ann = RawClient(server.port).join(name="Ann")
        herder = ann.wait_until(ann.herder, "a herder")
        server.stop()

        server = self.serve("--state", "state", "--max-rooms", 2)
        again = RawClient(server.port).join(ticket=ann.received("welcome")[0].ticket)
        self.assertEqual(again.received("room")[0].code, "main")
        self.assertTrue(again.received("welcome")[0].resumed)
        self.assertEqual(again.wait_until(again.herder, "a herder"), herder)

    def test_its_scene_in_windows_1252_resumes_once_it_is_saved_as_utf8(self):
        text = "world: {size: [900, 900]}\nactors: [{name: bélier, at: [9, 9]}] # 5 €\n"
        game = ["a.yaml", "--state", "state", "--duration", 0.2]
        (self.folder / "a.yaml").write_bytes(text.encode("cp1252"))
        self.serve_old(*game, "--record", "a.drover").finish()
        self.assertIn("save the file as UTF-8",
                      self.run_program("drover", "serve", *game, status=2).stderr)
        replay = self.run_program("drover", "replay", "a.drover", status=None)
        self.assertIn(replay.popen.returncode, [0, 1], replay.stderr)

        (self.folder / "a.yaml").write_bytes(text.encode())
        self.assertEqual(self.serve(*game).finish().events("resumed")[0]["tick"], 6)

    def test_its_checkpoint_on_a_map_that_it_misread_resumes_with_the_right_names(self):
        for encoding, name in ("windows-1251", "Её пост"), ("KOI8-R", "луг"), ("EUC-JP", "門"):
            with self.subTest(encoding):
                (self.folder / "a.tmx").write_bytes(f"""<?xml version="1.0" encoding="{encoding}"?>
                    <map width="9" height="6" tilewidth="100" tileheight="100"><objectgroup>
                     <object name="{name}" type="control_point" x="300" y="100"/>
                     <object name="door" type="spawner" x="100" y="100"><properties>
                      <property name="spawner.kind" value="guest"/>
                      <property name="spawner.count" value="2"/>
                      <property name="spawner.interval" value="0.3"/>
                      <property name="spawner.route.points" value="{name}"/></properties></object>
                    </objectgroup></map>""".encode(encoding))
                self.write("a.yaml", "world: {map: a.tmx}\nkinds: {guest: {route: {}}}")
                game = ["a.yaml", "--state", encoding, "--duration"]
                self.serve_old(*game, 0.1).finish()
                server = self.serve(*game, 0.6, "--trace", "trace").finish()
                self.assertEqual(server.events("resumed")[0]["tick"], 3)
                self.assertIn(("door.2", name), [(line["name"], line["point"]) for line in
                                                 harness.read_trace(self.folder / "trace", "go")])
                self.assertEqual(len(self.serve(*game, 0).finish().events("resumed")), 1)

    def test_its_checkpoint_on_a_map_that_is_now_read_better_plays_on(self):
        self.write("a.tmx", MAP_READ_BETTER)
        self.write("a.yaml", "world: {map: a.tmx}\nkinds: {guest: {route: {}, max_speed: 900}}")
        game = ["a.yaml", "--state", "state"]
        self.serve_old(*game, "--duration", 0.2).finish()
        server = self.serve(*game, "--trace", "trace", "--every", 1)
        self.assertEqual(server.events("resumed")[0]["tick"], 6)

        def spots(name):
            whole_lines = (self.folder / "trace").read_text().rpartition("\n")[0]
            return [(line["x"], line["y"]) for line in harness.parse_lines(whole_lines, "state")
                    if line.get("name") == name]
        for name in "early", "door.2":
            server.wait_until(lambda: any(x > 750 for x, _ in spots(name)), f"{name} to go round")
        server.stop()
        self.assertFalse(400 < spots("sheep")[-1][0] < 500 and spots("sheep")[-1][1] < 300)
        self.assertGreater(max(y for _, y in spots("early")), 300)

    def record(self, scene):
        self.run_program(OLD_BIN / "drover", "simulate", scene, "--bots", 2, "--duration", 1,
                         "--record", f"{scene}.drover")
        return f"{scene}.drover"

    @needs_viewer
    def test_its_recording_of_every_built_in_scene_plays(self):
        def picture(recording, second):
            viewer = self.run_program("drover-view", recording, "--from", second, "--duration", 0.1,
                                      "--size", "320x180", "--screenshot", "shot.png",
                                      env=NO_DISPLAY)
            self.assertNotIn("warning", viewer.stderr)
            return read_png(self.folder / "shot.png")
        for scene in old_scenes():
            with self.subTest(scene):
                recording = self.record(scene)
                self.assertNotEqual(picture(recording, 0), picture(recording, 0.8))

    def test_replay_verifies_its_recording_or_gives_the_release_as_the_reason(self):
        for scene in old_scenes():
            with self.subTest(scene):
                replay = self.run_program("drover", "replay", self.record(scene), status=None)
                if replay.popen.returncode != 0:
                    self.assertEqual(replay.popen.returncode, 1, replay.stderr)
                    self.assertIn(VERSION, replay.stdout + replay.stderr)

    def test_its_bots_play_on_this_server_with_true_replicas(self):
        server = self.serve("--audit", "--password", "that'll do")
        for transport, port in ("enet", server.port), ("ws", server.listening["web_port"]):
            report = self.report_after(60, f"127.0.0.1:{port}", "--bots", 3, "--transport",
                                       transport, "--password", "that'll do", "--audit")
            self.assertEqual(report["connected"], 3, report)
            self.assertGreater(report["audited"], 0, report)

    def test_a_program_linked_to_its_library_works_with_that_library_and_with_this_one(self):
        checks = OLD / "source/tests/system/library"
        tour = self.folder / "tour"
        # It looks for a flag's name in a refusal's text, which is for players and names none.
        source = self.write("tour.c",
                            (checks / "tour.c").read_text().replace("--max-players", "is full"))
        run("cc", "-I", OLD / "source/client/lib/include", source, "-L",
            OLD / "build/lib", "-ldrover", "-lm", "-o", tour)
        for libraries in OLD / "build/lib", BUILD / "lib":
            with self.subTest(libraries):
                server = self.serve(checks / "yard.yaml", "--max-players", 2, "--password",
                                    "that'll do")
                self.run_program(tour, server.address, env={"LD_LIBRARY_PATH": str(libraries)})

    def test_no_schema_has_a_breaking_change(self):
        if not BUF.exists():
            self.skipTest("the browser client's packages are not installed")
        run(BUF, "breaking", "--against", OLD / "source", cwd=SOURCE)


if __name__ == "__main__":
    if not has_history():
        print(f"skipped: there is no git history with commit {COMMIT}")
        sys.exit(77)
    harness.main()
