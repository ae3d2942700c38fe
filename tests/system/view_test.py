"""drover-view with no display: its pictures, and what it says when it cannot make one."""

import signal

from admin_case import AdminCase
from harness import lasting_port, main, read_trace
from pictures import NO_DISPLAY, hue, needs_viewer, png_size, read_png

STILL_LIFE = """
world: {size: [8000, 6000]}
actors:
  - {at: [3000, 3000], look: sheep, radius: 150, flock: {fear: 0}}
  - {name: ball, at: [4000, 2400], look: ball, colour: "#ff0000", radius: 150}
  - {at: [5200, 3000], pen: {half_width: 500, half_height: 500, gate: left, gate_width: 400}}
  - {at: [4000, 3000], player_start: {spread: 0}}
"""


@needs_viewer
class ViewTest(AdminCase):
    def view(self, *arguments, status=0):
        return self.run_program("drover-view", *arguments, status=status, env=NO_DISPLAY)

    def hues_in_still_life(self, *arguments):
        """At five spots of a picture that has 10 cm to a pixel and (4000, 3000) in its middle."""
        server = self.serve(self.write("still.yaml", STILL_LIFE))
        self.view(server.address, "--screenshot", "shot.png", "--size", "480x270", "--span", 2700,
                  "--duration", 1, *arguments)
        rows = read_png(self.folder / "shot.png")

        def commonest(x, y):
            hues = [hue(rows[y + dy][x + dx]) for dx in range(-4, 5) for dy in range(-4, 5)]
            return max(set(hues), key=hues.count)
        spots = {"sheep": (140, 135), "ball": (240, 75), "pen": (385, 105), "middle": (239, 135),
                 "grass": (190, 190)}
        return {name: commonest(*at) for name, at in spots.items()}

    def test_a_player_sees_the_world_around_their_own_herder(self):
        self.assertEqual(self.hues_in_still_life("--name", "Åsa %s <b>"), {
            "sheep": "white", "ball": "red", "pen": "yellow", "middle": "blue", "grass": "green"})

    def test_an_upright_window_shows_as_far_to_the_sides_as_a_wide_one_does_ahead(self):
        server = self.serve(self.write("still.yaml", STILL_LIFE))
        self.view(server.address, "--screenshot", "shot.png", "--size", "460x920", "--duration", 1)
        rows = read_png(self.folder / "shot.png")
        # 4600 cm across is 10 cm to a pixel, and the ball is 600 cm north of the herder.
        self.assertEqual(hue(rows[460 - 60][230]), "red")

    def test_a_pause_has_a_banner(self):
        self.open(self.write("still.yaml", STILL_LIFE))
        for call, is_dark in ("pause", True), ("resume", False):
            self.api(call, "")
            self.view(self.server.address, "--screenshot", f"{call}.png", "--size", "480x270",
                      "--span", 2700, "--duration", 0.5)
            row = read_png(self.folder / f"{call}.png")[184]
            self.assertEqual(max(row[220:260], key=sum)[0] > 200 > sum(min(row[220:260], key=sum)),
                             is_dark)

    def test_a_spectator_has_no_herder(self):
        hues = self.hues_in_still_life("--spectate")
        self.assertEqual((hues["sheep"], hues["middle"]), ("white", "green"))

    def test_a_signal_still_leaves_a_whole_screenshot_of_the_default_size(self):
        server = self.serve("--bots", 1)
        overlays = [f"--overlay={name}" for name in
                    ("neighbours", "velocities", "routes", "cones", "outlines", "cull", "graph")]
        viewer = self.start("drover-view", server.address, "--screenshot", "shot.png", *overlays,
                            "--duration", "10m", "--latency", "50ms", env=NO_DISPLAY)
        viewer.wait_until(lambda: "Playing" in viewer.stderr, "joining")
        viewer.stop(signal.SIGTERM)
        self.assertEqual(png_size(self.folder / "shot.png"), (1280, 720))

    def test_a_recording_shows_the_moment_that_is_asked_for(self):
        scene = self.write("move.yaml", STILL_LIFE + """
  - {at: [1, 1], trigger: {after: 12, tasks: [{do: move, actors: [ball], to: [4000, 3600]}]}}""")
        self.run_program("drover", "simulate", scene, "--duration", 15, "--record", "a.drover")

        def hues(*arguments):
            self.view("a.drover", "--screenshot", "shot.png", "--size", "320x180", "--span", 1800,
                      *arguments)
            rows = read_png(self.folder / "shot.png")
            return ["red" in map(hue, rows[y][150:170]) for y in (36, 150)]
        self.assertEqual(hues("--from", 10, "--duration", 1.5), [True, False])
        self.assertEqual(hues(), [False, True])
        late = self.view("a.drover", "--from", 16, "--screenshot", "shot.png", status=2)
        self.assertIn("lasts 15.0 s", late.stderr)

    def test_each_overlay_draws_on_the_field(self):
        scene = self.write("busy.yaml", STILL_LIFE + """
  - {name: post, at: [5000, 3800], control_point: {}}
  - {at: [3500, 3800], vehicle: {}, route: {points: [post]}, net: {cull_distance: 1200}}""")
        self.run_program("drover", "simulate", scene, "--duration", 1, "--record", "a.drover")

        def field(*arguments):
            """What is to the right of the overlays' legend."""
            self.view("a.drover", "--screenshot", "shot.png", "--size", "320x180", "--span", 2700,
                      *arguments)
            return [row[80:] for row in read_png(self.folder / "shot.png")]
        seen = [field()]
        self.assertTrue(field() == seen[0], "a recording always gives the same picture")
        for name in "neighbours", "velocities", "routes", "cones", "outlines", "cull":
            picture = field("--overlay", name)
            self.assertFalse(picture in seen, name)
            seen.append(picture)

    def test_a_scenes_line_and_the_result_are_shown_in_their_time(self):
        scene = self.write("short.yaml", """
world: {size: [9000, 9000]}
actors:
  - {at: [200, 200], player_start: {}}
  - {at: [1, 1], trigger: {after: 2, tasks: [{do: say, text: "It is time for tea, %n everyone"}]}}
game: {round_seconds: 12}""")
        self.run_program("drover", "simulate", scene, "--bots", 1, "--duration", 13, "--record",
                         "a.drover")

        def panels(seconds):
            """Whether there is one under the score, and one in the middle."""
            self.view("a.drover", "--screenshot", "shot.png", "--size", "430x280", "--span", 1000,
                      "--duration", seconds)
            rows = read_png(self.folder / "shot.png")
            return [max(rows[y][180]) < 70 for y in (38, 97)]
        self.assertEqual([panels(seconds) for seconds in (1, 3, 11, 13)],
                         [[False, False], [True, False], [False, False], [False, True]])

    def test_a_file_that_is_no_recording_is_named(self):
        for name in (self.write("notes.txt", "hello").name, "absent.drover"):
            self.assertIn(name, self.view(name, "--screenshot", "shot.png", status=2).stderr)

    def test_no_display_is_said_plainly(self):
        for env in (NO_DISPLAY, {"DISPLAY": "", "WAYLAND_DISPLAY": "", "SDL_VIDEODRIVER": "x11"}):
            viewer = self.run_program("drover-view", status=1, env=env)
            self.assertIn("no display", viewer.stderr)
            self.assertIn("--screenshot", viewer.stderr)

    def test_no_server_is_said_plainly_and_keeps_an_old_picture(self):
        server = self.serve()
        old = self.folder / "shot.png"
        self.view(server.address, "--screenshot", old, "--duration", "1ms")
        picture = old.read_bytes()
        server.popen.send_signal(signal.SIGSTOP)
        viewer = self.view(server.address, "--screenshot", old, status=1)
        self.assertIn(server.address, viewer.stderr)
        self.assertEqual(old.read_bytes(), picture)

    def test_a_refusal_is_given_with_its_reason(self):
        server = self.serve()
        viewer = self.view(server.address, "--team", "Wolves", "--screenshot", "s.png", status=1)
        self.assertRegex(viewer.stderr, "refused.*team")

    def test_a_lost_connection_is_retried_and_gets_the_same_herder(self):
        first = self.serve("--port", lasting_port(), "--state", "state")
        viewer = self.start("drover-view", first.address, "--screenshot", "shot.png", "--size",
                            "320x180", "--duration", "10m", env=NO_DISPLAY)
        viewer.wait_until(lambda: "Playing" in viewer.stderr, "joining")
        first.stop()
        second = self.serve("--port", first.port, "--state", "state", "--trace", "trace")
        viewer.wait_until(lambda: viewer.stderr.count("Playing") == 2, "joining again")
        viewer.stop()
        second.wait_until(lambda: read_trace(self.folder / "trace", "leave"), "its leaving")
        self.assertEqual(read_trace(self.folder / "trace", "join"), [])

    def test_a_full_disk_is_reported(self):
        viewer = self.view(self.serve().address, "--screenshot", "/dev/full", "--duration", "1ms",
                           "--size", "320x180", status=1)
        self.assertIn("cannot write /dev/full", viewer.stderr)

    def test_bad_usage_is_refused_before_connecting(self):
        for arguments, cause in [
            (["--size", "640"], "--size"),
            (["--size", "99999x99999"], "--size"),
            (["--overlay", "grid"], "velocities"),
            (["--at", "1,2"], "--spectate"),
            (["--spectate", "--team", "Blue"], "no team"),
            (["--video", "herd.avi"], ".mp4 or .gif"),
            (["--screenshot", "absent/shot.png"], "cannot write the screenshot to absent/"),
            (["--screenshot", "."], "directory"),
            (["127.0.0.1:99999"], "99999"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.view(*arguments, status=2).stderr)


if __name__ == "__main__":
    main()
