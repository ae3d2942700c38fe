"""The limits of a game's controls, widgets, storage, includes and bots, each met and passed."""

import harness
from limits_case import WORLD, LimitsCase, repeated
from media import png


class SceneLimitsTest(LimitsCase):
    def test_controls(self):
        self.assert_limit(8, r"yard.yaml:2:\d+: error: there are 9 buttons, past the limit of 8",
                          buttons=lambda n: self.scene(
                              f"controls: {{buttons: [{repeated('{name: b#}', n)}]}}"))
        self.assert_limit(16, r'yard.yaml:2:\d+: error: "hurdles".* 16',
                          hurdles=lambda n: self.scene(f"controls: {{hurdles: {n}}}"))
        self.assert_limit(64, r"yard.yaml:2:\d+: error: .*limit of 64", name=lambda n: self.scene(
            f"controls: {{buttons: [{{name: {'b' * n}}}]}}"))

    def test_tags_that_a_flock_heeds(self):
        def heeding(key):
            return lambda n: self.actor(
                f"tags: [{repeated('t#', n)}], flock: {{{key}: [{repeated('t#', n)}]}}")

        self.assert_limit(8, r"yard.yaml:2:\d+: error: .* 8", fears=heeding("fears"),
                          follows=heeding("follows"))
        self.assert_limit(8, r"a.lua:1:.* 8", script=lambda n: self.script(
            f"local tags = {{}} for i = 1, {n} do tags[i] = 't' .. i end "
            "world.spawn({flock = {fears = tags}}, 9, 9)"))

    def test_includes(self):
        for i in range(17):
            self.write(f"part{i}.yaml", "actors: [{}]")
        self.assert_limit(16, r"yard.yaml:2:\d+: error: .* 17 files, past the limit of 16",
                          files=lambda n: self.scene(f"include: [{repeated('part#.yaml', n)}]"))
        self.write("ring.yaml", "include: ring.yaml")
        self.assertRegex(self.scene("include: ring.yaml"), r"ring.yaml:1:\d+: error: .*include")

    def test_frames_of_a_look(self):
        def frames(count):
            (self.folder / "fox.png").write_bytes(png(count, 1))
            return self.scene(f"looks: {{fox: {{image: fox.png, frames: {count}}}}}")

        self.assert_limit(64, r'yard.yaml:2:\d+: error: "frames".* 64', frames=frames)


