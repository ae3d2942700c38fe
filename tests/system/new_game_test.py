"""`drover new` makes a game that plays, and its help for editors is true to the program."""

import json
import re
import resource
from xml.sax.saxutils import quoteattr

import harness
from pages import BLOCK, annotated_fields
from tutorial import apply_diff

WORLD = harness.SOURCE / "server/world"


def c_table(path, name):
    """The text between the braces of an array in the source."""
    return re.search(rf"\b{name}\[\w*\] = \{{(.*?)\}};", (WORLD / path).read_text(), re.DOTALL)[1]


def quoted(text):
    return re.findall(r'"(\w+)"', text)


class NewGameTest(harness.SystemTest):
    def files(self):
        return {path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*")
                if ".output-" not in str(path)}

    def test_it_passes_the_check_and_bots_win_it(self):
        made = self.run_program("drover", "new", "games/Ada's farm/")
        self.assertIn(r"drover serve 'games/Ada'\''s farm/game.yaml' --watch", made.stdout)
        scene = "games/Ada's farm/game.yaml"
        check = self.run_program("drover", "check", scene)
        self.assertEqual((check.stdout, check.stderr), (f"{scene}: ok\n", ""))
        trace = self.simulate(scene, "--bots", 2, "--duration", 180, "--every", 0)
        self.assertEqual([line for line in trace if line["event"] == "script_error"], [])
        ends = [line for line in trace if line["event"] == "round_end"]
        self.assertEqual(ends[0]["reason"], "goal")
        self.assertIn("A new best time", ends[0]["text"])

    def test_the_manuals_first_edits_fit_it(self):
        self.run_program("drover", "new", ".")
        files = {name: (self.folder / name).read_text() for name in ("game.yaml", "game.lua")}
        edited = dict(files)
        manual = (harness.SOURCE / "docs/how-to-make-a-game.md").read_text()
        for language, text in BLOCK.findall(manual):
            if language == "diff":
                apply_diff(edited, text)
        for name, text in edited.items():
            self.assertNotEqual(text, files[name])
            self.write(name, text)
        self.assertEqual(self.run_program("drover", "check", "game.yaml").stderr, "")

    def test_its_whistle_draws_sheep_once_and_then_rests(self):
        self.run_program("drover", "new", ".")
        script = self.folder / "game.lua"
        script.write_text(script.read_text().replace("\nreturn {", "\nlocal game = {") + """
            return {join = function(self, herder)
              local x, y = herder:position()
              local sheep = world.spawn {kind = "sheep", at = {x + 500, y}, velocity = {0, 0}}
              for _ = 1, 2 do game.on.press(self, herder, "whistle") end
              self:after(0.03, "report", sheep)
            end, report = function(self, sheep) print((sheep:velocity())) end}""")
        trace = self.simulate("game.yaml", "--bots", 1, "--duration", 0.2, "--every", 0)
        [speed] = [float(line["text"]) for line in trace if line["event"] == "print"]
        self.assertAlmostEqual(speed, -400, delta=100)

    def test_it_overwrites_nothing_and_then_writes_nothing(self):
        self.write("farm/game.tiled-project", "mine")
        (self.folder / "links").mkdir()
        (self.folder / "links/game.lua").symlink_to("../elsewhere")
        before = self.files()
        for folder, message in {"farm": "farm/game.tiled-project is there already",
                                "links": "links/game.lua is there already",
                                "farm/game.tiled-project": "is not a folder",
                                "": "name the folder"}.items():
            self.assertIn(message, self.run_program("drover", "new", folder, status=2).stderr)
        self.assertEqual(self.files(), before)
        self.assertEqual((self.folder / "farm/game.tiled-project").read_text(), "mine")

    def test_it_fills_a_folder_that_has_other_files(self):
        notes = self.write("notes.txt", "mine")
        self.run_program("drover", "new", ".")
        self.assertEqual(notes.read_text(), "mine")
        self.assertIn("$schema=scene.schema.json", (self.folder / "game.yaml").read_text())
        self.assertEqual((self.folder / "scene.schema.json").read_text(),
                         self.run_program("drover", "schema").stdout)

    def test_a_failure_leaves_nothing_behind(self):
        run = self.run_program("drover", "new", "a/b", status=1, preexec_fn=lambda: (
            resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))))
        self.assertIn("cannot write a/b/", run.stderr)
        self.assertEqual(self.files(), set())


class EditorTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.run_program("drover", "new", ".")
        self.schema = json.loads((self.folder / "scene.schema.json").read_text())["definitions"]
        self.actor_keys = self.schema["actor_keys"]["properties"]


class AnnotationsTest(EditorTest):
    def setUp(self):
        super().setUp()
        self.text = (self.folder / "drover.d.lua").read_text()

    def fields(self, name):
        return annotated_fields(self.text, name)

    def write_scene(self, script):
        self.write("probe.lua", script)
        return self.write("probe.yaml", "world: {size: [99, 99]}\ngame: {script: probe.lua}")

    def test_they_have_the_functions_and_libraries_that_a_script_has(self):
        scene = self.write_scene("""return {begin_play = function()
            for name, library in pairs(_G) do
              if type(library) == "table" then
                for member in pairs(library) do print(name .. "." .. member) end
              end
            end
          end}""")
        found = {line["text"] for line in self.simulate(scene, "--duration", 0.1)
                 if line["event"] == "print"}
        standard = {"coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8"}
        self.assertEqual(set(re.findall(r"^function (\w+\.\w+)", self.text, re.M)),
                         {name for name in found if name.split(".")[0] not in standard | {"_G"}})
        settings = json.loads((self.folder / ".luarc.json").read_text())
        self.assertEqual(set(settings["runtime.builtin"]),
                         standard - {name.split(".")[0] for name in found})

    def test_they_have_an_actors_methods(self):
        self.assertCountEqual(re.findall(r"^function Actor:(\w+)", self.text, re.M),
                              quoted(c_table("script/api_actor.c", "METHODS")
                                     + c_table("script/api_actor.c", "FOR_GONE_ACTORS_TOO")))

    def test_they_have_what_the_world_calls(self):
        self.assertCountEqual(self.fields("On"), quoted(c_table("script/script.c", "DEED_NAMES")))
        handlers = self.fields("Script") - {"on"}
        scene = self.write_scene("return {%s}" % ", ".join(f"{name} = 1" for name in handlers))
        faults = self.run_program("drover", "check", scene, status=2).stderr
        self.assertEqual(set(re.findall(r'"(\w+)" must be a', faults)), handlers)
        self.assertEqual(len(handlers),
                         len(quoted(c_table("lifecycle/lifecycle.c", "STEP_NAMES")))
                         + c_table("script/script.c", "AUDIENCES").count("HEARD_BY")
                         + len(quoted(c_table("script/script.c", "OTHERS"))))

    def test_they_have_a_widgets_keys(self):
        scene = self.write_scene('return {tick = function() world.show("a", {}) end}')
        faults = self.run_program("drover", "check", scene, status=2).stderr
        types = re.split(", | and ", re.search("one of the keys (.*)", faults)[1])
        self.assertEqual(self.fields("Widget") | {"color"},
                         {*types, *quoted(c_table("script/widget_keys.c", "OTHER_KEYS"))})
        self.assertCountEqual(self.fields("Option"),
                              quoted(c_table("script/widget_keys.c", "KEYS")))

    def test_they_have_every_key_and_verb_and_define_every_type(self):
        self.assertEqual(self.fields("keys.actor"), set(self.actor_keys))
        for rule in self.schema["action"]["then"]["allOf"]:
            self.assertEqual(self.fields("verbs." + rule["if"]["properties"]["do"]["const"]),
                             set(rule["then"]["properties"]) - {"do"})
        self.assertEqual(set(re.findall(r"\bdrover\.[\w.]*\w", self.text)),
                         set(re.findall(r"^---@(?:class|alias) ([\w.]+)", self.text, re.M)))


