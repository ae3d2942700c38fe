"""drover-view --video, through the real ffmpeg."""
# Labels: heavy

import json
import signal
import subprocess

from harness import SystemTest, main
from pictures import NO_DISPLAY, needs_viewer


@needs_viewer
class VideoTest(SystemTest):
    def record(self, name, *arguments, env=None):
        return self.start("drover-view", self.serve().address, "--spectate", "--span", 9000,
                          f"--video={name}", *arguments, env={**NO_DISPLAY, **(env or {})})

    def probe(self, name):
        found = subprocess.check_output(["ffprobe", "-v", "error", "-count_frames", "-show_streams",
                                         "-of", "json", self.folder / name])
        video, = json.loads(found)["streams"]
        return video["codec_name"], video["width"], video["height"], int(video["nb_read_frames"])

    def test_an_mp4_has_every_frame_whatever_its_name_and_size(self):
        name = "-y $(touch oops); pipe:1 %d.MP4"
        self.record(name, "--duration", 1, "--size", "321x181").finish()
        self.assertEqual(self.probe(name), ("h264", 320, 180, 30))
        self.assertEqual([path.name for path in self.folder.glob("[!.]*")], [name])

    def test_a_gif_has_every_frame(self):
        self.record("herd.gif", "--duration", 1, "--size", "320x180").finish()
        self.assertEqual(self.probe("herd.gif"), ("gif", 320, 180, 20))

    def test_a_recording_becomes_a_video_of_its_length(self):
        self.run_program("drover", "simulate", "--bots", 1, "--duration", 2, "--record", "a.drover")
        self.run_program("drover-view", "a.drover", "--from", 0.5, "--video", "a.mp4", "--size",
                         "320x180")
        self.assertEqual(self.probe("a.mp4"), ("h264", 320, 180, 45))

    def test_a_signal_finishes_the_file(self):
        viewer = self.record("herd.mp4", "--size", "320x180")
        path = self.folder / "herd.mp4"
        viewer.wait_until(lambda: path.exists() and path.stat().st_size, "recording")
        viewer.stop(signal.SIGTERM)
        self.assertGreater(self.probe("herd.mp4")[3], 0)

    def test_what_a_crash_leaves_is_replaced_by_the_next_run(self):
        for name in "herd.mp4", "herd.gif":
            path = self.folder / name
            viewer = self.record(name, "--size", "320x180")
            viewer.wait_until(lambda: path.exists() and path.stat().st_size, "recording")
            viewer.kill()
            self.record(name, "--duration", 0.2, "--size", "400x200").finish()
            self.assertEqual(self.probe(name)[1:3], (400, 200))
            path.write_text("Someone else's")
            self.record(name, "--duration", 0.2).finish(2)

    def test_a_missing_ffmpeg_is_named(self):
        viewer = self.record("herd.mp4", env={"PATH": str(self.folder)}).finish(1)
        self.assertIn("ffmpeg: it is not installed", viewer.stderr)

    def test_a_failing_ffmpeg_ends_the_recording(self):
        (self.folder / "herd.mp4").symlink_to("/dev/full")
        viewer = self.record("herd.mp4", "--size", "320x180").finish(1)
        self.assertIn("ffmpeg could not make herd.mp4", viewer.stderr)


if __name__ == "__main__":
    main()
