# Labels: heavy
"""The LÖVE example, in a real window and driven by real keys."""

import os
import shutil
import struct

import harness
from library_case import run

WIDTH, HEIGHT = 800, 600  # LÖVE's default
CM_PER_PIXEL = 5
GRASS, WOOL, COAT, WOOD = (102, 153, 77), (255, 255, 242), (38, 31, 26), (115, 77, 38)

FIELD = """
world: {size: [6000, 6000]}
kinds: {herder: {script: herder.lua}}
actors:
  - {at: [2000, 3000], player_start: {spread: 0}}
  - {at: [3000, 2500], look: sheep, radius: 80}
  - {at: [0, 0], obstacle: {shape: fence, points: [[2500, 0], [2500, 6000]]}}
"""


class Love(harness.SystemTest):
    def shows(self, right, down, colour):
        """At so many centimetres from the middle of the screen, which Xvfb keeps in an XWD file."""
        data = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">25I", data)
        x, y = WIDTH // 2 + right // CM_PER_PIXEL, HEIGHT // 2 + down // CM_PER_PIXEL
        at = header[0] + 12 * header[19] + y * header[12] + 4 * x
        return all(abs(a - b) <= 2 for a, b in zip(reversed(data[at:at + 3]), colour))

    def test_it_draws_the_world_steers_barks_and_says_goodbye(self):
        screen = self.start(shutil.which("Xvfb"), "-displayfd", 1, "-nolisten", "tcp", "-noreset",
                            "-nocursor", "-fbdir", self.folder,
                            "-screen", 0, f"{WIDTH}x{HEIGHT}x24")
        self.addCleanup(screen.stop)
        screen.wait_until(lambda: screen.stdout.endswith("\n"), "opening a display")
        env = {**os.environ, "DISPLAY": f":{screen.stdout.strip()}", "SDL_VIDEODRIVER": "x11",
               "ALSOFT_DRIVERS": "null", "HOME": str(self.folder),
               "LD_LIBRARY_PATH": str(harness.BUILD / "lib")}
        self.write("herder.lua", 'return {on = {bark = function() print("woof") end}}')
        server = self.serve(self.write("field.yaml", FIELD))
        love = self.start(shutil.which("love"), harness.SOURCE / "client/lib/example/love",
                          server.address, env=env)

        love.wait_until(lambda: self.shows(1000, -500, WOOL) and self.shows(0, 0, COAT) and
                        self.shows(500, 800, WOOD) and self.shows(-500, 800, GRASS), "the field")
        run("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Untitled$", "windowfocus",
            "--sync", "keydown", "Right", env=env)
        love.wait_until(lambda: self.shows(550, -500, WOOL), "the herder at the fence")
        run("xdotool", "keyup", "Right", "key", "space", env=env)
        server.wait_until(lambda: server.says("woof"), "the bark")
        love.stop()
        server.wait_for_event("leave")


if __name__ == "__main__":
    harness.main()
