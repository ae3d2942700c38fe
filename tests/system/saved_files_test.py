"""Files as people really save them give the same world as clean ones, or a message that says why
not. path_test.py does the same for queries."""

import re
import unicodedata

import harness

SCENE = """\
# Près du moulin
world:
  map: {file: cartes/été.tmx, cell: 400}
kinds:
  bélier:
    radius: 40.5
    flock: {cruise_speed: 200}
actors:
  - name: no
    at: [900, 500]
    heading: -45
    spawner: {kind: bélier, count: 5, spread: 200}
  - {name: "vieux chêne", at: [300, 700], control_point: {}, script: mes scripts/chêne.lua}
  - {name: puits, at: [1300, 700], control_point: {}, properties: {Dette: -2.5, note: café}}
  - {at: [700, 700], radius: 40.5, route: {points: [vieux chêne, puits], order: {type: zélé}}}
  - {at: [1400, 100], obstacle: {shape: circle, radius: 60}}
"""
FILES = {
    "pré.yaml": SCENE,
    "mes scripts/chêne.lua": """\
return {
  begin_play = function(self)
    self:set("mot", "forêt" .. [[un
deux]])
    self:set("signe", -1)
    if self:name() then world.spawn { at = { 9, 9 }, script = "mes scripts/chêne.lua" } end
  end,
}
""",
    "orders/zélé.lua": """\
return {
  next = function(self, route)
    route.actor:set("pas", "côté")
    return 2
  end,
}
""",
    "cartes/été.tmx": """\
<?xml version="1.0" encoding="UTF-8"?>
<map width="4" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="pièces/mur.tsx"/>
 <tileset firstgid="2" source="pièces/haie.tsj"/>
 <layer name="Walls" width="4" height="2"><data encoding="csv">
1,2,0,0,
0,0,0,0
</data></layer>
 <objectgroup>
  <object name="étable" template="pièces/enclos.tx" x="40" y="-1.5"/>
 </objectgroup>
</map>
""",
    "cartes/pièces/mur.tsx": """\
<?xml version="1.0" encoding="UTF-8"?>
<tileset name="pierré" tilewidth="16" tileheight="16">
 <tile id="0"><objectgroup><object x="0" y="0" width="8.5" height="8"/></objectgroup></tile>
</tileset>
""",
    "cartes/pièces/haie.tsj": """\
{"type": "tileset", "name": "aubépine", "tilewidth": 16, "tileheight": 16,
 "tiles": [{"id": 0, "objectgroup": {"objects": [{"x": -1, "y": 0, "width": 5, "height": 8}]}}]}
""",
    "cartes/pièces/enclos.tx": """\
<template>
 <object type="pen" width="8" height="8">
  <properties><property name="properties.note" value="fermé"/></properties>
 </object>
</template>
""",
}
GRID = {"grille.map": "type octile\nheight 3\nwidth 4\nmap\n..@.\n.T..\n....\n"}
JSON_MAP = {"carte.tmj": """\
{"type": "map", "width": 4, "height": 2, "tilewidth": 16, "tileheight": 16,
 "tilesets": [{"firstgid": 1}],
 "layers": [
  {"type": "tilelayer", "name": "Walls", "width": 4, "height": 2, "data": [0,0,1,0,0,1,0,0]},
  {"type": "objectgroup", "objects": [{"name": "fossé", "type": "control_point", "x": -1}]}]}
"""}


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def replace(old, new):
    return lambda text: text.replace(old, new)


def substitute(pattern, new):
    return lambda text: re.sub(pattern, new, text, flags=re.MULTILINE)


def outside_text(new_space):
    """Changes the spaces of all but quoted text, and the name that must match some."""
    return substitute(r'("[^"\n]*")|(?<=\[)(vieux chêne)| ',
                      lambda found: found[1] or (f'"{found[2]}"' if found[2] else new_space))


