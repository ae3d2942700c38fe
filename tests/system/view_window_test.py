"""drover-view in a real window, driven by real key and mouse events.

What the events did is read from the server's trace, or from the picture on the screen.
"""
# Labels: heavy

import math
import os
import shutil
import signal
import statistics
import struct
import subprocess

from harness import SystemTest, lasting_port, main, read_trace
from pictures import hue, needs_viewer
from raw_client import RawBrowser, RawClient

WIDTH, HEIGHT = 480, 270
CM_PER_PIXEL = 10
START = 50000

FIELD = f"""
world: {{size: [100000, 100000]}}
kinds: {{sheep: {{flock: {{}}}}}}
actors:
  - {{at: [{START}, {START}], player_start: {{spread: 0}}}}
  - {{name: ball, at: [{START - 1500}, {START}], look: ball, colour: "#ff0000", radius: 150}}
  - {{at: [{START}, {START + 1700}], kind: sheep, script: use.lua}}
"""
USE_SCRIPT = 'return { use = function(self, herder) herder:set("used", true) end }'


def pixel(right, down):
    """So many centimetres from the middle of the picture."""
    return WIDTH // 2 + right // CM_PER_PIXEL, HEIGHT // 2 + down // CM_PER_PIXEL


@needs_viewer
class WindowTest(SystemTest):
    def setUp(self):
        super().setUp()
        screen = self.start(shutil.which("Xvfb"), "-displayfd", 1, "-nolisten", "tcp", "-noreset",
                            "-fbdir", self.folder, "-screen", 0, f"{WIDTH}x{HEIGHT}x24")
        self.addCleanup(screen.stop)
        screen.wait_until(lambda: screen.stdout.endswith("\n"), "opening a display")
        self.display = {"DISPLAY": f":{screen.stdout.strip()}", "SDL_VIDEODRIVER": "x11",
                        "SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0",
                        "SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "sound.raw",
                        "XDG_STATE_HOME": str(self.folder / "state")}
        # SDL leaves a block of D-Bus's behind.
        leaks = self.write("leaks", "leak:libdbus-1.so")
        self.display["LSAN_OPTIONS"] = f"suppressions={leaks}"
        self.write("use.lua", USE_SCRIPT)
        self.server = self.serve(self.write("field.yaml", FIELD), "--trace", "trace", "--every", 3,
                                 "--port", lasting_port())

    def open(self, *arguments, source=None, until="Playing"):
        self.viewer = self.start("drover-view", source or self.server.address, *arguments, "--size",
                                 f"{WIDTH}x{HEIGHT}", "--span", HEIGHT * CM_PER_PIXEL,
                                 env=self.display)
        self.until(lambda: until in self.viewer.stderr, until)
        self.send("search", "--sync", "--onlyvisible", "--name", "^drover$", "windowfocus")

    def send(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=os.environ | self.display, check=True)

    def point(self, right, down):
        self.send("mousemove", *pixel(right, down))

    def until(self, condition, what):
        return self.viewer.wait_until(condition, what)

    def hues(self, right, down):
        """Of the pixels around a point on the screen, which Xvfb keeps in an XWD file."""
        data = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">25I", data)
        x, y = pixel(right, down)
        places = [header[0] + 12 * header[19] + (y + dy) * header[12] + 4 * (x + dx)
                  for dx in range(-6, 7) for dy in range(-6, 7)]
        return [hue(tuple(data[at:at + 3][::-1])) for at in places]

    def until_hue(self, wanted, right, down):
        self.until(lambda: statistics.mode(self.hues(right, down)) == wanted,
                   f"showing {wanted} at {right}, {down}")

    def until_state(self, kind, condition, what):
        """Waits until the newest state of an actor of this kind meets the condition."""
        def found():
            states = [line for line in read_trace(self.folder / "trace", "state")
                      if line["kind"] == kind]
            return states and condition(states[-1]) and states[-1]
        return self.until(found, what)

    def until_velocity(self, x, y):
        self.until_state("herder", lambda now: math.dist((now["vx"], now["vy"]), (x, y)) < 60,
                         f"moving at {x}, {y}")

    def test_keys_and_mouse_steer_and_escape_quits(self):
        self.open("--latency", "150ms")
        self.send("keydown", "d")
        self.until_velocity(900, 0)
        self.send("keyup", "d", "keydown", "Up")
        self.until_velocity(0, -900)
        self.send("keyup", "Up")
        self.until_velocity(0, 0)

        self.point(-2000, 0)
        self.send("mousedown", 1)
        self.until_velocity(-900, 0)
        self.send("mouseup", 1)
        self.until_velocity(0, 0)

        self.send("key", "Escape")
        self.viewer.finish()
        self.server.wait_for_event("leave")

    def test_a_hurdle_is_placed_dragged_turned_and_removed(self):
        def until_hurdle(x, y, heading):
            return self.until_state("", lambda now: math.dist(
                (now["x"] - START, now["y"] - START, now["heading"]), (x, y, heading)) < 14,
                f"a hurdle at {x}, {y}")

        self.open()
        self.point(800, 0)
        self.send("click", 3)
        hurdle = until_hurdle(800, 0, 90)
        self.until(lambda: "blue" in self.hues(800, 0), "showing the hurdle")
        self.send("mousedown", 1)
        self.point(800, 700)
        until_hurdle(800, 700, 90)
        self.send("key", "r", "click", 5, "mouseup", 1)
        until_hurdle(800, 700, 120)
        self.send("key", "x")
        gone, = self.until(lambda: read_trace(self.folder / "trace", "despawn"), "removing it")
        self.assertEqual(gone["id"], hurdle["id"])

    def test_the_bark_and_use_keys_reach_the_server_and_the_bark_is_heard(self):
        sound = self.folder / "sound.raw"
        self.open("--mute")
        self.until_hue("red", -1500, 0)
        self.assertFalse(sound.exists())
        self.send("key", "m")
        self.send("key", "e")
        self.until_state("herder", lambda now: now.get("properties", {}).get("used"), "using")
        self.until_state("sheep", lambda now: now["vy"] == 0, "a sheep standing")
        self.send("key", "space")
        self.until_state("sheep", lambda now: now["y"] > START + 1701, "a sheep fleeing")
        self.until(lambda: any(sound.read_bytes()), "a bark")
        self.send("mousemove", WIDTH - 69, 13, "click", 1)
        self.until((self.folder / "state/drover/muted").exists, "muting by the button")

    def test_a_window_that_makes_a_screenshot_opens_no_sound_device(self):
        self.open("--screenshot", "a.png")
        self.send("key", "m", "key", "Escape")
        self.viewer.finish()
        self.assertFalse((self.folder / "sound.raw").exists())

    def test_typing_goes_to_the_chat_and_does_not_steer(self):
        self.open()
        self.send("keydown", "d")
        self.until_velocity(900, 0)
        self.send("key", "Return", "keyup", "d")
        stopped = self.until_state("herder", lambda now: now["vx"] == 0, "stopping")
        self.send("key", "w", "a", "space", "e", "Escape",
                  "Return", "s", "x", "BackSpace", "Return")
        self.assertEqual(self.server.wait_for_event("chat")["text"], "wa es")
        now = self.until_state("herder", lambda now: now["tick"] > stopped["tick"], "a later tick")
        self.assertEqual((now["x"], now["y"]), (stopped["x"], stopped["y"]))
        self.assertNotIn("used", now.get("properties", {}))
        self.send("keydown", "a")
        self.until_velocity(-900, 0)

    def test_the_result_takes_a_vote_by_click_or_digit_and_a_change_of_team(self):
        self.write("use.lua", 'return { use = function() world.act("end_round", {}) end }')
        self.server = self.serve(self.write("game.yaml", FIELD + "game: {teams: [a, b]}"), "derby")
        self.open("--team", "A")
        other = RawClient(self.server.port).join(spectator=True, features=["roster", "vote"])

        def until_votes(*votes):
            other.wait_until(lambda: any(votes == tuple(one.votes for one in ballot.candidates)
                                         for ballot in other.received("ballot")), f"votes {votes}")

        self.send("key", "e")
        until_votes(0, 0)
        self.until_hue("grey", -900, -650)
        self.send("mousemove", 290, 186, "click", 1)
        until_votes(0, 1)
        self.send("key", "1", "key", "t")
        until_votes(1, 0)
        other.wait_until(lambda: other.received("roster")[-1].members[0].team == 1, "a new team")

    def test_a_rooms_leader_kicks_and_adds_a_bot_on_the_scoreboard(self):
        self.write("count.lua", "return {leave = function() print('one has gone') end}")
        self.write("count.yaml", "world: {size: [4000, 4000]}\nactors: [{script: count.lua}]\n")
        self.server = self.serve("count.yaml", "--max-rooms", 2)
        self.open("--open", "count")
        code = self.server.wait_for_event("room_opened")["room"]
        guest = RawClient(self.server.port).join(room=code)
        watcher = RawClient(self.server.port).join(room=code, onlooker=True, spectator=True)

        def click_until(x, y, condition, what):
            """The button is there only once the viewer has heard, and painted."""
            def click():
                self.send("mousemove", x, y, "click", 1)
                guest.service()
                watcher.service()
                return condition()
            self.until(click, what)

        self.send("keydown", "Tab")
        click_until(298, 152, lambda: guest.received("goodbye"), "the kick")
        self.assertIn("leader", guest.received("goodbye")[0].text)

        gone = RawBrowser(self.server.listening["web_port"]).join(room=code)
        gone.wait_until(gone.herder, "a herder")
        gone.socket.shutdown()
        self.server.wait_for_event("leave", 2)
        click_until(298, 152, lambda: self.server.says("one has gone")[1:], "the next kick")
        click_until(283, 163, lambda: watcher.received("room")[-1].bots > 0, "a bot")

    def test_a_spectator_drags_the_view_and_zooms(self):
        self.open("--spectate", until="Watching")
        self.send("key", "h", "key", "h")
        self.until_hue("red", -1500, 0)
        self.point(0, 0)
        self.send("mousedown", 1)
        self.point(2500, -500)
        self.point(2000, -500)
        self.until_hue("red", 500, -500)
        self.send("mouseup", 1, "click", "--repeat", 4, 4)
        self.until_hue("red", 1000, -1000)

    def test_minus_zooms_out_on_a_french_keyboard(self):
        subprocess.run(["setxkbmap", "fr"], env=os.environ | self.display, check=True)
        self.open("--spectate", until="Watching")
        self.send("key", "h", "key", "h")
        self.until_hue("red", -1500, 0)
        sixth_digit = 15
        self.send("keydown", sixth_digit)
        self.until(lambda: "red" not in self.hues(-1500, 0), "zooming out")

    def test_a_recording_can_be_paused_and_sought(self):
        scene = self.write("move.yaml", FIELD + f"""
  - at: [1, 1]
    trigger: {{after: 598, tasks: [{{do: move, actors: [ball], to: [{START + 900}, {START}]}}]}}""")
        self.run_program("drover", "simulate", scene, "--duration", 600, "--record", "a.drover")
        self.open(source="a.drover", until="")
        self.send("key", "space", "key", "h", "key", "h")
        self.until_hue("red", -1500, 0)
        self.send("mousemove", 200, HEIGHT - 15, "mousedown", 1, "mousemove", WIDTH - 5, 100)
        self.until_hue("red", 900, 0)
        self.send("mouseup", 1, "key", "j")
        self.until_hue("red", -1500, 0)
        self.send("key", "space", "key", "period", "key", "period")
        self.until_hue("red", 900, 0)

    def test_the_window_shows_a_lost_connection_and_then_the_game_again(self):
        self.open()
        self.until_hue("green", 1200, 300)
        self.server.stop(signal.SIGINT)
        self.until_hue("grey", 1200, 300)
        self.serve("field.yaml", "--port", self.server.port)
        self.until_hue("red", -1500, 0)


if __name__ == "__main__":
    main()