class ScriptLimitsTest(LimitsCase):
    def road(self, statements):
        """In the statements, N is the number, and `list` has that many names."""
        return lambda n: self.script(
            f"local N, list = {n}, {{}} for i = 1, math.min(N, 99) do list[i] = 'n' .. i end "
            + statements)

    def test_widgets(self):
        self.assert_limit(16, "a.lua:1:.*the world has 16 widgets", shared=self.road(
            "for _, id in ipairs(list) do world.show(id, 1) end"))
        self.assert_limit(16, "a.lua:1:.*at most 16 rows", rows=self.road(
            "for i = 1, N do list[i] = {i} end world.show('a', {table = list, columns = {'A'}})"))
        self.assert_limit(4, "a.lua:1:.*at most 4 (cells|headings)",
                          cells=self.road("world.show('a', {table = {list}})"),
                          headings=self.road("world.show('a', {table = {}, columns = list})"))
        self.assert_limit(12, "a.lua:1:.*at most 12 options",
                          options=self.road("world.show('a', {menu = list})"))
        self.assert_limit(64, "a.lua:1:.*at most 64 bytes",
                          id=self.road("world.show(('x'):rep(N), 1)"),
                          option=self.road("world.show('a', {menu = {('x'):rep(N)}})"))

    def test_a_players_own_widgets_are_besides_everyones(self):
        def own(count):
            self.write("a.lua", f"""return {{join = function(self, herder)
                for i = 1, 16 do world.show("all" .. i, i) end
                for i = 1, {count} do herder:show("own" .. i, i) end end}}""")
            self.write("yard.yaml", WORLD + "actors: [{script: a.lua}]")
            return self.drover("simulate", "yard.yaml", "--duration", 0.2, "--threads", 1,
                               "--bots", 1)

        self.assert_limit(16, "a.lua:3:.*this player has 16 widgets", own=own)

    def test_runaways_that_one_call_sets_off(self):
        self.write("loop.lua", "return {begin_play = function() while true do end end}")

        def set_off(count):
            return self.script(f"for _ = 1, {count} do world.spawn{{kind = 'loop'}} end "
                               "for _ = 1, 999 do end print('went on')",
                               "kinds: {loop: {script: loop.lua}}")

        self.assertIn("went on", set_off(4))
        said = set_off(5)
        self.assertRegex(said, "a.lua:1:.*more than 4 of the scripts")
        self.assertNotIn("went on", said)

    def test_text_that_counts_each_time_that_it_is_kept(self):
        """900,000 copies of 41 bytes, with 40 more for each, come to 70 MiB."""
        def keep(size):
            self.write("a.lua", f"return {{begin_play = function(self) local s = ('x'):rep({size}) "
                                "for i = 1, 150000 do self[i] = s end end}")
            return self.scene(f"actors: [{repeated('{script: a.lua}', 6)}]", seconds=1.1)

        self.assert_limit(40, "all scripts share 64 MiB", text=keep)

    def test_luas_own_memory(self):
        """All this happens before the first count of what scripts keep, which is a second in."""
        def filling(table, mebibytes):
            return (f"local s, t = ('x'):rep(65536), {table} "
                    f"for i = 1, {mebibytes} * 16 do t[i] = s:sub(1) end ")

        def in_turn(first, second):
            self.write("a.lua", "return {begin_play = function(self) self:after(0.1, 'first') "
                                "self:after(0.2, 'second') end,\n"
                                f"first = function(self) {first} end,\n"
                                f"second = function(self) {second} end}}")
            return self.scene("actors: [{script: a.lua}]", seconds=0.3)

        self.assert_limit(127, "a.lua:1:.*keeps too much memory.*switched off",
                          between_calls=lambda n: in_turn(filling("self", n), ""))
        self.assert_limit(
            191, "a.lua:3:.*needs too much memory.*switched off",
            in_a_call=lambda n: in_turn("", filling("{}", n)),
            with_what_is_kept=lambda n: in_turn(filling("self", 127), filling("{}", n - 127)))

    def test_the_radius_of_a_path(self):
        self.assert_limit(10000, "a.lua:1:.*0 to 10,000",
                          radius=self.road("world.path_length(1, 1, 9, 9, N)"))

    def test_problems_that_are_listed_for_each_script(self):
        self.write("yard.yaml", WORLD + "actors: [{script: a.lua}, {script: b.lua}]")
        for mistake in 'world.tagged("t#")', 'world.show("w#", {txet = ""})':
            for count in 99, 100, 101:
                with self.subTest(mistake, count=count):
                    mistakes = repeated(mistake, count, " ")
                    for name in "a.lua", "b.lua":
                        self.write(name, f"return {{use = function() {mistakes} end}}")
                    said = self.drover("check", "yard.yaml")
                    self.assertEqual([said.count("a.lua:1:"), said.count("b.lua:1:")],
                                     [min(count, 100)] * 2)

    def test_storage(self):
        self.assert_limit(512, "a.lua:1:.*at most 512 bytes",
                          set=self.road("storage.set(('k'):rep(N), 1)"),
                          add=self.road("storage.add(('k'):rep(N), 1)"),
                          top=self.road("storage.top(('k'):rep(N))"))
        self.assert_limit(32768, "a.lua:1:.*at most 32 KiB",
                          text=self.road("storage.set('k', ('x'):rep(N))"))
        self.assert_limit(32, "a.lua:1:.*nest 32", tables=self.road(
            "local t = 1 for _ = 1, N do t = {t} end storage.set('k', t) storage.get('k')"))
        self.assert_limit(100, "a.lua:1:.*0 to 100", top=self.road(
            "for i = 1, N do storage.set('k' .. i, i) end assert(#storage.top('k', N) == N)"))

    def test_sizes_inside_a_stored_table(self):
        """Each table is filled up to N bytes with a text. It takes 2 itself, and keys count too."""
        def stored(entries, size):
            return self.road(f"local t = {{}} {entries} t.z = ('x'):rep(N - {size} - 2 - 4 - 3) "
                             "storage.set('k', t) assert(storage.get('k').z == t.z)")

        self.assert_limit(
            32768, "a.lua:1:.*at most 32 KiB",
            text=stored("", 0),
            integers=stored("for i = 1, 1800 do t[i] = i end", 1800 * (9 + 9)),
            fractions=stored("for i = 1, 1800 do t[i] = i + 0.5 end", 1800 * (9 + 9)),
            texts=stored("for i = 1000, 2999 do t['k' .. i] = 'ab' end", 2000 * (8 + 5)),
            booleans=stored("for i = 1, 3000 do t[i] = i % 2 == 0 end", 3000 * (9 + 1)),
            tables=stored("for i = 1, 2900 do t[i] = {} end", 2900 * (9 + 2)))


class BotLimitsTest(LimitsCase):
    def play(self, statements, bots=1):
        self.write("bot.lua", "return {tick = function(bot) if not done then done = true "
                              f"{statements} end end}}")
        return self.run_program("drover", "simulate", self.write("yard.yaml", WORLD), "--json",
                                "--threads", 1, "--duration", 0.2, "--bot-script", "bot.lua",
                                "--bots", bots, status=None, preexec_fn=self.cap_memory)

    def road(self, statements):
        return lambda n: self.play(f"local N = {n} {statements}").stderr

    def test_what_a_bot_sends_and_names(self):
        self.assert_limit(8, "bot.lua:1: .*at most 8 calls",
                          calls=self.road("for _ = 1, N do bot:call('use') end"),
                          lines=self.road("for _ = 1, N do bot:chat('a') end"))
        self.assert_limit(256, "bot.lua:1: .*256 bytes", line=self.road("bot:chat(('x'):rep(N))"))
        self.assert_limit(64, "bot.lua:1: .*64 bytes",
                          check=self.road("bot:check(('x'):rep(N), true)"),
                          span=self.road("bot:start_span(('x'):rep(N))"))
        self.assert_limit(16, "bot.lua:1: .*at most 16 different names",
                          spans=self.road("for i = 1, N do bot:start_span('s' .. i) end"))

    def test_a_report_lists_so_many_and_counts_them_all(self):
        for count in 64, 65:
            report = self.play(f"for i = 1, {count} do bot:check('c' .. i, true) end").json()
            self.assertEqual((len(report["checks"]), report["checks_passed"]), (64, count))
        for count in 16, 17:
            report = self.play(repeated("if bot:number() % 17 == # then error('no') end", 17, "\n"),
                               bots=count).json()
            self.assertEqual((len(report["script_errors"]), report["checks_failed"]), (16, count))

    def test_memory_that_bots_share(self):
        """Each bot keeps a MiB, in 16 strings that differ."""
        def keep(bots):
            return self.play("kept = {} for i = 1, 16 do "
                             "kept[i] = ('x'):rep(65000) .. i .. bot:number() end", bots).stderr

        self.assertEqual(keep(62), "")
        self.assertRegex(keep(72), "bot.lua:1: .*memory")


if __name__ == "__main__":
    harness.main()
