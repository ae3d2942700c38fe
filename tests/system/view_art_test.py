"""What drover-view makes of a scene's own art. Pictures have 10 cm to a pixel."""

from PIL import Image

from harness import SystemTest, main
from pictures import NO_DISPLAY, needs_viewer

RED, GREEN, BLUE, MAGENTA = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 255)
GROUND = (0x20, 0x30, 0x4A)
WORLD = 'world: {size: [4800, 3200], colour: "#20304a"%s}\n'

MAP = """<map width="12" height="8" tilewidth="8" tileheight="8">
 <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>
 <layer name="Walls" visible="0" width="12" height="8"><data encoding="csv">%s</data></layer>
 <objectgroup>
  <object name="crate" type="obstacle" gid="%d" x="24" y="32" width="8" height="8"/>
  <object type="obstacle" x="56" y="40" width="8" height="8"/>
 </objectgroup>
 <imagelayer offsetx="48" offsety="28">
  <image source="roof.png"/><properties><property name="above" value="true"/></properties>
 </imagelayer>
</map>"""


@needs_viewer
class ViewArtTest(SystemTest):
    def stripes(self, name, *colours, side=8):
        image = Image.new("RGB", (side * len(colours), side))
        for i, colour in enumerate(colours):
            image.paste(colour, (side * i, 0, side * (i + 1), side))
        image.save(self.folder / name)

    def shoot(self, source, *arguments):
        """Gives a function from a place in the world to its colour."""
        self.last_run = self.run_program(
            "drover-view", source, "--screenshot", "shot.png", "--size", "480x320", "--span", 3200,
            *arguments, env=NO_DISPLAY | {"XDG_CACHE_HOME": str(self.folder / "cache")})
        with Image.open(self.folder / "shot.png") as shot:
            picture = shot.copy()
        return lambda x, y: picture.getpixel((x // 10, y // 10))

    def record(self, scene, seconds=0.2):
        self.run_program("drover", "simulate", self.write("scene.yaml", scene), "--duration",
                         seconds, "--record", "a.drover")
        return "a.drover"

    def test_looks_are_sized_turned_and_tinted_and_a_recording_holds_them(self):
        self.stripes("fox.png", RED, MAGENTA)
        self.write("hen.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2">'
                              '<rect width="4" height="2" fill="#0f0"/></svg>')
        recording = self.record(WORLD % "" + """
looks: {fox: {image: fox.png, size: 800, tint: true}, hen: {image: hen.svg, size: 600}}
actors:
  - {at: [1500, 1600], look: fox, heading: 90, colour: "#0000ff"}
  - {at: [3000, 1600], look: hen}""")
        (self.folder / "fox.png").unlink()
        at = self.shoot(recording)
        self.assertEqual([at(1500, y) for y in (1150, 1300, 1900, 2050)],
                         [GROUND, RED, BLUE, GROUND])
        self.assertEqual([at(3270, 1720), at(3330, 1600), at(3000, 1780)], [GREEN, GROUND, GROUND])

    def test_an_svg_that_its_renderer_would_never_finish_is_left_out(self):
        root = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2">%s</svg>'
        self.write("hen.svg", root % '<rect width="4" height="2" fill="#0f0"/>')
        self.write("dashes.svg", root % '<path d="M0 1H4" stroke="red" stroke-dasharray="1e-5" '
                                        'stroke-dashoffset="0" transform="translate(9000)"/>')
        at = self.shoot(self.record(WORLD % "" + """
looks: {dashes: {image: dashes.svg, size: 600}, hen: {image: hen.svg, size: 600}}
actors: [{at: [1500, 1600], look: dashes}, {at: [3000, 1600], look: hen}]"""))
        self.assertEqual([at(1500, 1600), at(3000, 1600)], [GROUND, GREEN])
        self.assertEqual(self.last_run.stderr.count("cannot be drawn within the limits"), 1)

    def test_a_herder_wears_its_own_colour_in_a_picture_that_came_from_the_server(self):
        self.stripes("coat.png", MAGENTA)
        server = self.serve(self.write("scene.yaml", WORLD % "" + """
looks: {coat: {image: coat.png, size: 300, tint: true}}
kinds: {herder: {look: coat, colour: "#00ff00"}}
actors: [{at: [2400, 1600], player_start: {spread: 0}}]"""))
        self.assertEqual(self.shoot(server.address, "--duration", 2)(2400, 1650), GREEN)

    def test_a_smaller_flat_area_lies_on_a_larger_and_under_bodies(self):
        at = self.shoot(self.record(WORLD % "" + """
looks: {lava: {flat: true, colour: "#ff0000"}, slab: {flat: true, colour: "#00ff00"}}
actors:
  - {at: [2400, 1600], look: ball, radius: 100, colour: "#0000ff"}
  - {at: [2400, 1600], look: slab, obstacle: {shape: circle, radius: 400, solid: false}}
  - {at: [2400, 1600], look: lava, obstacle: {shape: square, half_width: 800, solid: false}}"""))
        self.assertEqual([at(x, 1600) for x in (2700, 3100, 3300)], [GREEN, RED, GROUND])
        self.assertNotEqual(at(2400, 1600), GREEN)

    def test_a_road_that_is_only_paint_is_drawn_and_turns_no_walker_aside(self):
        scene = WORLD % "" + """
looks: {tar: {flat: true, colour: "#00ff00", edge: "#ff0000"}}
actors:
  - at: [2400, 400]
    look: tar
    obstacle: {shape: fence, points: [[0, 0], [0, 2400]], thickness: 600, active: false}
  - {name: walker, at: [1800, 1600], route: {points: [goal]}}
  - {name: goal, at: [3000, 1600], control_point: {}}"""
        at = self.shoot(self.record(scene))
        self.assertEqual([at(x, 1000) for x in (2690, 2710, 2735)], [GREEN, RED, GROUND])
        steps = [line for line in self.simulate("scene.yaml", "--duration", 8)
                 if line.get("name") == "walker" and "y" in line]
        self.assertGreater(steps[-1]["x"], 2800)
        self.assertLess(max(abs(step["y"] - 1600) for step in steps), 5)

    def test_the_minimap_shows_tiles_and_flat_areas_through_a_dense_flock(self):
        self.stripes("tiles.png", RED)
        self.write("map.tmx", """<map width="12" height="8" tilewidth="8" tileheight="8">
            <imagelayer repeatx="1" repeaty="1"><image source="tiles.png"/></imagelayer></map>""")
        self.shoot(self.record("""
world: {map: {file: map.tmx, cell: 3200}}
looks: {tar: {flat: true, colour: "#00ff00"}}
kinds: {sheep: {flock: {}}}
actors:
  - {at: [32000, 12800], look: tar, trigger: {half_width: 6400, half_height: 12800, active: false}}
  - {at: [12800, 12800], spawner: {kind: sheep, count: 20000, spread: [25000, 25000]}}"""),
                   "--size", "1280x720")
        with Image.open(self.folder / "shot.png") as shot:
            field, road = (shot.crop((left, 620, left + 20, 680)).resize((1, 1), Image.BOX)
                           .getpixel((0, 0)) for left in (1125, 1225))
        self.assertEqual(road, GREEN)
        self.assertTrue(field[0] > 220 and 30 < field[1] < 170, field)

    def test_night_is_dark_but_near_lights_and_ahead_of_a_car(self):
        at = self.shoot(self.record("""
world: {size: [4800, 3200], colour: "#ffffff", night: 1}
actors:
  - {at: [1000, 1000], look: lantern}
  - {at: [1500, 2300], vehicle: {}}"""))
        near, fringe, far = (at(x, 1000)[0] for x in (1250, 1650, 2100))
        self.assertTrue(near > 220 > fringe > 40 > far, (near, fringe, far))
        self.assertTrue(at(2400, 2300)[0] > 100 > 20 > at(600, 2300)[0])

    def test_a_tile_moves_with_its_actor_under_a_roof_and_no_stone_hides_the_map(self):
        self.stripes("tiles.png", RED, GREEN)
        self.stripes("roof.png", BLUE)
        self.write("map.tmx", MAP % (",".join("01"[i == 5 * 12 + 3] for i in range(96)), 2))
        recording = self.record("""
world: {map: {file: map.tmx, cell: 400}, colour: "#20304a"}
actors: [{at: [1, 1], trigger: {after: 1, tasks: [{do: move, actors: [crate], to: [2600, 1400]}]}}]
""", seconds=2)
        at = self.shoot(recording, "--duration", 0.5)
        self.assertEqual([at(1400, 1400), at(1400, 2200), at(3000, 2200)], [GREEN, GROUND, GROUND])
        at = self.shoot(recording)
        self.assertEqual([at(1400, 1400), at(2600, 1300), at(2600, 1500)], [GROUND, GREEN, BLUE])

    def test_another_tile_shows_while_the_world_goes_on(self):
        self.stripes("tiles.png", RED, GREEN)
        self.stripes("roof.png", BLUE)
        walls = ",".join("0" * 96)
        self.write("map.tmx", MAP.replace("roof.png", "absent.png") % (walls, 9))
        server = self.serve(self.write("scene.yaml", "world: {map: {file: map.tmx, cell: 400}}"),
                            "--watch")
        self.write("map.tmx", MAP % (walls, 1))
        server.wait_until(
            lambda: self.shoot(server.address, "--spectate", "--duration", 1)(1400, 1400) == RED,
            "the tile")


if __name__ == "__main__":
    main()
