"""Bots that a script plays, inside the server: the API, its paths, its errors and its limits."""

import random
import re

import harness
from bot_script_case import assert_all_shopped, write_shop
from pages import annotated_fields

FIELD = "world: {size: [6000, 6000]}\nactors:\n  - {at: [1000, 3000], player_start: {}}\n"


class ScriptTest(harness.SystemTest):
    def play(self, script, *arguments, scene=FIELD, seconds=1, status=0):
        if script is not None:
            self.write("bot.lua", script)
        return self.run_program("drover", "simulate", self.write("scene.yaml", scene), "--json",
                                "--threads", 1, "--bot-script", "bot.lua", "--duration", seconds,
                                *arguments, status=status)

    def prints(self, run):
        return re.findall(r"^bot \d+: (.*)", run.stderr, re.M)


class PlayTest(ScriptTest):
    def shop(self, *arguments):
        return self.run_program("drover", "simulate", write_shop(self), "--bot-script", "bot.lua",
                                "--bots", 3, "--duration", 15, *arguments)

    def test_bots_shop_alike_every_time_and_a_recording_repeats_them(self):
        first, second = (self.shop("--json", *more).json()
                         for more in (["--threads", 1], ["--threads", 2, "--record", "run.rec"]))
        assert_all_shopped(self, first, 3)
        self.assertEqual((first["hash"], first["spans"]), (second["hash"], second["spans"]))
        # The press is answered in one tick, and the choice in the next.
        self.assertAlmostEqual(first["spans"][1]["max_ms"], 2000 / 30, delta=0.01)
        self.run_program("drover", "replay", "run.rec")
        self.assertIn("checks    27 passed, 0 failed", self.shop().stdout)

    def test_a_failed_check_gives_status_99_and_one_line(self):
        run = self.play("""return {tick = function(bot)
            bot:check('odd', bot:number() % 2 == 1) end}""", "--bots", 3, status=99)
        self.assertEqual(run.json()["checks"], [{"name": "odd", "passed": 58, "failed": 29}])
        self.assertEqual(run.stderr, 'drover simulate: warning: bot.lua:2: the check "odd" failed '
                                     '(bot 2 was the first)\n')

    def test_each_bot_has_random_numbers_of_its_own_from_the_seed(self):
        script = """local n = math.random(1 << 30)
            return {tick = tostring, start = function() print(n) end}"""
        one, again, other = (self.prints(self.play(script, "--bots", 2, "--seed", seed))
                             for seed in (1, 1, 2))
        self.assertEqual(one, again)
        self.assertEqual(len({*one, *other}), 4)

    def test_a_bot_sees_only_what_a_player_would(self):
        run = self.play("""return {tick = tostring, start = function(bot)
            for _, actor in ipairs(bot:actors {kind = "thing"}) do print(actor:name()) end
          end}""", scene=FIELD + """
  - {name: near, kind: thing, at: [1900, 3000]}
  - {name: far, kind: thing, at: [2400, 3000]}
  - {name: always, kind: thing, at: [5000, 3000], net: {always_relevant: true}}
  - {name: private, kind: thing, at: [1100, 3000], net: {owner_only: true}}
kinds: {thing: {net: {cull_distance: 1100}}}""")
        self.assertCountEqual(self.prints(run), ["near", "always"])

    def test_the_new_games_bot_passes(self):
        self.run_program("drover", "new", ".")
        report = self.run_program("drover", "simulate", "game.yaml", "--bot-script", "bot.lua",
                                  "--bots", 4, "--duration", 30, "--json").json()
        self.assertGreater(report["spans"][0]["count"], 4)


