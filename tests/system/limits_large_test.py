"""The limits of docs/limits.md that take seconds to reach. The caps on memory hold what an actor, a
corner or a byte of a scene may cost."""

# Labels: long

import base64
import zlib

import harness
from limits_case import MIB, WORLD, LimitsCase, repeated, tmx

ACTORS = 2000000


class LargeLimitsTest(LimitsCase):
    cap_bytes = 1024 * MIB

    def test_a_full_world_refuses_one_more_by_any_road(self):
        self.write("a.lua", "return {one = function() world.spawn{} end}")
        complaints = self.scene(f"""
kinds: {{a: }}
sections: {{s: [{{}}]}}
actors:
  - {{spawner: {{kind: a, count: {ACTORS - 3}}}}}
  - name: me
    script: a.lua
    spawner: {{kind: a, at_start: false}}
    trigger:
      after: 0.04
      tasks:
        - {{do: spawn, actors: me}}
        - {{do: spawn, actors: me}}
        - {{do: load, section: s}}
        - {{do: call, actors: me, function: one}}
""", 0.04)
        self.assertEqual(complaints.count("a world can hold at most 2000000 actors"), 3, complaints)

    def test_listed_actors_in_the_largest_file(self):
        self.cap_bytes = 4096 * MIB
        actors = WORLD + "actors:\n" + repeated("- {at: [9, 9]}", ACTORS, "\n")
        self.assertEqual(self.file("a.yaml", (actors + "\n#").ljust(64 * MIB)), "")
        self.assertIn("limit of 2000000 actors",
                      self.file("a.yaml", WORLD + f"actors: [{repeated('{}', ACTORS + 1)}]"))

    def test_spawners_that_multiply_make_only_so_many_a_tick(self):
        self.write("a.lua", "return {begin_play = function(self) self:act('spawn') end}")
        self.write("a.yaml", WORLD + "actors: [{kind: cell}]\nkinds:\n"
                   "  cell: {script: a.lua, spawner: {kind: cell, count: 2, at_start: false}}\n")
        counts = [self.run_program("drover", "simulate", "a.yaml", "--duration", ticks / 30,
                                   "--json", preexec_fn=self.cap_memory).json()["actors"]
                  for ticks in (0, 1)]
        # Before the count begins, the placed one makes one or both of its own.
        self.assertIn(counts[0], (50002, 50003))
        self.assertEqual(counts[1] - counts[0], 50000)

    def test_a_maps_tiles(self):
        def layers(count):
            data = base64.b64encode(zlib.compress(bytes(4 * MIB))).decode()
            whole = ('<layer width="1024" height="1024">'
                     f'<data encoding="base64" compression="zlib">{data}</data></layer>')
            one = '<layer width="1" height="1"><data encoding="csv">0</data></layer>'
            return self.file("a.tmx", tmx(whole * (count // MIB) + one * (count % MIB)))
        self.assert_limit(64 * MIB, "limit of 67108864", tiled=layers)

    def test_a_maps_corners(self):
        def chessboard(squares):
            rows = ["@." * 1000, ".@" * 1000] * 1000
            rows.append(("@." * (squares - 2000000)).ljust(2000, "."))
            return self.file("a.map", "height 2001\nwidth 2000\nmap\n" + "\n".join(rows))

        def objects(count):
            self.write("a.tx", "<template><object><polyline "
                               f'points="{repeated("0,0", 1000, " ")}"/></object></template>')
            one = '<object template="a.tx"/>'
            return self.file("a.tmx", tmx(f"<objectgroup>{one * count}</objectgroup>"))
        self.assert_limit(2000000, "limit of 8000000 corners", walls=chessboard)
        self.assert_limit(8000, "limit of 8000000 corners", objects=objects)

    def test_keys_in_storage(self):
        """Each of 100 actors stores 5,000 as it begins, and as many in its first tick."""
        self.write("a.lua", """local function store(self)
              for i = 1, self.rounds ~= 2 and 5000 or 0 do
                self.count = (self.count or 0) + 1
                storage.set(self:name() .. "/" .. self.count, 1)
              end
              self.rounds = self.rounds and 2 or 1
            end
            return {begin_play = store, tick = store}""")
        self.write("last.lua", """return {begin_play = function(self) self:after(0.1, "add") end,
            add = function() storage.set("a0/1", 2) print("replaced")
                             storage.set("more", 1) end}""")
        said = self.scene(f"actors: [{repeated('{name: a#, script: a.lua}', 100)}, "
                          "{script: last.lua}]", seconds=0.2)
        self.assertNotIn("a.lua", said)
        self.assertRegex(said, "replaced.*last.lua:3:.*at most 1000000 keys")

    def test_actions_that_wait(self):
        def delayed(count, text):
            self.write("a.lua", f"""return {{tick = function(self)
                for i = 1, 4096 do
                  self.n = (self.n or 0) + 1
                  if self.n > {count} then return end
                  world.act('say', {{text = {text}, delay = 99}})
                end
              end}}""")
            return self.scene("actors: [{script: a.lua}]", 9)
        self.cap_bytes = 2048 * MIB
        self.assert_limit(1 << 20, "more than 1048576 lists", alike=lambda n: delayed(n, "'a'"))
        self.assert_limit(1 << 19, "more than 524288 different",
                          different=lambda n: delayed(n, "self.n"))


if __name__ == "__main__":
    harness.main()
