"""`storage` and `identity()` on real servers: across restarts, rooms and failing disks."""

# Labels: threads

import contextlib
import re
import resource
import shutil
import sqlite3
from pathlib import Path

import harness
import stored_files
from ledger_case import SCENE, LedgerCase, stored
from sealed_client import SealedClient

VISITS = """return {
  begin_play = function(self) print("visit", storage.add("visits", 1)) end,
  end_play = function(self) print("farewell", storage.add("farewells", 1)) end,
}"""


class StorageTest(LedgerCase):
    def setUp(self):
        super().setUp()
        self.home = {"XDG_STATE_HOME": str(self.folder / "home")}

    def printed(self, *arguments, scene="game.yaml", command="serve"):
        """What scripts print in a short run."""
        run = self.run_program("drover", command, scene, "--duration", 0.1, "--trace", "-",
                               *(["--port", 0] if command == "serve" else []), *arguments,
                               env=self.home)
        self.assertEqual(harness.parse_lines(run.stdout, "script_error"), [])
        return [line["text"] for line in harness.parse_lines(run.stdout, "print")]

    def test_each_game_has_its_own_in_the_users_folder_and_simulate_has_none(self):
        for folder in ".", "other":
            self.write(f"{folder}/game.yaml", SCENE)
            self.write(f"{folder}/clerk.lua", VISITS)
        self.assertEqual(self.printed(command="simulate"), ["visit 1", "farewell 1"])
        self.assertFalse((self.folder / "home").exists())
        self.assertEqual(self.printed(), ["visit 1", "farewell 1"])
        self.write("game.yaml", "name: renamed\n" + SCENE)
        self.assertEqual(self.printed(scene="other/../game.yaml"), ["visit 2", "farewell 2"])
        self.assertEqual(self.printed(scene="other/game.yaml"), ["visit 1", "farewell 1"])
        self.assertEqual(self.printed(command="simulate"), ["visit 1", "farewell 1"])

    def opened(self, *scenes):
        """What a server says of its storage once a player has come to the last of these scenes."""
        self.clients = []
        self.open(*scenes, "--max-rooms", 2, env=self.home)
        self.join(open={"scene": scenes[-1].removesuffix(".yaml") if scenes else "drive"})
        line, = self.server.stop().events("storage_opened")
        self.assertIn(line["path"], line["message"])
        return line

    def test_built_in_scenes_share_a_file_whichever_is_first_and_never_lend_it_to_a_game(self):
        self.assertEqual({self.opened(*scenes)["path"]
                          for scenes in ([], ["drive"], ["derby", "drive"])},
                         {f"{self.folder}/home/drover/storage/built-in.sqlite"})
        self.assertEqual(self.opened("derby", "game.yaml")["path"],
                         self.opened("game.yaml")["path"])

    def test_built_in_games_begin_their_keys_with_their_own_name(self):
        scenes = harness.SOURCE / "scenes"
        users = [path for path in scenes.rglob("*.lua") if "storage." in path.read_text()]
        self.assertTrue(users)
        for path in users:
            game = path.relative_to(scenes).parts[0]
            self.assertEqual(set(re.findall(r'"(\w+)/', path.read_text())), {game}, path)

    def test_a_game_that_has_moved_is_told_where_its_storage_is_and_can_take_the_old(self):
        self.write("clerk.lua", VISITS)
        old = self.opened("game.yaml")["path"]
        self.assertNotIn("empty", self.opened("game.yaml")["message"])
        self.write("moved/game.yaml", SCENE)
        self.write("moved/clerk.lua", VISITS)
        line, = self.serve("moved/game.yaml", "--duration", 0.1,
                           env=self.home).finish().events("storage_opened")
        self.assertIn("empty", line["message"])
        Path(old).rename(line["path"])
        self.assertEqual(self.printed(scene="moved/game.yaml"), ["visit 5", "farewell 5"])

    def test_it_outlasts_an_edit_and_a_world_that_will_resume_keeps_nothing_of_its_shutdown(self):
        self.write("clerk.lua", VISITS)
        self.assertEqual(self.printed("--state", "state"), ["visit 1", "farewell 1"])
        self.assertEqual(self.printed("--state", "state"), ["farewell 1"])
        self.write("game.yaml", SCENE.replace("9, 9", "8, 8"))
        self.assertEqual(self.printed("--state", "state"), ["visit 2", "farewell 1"])
        self.assertEqual(self.rows(), {"visits": 2})

    def test_a_world_from_before_a_lost_checkpoint_pays_nothing_again(self):
        self.write("clerk.lua", """return {
          begin_play = function(self)
            self.key = "prize " .. storage.add("worlds", 1)
            self:after(0.15, "pay")
          end,
          pay = function(self) storage.add(self.key, 1) end}""")
        for _ in range(2):
            self.serve("game.yaml", "--state", "state", "--duration", 0.1).finish()
        expected = {"worlds": 1, "prize 1": 1}
        # The second time, a server has set the file aside and then died. The third, it is gone.
        for world, ending in (2, ""), (3, ".damaged"), (4, None):
            self.assertEqual(self.rows(), expected)
            newest = max(self.folder.glob("state/checkpoint-*.drover"))
            stored_files.flip_bit(newest, 100)
            if ending is None:
                newest.unlink()
            else:
                newest.rename(f"{newest}{ending}")
            server = self.serve("game.yaml", "--state", "state", "--duration", 0.1).finish()
            self.serve("game.yaml", "--state", "state", "--duration", 0.2).finish()
            expected |= {"worlds": world, f"prize {world}": 1}
            self.assertEqual(self.rows(), expected)
            self.assertIn("was not saved with", server.events("afresh")[0]["message"])
        server = self.serve("game.yaml", "--state", "state", "--duration", 0.1).finish()
        self.assertEqual((len(server.events("resumed")), self.rows()), (1, expected))

    def test_a_world_that_is_newer_than_its_storage_is_set_aside_and_can_be_gone_back_to(self):
        def play():
            return self.serve("game.yaml", "--state", "state", "--duration", 0.1).finish()

        play()
        shutil.copy(self.database, self.folder / "older")
        play()
        shutil.copy(self.database, self.folder / "newer")
        saved = {path: path.read_bytes() for path in self.folder.glob("state/checkpoint-*")}
        shutil.copy(self.folder / "older", self.database)
        afresh, = play().events("afresh")
        for _ in range(3):
            self.assertEqual(play().events("afresh"), [])
        kept = {path.with_suffix(""): path.read_bytes()
                for path in self.folder.glob("state/*.other-storage")}
        self.assertEqual(kept, saved)
        self.assertIn(f"{max(saved).name}.other-storage", afresh["message"])

        shutil.rmtree(self.folder / "state")
        (self.folder / "state").mkdir()
        max(saved).write_bytes(kept[max(saved)])
        shutil.copy(self.folder / "newer", self.database)
        self.server = play()
        self.assertEqual(len(self.server.events("resumed")), 1)
        self.assert_books_balance()

    def test_a_room_that_is_put_back_from_an_older_copy_pays_nothing_again(self):
        def play():
            self.clients = []
            self.open_ledger("--max-rooms", 3)
            while len(self.rooms()) < 3:
                self.api("rooms", {"scene": "game"})
            for code in self.rooms():
                self.join(room=code, spectator=True)
            self.until_paid(10)

        play()
        self.server.stop()
        shutil.copytree(self.folder / "state/rooms", self.folder / "copy")
        older, closed = (path.name for path in (self.folder / "copy").iterdir())
        play()
        self.api("rooms/close", {"code": closed})
        self.server.stop()
        self.assertEqual(self.server.events("afresh"), [])
        with contextlib.closing(sqlite3.connect(self.database)) as database:
            self.assertCountEqual(database.execute("SELECT key FROM rooms"), [("main",), (older,)])

        shutil.rmtree(self.folder / "state/rooms")
        shutil.copytree(self.folder / "copy", self.folder / "state/rooms")
        play()
        self.server.stop()
        self.assert_books_balance()
        self.assertCountEqual([line["room"] for line in self.server.events("afresh")],
                              [older, closed])
        self.assertEqual(len(self.server.events("resumed")), 1)

    def test_a_world_resumes_from_an_older_checkpoint_if_it_has_stored_nothing_since(self):
        self.write("clerk.lua", VISITS[:-1] + "tick = function() storage.get('visits') end}")
        for _ in range(2):
            self.printed("--state", "state")
        max(self.folder.glob("state/checkpoint-*.drover")).unlink()
        self.assertEqual(self.printed("--state", "state"), ["farewell 1"])
        self.database.unlink()
        for _ in range(2):
            self.assertEqual(self.printed("--state", "state"), ["farewell 1"])

    def test_every_kind_of_value_and_any_text_come_back_from_the_file(self):
        self.write("clerk.lua", r"""
            local KEY = "x'); DROP TABLE storage; --%_\xff"
            local VALUES = {1, 1.0, math.mininteger, 0.1, "", "12", "a\0\xfe'", false}
            return {begin_play = function(self)
              for i, value in ipairs(VALUES) do
                local old = storage.get(KEY .. i)
                print(old == value and math.type(old) == math.type(value))
                storage.set(KEY .. i, value)
              end
              print(#storage.top(KEY), #storage.top("%"), (storage.get("t") or {{}})[1].name)
              storage.set("t", {{name = KEY:sub(1, 4)}})
              print(storage.get("gone"))
              storage.set("gone", storage.get("gone") == nil or nil)
            end}""")
        self.assertEqual(self.printed(), ["false"] * 8 + ["4 0 nil", "nil"])
        self.assertEqual(self.printed(), ["true"] * 8 + ["4 0 x');", "true"])
        self.assertEqual(self.printed()[-1], "nil")

    def test_a_recording_replays_without_the_database(self):
        self.write("clerk.lua", VISITS[:-1] + """
            join = function(self, herder) storage.set(herder:identity(), {world.time()}) end,
            tick = function(self)
              self:set("n", storage.add("n", 0.5) + #storage.top("") + storage.get("bot:Bot 1")[1])
            end}""")
        self.printed("--bots", 1)
        live = self.printed("--bots", 1, "--record", "game.rec")
        self.assertEqual(live, ["visit 2", "farewell 2"])
        run = self.run_program("drover", "replay", "game.rec", "--trace", "-",
                               env={"XDG_STATE_HOME": str(self.folder / "none")})
        self.assertEqual([line["text"] for line in harness.parse_lines(run.stdout, "print")], live)
        self.assertFalse((self.folder / "none").exists())

    def test_identities_are_those_of_the_admin_api_or_else_names(self):
        self.write("clerk.lua", "return {join = function(self, herder)\n"
                                "  print(herder:identity(), self:identity()) end}")
        self.open("game.yaml", "--bots", 1, "--trace", "trace", "--record", "game.rec",
                  "--max-rooms", 2)
        self.until(lambda: harness.read_trace(self.folder / "trace", "print"), "the bot")
        self.join(SealedClient, name="Ada")
        for name in "Ada", "", "":
            self.join(name=name)
        key, = {player["identity"] for player in self.api("players")["players"]} - {None}
        self.server.stop()
        said = [line["text"] for line in harness.read_trace(self.folder / "trace", "print")]
        self.assertEqual(said[:3], ["bot:Bot 1 nil", f"{key} nil", "name:Ada nil"])
        self.assertRegex(" ".join(said[3:]), r"^(guest:\w{16} nil) (?!\1)guest:\w{16} nil$")
        self.run_program("drover", "replay", "game.rec")

    def open_ledger(self, *arguments, **options):
        self.open("game.yaml", "--state", "state", "--save-every", 0.1, *arguments, **options)

    def until_paid(self, more):
        total = self.rows().get("total", 0) + more
        self.until(lambda: self.rows().get("total", 0) >= total or self.server.says("clerk.lua"),
                   "payments to last")

    def test_what_a_closed_room_has_stored_stays(self):
        self.write("clerk.lua", VISITS)
        self.open("game.yaml", "--state", "state", "--max-rooms", 2, "--save-every", "1h")
        code = self.api("rooms", {"scene": "game"})["code"]
        self.join(room=code)
        self.api("rooms/close", {"code": code})
        self.until(lambda: self.rows() == {"visits": 2, "farewells": 1}, "the farewell")
        self.assertEqual(list(self.folder.glob("state/rooms/*")), [])
        self.server.stop()

    def play_on(self):
        count = len(self.server.says("paid")) + 1
        self.until(lambda: len(self.server.says("paid")) >= count, "the game to go on")

    def test_a_locked_database_is_reported_and_the_game_goes_on(self):
        self.open_ledger()
        self.until_paid(1)
        with contextlib.closing(sqlite3.connect(self.database, timeout=60)) as other:
            other.execute("BEGIN EXCLUSIVE")
            self.assertIn("locked", self.server.wait_for_event("storage_failed")["message"])
            self.server.kill()
            self.assert_books_balance()
            self.open_ledger()
            self.server.wait_for_event("storage_failed")
            self.play_on()
        self.server.wait_for_event("storage_recovered")
        self.server.stop()
        self.assert_books_balance()

    def test_a_disk_that_takes_no_more_is_reported_and_the_game_goes_on(self):
        self.open_ledger()
        self.until_paid(1)
        # The log and the checkpoints are smaller than this, and the database's own log is not.
        limit = resource.prlimit(self.server.popen.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.server.popen.pid, resource.RLIMIT_FSIZE, (12000, limit[1]))
        self.server.wait_for_event("storage_failed")
        self.play_on()
        self.server.stop(status=1)
        self.open_ledger(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE,
                                                               (12000, limit[1])))
        self.server.wait_for_event("storage_failed")
        resource.prlimit(self.server.popen.pid, resource.RLIMIT_FSIZE, limit)
        self.server.wait_for_event("storage_recovered")
        self.server.stop()
        self.assert_books_balance()

    def test_servers_that_use_one_games_storage_at_once_each_keep_a_file(self):
        self.write("clerk.lua", VISITS)
        for run in 1, 2:
            servers = [self.serve("game.yaml", env=self.home) for _ in range(3)]
            lines = [server.stop().events("storage_opened")[0] for server in servers]
            stem = lines[0]["path"].removesuffix(".sqlite")
            self.assertEqual([(line["path"], line["level"]) for line in lines],
                             [(f"{stem}.sqlite", "info"), (f"{stem}-2.sqlite", "warning"),
                              (f"{stem}-3.sqlite", "warning")])
            self.assertEqual([stored(Path(line["path"])) for line in lines],
                             [{"visits": run, "farewells": run}] * 3)

    def test_a_server_holds_no_file_until_it_uses_storage_and_then_has_the_latest(self):
        self.write("clerk.lua", "return {end_play = function() storage.add('n', 1) end}")
        for total in 2, 4:
            for server in [self.serve("game.yaml", env=self.home) for _ in range(2)]:
                server.stop()
            self.assertEqual([stored(path) for path in self.folder.glob("home/**/*.sqlite")],
                             [{"n": total}])

    def test_a_file_that_is_spoilt_before_its_first_use_is_passed_over(self):
        self.write("clerk.lua", "return {end_play = function() storage.add('n', 1) end}")
        self.printed()
        path, = self.folder.glob("home/**/*.sqlite")
        server = self.serve("game.yaml", env=self.home)
        for file in path.parent.iterdir():
            file.unlink()
        path.write_text("no database" * 100)
        line, = server.stop().events("storage_opened")
        self.assertIn("file is not a database", line["message"])
        self.assertEqual(stored(Path(line["path"])), {"n": 1})
        self.assertEqual(path.read_text(), "no database" * 100)

    def test_servers_of_a_game_that_stores_nothing_make_no_file(self):
        self.write("clerk.lua", "return {}")
        for server in [self.serve("game.yaml", env=self.home) for _ in range(2)]:
            self.assertEqual(server.stop().says("storage"), [])
        self.assertFalse((self.folder / "home/drover/storage").exists())

    def test_a_file_that_cannot_be_read_is_left_alone(self):
        self.write("clerk.lua", VISITS)
        self.write("state/storage.sqlite", "no database" * 100)
        run = self.run_program("drover", "serve", "game.yaml", "--port", 0, "--state", "state",
                               status=1)
        self.assertIn("state/storage.sqlite: file is not a database", run.stderr)
        self.assertEqual(self.database.read_text(), "no database" * 100)


if __name__ == "__main__":
    harness.main()
