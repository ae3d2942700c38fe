"""drover-bots with a script, with tokens, and in search of the most rooms."""

# Labels: threads

import signal
import time

import jwt

import bots_case
from bot_script_case import assert_all_shopped, write_shop

FIELD = "world: {size: [3000, 3000]}"
SECRET = "a secret that is long enough to be safe"


class ScriptTest(bots_case.BotsTest):
    def run_until_said(self, word, count, address, *arguments, status=0):
        bots = self.start("drover-bots", address, "--script", "bot.lua", *arguments)
        bots.wait_until(lambda: bots.stderr.count(word) >= count, f"saying {word}")
        return bots.stop(signal.SIGINT, status)

    def test_bots_shop_as_the_servers_own_do_and_the_reports_tell_of_it(self):
        server = self.serve(write_shop(self), "--threads", 1, "--audit")
        report = self.run_until_said(
            ": done", 3, server.address, "--bots", 3, "--audit", "--json", "--html", "report.html",
            "--require", "checks_failed==0", "--require", "check_all_done_passed==3",
            "--require", "span_buy_hay_p50_ms>0").json()
        assert_all_shopped(self, report, 3)
        self.assertEqual(report["span_never_unfinished"], 3)
        page = (self.folder / "report.html").read_text()
        self.assertIn("own state", page)
        self.assertIn("buy hay, ms", page)

    def test_the_servers_own_bots_play_the_script_live(self):
        server = self.serve(write_shop(self), "--threads", 1, "--bot-script", "bot.lua")
        self.assertEqual(server.wait_for_event("print")["message"], "bot 1: done")
        self.assertEqual(server.stop().events("check_failed"), [])

    def test_errors_are_failed_checks_and_do_not_flood_the_log(self):
        server = self.serve_scene(FIELD)
        self.write("bot.lua", """local ticks = 0 return {tick = function(bot)
            ticks = ticks + 1
            if ticks == 20 then print("twenty") end
            bot:check("<b>", true) bot:nearest {tag = "sheep"} end}""")
        run = self.run_until_said("twenty", 4, server.address, "--bots", 4, "--html", "report.html",
                                  "--require", "checks_failed==0",
                                  "--require", "span_absent_count>=0", status=99)
        self.assertEqual(run.stderr.count("bot.lua:4: players are not told actors' names"), 1)
        self.assertIn("span_absent_count>=0 was not met: nothing was measured", run.stderr)
        self.assertRegex(run.stdout, r"error at line 4 +0 +\d\d+  players are not told")
        self.assertNotIn("<b>", (self.folder / "report.html").read_text())

    def test_a_failed_check_fails_the_run_unless_a_requirement_allows_it(self):
        server = self.serve_scene(FIELD)
        self.write("bot.lua", """return {tick = function() end,
            start = function(bot) bot:check("luck", false) print("tried") end}""")
        for requirements, status in ([], 99), (["failed==0"], 99), (["checks_failed<=1"], 0):
            run = self.run_until_said("tried", 1, server.address, status=status,
                                      *(f"--require={text}" for text in requirements))
            self.assertEqual("checks_failed==0 was not met: it is 1" in run.stderr, status == 99)

    def test_no_text_from_a_script_can_steer_the_terminal(self):
        self.write("bot.lua", r"""return {tick = function() end, start = function(bot)
            bot:check("c\27\n", false) bot:start_span("s\27\n") print("told") error("e\27\n")
            end}""")
        over_network = self.run_until_said("told", 1, self.serve_scene(FIELD).address, status=99)
        simulated = self.run_program("drover", "simulate", self.write("field.yaml", FIELD),
                                     "--bot-script", "bot.lua", "--duration", 1, status=99)
        for run in over_network, simulated:
            self.assertNotIn("\x1b", run.stdout + run.stderr)
            for letter in "cse":
                self.assertIn(letter + r"\x1b\x0a", run.stdout)

    def test_a_bot_finds_its_way_round_walls_that_it_is_sent_as_it_goes(self):
        self.write("bend.map", "type octile\nheight 3\nwidth 3\nmap\n...\n@@.\n...\n")
        server = self.serve_scene("world: {map: {file: bend.map, cell: 400}}\n"
                                  "actors: [{at: [200, 200], player_start: {}}]")
        self.write("bot.lua", """return {tick = function(bot)
            if bot:go_to(200, 1000) then print("there") end end}""")
        self.run_until_said("there", 1, server.address, "--latency", "100ms")

    def test_flags_that_do_not_fit_a_script_are_refused(self):
        self.write("bot.lua", "return {tick = print}")
        for arguments, message in (
            (["--script", "none.lua"], 'cannot read the script "none.lua"'),
            (["--script", "bot.lua", "--behaviour", "watch"], "the only --behaviour"),
            (["--require", "checks_failed==0"], "only with --script"),
            (["--script", "bot.lua", "--require", "check_failed==0"], 'mean "checks_failed"'),
        ):
            run = self.run_program("drover-bots", "127.0.0.1:9", *arguments, status=2)
            self.assertIn(message, run.stderr)


