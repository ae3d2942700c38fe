"""What libdrover does on every system. A subclass says how to build a program against it."""

import hashlib
import random
import re
import subprocess
import wave

import vectors
from harness import SOURCE

CHECKS = SOURCE / "tests/system/library"
WRAPPED = [f"-Wl,--wrap={name}" for name in
           re.findall(r"^\w.*__wrap_(\w+)\(", (CHECKS / "hardy.c").read_text(), re.M)]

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

ART = """
world: {size: [4000, 4000], colour: "#20304a", night: 0.5}
looks: {fox: {image: fox.svg, size: 140, frames: 2, radii: 3, edge: "#405060"}}
sounds: {yip: yip.wav}
actors:
  - {look: fox, at: [2000, 2000]}
  - {look: rock, at: [2200, 2000]}
  - {at: [1200, 2000], player_start: {spread: 0}}
"""


def write_art(folder):
    (folder / "fox.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4"/>')
    with wave.open(str(folder / "yip.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(random.Random(1).randbytes(5000))


def run(*command, **options):
    done = subprocess.run(command, text=True, capture_output=True, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class LibraryCase:
    """For an AdminCase with compile(source) and compile_hardy(), which each give a program."""

    def test_a_pause_shows_in_the_world(self):
        self.open()
        program = self.start(self.compile(CHECKS / "pause.c"),
                             self.server.address)
        self.api("pause", "")
        program.wait_until(lambda: program.stdout, "the pause")
        self.api("resume", "")
        self.assertEqual(program.finish().stdout, "paused\nresumed\n")

    def test_buttons_are_pressed_and_widgets_read(self):
        self.write("shop.lua", SHOP_SCRIPT)
        server = self.serve(self.write("shop.yaml", SHOP))
        program = self.compile(CHECKS / "screen.c")
        self.assertEqual(self.run_program(program, server.address).stdout.splitlines(), [
            "0 0 2", "open Shop B 0", "a bar left 'Life' '' 1/2",
            "b table right '' '' 0/0 [Who] [Coins] Ada 3",
            "c menu centre '' '' 0/0 hat=hat crown=Crown(off)"])

    def test_each_kind_of_result_is_read(self):
        self.write("judge.lua", JUDGE_SCRIPT)
        server = self.serve(self.write("judge.yaml", JUDGE))
        program = self.compile(CHECKS / "result.c")
        self.assertEqual(self.run_program(program, server.address).stdout.splitlines(), [
            "A draw: unsaid", "Home: won", "Eaten: lost", "By a nose: team 1 won"])

    def test_a_room_is_opened_joined_and_led(self):
        server = self.serve(self.write("paddock.yaml", PADDOCK), "derby", "--max-rooms", 2)
        self.run_program(self.compile(CHECKS / "rooms.c"), server.address)

    def test_every_function_does_what_the_header_says(self):
        server = self.serve(CHECKS / "yard.yaml", "derby", "--max-players", 2, "--password",
                            "that'll do")
        self.run_program(self.compile(CHECKS / "tour.c"), server.address)

    def test_a_scenes_own_looks_and_sounds_come_with_their_files(self):
        write_art(self.folder)
        server = self.serve(self.write("art.yaml", ART))
        said = self.run_program(self.compile(CHECKS / "art.c"), server.address).stdout
        svg, wav = ((self.folder / name).read_bytes() for name in ("fox.svg", "yip.wav"))
        self.assertEqual(said.splitlines(), ["ff20304a 0.5 fox 140 2",
                                             f"svg {hashlib.sha256(svg).hexdigest()[-2:]} 8x4",
                                             f"wav {hashlib.sha256(wav).hexdigest()[-2:]} 0x0"])
        self.assertEqual([(self.folder / name).read_bytes() for name in ("svg", "wav")], [svg, wav])

    def test_it_passes_the_test_vectors(self):
        vectors.check_all(vectors.program_player(self, self.compile(CHECKS / "vectors.c")))

    def survive(self, *arguments, **options):
        host = self.run_program(self.compile_hardy(), *arguments, **options)
        self.assertEqual(host.stderr, "")
        return host.stdout

    def transcript(self, name):
        return self.write(name, vectors.transcript(vectors.session_steps(vectors.read(name))))

    def test_the_host_outlives_each_failed_allocation_of_a_session_and_nothing_leaks(self):
        self.assertGreater(int(self.survive("starve-vectors", self.transcript("session-1.jsonl"))),
                           100)

    def test_the_host_outlives_each_failed_allocation_of_a_join_and_no_socket_leaks(self):
        write_art(self.folder)
        server = self.serve(self.write("art.yaml", ART), "--max-players", 1000)
        self.assertGreater(int(self.survive("starve-socket", server.address)), 50)

    def test_the_host_outlives_damaged_messages(self):
        for name in "session-1.jsonl", "session-2.jsonl":
            self.assertGreater(int(self.survive("damage", self.transcript(name))), 100)

    def test_a_failed_assertion_ends_one_client_and_the_next_joins(self):
        server = self.serve(self.write("paddock.yaml", PADDOCK), "--password", "sesame")
        self.assertRegex(self.survive("assert", server.address),
                         r"^internal_error\nlibdrover .* asserts !failure\njoined\n")

    def test_an_identity_is_kept_in_a_file_of_any_name(self):
        server = self.serve(self.write("paddock.yaml", PADDOCK))
        keys = set()
        for _ in range(2):
            self.assertEqual(self.survive("identity", server.address), "joined\n\n")
            [file] = (self.folder / "keys/Zoë").iterdir()
            keys.add(file.read_text())
        self.assertRegex(" ".join(keys), r"^[0-9a-f]{64}\n$")
        file.unlink()
        file.mkdir()
        self.assertIn("bad_options\ncannot read the key in keys/Zoë/player.key: ",
                      self.survive("identity", server.address))