# Each is done to every file at once.
WAYS_TO_SAVE = {
    "CRLF": replace("\n", "\r\n"),
    "lone CR": replace("\n", "\r"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "accents apart": decomposed,
    "blank lines round it": lambda text: "\n \n" + text + "\n\t\n  \n\n",
    "no last line break": str.rstrip,
    "Ctrl-Z": lambda text: text + "\x1a",
    "no-break spaces": outside_text("\u00a0"),
    "spaces of no width": outside_text(" \u200b"),
    "minus signs": substitute(r'(?<=[ "])-(?=\d)', "\u2212"),
    "dashes": substitute(r'(?<=[ "])-', "\u2013"),
    "tabs": substitute("^ +", lambda found: "\t" * ((len(found[0]) + 1) // 2)),
}

# Each is done to the one file.
WAYS_TO_WRITE = [
    ("pré.yaml", replace("cartes/", ".\\cartes\\")),
    ("pré.yaml", replace("cartes/été.tmx", "Cartes/ÉTÉ.TMX")),
    ("pré.yaml", replace("circle", "CIRCLE")),
    ("pré.yaml", substitute(r"\b(?!note)[a-z_]+:", lambda key: key[0].upper())),
    ("pré.yaml", replace("name: no", "name: 'no'")),
    ("pré.yaml", replace('"vieux chêne"', "\u201cvieux chêne\u201d")),
    ("pré.yaml", replace("- ", "-\t")),
    ("pré.yaml", replace(": [", ":\t[")),
    ("pré.yaml", replace("\n", "\t\n\t# a note\n")),
    ("pré.yaml", lambda text: "%YAML 1.1\n---\n" + text + "...\n"),
    ("pré.yaml", lambda text: text.replace("radius: 40.5\n", "<<: &wide {radius: 40.5}\n")
                                  .replace("radius: 40.5,", "<<: *wide,")),
    ("mes scripts/chêne.lua", lambda text: "#!/usr/bin/env lua\n" + text),
    ("cartes/été.tmx", replace("pièces/", "pièces\\")),
    ("cartes/été.tmx", replace("Walls", "WALLS")),
    ("carte.tmj", replace("1,0,0]", "1.0,0,0]")),
    ("grille.map", str.upper),
    ("grille.map", replace("@", "\u2588")),
    *(("grille.map", substitute(r"(?<=[.@T])(?=[.@T])| |(?<=\d)$", gap)) for gap in ",;\t "),
]

# Each is done to the files' names, and not to what refers to them.
WAYS_TO_NAME = {
    "accents apart": decomposed,
    "capitals": lambda name: name.upper().replace("ZÉLÉ", "zélé"),
    ".yml": replace(".yaml", ".yml"),
}

UNCLEAR = [
    ("pré.yaml", "40.5\n", "40,5\n", "pré.yaml:6:13: error: the number 40,5 has a comma"),
    ("pré.yaml", "[900, 500]", "[1,5, 2]", "pré.yaml:10:9: error: .* decimals with a point"),
    ("pré.yaml", "[900, 500]", "[1,5;2,5]", "pré.yaml:10:9: error: .* decimals with a point"),
    ("pré.yaml", "[900, 500]", "[900; 500]", "pré.yaml:10:9: error: .* put a comma between"),
    ("pré.yaml", "-2.5", "-2,5", "pré.yaml:14:75: error: the number -2,5 has a comma"),
    ("pré.yaml", "    heading", "\theading", "pré.yaml:11:1: error: .* spaces or with tabs"),
    ("pré.yaml", "    heading", "    At: [1, 1]\n    heading", 'pré.yaml:11:5: error: .* "At"'),
    ("pré.yaml", "cartes/été.tmx", '"cartes\\été.tmx"', "pré.yaml:3:22: error: .* path with /"),
    ("pré.yaml", "cartes/été.tmx", '"cartes\\farm.tmx"', "pré.yaml:3:15: error: .* path with /"),
    ("pré.yaml", "name: no", "name: \u201ca: b\u201d", "pré.yaml:9:13: error: .* typographic"),
    ("pré.yaml", "moulin", "\0", "pré.yaml:1:11: error: .* not text"),
    ("mes scripts/chêne.lua", '"mot"', "\u201cmot\u201d", "chêne.lua:3:1: error: .* typographic"),
    ("cartes/été.tmx", '"40"', "\u201d40\u201d", r"été.tmx:10:\d+: error: .* typographic"),
    ("cartes/été.tmx", "-1.5", "-1,5", "été.tmx:10:3: error: .* a point and no comma"),
    ("carte.tmj", '"Walls"', "\u201cWalls\u201d", r"carte.tmj:4:\d+: error: .* typographic"),
    ("carte.tmj", "[0,0,", '["0",0,', "carte.tmj:4:3: error: .* tiles' numbers"),
    ("grille.map", "....", "\u2026.", "grille.map:7:1: error: this row has 2 tiles"),
]


class SavedFilesTest(harness.SystemTest):
    def save(self, files):
        """Saves the files in a new folder, and returns the path of the first."""
        folder = self.folder / f"dossier n° {len(list(self.folder.iterdir()))}"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder / next(iter(files))

    def outcome(self, files):
        """The world's hash, and a picture of its walls, which the hash leaves out."""
        scene = self.save(files)
        run = self.run_program("drover", "simulate", scene, "--duration", 0.2, "--json")
        self.run_program("drover", "path", scene, "--svg", "walls.svg")
        return run.json()["hash"], (self.folder / "walls.svg").read_text()

    def test_however_they_are_saved_the_world_is_the_same(self):
        for files in FILES, GRID, JSON_MAP:
            clean = self.outcome(files)
            for way, change in WAYS_TO_SAVE.items():
                with self.subTest(way, scene=next(iter(files))):
                    saved = {name: change(text) for name, text in files.items()}
                    self.assertEqual(self.outcome(saved), clean)

    def test_however_they_are_written_the_world_is_the_same(self):
        for files in FILES, GRID, JSON_MAP:
            clean = self.outcome(files)
            for name, change in WAYS_TO_WRITE:
                if name in files:
                    with self.subTest(text := change(files[name])):
                        self.assertNotEqual(text, files[name])
                        self.assertEqual(self.outcome({**files, name: text}), clean)

    def test_however_they_are_named_the_world_is_the_same_and_replays(self):
        clean = self.outcome(FILES)
        for way, change in WAYS_TO_NAME.items():
            with self.subTest(way):
                files = {change(name): text for name, text in FILES.items()}
                self.assertEqual(self.outcome(files), clean)
                self.run_program("drover", "simulate", self.save(files), "--duration", 0.2,
                                 "--record", way)
                self.assertEqual(self.run_program("drover", "replay", way, "--json").json()["hash"],
                                 clean[0])

    def test_what_is_unclear_is_refused_with_its_place_and_cause(self):
        for name, old, new, message in UNCLEAR:
            files = next(files for files in (FILES, GRID, JSON_MAP) if name in files)
            with self.subTest(new):
                scene = self.save({**files, name: files[name].replace(old, new, 1)})
                self.assertRegex(self.run_program("drover", "check", scene, status=2).stderr,
                                 message)

    def test_quoted_text_keeps_its_look_alikes(self):
        text = "pp.\u00a03 \u20135 \u22121\u200b"
        escaped = "".join(f"\\u{{{ord(letter):x}}}" for letter in text)
        scene = """\
world: {map: a.tmx} # it's a comment
actors:
  - script: a.lua
    properties:
      bare: it's, 'tis
      double: &a "TEXT"
      single: 'TEXT'
      curly: \u201cTEXT\u201d
      block: |-
        TEXT
      number: \u22122
"""
        script = """\
local text = "ESCAPED" -- it's a comment
return {begin_play = function(self)
  for _, key in ipairs {"double", "single", "curly", "block"} do
    assert(self:get(key) == text, key)
  end
  assert("TEXT" == text and 'TEXT' == text and [=[TEXT]=] == text)
  print("kept", self:get("number") == \u22122)
end}
"""
        keys = "".join(f'<property name="properties.{key}" value="TEXT"/>'
                       for key in ("double", "single", "curly"))
        tiled = ('<map width="9" height="9" tilewidth="1" tileheight="1"><objectgroup>'
                 f'<object type="control_point"><properties>{keys}'
                 '<property name="properties.block">TEXT</property>'
                 '<property name="properties.number" type="int" value="\u22122"/>'
                 '<property name="script" value="a.lua"/>'
                 "</properties></object></objectgroup></map>")
        files = {name: content.replace("TEXT", text).replace("ESCAPED", escaped)
                 for name, content in [("a.yaml", scene), ("a.lua", script), ("a.tmx", tiled)]}
        run = self.run_program("drover", "simulate", self.save(files), "--duration", 0.2)
        self.assertEqual(len(re.findall(r"kept\s+true", run.stdout + run.stderr)), 2, run.stderr)

    def test_a_guess_is_owned_up_to(self):
        scene = self.save({**FILES, "pré.yaml": SCENE.replace("café", "\u2018café\u2019")})
        self.assertRegex(self.run_program("drover", "check", scene).stderr,
                         r":14:\d+: warning: these typo")

    def test_a_name_that_fits_two_files_finds_neither(self):
        scene = self.save({"a.yaml": "world: {map: Grille.map}", **GRID, "GRILLE.map": ""})
        self.assertIn("No such file", self.run_program("drover", "check", scene, status=2).stderr)


if __name__ == "__main__":
    harness.main()
