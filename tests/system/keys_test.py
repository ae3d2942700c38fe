"""The server's key and the viewer's, and the C clients with a key or a join token."""

import stat
import time

import jwt

import harness

SECRET = "the sheep are all in the lower field"


class KeysTest(harness.SystemTest):
    def key_of_server(self, *arguments, **env):
        return self.serve("--duration", 0, *arguments, env=env).finish().listening["key"]

    def assert_private(self, path):
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
        self.assertEqual(stat.S_IMODE(path.parent.stat().st_mode), 0o700)

    def bots(self, address, *arguments, status=0, **options):
        # A bot that is refused ends the run, so it can be given all the time it wants.
        return self.run_program("drover-bots", address, "--bots", 1, "--duration",
                                60 if status else 1,
                                *arguments, status=status, **options)

    def test_the_key_is_kept_with_the_state_or_else_for_the_user(self):
        home = {"XDG_STATE_HOME": "", "HOME": str(self.folder)}
        users = self.key_of_server(**home)
        self.assertRegex(users, "^[0-9a-f]{64}$")
        self.assert_private(self.folder / ".local/state/drover/server.key")
        self.assertEqual(self.key_of_server(XDG_STATE_HOME=f"{self.folder}/.local/state"), users)

        kept = self.key_of_server("--state", "saves", **home)
        self.assertNotEqual(kept, users)
        self.assert_private(self.folder / "saves/server.key")
        self.assertEqual(self.key_of_server("--state", "saves"), kept)

    def test_a_server_with_nowhere_to_keep_a_key_starts_and_says_so(self):
        server = self.serve(env={"XDG_STATE_HOME": str(self.write("file", ""))})
        self.assertIn("--state", server.wait_for_event("key_not_kept")["message"])
        self.bots(server.address, "--server-key", server.listening["key"])

    def test_a_damaged_key_is_named_and_left_alone(self):
        path = self.write("saves/server.key", "half a key")
        run = self.run_program("drover", "serve", "--port", 0, "--state", "saves", status=1)
        self.assertIn("saves/server.key is not a key", run.stderr)
        self.assertEqual(path.read_text(), "half a key")

    def test_a_client_with_a_key_refuses_any_other_server(self):
        server = self.serve()
        other = "12" * 32
        for run in (self.bots(server.address, "--server-key", other, status=1),
                    self.bots(server.address, env={"DROVER_SERVER_KEY": other}, status=1),
                    self.bots(f"http://{server.address}/#key={other}", status=1)):
            self.assertIn("wrong_server", run.stderr)
        self.assertIn("64 hexadecimal", self.bots(server.address + "#key=12", status=2).stderr)
        self.assertEqual(server.events("join"), [])

    def test_a_client_with_a_password_takes_a_server_with_none_only_by_its_key(self):
        server = self.serve()
        self.assertIn("(wrong_server)", self.bots(server.address, "--password", "baa",
                                                  status=1).stderr)
        self.bots(server.address, "--password", "baa", "--server-key", server.listening["key"])

    def test_the_viewer_is_the_same_player_each_time_and_each_bot_another(self):
        if not (harness.BIN / "drover-view").exists():
            self.skipTest("no viewer")
        server = self.serve()
        for _ in range(2):
            self.run_program("drover-view", server.address, "--screenshot", "/dev/null", "--size",
                             "320x180", "--duration", "0.01",
                             env={"XDG_STATE_HOME": str(self.folder)})
        self.assert_private(self.folder / "drover/player.key")
        self.start("drover-bots", server.address, "--bots", 2)
        server.wait_for_event("join", 4)
        identities = [join["identity"] for join in server.events("join")]
        self.assertEqual(identities[0], identities[1])
        self.assertEqual(len(set(identities)), 3)

    def test_a_token_in_a_link_says_who_the_player_is(self):
        server = self.serve("--token-secret", SECRET)
        token = jwt.encode({"sub": "user-7", "name": "Zoë", "exp": time.time() + 3600}, SECRET)
        self.bots(f"http://{server.address}/#token={token}&key={server.listening['key']}")
        join = server.wait_for_event("join")
        self.assertEqual((join["identity"], join["name"], join["encrypted"]),
                         ("user-7", "Zoë", True))

    def test_a_bad_token_is_refused_with_its_cause(self):
        server = self.serve("--token-secret", SECRET)
        later = int(time.time()) + 3600
        good = {"sub": "user-7", "exp": later}
        for token, cause in (
                ("a.b.c", "not a JSON Web Token"),
                (jwt.encode(good, SECRET + "!"), "not signed with this server's secret"),
                (jwt.encode(good, SECRET).rsplit(".", 1)[0] + ".", "not signed with"),
                (jwt.encode(good, None, "none"), "unsigned"),
                (jwt.encode(good, SECRET, "HS512"), "signed another way"),
                (jwt.encode({"sub": "user-7"}, SECRET), 'needs "exp"'),
                (jwt.encode({**good, "exp": str(later)}, SECRET), 'needs "exp"'),
                (jwt.encode({"exp": later}, SECRET), 'needs "sub"'),
                (jwt.encode({**good, "sub": 7}, SECRET), '"sub" is not a text'),
                (jwt.encode({**good, "sub": "a\nb"}, SECRET), "printable"),
                (jwt.encode({**good, "name": "a" * 65}, SECRET), "64 bytes"),
                (jwt.encode({**good, "exp": later - 3601}, SECRET), "expired"),
                (jwt.encode({**good, "nbf": later - 1}, SECRET), "not valid yet"),
                (jwt.encode({**good, "room": "ABCD"}, SECRET), '"room"')):
            with self.subTest(cause):
                errors = self.bots(server.address, "--token", token, status=1).stderr
                self.assertIn("bad_token", errors)
                self.assertIn(cause, errors)
        self.assertIn("needs a join token", self.bots(server.address, status=1).stderr)
        self.assertEqual(server.events("join"), [])


if __name__ == "__main__":
    harness.main()
