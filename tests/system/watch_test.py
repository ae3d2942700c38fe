"""drover serve --watch: an edit shows at once, and a mistake costs nothing."""

# Labels: threads

import harness


def scene_with(name):
    return f"world: {{size: [3000, 3000]}}\nactors:\n  - {{name: {name}, at: [100, 100]}}\n"


class WatchTest(harness.SystemTest):
    def watch(self, text):
        self.scene = self.write("yard.yaml", text)
        self.trace = self.folder / "trace"
        self.server = self.serve("yard.yaml", "--watch", "--bots", 1, "--trace", self.trace,
                                 "--every", 3)

    def newest_state(self):
        """The actors of the newest tick that is traced whole."""
        ticks = list(harness.states_by_tick(harness.read_trace(self.trace)).values())
        return list(ticks[-2].values()) if len(ticks) > 1 else []

    def wait_for_actor(self, name):
        self.server.wait_until(lambda: name in [line.get("name") for line in self.newest_state()],
                               f"showing {name}")

    def test_each_way_of_saving_shows_and_keeps_the_players(self):
        self.watch(scene_with("first"))
        self.scene.write_text(scene_with("written"))
        self.wait_for_actor("written")
        for name in "renamed", "renamed_again":
            self.write("yard.yaml.new", scene_with(name)).replace(self.scene)
            self.wait_for_actor(name)

        self.assertEqual([line["kind"] for line in self.newest_state()].count("herder"), 1)
        self.assertEqual(len(self.newest_state()), 2)
        self.assertEqual(len(harness.read_trace(self.trace, "join")), 1)
        self.assertEqual(len(self.server.stop().events("reloaded")), 3)

    def test_an_error_or_a_missing_file_keeps_the_old_scene(self):
        self.watch(scene_with("first"))
        self.scene.write_text(scene_with("second").replace("name:", "nmae:"))
        self.server.wait_for_event("reload_failed")
        self.assertIn("yard.yaml:3:6: error", self.server.events("scene_problem")[0]["message"])
        self.scene.unlink()
        self.server.wait_for_event("reload_failed", 2)
        self.assertEqual(harness.read_trace(self.trace, "despawn"), [])

        self.scene.write_text(scene_with("mended"))
        self.wait_for_actor("mended")
        self.server.stop()

    def test_a_script_is_watched_even_before_it_exists(self):
        self.watch(scene_with("first"))
        self.scene.write_text(scene_with("scripted").replace("at:", "script: lua/post.lua, at:"))
        self.server.wait_for_event("reload_failed")
        self.write("lua/post.lua", "return {}\n")
        self.wait_for_actor("scripted")
        self.write("lua/post.lua", "return {tick = function(self) end}\n")
        self.server.wait_for_event("reloaded", 2)
        self.server.stop()

    def test_a_new_move_order_is_noticed(self):
        (self.folder / "orders").mkdir()
        self.watch(scene_with("first"))
        self.wait_for_actor("first")
        self.write("orders/stay.lua", "return {name = 'Stay', description = 'Goes nowhere.',\n"
                                      "        next = function() return 'wait' end}\n")
        self.server.wait_for_event("reloaded")
        self.server.stop()

    def test_other_files_beside_the_scene_do_not_restart_it(self):
        self.watch(scene_with("first"))
        self.write("notes.txt", "more sheep")
        self.server.wait_until(lambda: harness.read_trace(self.trace)[-1]["tick"] > 30, "tick 30")
        self.assertEqual(self.server.stop().events("reloaded"), [])


if __name__ == "__main__":
    harness.main()
