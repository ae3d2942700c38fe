"""`drover check`, on real files, and on every scene that the manual shows."""

import os
import re
import shutil

import harness
from media import SAMPLES
from pages import BLOCK, PAGES

WORLD = "world: {size: [20000, 20000]}\n"
SCENE_START = re.compile(r"(#.*\n)*(format|name|seed|world|kinds|actors|sections|game):")
FILE_NAME = re.compile(r"(?:--|<!--|#) ([\w/-]+\.(?:lua|tmx|yaml))\b")


class CheckTest(harness.SystemTest):
    def check(self, scene, status):
        return self.run_program("drover", "check", scene, status=status)

    def test_every_problem_has_its_place_and_the_status_is_2(self):
        self.write("yard.yaml", WORLD + "actors:\n  - {flock: {dampng: 1}}\n  - {kind: ewe}\n")
        result = self.check("yard.yaml", 2)
        self.assertEqual(result.stdout, "")
        self.assertEqual(result.stderr.splitlines(), [
            'yard.yaml:3:14: error: unknown key "dampng"; did you mean "damping"?',
            'yard.yaml:4:12: error: unknown kind "ewe"; define it under "kinds"'])

    def test_a_warning_leaves_the_status_0(self):
        self.write("yard.yaml", WORLD + "actors: [{trigger: {radius: 1, tag: wolf}}]\n")
        self.assertIn("yard.yaml:2:37: warning:", self.check("yard.yaml", 0).stderr)

    def test_a_tag_that_a_script_looks_for_in_vain_is_a_warning(self):
        self.write("yard.yaml", WORLD + "actors: [{tags: [wolf], script: a.lua}]\n")

        def warnings(*lines):
            self.write("a.lua", "return {use = function(self, x)\n%s\nend}" % "\n".join(lines))
            return self.check("yard.yaml", 0).stderr.splitlines()

        sought = ['world.tagged("wlof")', "world.tagged 'wlof'", 'x:has_tag("wlof")',
                  'self:near(math.max(1, 2), "wlof")', 'world.near(1, 2, 3, "wlof")',
                  'self:watch(100, "wlof")', 'world.act("destroy", {tag = "wlof"})',
                  'self:act("set", {flock = {fears = {"wolf", "wlof"}}})',
                  'world.spawn {flock = {follows = "wlof"}}']
        self.assertEqual(warnings(*sought), [
            f'a.lua:{number}:{line.index("wlof")}: warning: no actor has the tag "wlof"; '
            'did you mean "wolf"?' for number, line in enumerate(sought, 2)])
        self.assertEqual(warnings(
            *(line.replace("wlof", "wolf") for line in sought), 'self:watch("neighbours")',
            'world.tagged("team" .. 1)', 'world.tagged(x .. "s")', 'world.tagged(x("a"))',
            'self.hat = {tag = "mine"}', 'world.act("destroy", {tag = "*"})',
            'world.spawn {properties = {tag = "mine"}}', '-- world.tagged("gone")'), [])
        [warning] = warnings('self:act("set", {tags = {"it"}})', 'world.tagged("it")',
                             'world.tagged("other")')
        self.assertIn('a.lua:4:14: warning: no actor has the tag "other"', warning)

    def test_a_key_overrides_a_merged_one_whatever_their_case(self):
        # Only the value that is in force is read, so a bad one shows which that is.
        for keys, status in [("<<: {Heading: bad}, heading: 20", 0),
                             ("<<: {heading: bad}, HEADING: 20", 0),
                             ("<<: [{Heading: 20}, {heading: bad}]", 0),
                             ("<<: {heading: 20}, Heading: bad", 2),
                             ("Heading: 10, heading: 20", 2),
                             ("properties: {<<: {A: [bad]}, a: 1}", 2)]:
            with self.subTest(keys):
                self.write("yard.yaml", WORLD + f"actors: [{{{keys}}}]\n")
                self.check("yard.yaml", status)

    def test_what_is_no_scene_is_named(self):
        os.mkfifo(self.folder / "pipe.yaml")
        for name, cause in [("medow", 'did you mean "meadow"'), ("gone.yaml", "No such file"),
                            (".", "a folder"), ("pipe.yaml", "not a file")]:
            with self.subTest(name):
                self.assertIn(cause, self.check(name, 2).stderr)

    def test_an_order_cannot_take_the_name_of_a_built_in_one(self):
        for name in "Random", "mine":
            self.write(f"orders/{name}.lua", "return {next = function() return 1 end}")
        self.assertEqual(self.check(self.write("yard.yaml", WORLD).name, 2).stderr,
                         'orders/Random.lua:1:1: error: "Random" is a built-in order; '
                         "rename the file\n")

    def test_a_world_has_a_size_or_a_map_and_a_grid_has_no_layers(self):
        self.write("a.map", "height 1\nwidth 1\nmap\n.\n")
        self.write("yard.yaml", "world: {size: [9, 9], map: {file: a.map, solid: Walls}}")
        self.assertRegex(self.check("yard.yaml", 2).stderr, "not both\n.* a .map has no layers")

    def test_every_scene_in_the_manual_is_right_and_runs(self):
        checked = 0
        for page in PAGES:
            blocks = BLOCK.findall(page.read_text())
            if not blocks:
                continue
            shutil.copytree(harness.SOURCE / "scenes", self.folder / page.stem)
            for name, sample in ("fox.png", "palette.png"), ("yip.ogg", "beep.ogg"):
                shutil.copy(SAMPLES / sample, self.folder / page.stem / name)
            for _, text in blocks:
                if named := FILE_NAME.match(text):
                    self.write(f"{page.stem}/{named[1]}", text)
            for language, text in blocks:
                if language != "yaml" or not SCENE_START.match(text) or "\njobs:" in text:
                    continue
                whole = text if re.search("^world:", text, re.MULTILINE) else text + WORLD
                with self.subTest(page=page.name, scene=text):
                    path = self.write(f"{page.stem}/example.yaml", whole)
                    self.assertEqual(self.check(path, 0).stderr, "")
                    self.assert_runs_as_shown(path, [text for _, text in blocks])
                checked += 1
        self.assertGreater(checked, 5)

    def assert_runs_as_shown(self, scene, blocks):
        """A script's lines that begin with --> are the first that its scene prints."""
        trace = self.simulate(scene, "--duration", "10s", "--bots", 1, "--every", 0)
        self.assertEqual([line for line in trace if line["event"] in ("script_error", "refused")],
                         [])
        shown = [line for text in blocks
                 if (named := FILE_NAME.match(text)) and named[1] in scene.read_text()
                 for line in re.findall("^--> (.*)", text, re.MULTILINE)]
        printed = [line["text"] for line in trace if line["event"] == "print"]
        self.assertEqual(printed[:len(shown)], shown)


if __name__ == "__main__":
    harness.main()