class TiledProjectTest(EditorTest):
    def setUp(self):
        super().setUp()
        project = json.loads((self.folder / "game.tiled-project").read_text())
        self.types = {type["name"]: type for type in project["propertyTypes"]}
        self.components = [name for name, key in self.actor_keys.items()
                           if "active" in key.get("properties", {})]

    def members(self, name):
        return {member["name"]: member for member in self.types[name]["members"]}

    def saved(self, member, value):
        """A member as Tiled saves it. A class's value has only the members that were set."""
        start = f'<property name="{member["name"]}" type="{member["type"]}"'
        if member["type"] != "class":
            text = value if isinstance(value, str) else json.dumps(value)
            return f"{start} value={quoteattr(text)}/>"
        return f"{start}>{self.filled(member['propertyType'], value)}</property>"

    def filled(self, form, values):
        members = self.members(form)
        saved = "".join(self.saved(members[name], value) for name, value in values.items())
        return f"<properties>{saved}</properties>"

    def write_map(self, *objects):
        return self.write("forms.tmx", """<map orientation="orthogonal" width="99" height="99"
            tilewidth="1" tileheight="1"><objectgroup name="Actors">%s</objectgroup></map>""" % (
            "".join(f'<object id="{number}" name="o{number}" type="{form}" x="{4 * number}" y="9"'
                    f' width="2" height="2">{self.filled(form, values)}</object>\n'
                    for number, (form, values) in enumerate(objects, 1))))

    def test_every_component_has_forms_with_its_keys_and_defaults(self):
        self.assertIn("vehicle", self.components)
        for name in self.components:
            keys, members = self.actor_keys[name]["properties"], self.members(f"{name} keys")
            self.assertEqual(list(members), list(keys))
            self.assertLessEqual({f"{name}.{key}" for key in keys}, set(self.members(name)))
            for key in keys.keys() - {"order", "spread"}:
                if "default" in keys[key]:
                    self.assertEqual(members[key]["value"], keys[key]["default"], key)
                else:
                    self.assertFalse(members[key]["value"], key)

    def test_every_order_and_bypass_mode_is_on_offer(self):
        orders = json.loads(self.run_program("drover", "orders", "--json").stdout)
        members = self.members("order keys")
        self.assertEqual(self.types[members["type"]["propertyType"]]["values"],
                         [order["type"] for order in orders])
        self.assertEqual(self.types[members["bypass"]["propertyType"]]["values"],
                         ["none", "targeted", "occupied", "both"])
        self.assertEqual({name: members[name]["value"] for name in members.keys() - {"type"}},
                         {name: value for order in orders
                          for name, value in order["parameters"].items()})

    def test_a_type_comes_after_those_that_it_uses(self):
        self.assertEqual([type["id"] for type in self.types.values()],
                         list(range(1, len(self.types) + 1)))
        for type in self.types.values():
            for member in type.get("members", []):
                if "propertyType" in member:
                    self.assertLess(self.types[member["propertyType"]]["id"], type["id"])

    def test_every_form_loads_with_all_of_its_members_set(self):
        self.write("forms.yaml", "world: {map: forms.tmx}\nkinds: {sheep: {flock: {}}}")
        self.write("idle.lua", "return {}")
        needed = {"spawner.kind": "sheep", "script.file": "idle.lua"}
        self.write_map(*((form, {name: needed.get(name, member["value"])
                                 for name, member in self.members(form).items()})
                         for form in self.components))
        self.assertNotIn("unused", self.run_program("drover", "check", "forms.yaml").stderr)

    def test_all_the_members_of_an_order_count(self):
        order = {"bypass": "none", "steps_back": 1, "steps_front": 2, "type": "steps"}
        forms = self.write_map(*[("control_point", {})] * 4,
                               ("route", {"route.order": order, "route.points": "[o1,o2,o3,o4]"}))
        text = forms.read_text()
        dotted = ('<property name="route.order" value="steps"/>'
                  '<property name="route.order.steps_front" value="2"/>')
        for variant in text, re.sub('<property name="route.order".*?</property>', dotted, text):
            forms.write_text(variant)
            trace = self.simulate(forms, "--duration", 20, "--every", 0)
            self.assertEqual([line["point"] for line in trace if line["event"] == "go"][:6],
                             ["o1", "o2", "o3", "o2", "o3", "o4"])


if __name__ == "__main__":
    harness.main()
