"""`drover schema` takes the scenes that drover takes, and faults the mistakes that it faults."""

import json
import re

import jsonschema
import yaml

import harness
from pages import BLOCK, PAGES

WORLD = "world: {size: [5000, 5000]}\n"


def actor(keys):
    return WORLD + "actors: [{name: post, control_point: {}}, {%s}]" % keys


def task(action):
    return actor("trigger: {radius: 9, tasks: [%s]}" % action)


SOUND = [
    WORLD + "kinds: {fold: {pen: {half_width: 9}}}\nactors: [{kind: fold, pen: {half_height: 9}}]",
    WORLD + "controls: {bark: 'off', hurdles: false, buttons: [{name: 12, key: 1}]}\ngame:",
    actor("color: '#abc', flock: {neighbor_radius: 9}, tags: one"),
    actor("flock: , route: {points: post, order: {looped: false}, begin: }"),
    actor("route: {points: [post], order: {type: steps, steps_back: 2}}"),
    task("destroy, {do: stop, component: [flock, all]}, {do: go_to, to: post, delay: 1}"),
]
MISTAKES = [
    "", "name: Farm", "world: {}", "world: {size: [5000]}", "world: {size: [0, 9]}",
    "world: {map: {cell: 9}}", "world: {size: [9, 9], map: a.tmx}", WORLD + "format: 2",
    WORLD + "actor: []", WORLD + "actors: {at: [1, 1]}", WORLD + "game: {goal: 90}",
    WORLD + "kinds: {sheep: {name: Dolly}}", WORLD + "kinds: {sheep: {flok: {}}}",
    WORLD + "sections: {east: [{at: 5}]}", WORLD + "controls: {hurdles: 99}",
    WORLD + "controls: {buttons: [{key: Q}]}", WORLD + "controls: {buttons: [{name: a, key: W}]}",
    *map(actor, [
        "at: [1, 2, 3]", "radius: big", "look: shep", "colour: '#12'", "colour: ", "hidden: maybe",
        "cruise_speed: 9", "flock: {fear: -1}", "flock: true", "tags: {a: b}", "pen: ",
        "pen: {half_width: 9}", "spawner: {count: 2}", "control_point: {max_actors: 1.5}",
        "obstacle: {shape: circle}", "obstacle: {shape: polygon, points: [1, 2, 3]}",
        "properties: {bag: [1]}", "children: [{att: [1, 1]}]", "script: {}",
        "route: {order: {bypass: all}}", "route: {order: {nearest: 3}}",
        "route: {order: {type: random, looped: true}}",
        "route: {order: {type: steps, steps_bak: 1}}"]),
    *map(task, [
        "wait", "explode", "{do: explode}", "{seconds: 1}", "{do: wait}", "{do: move}",
        "{do: say, text: a, seconds: 1}", "{do: stop, component: flok}",
        "{do: set, flock: {active: false}}", "{do: reshape, shape: square}"]),
]


def tables(schema):
    """The keys of every table that allows no others."""
    if isinstance(schema, dict) and schema.get("additionalProperties") is False:
        yield schema["properties"]
    if isinstance(schema, dict | list):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            yield from tables(inner)


class SchemaTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.schema = json.loads(self.run_program("drover", "schema").stdout)
        self.validator = jsonschema.Draft7Validator(self.schema)

    def faults(self, text):
        return [error.message for error in self.validator.iter_errors(yaml.safe_load(text))]

    def test_it_is_a_schema(self):
        jsonschema.Draft7Validator.check_schema(self.schema)

    def test_the_built_in_scenes_the_manuals_and_a_new_game_pass(self):
        self.run_program("drover", "new", ".")
        files = [*(harness.SOURCE / "scenes").rglob("*.yaml"), self.folder / "game.yaml"]
        examples = [text for page in PAGES for language, text in BLOCK.findall(page.read_text())
                    if language == "yaml" and re.search("^world:", text, re.MULTILINE)]
        self.assertGreater(min(len(files), len(examples)), 8)
        for text in [file.read_text() for file in files] + examples:
            with self.subTest(text[:200]):
                self.assertEqual(self.faults(text), [])

    def test_it_agrees_with_the_check(self):
        texts = SOUND + MISTAKES
        checks = [self.start("drover", "check", self.write(f"{number}.yaml", text))
                  for number, text in enumerate(texts)]
        for text, check in zip(texts, checks):
            with self.subTest(text):
                check.finish(0 if text in SOUND else 2)
                self.assertEqual(not self.faults(text), text in SOUND, self.faults(text))

    def test_every_key_is_described_in_sentences_and_its_default_passes(self):
        for table in tables(self.schema):
            for name, key in table.items():
                with self.subTest(name):
                    self.assertRegex(key["description"], r"^[^a-z ][^|]*\.$")
                    self.assertNotIn("](", key["description"])
                    if "default" in key:
                        self.validator.evolve(schema=key).validate(key["default"])

    def test_it_has_the_manuals_keys_and_defaults(self):
        manual = (harness.SOURCE / "docs/scenes.md").read_text()
        keys = manual[manual.index("\n## Keys"):manual.index("\n### Verbs")]
        found = {(name, json.dumps(key["default"]).strip('"') if "default" in key else "")
                 for table in tables(self.schema) for name, key in table.items()}
        listed = set(re.findall(r"^\| `(\w+)` \| (?:`(.*?)` \|)?", keys, re.MULTILINE))
        self.assertGreater(len(listed), 90)
        self.assertEqual(listed - found, set())


if __name__ == "__main__":
    harness.main()