class TokenTest(bots_case.BotsTest):
    def identities(self, *arguments, **options):
        """Of three bots, as the game hears them."""
        self.write("game.lua", "return {join = function(self, it) print(it:identity()) end}")
        server = self.serve_scene(FIELD + "\ngame: {script: game.lua}", "--token-secret", SECRET)
        bots = self.start("drover-bots", server.address, "--bots", 3, "--html", "report.html",
                          *arguments, **options)
        bots.wait_until(lambda: len(server.events("print")) >= 3, "getting in")
        bots.stop(signal.SIGINT, None)
        told = bots.stdout + bots.stderr + (self.folder / "report.html").read_text()
        self.assertNotIn(SECRET, told)
        self.assertNotIn("eyJ", told)  # the start of any token
        return {line["message"].split()[-1] for line in server.events("print")}

    def test_each_bot_signs_a_token_of_its_own(self):
        self.assertEqual(len(self.identities(env={"DROVER_TOKEN_SECRET": SECRET})), 3)

    def test_each_bot_takes_a_token_from_the_file(self):
        tokens = [jwt.encode({"sub": name, "exp": time.time() + 999}, SECRET) for name in "abcd"]
        self.write("tokens.txt", "\ufeff# For the test\r\n\r\n" + " \r\n".join(tokens))
        self.assertEqual({name[-1] for name in self.identities("--tokens", "tokens.txt")},
                         set("abc"))

    def test_a_bad_file_of_tokens_is_refused_without_showing_any(self):
        for text, message in {"a.b.c\nhush": "tokens.txt:2: this is not a JSON Web Token",
                              "hush.b.c,name": "tokens.txt:1: this is not",
                              "hush.b." + "c" * 900: "tokens.txt:1: this token is past the limit",
                              "hush.b.c": "each of the 2 bots needs a token of its own",
                              "\n": "has no tokens"}.items():
            run = self.run_program("drover-bots", "127.0.0.1:9", "--bots", 2, "--tokens",
                                   self.write("tokens.txt", text), status=2)
            self.assertIn(message, run.stderr)
            self.assertNotIn("hush", run.stderr)


class MatchesTest(bots_case.BotsTest):
    def test_the_search_finds_how_many_whole_matches_have_seats(self):
        server = self.serve_scene(FIELD, "--max-rooms", 20, "--max-players", 10)
        report = self.run_program("drover-bots", server.address, "--find-capacity", "--rooms", 2,
                                  "--bots", 6, "--step", 0.5, "--require", "visible_mean<=3.5",
                                  "--json").json()
        self.assertEqual([(step["rooms"], step["bots"]) for step in report["steps"]],
                         [(2, 6), (4, 12), (3, 9)])
        self.assertEqual((report["capacity_rooms"], report["capacity"]), (3, 9))


if __name__ == "__main__":
    bots_case.main()
