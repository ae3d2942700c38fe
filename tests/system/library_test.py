"""libdrover as others get it: installed, moved, and built against in every way that is offered."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import harness
from admin_case import AdminCase
from harness import BUILD, SOURCE

CACHE = (BUILD / "CMakeCache.txt").read_text()
COMPILER = re.search(r"^CMAKE_C_COMPILER:\w+=(.*)", CACHE, re.MULTILINE)[1]
FLAGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
if harness.SANITIZED:
    FLAGS.append(f"-fsanitize={os.environ['DROVER_SANITIZE']}")
COUNTED = "DROVER_COVERAGE:BOOL=ON" in CACHE
if COUNTED:
    FLAGS.append("--coverage")

PADDOCK = """
world: {size: [4000, 4000]}
kinds: {sheep: {flock: {fear: 0}}}
actors:
  - {kind: sheep, at: [2000, 2000]}
  - {at: [1200, 2000], player_start: {spread: 0}}
"""

JUDGE = """
world: {size: [4000, 4000]}
controls: {buttons: [{name: next}]}
game: {script: judge.lua, teams: [Rams, Ewes]}
"""
JUDGE_SCRIPT = """
local RESULTS = {{text = "A draw"}, {text = "Home", won = true}, {text = "Eaten", won = false},
                 {text = "By a nose", won = "Ewes"}}
return {on = {press = function(self)
  self.count = (self.count or 0) + 1
  self:after(0, "judge")
end}, judge = function(self)
  world.act("end_round", RESULTS[self.count])
  world.set_clock(3600)
end}"""

SHOP = """
world: {size: [4000, 4000]}
controls: {bark: false, hurdles: 2, buttons: [{name: open, label: Shop, key: B}]}
actors: [{script: shop.lua}]
"""
SHOP_SCRIPT = """return {on = {
  press = function(self, herder)
    herder:show("a", {bar = 1, max = 2, label = "Life"})
    world.show("b", {table = {{"Ada", 3}}, columns = {"Who", "Coins"}})
    herder:show("c", {menu = {"hat", {name = "crown", label = "Crown", disabled = true}}})
  end,
  choose = function(self, herder) herder:show("a") world.show("b") herder:show("c") end}}
"""


def run(*command, **options):
    done = subprocess.run(command, text=True, capture_output=True, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Installed(AdminCase):
    @classmethod
    def setUpClass(cls):
        root = Path(tempfile.mkdtemp(prefix="drover-install-"))
        cls.addClassCleanup(shutil.rmtree, root)
        run("cmake", "--install", BUILD, "--component", "library", "--prefix", root / "first")
        cls.prefix = (root / "first").rename(root / "moved")
        cls.libraries = next(cls.prefix.rglob("libdrover.a")).parent
        cls.example = next(cls.prefix.rglob("dog.c"))

    def pkg_config(self, *options):
        env = {**os.environ, "PKG_CONFIG_PATH": str(self.libraries / "pkgconfig")}
        return shlex.split(run("pkg-config", *options, "drover", env=env))

    def compile(self, source, static=False):
        flags = self.pkg_config("--cflags", "--libs", *["--static"] * static)
        if static:
            flags[flags.index("-ldrover")] = "-l:libdrover.a"
        else:
            flags.append(f"-Wl,-rpath,{self.libraries}")
        program = self.folder / source.stem
        run(COMPILER, "-std=c99", *FLAGS, source, *flags, "-lm", "-o", program)
        return program

    def assert_plays(self, program, static):
        self.assertEqual("libdrover" not in run("readelf", "-d", program), static)
        server = self.serve(self.write("paddock.yaml", PADDOCK))
        self.assertEqual(self.run_program(program, server.address).stdout.splitlines()[0],
                         "Fly is here")
        server.wait_for_event("leave")

    def test_the_example_builds_with_pkg_config(self):
        for static in (False, True):
            self.assert_plays(self.compile(self.example, static), static)

    def test_the_example_builds_with_cmake(self):
        run("cmake", "-S", self.example.parent, "-B", self.folder / "build", "-G", "Ninja",
            f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DCMAKE_C_COMPILER={COMPILER}",
            f"-DCMAKE_C_FLAGS={' '.join(FLAGS)}")
        run("cmake", "--build", self.folder / "build")
        self.assert_plays(self.folder / "build/dog", static=False)
        self.assert_plays(self.folder / "build/dog-static", static=True)

    def test_either_library_offers_the_headers_functions_and_nothing_else(self):
        if COUNTED:
            self.skipTest("gcov adds symbols of its own")
        header = (self.prefix / "include/drover.h").read_text()
        declared = set(re.findall(r"^DROVER_API [^(]*?(\w+)\(", header, re.MULTILINE))
        self.assertIn("drover_connect", declared)
        for library, option in (("libdrover.so", "--dynamic"), ("libdrover.a", "--extern-only")):
            listing = run("nm", option, "--defined-only", self.libraries / library)
            offered = set(re.findall(r"^\w+ \w (?!_+asan|_+odr_asan)(\S+)", listing, re.MULTILINE))
            self.assertEqual(offered, declared, library)

    def test_a_pause_shows_in_the_world(self):
        self.open()
        program = self.start(self.compile(SOURCE / "tests/system/library/pause.c"),
                             self.server.address)
        self.api("pause", "")
        program.wait_until(lambda: program.stdout, "the pause")
        self.api("resume", "")
        self.assertEqual(program.finish().stdout, "paused\nresumed\n")

    def test_buttons_are_pressed_and_widgets_read(self):
        self.write("shop.lua", SHOP_SCRIPT)
        server = self.serve(self.write("shop.yaml", SHOP))
        program = self.compile(SOURCE / "tests/system/library/screen.c")
        self.assertEqual(self.run_program(program, server.address).stdout.splitlines(), [
            "0 0 2", "open Shop B 0", "a bar left 'Life' '' 1/2",
            "b table right '' '' 0/0 [Who] [Coins] Ada 3",
            "c menu centre '' '' 0/0 hat=hat crown=Crown(off)"])

    def test_each_kind_of_result_is_read(self):
        self.write("judge.lua", JUDGE_SCRIPT)
        server = self.serve(self.write("judge.yaml", JUDGE))
        program = self.compile(SOURCE / "tests/system/library/result.c")
        self.assertEqual(self.run_program(program, server.address).stdout.splitlines(), [
            "A draw: unsaid", "Home: won", "Eaten: lost", "By a nose: team 1 won"])

    def test_a_room_is_opened_joined_and_led(self):
        server = self.serve(self.write("paddock.yaml", PADDOCK), "derby", "--max-rooms", 2)
        self.run_program(self.compile(SOURCE / "tests/system/library/rooms.c"), server.address)

    def test_every_function_does_what_the_header_says(self):
        checks = SOURCE / "tests/system/library"
        server = self.serve(checks / "yard.yaml", "derby", "--max-players", 2, "--password",
                            "that'll do")
        self.run_program(self.compile(checks / "tour.c"), server.address)


if __name__ == "__main__":
    harness.main()