def maze(seed, side):
    """A map with one way between any two rooms, and each room's steps from the first."""
    chance = random.Random(seed)
    cells = [["@"] * (2 * side + 1) for _ in range(2 * side + 1)]
    steps, trail = {(1, 1): 0}, [(1, 1)]
    while trail:
        x, y = trail[-1]
        cells[y][x] = "."
        ways = [(x + dx, y + dy) for dx, dy in ((2, 0), (-2, 0), (0, 2), (0, -2))
                if 0 < x + dx < 2 * side and 0 < y + dy < 2 * side
                and (x + dx, y + dy) not in steps]
        if ways:
            to = chance.choice(ways)
            cells[(y + to[1]) // 2][(x + to[0]) // 2] = "."
            steps[to] = steps[x, y] + 2
        trail = [*trail, to] if ways else trail[:-1]
    return ["".join(row) for row in cells], steps


class WalkTest(ScriptTest):
    def walker(self, x, y):
        """It prints its time and place as it arrives or is blocked."""
        return """local last return {tick = function(bot)
            local arrived, blocked = bot:go_to(%d, %d)
            local state = arrived and "arrived" or blocked and "blocked"
            if state and state ~= last then print(state, bot:time(), bot:position()) end
            last = state
          end}""" % (x, y)

    def stops(self, run):
        return [(state, *map(float, rest)) for state, *rest in map(str.split, self.prints(run))]

    def test_a_bot_crosses_any_maze_at_a_fair_pace(self):
        for seed, cell in enumerate([120, 150, 200, 300, 500, 900]):
            with self.subTest(seed=seed, cell=cell):
                rows, steps = maze(seed, 7)
                self.write("maze.map", "type octile\nheight 15\nwidth 15\nmap\n" + "\n".join(rows))
                (x, y), count = max(steps.items(), key=lambda item: item[1])
                most_seconds = count * cell / 300  # down the middle, at under half its speed
                run = self.play(self.walker((x + 0.5) * cell, (y + 0.5) * cell), scene=f"""
                    world: {{map: {{file: maze.map, cell: {cell}}}}}
                    actors: [{{at: [{1.5 * cell}, {1.5 * cell}], player_start: {{}}}}]""",
                                seconds=most_seconds)
                self.assertEqual([stop[0] for stop in self.stops(run)], ["arrived"])

    def test_a_bot_waits_at_a_wall_and_goes_on_when_that_has_gone(self):
        run = self.play(self.walker(3000, 3000), seconds=12, scene=FIELD + """
  - at: [2000, 3000]
    obstacle: {shape: rectangle, half_width: 50, half_height: 3000}
    lifespan: 6""")
        blocked, arrived = self.stops(run)
        self.assertEqual((blocked[0], arrived[0]), ("blocked", "arrived"))
        self.assertAlmostEqual(blocked[2], 1900, delta=40)
        self.assertTrue(6 < arrived[1] < 10)

    def test_a_bot_goes_as_near_as_it_can_to_a_goal_outside_the_world(self):
        [(state, _, x, y)] = self.stops(self.play(self.walker(-10**12, 3000), seconds=4))
        self.assertEqual((state, x < 100, round(y, -2)), ("blocked", True, 3000))

    def test_a_bot_goes_round_what_it_sees_only_late(self):
        run = self.play(self.walker(5000, 3000), seconds=20, scene=FIELD + """
  - at: [4000, 3000]
    obstacle: {shape: rectangle, half_width: 50, half_height: 800}
    net: {cull_distance: 200}""")
        self.assertEqual([stop[0] for stop in self.stops(run)], ["arrived"])

    def test_a_bot_forgets_the_walls_of_the_last_scene(self):
        self.write("open.yaml", FIELD)
        self.write("walled.map", "type octile\nheight 3\nwidth 3\nmap\n" + ".@.\n" * 3)
        self.write("next.lua", """return {begin_play = function(self) self:after(4, "go") end,
            go = function() world.act("change_scene", {scene = "open.yaml"}) end}""")
        run = self.play(self.walker(5000, 3000), seconds=14, scene=FIELD.replace(
            "size: [6000, 6000]", "map: {file: walled.map, cell: 2000}") + "  - {script: next.lua}")
        self.assertEqual([stop[0] for stop in self.stops(run)], ["blocked", "arrived"])


class ErrorTest(ScriptTest):
    def test_a_script_that_does_not_load_ends_the_run_before_it_starts(self):
        for script, message in {
            "local a = 1\nlocal b = = 2": "bot.lua:2: unexpected symbol",
            "\nprint(“hi”)": "bot.lua:2: unexpected symbol near '<\\226>'; this line has typo",
            "\n\nerror('no')": "bot.lua:3: no",
            "local a\nreturn {tik = print}\n\n": "bot.lua:2: a bot's script must end by returning",
            "": "bot.lua:1: a bot's script must end",
            "return {tick = print, start = 1}": "bot.lua:1: start and finish must be functions",
            "\nwhile true do end": "bot.lua:2: it ran more than 1000000 instructions",
            "\nio.open('x')": "bot.lua:2: attempt to index a nil value (global 'io')",
            "--\n\0": "bot.lua:2:1: this has zero bytes",
        }.items():
            self.write("bot.lua", script)
            for command in (["drover", "simulate", "--duration", 1, "--bot-script"],
                            ["drover", "serve", "--port", 0, "--bot-script"],
                            ["drover-bots", "127.0.0.1:9", "--script"]):
                with self.subTest(script=script, command=command):
                    run = self.run_program(*command, "bot.lua", status=2)
                    self.assertIn(message, run.stderr)
                    self.assertEqual(run.stdout, "")

    def test_a_script_is_read_however_it_was_saved(self):
        text = "#!/usr/bin/env lua\r\nreturn\u00a0{tick = function(bot)\r\nbot:check('é') end}"
        for encoding in ("utf-8-sig", "utf-16"):
            (self.folder / "bot.lua").write_bytes(text.encode(encoding))
            self.assertIn('bot.lua:3: the check "é" failed', self.play(None, status=99).stderr)

    def test_an_error_is_a_failed_check_each_time_and_is_logged_once(self):
        for code, message in {
            "local x = nil + 1": "attempt to perform arithmetic",
            "bot.position()": "called with a colon",
            "bot:herder().kind()": "called with a colon",
            "bot:steer(0/0, 1)": "must be a finite number",
            "bot:go_to(nil)": "an actor, or an x and a y",
            "bot:actors {knid = 'sheep'}": 'did you mean "kind"?',
            "bot:actors {has = 'flok'}": 'did you mean "flock"?',
            "bot:actors {within = 'far'}": '"within" must be a number',
            "bot:call('a', {})": "a number, a boolean or text",
            "bot:call('a', 1, 2, 3, 4, 5, 6, 7, 8, 9)": "at most 8 arguments",
            "bot:chat('\\xff')": "1 to 256 bytes of UTF-8",
            "bot:check(('x'):rep(65), true)": "1 to 64 bytes of UTF-8",
            "for i = 1, 9 do bot:bark() end": "at most 8 calls",
            "for i = 1, 17 do bot:start_span(i) bot:end_span(i) end": "at most 16 different names",
        }.items():
            with self.subTest(code=code):
                run = self.play(f"return {{tick = function(bot)\n{code}\nend}}", "--bots", 2,
                                status=99)
                [error] = run.json()["script_errors"]
                self.assertEqual((error["line"], error["count"], run.json()["checks_failed"]),
                                 (2, 58, 58))
                self.assertIn(message, error["message"])
                self.assertEqual(len(run.stderr.splitlines()), 1)

    def test_a_runaway_stops_that_bot_alone(self):
        for code, message in {
            "while true do pcall(function() while true do end end) end": "1000000 instructions",
            "while true do bot:go_to(math.random(6000), 1) end": "1000000 instructions",
            "for i = 1, 100 do bot[#bot + 1] = ('x'):rep(60000) .. i end": "too much memory",
        }.items():
            with self.subTest(code=code):
                report = self.play(f"""return {{tick = function(bot)
                    if bot:number() == 1 then {code} else bot:check("fine", true) end end}}""",
                                   "--bots", 2, status=99).json()
                self.assertEqual((report["checks_passed"], report["checks_failed"]), (29, 1))
                self.assertIn(message, report["script_errors"][0]["message"])

    def test_prints_and_names_of_checks_are_bounded(self):
        run = self.play("""return {tick = function(bot)
            for i = 1, 100 do print(i) bot:check(i, true) end end}""", seconds=2)
        self.assertAlmostEqual(len(self.prints(run)), 100 + 2 * 10, delta=2)
        self.assertEqual((len(run.json()["checks"]), run.json()["checks_passed"]), (64, 5900))


class AnnotationsTest(ScriptTest):
    def test_they_and_the_manual_have_what_the_code_has(self):
        self.run_program("drover", "new", ".")
        text = (self.folder / "bot.d.lua").read_text()
        manual = (harness.SOURCE / "docs/bot-scripts.md").read_text()
        sources = {path.stem: path.read_text()
                   for path in (harness.SOURCE / "common/bot_script").glob("*.c")}
        for owner, name in (("Bot", "bot"), ("SeenActor", "actor")):
            methods = re.findall(rf'\{{"(\w+)", {name}_\w+\}}', "".join(sources.values()))
            self.assertCountEqual(re.findall(rf"^function {owner}:(\w+)", text, re.M), methods)
            self.assertEqual(set(re.findall(rf"`{name}:(\w+)\(", manual)), set(methods))

        def fields(name):
            return annotated_fields(text, name)

        def texts(start, end):
            part = sources["api_seeing"].split(start)[1].split(end)[0]
            return set(re.findall(r'lua, (?:-2, )?"(\w+)"', part))

        keys = re.search(r"KEYS\[\] = \{(.*?)\}", sources["api_seeing"])[1]
        self.assertEqual(fields("BotFilter"), set(re.findall(r'"(\w+)"', keys)))
        self.assertEqual(fields("BotStanding"), texts("void set_team", "void push_texts"))
        self.assertEqual(fields("BotWidget") - {"text", "counter", "bar", "table", "menu"},
                         texts("void push_widget", "bot_api_find_widget"))
        self.assertEqual(fields("BotScript"),
                         set(re.findall(r'module, "(\w+)"', sources["bot_script"])))


if __name__ == "__main__":
    harness.main()
