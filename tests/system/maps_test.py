"""Generated maps, each drawn in two ways that must give the same paths."""

import json
import math
import random

from harness import SystemTest, main

SIDE = 8
CELLS = [(x, y) for y in range(SIDE) for x in range(SIDE)]
FLAG = '<properties><property name="{}" type="bool" value="{}"/></properties>'
SHAPES = "<objectgroup>{}</objectgroup>"
HALVES = '<object width="4" height="10"/><object x="4" width="6" height="10"/>'
WALL_TILES = [FLAG.format("collides", "true"), FLAG.format("Solid", "true"),
              SHAPES.format('<object width="10" height="10"/>'), SHAPES.format(HALVES),
              FLAG.format("solid", "true") + SHAPES.format("<object><point/></object>")]
FREE_TILES = ["", FLAG.format("collides", "false"), FLAG.format("wet", "true"),
              SHAPES.format("<object><point/></object>"), SHAPES.format("")]
TILES = "".join(f'<tile id="{i}">{tile}</tile>' for i, tile in enumerate(WALL_TILES + FREE_TILES))


def tmx(inside, tiles=TILES):
    return (f'<map width="{SIDE}" height="{SIDE}" tilewidth="10" tileheight="10">'
            f'<tileset firstgid="1" tilewidth="10" tileheight="10">{tiles}</tileset>{inside}</map>')


def layer(name, gids):
    return (f'<layer name="{name}" width="{SIDE}" height="{SIDE}"><data encoding="csv">'
            + ",".join(str(gids.get(cell, 0)) for cell in CELLS) + "</data></layer>")


def grid(walls):
    rows = ("".join(".@"[(x, y) in walls] for x in range(SIDE)) for y in range(SIDE))
    return f"type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n" + "\n".join(rows)


def grow_outline(rng):
    """Cells, and one walk round them. It has seams wherever two meet that did not grow together."""
    cells, walk = {(3, 3)}, [(3, 3), (4, 3), (4, 4), (3, 4)]
    while len(cells) < 24:
        i = rng.randrange(len(walk))
        (ax, ay), (bx, by) = walk[i - 1], walk[i]
        corners = [(ax + by - ay, ay + ax - bx), (bx + by - ay, by + ax - bx)]
        cell = min(corners + [(ax, ay), (bx, by)])
        if cell not in cells and 0 < min(cell) and max(cell) < SIDE - 1:
            cells.add(cell)
            walk[i:i] = corners
    return cells, walk


class MapsTest(SystemTest):
    def ask(self, name, text, queries, *flags, status=0):
        self.write(name, text)
        with open(self.write("queries", queries)) as file:
            return self.run_program("drover", "path", name, *flags, stdin=file, status=status)

    def lengths(self, *arguments):
        return [json.loads(line)["length"] for line in self.ask(*arguments).stdout.splitlines()]

    def assert_same_paths(self, rng, walls, name, text, *flags):
        queries = "".join("{} {} {} {}\n".format(*(100 * n + 50 for n in start + goal))
                          for start, goal in zip(rng.sample(CELLS, 40), rng.sample(CELLS, 40)))
        expected = self.lengths("twin.map", grid(walls), queries, *flags)
        self.assertTrue(any(expected))
        for found, length in zip(self.lengths(name, text, queries, *flags), expected, strict=True):
            self.assertEqual(found is None, length is None)
            self.assertAlmostEqual(found or 0, length or 0, delta=1)

    def test_marked_tiles_are_walls_on_any_layer_unless_the_scene_lists_layers(self):
        for seed in range(8):
            rng = random.Random(seed)

            def gid(is_wall):
                return rng.randint(1, 5) + 5 * (not is_wall) + (rng.randrange(8) << 29)

            ground, trees, placed, painted = (set(rng.sample(CELLS, 4)) for _ in range(4))
            objects = "".join(f'<object gid="{gid((x, y) in placed) & 0xDFFFFFFF}" x="{10 * x}" '
                              f'y="{10 * y + 10}"/>' for x, y in CELLS)
            text = tmx(layer("Ground", {cell: gid(cell in ground) for cell in CELLS})
                       + "<group>" + layer("Trees", {cell: gid(True) for cell in trees})
                       + f"</group><objectgroup>{objects}</objectgroup>"
                       + layer("Walls", {cell: gid(False) for cell in painted}))
            with self.subTest(seed):
                self.assert_same_paths(rng, ground | trees | placed | painted, "a.tmx", text)
                self.assert_same_paths(rng, trees, "a.yaml",
                                       "world: {map: {file: a.tmx, solid: [Trees]}}")
                self.assert_same_paths(rng, set(), "a.yaml",
                                       "world: {map: {file: a.tmx, solid: []}}")

    def test_a_bad_collision_shape_is_an_error_only_on_a_solid_layer(self):
        tiles = '<tile id="0">{}</tile>'.format(
            SHAPES.format('<object><polygon points="0,0 9,9 9,0 0,9"/></object>'))
        run = self.ask("a.tmx", tmx(layer("Ground", {(1, 1): 1}), tiles), "")
        self.assertIn("warning: this collision shape is left out: the polygon crosses", run.stderr)
        run = self.ask("a.tmx", tmx(layer("Walls", {(1, 1): 1}), tiles), "", status=2)
        self.assertIn("error: the polygon crosses", run.stderr)

    def test_a_polygon_that_touches_itself_blocks_what_its_cells_do(self):
        for seed in range(16):
            rng = random.Random(seed)
            cells, walk = grow_outline(rng)
            self.assertLess(len(set(walk)), len(walk))
            # Drawn turned one way, on an object that is turned back.
            degrees = rng.choice([0, rng.uniform(0, 360)])
            turn = complex(math.cos(math.radians(degrees)), -math.sin(math.radians(degrees)))
            points = [10 * complex(*corner) * turn for corner in walk[::rng.choice([1, -1])]]
            listed = " ".join(f"{point.real:.6f},{point.imag:.6f}" for point in points)
            text = tmx(f'<objectgroup name="Walls"><object type="{rng.choice(["", "obstacle"])}" '
                       f'rotation="{degrees}"><polygon points="{listed}"/></object></objectgroup>')
            for radius in 0, 30:
                with self.subTest(seed=seed, radius=radius):
                    self.assert_same_paths(rng, cells, "a.tmx", text, "--radius", radius)

    def test_a_ring_keeps_a_flock_in_its_hole(self):
        ring = [[0, 0], [3000, 0], [3000, 3000], [0, 3000], [0, 0],
                [1000, 1000], [1000, 2000], [2000, 2000], [2000, 1000], [1000, 1000]]
        self.write("a.yaml", f"""
world: {{size: [5000, 5000]}}
kinds: {{sheep: {{flock: {{cruise_speed: 600, foresight: 0}}}}}}
actors:
  - {{at: [1000, 1000], obstacle: {{shape: polygon, points: {ring}}}}}
  - {{at: [2500, 2500], spawner: {{kind: sheep, count: 20, spread: 400}}}}
""")
        spots = [(line["x"], line["y"]) for line in self.simulate("a.yaml", "--duration", 20)
                 if line.get("event") == "state" and line.get("kind") == "sheep"]
        self.assertLess(min(map(min, spots)), 2060)
        self.assertGreater(min(map(min, spots)), 2049)
        self.assertLess(max(map(max, spots)), 2951)

    def test_a_scenario_asks_from_the_middle_of_one_cell_to_that_of_another(self):
        for seed, gap in enumerate(["\t", " ", ",", ";", "\t", " "]):
            rng = random.Random(seed)
            self.write("a.map", grid(rng.sample(CELLS, 12)))
            cell = rng.choice([100, 37.5, 800])
            scene = f"world: {{map: {{file: a.map, cell: {cell}}}}}"
            ends = [rng.choice(CELLS) + rng.choice(CELLS) for _ in range(20)]
            plain = "".join("{} {} {} {}\n".format(*((n + 0.5) * cell for n in row))
                            for row in ends)
            name = rng.choice(["a.map", "maps/level 2 b.map"])
            rows = "".join(gap.join(map(str, [i // 10, name, SIDE, SIDE, *row, 1.41421356])) + "\n"
                           for i, row in enumerate(ends))
            expected = self.ask("a.yaml", scene, plain).stdout
            self.assertEqual(len(expected.splitlines()), 20)
            self.assertEqual(self.ask("a.yaml", scene, rows).stdout, expected)
            self.assertEqual(self.ask("a.yaml", scene, f"version 1\n{rows}version 1.0\n{rows}")
                             .stdout, 2 * expected)

    def test_a_scenario_that_does_not_fit_is_refused(self):
        for row, cause in [("0 a.map 9 8 0 0 1 1 1.4", "for a map of 9 by 8 cells.* has 8 by 8"),
                           ("0 a.map 8 8 0 0 1 1", "a row of a Moving AI scenario is"),
                           ("0 a.map 8 8 0.5 0 1 1 1", "whole numbers")]:
            run = self.ask("a.map", grid([]), f"version 1\n{row}\n", status=2)
            self.assertRegex(run.stderr, "line 2: .*" + cause)
        run = self.ask("a.yaml", "world: {size: [800, 800]}", "0 a.map 8 8 0 0 1 1 1", status=2)
        self.assertIn("has no map", run.stderr)


if __name__ == "__main__":
    main()
