"""Seeded Tiled maps that use every way of showing a picture, for comparing with Tiled's own.

    painted_maps.py FOLDER SEED

writes one, and prints its path, Tiled's picture of it and where the two line up, as JSON.
"""

import base64
import gzip
import json
import os
import random
import struct
import subprocess
import sys
import zlib
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image

TILE = 8
CHUNK = 16
# Tiled's picture has room for the layer that is moved furthest, so an empty one is moved this far.
MARGIN = 40
GROUND = (0x20, 0x30, 0x4A)
# Objects are whole multiples of these, so that no pixel lies just between two of a tile's.
SIDES = [4, 8, 12, 24]
ORDERS = ["right-down", "right-up", "left-down", "left-up"]
ALIGNMENTS = ["unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft",
              "bottom", "bottomright"]
ENCODINGS = ["csv", "", "zlib", "gzip", "xml"]

Model = dict[str, Any]


class PaintedMap(NamedTuple):
    """Lengths are the map's pixels."""
    path: Path
    origin: tuple[int, int]  # where the world starts in Tiled's picture
    size: tuple[int, int]  # of the part to compare
    world_size: tuple[int, int]
    background: tuple[int, ...]


def write_blocks(path: Path, width: int, height: int, rng: random.Random, block: int = 4,
                 keyed: bool = False) -> None:
    """Squares of chance colours, so that any shift, flip or turn shows. Some are clear,
    and some half clear."""
    def colour() -> tuple[int, ...]:
        if rng.random() < 0.2:
            return (255, 0, 255, 255) if keyed else (0, 0, 0, 0)
        red, green, blue = rng.randbytes(3)
        return red, green, blue, 128 if red % 4 == 0 else 255
    small = Image.new("RGBA", (-(-width // block), -(-height // block)))
    small.putdata([colour() for _ in range(small.width * small.height)])
    large = small.resize((small.width * block, small.height * block), Image.NEAREST)
    path.parent.mkdir(parents=True, exist_ok=True)
    large.crop((0, 0, width, height)).convert("RGB" if keyed else "RGBA").save(path)


def make_tilesets(folder: Path, rng: random.Random) -> list[Model]:
    """Each has six tiles: plain, spaced, with a transparent colour, large, and a collection."""
    tilesets = []
    shapes = [(TILE, TILE, 0, 0), (TILE, TILE, 3, 2), (TILE, TILE, 0, 1), (12, 24, 1, 0)]
    for i, (width, height, margin, spacing) in enumerate(shapes):
        size = 2 * margin + 3 * width + 2 * spacing, 2 * margin + 2 * height + spacing
        write_blocks(folder / f"art/set{i}.png", *size, rng, keyed=i == 2)
        tilesets.append({"tilewidth": width, "tileheight": height, "margin": margin,
                         "spacing": spacing, "columns": 3, "image": f"art/set{i}.png",
                         "imagewidth": size[0], "imageheight": size[1]})
    tilesets[1]["tiles"] = [{"id": 0, "animation": [{"tileid": 4, "duration": 100},
                                                    {"tileid": 0, "duration": 100}]}]
    tilesets[2]["transparentcolor"] = "#ff00ff"
    tiles = [{"id": i, "image": f"art/tile{i}.png", "imagewidth": rng.choice(SIDES),
              "imageheight": rng.choice(SIDES)} for i in range(6)]
    for tile in tiles:
        write_blocks(folder / tile["image"], tile["imagewidth"], tile["imageheight"], rng)
    tilesets.append({"tilewidth": 24, "tileheight": 24, "columns": 0, "tiles": tiles})
    for i, tileset in enumerate(tilesets):
        tileset.update(name=f"set{i}", firstgid=1 + 6 * i, tilecount=6,
                       objectalignment=rng.choice(ALIGNMENTS))
        if i >= 3:
            tileset["tileoffset"] = {"x": rng.randint(-5, 5), "y": rng.randint(-5, 5)}
    return tilesets


def encode(gids: list[int], encoding: str) -> Model:
    if encoding in ("csv", "xml"):
        return {"data": gids}
    raw = struct.pack(f"<{len(gids)}I", *gids)
    packed = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}[encoding](raw)
    return {"data": base64.b64encode(packed).decode()}


def tile_layer(rng: random.Random, areas: list[Model], share: float, last_gid: int) -> Model:
    encoding = rng.choice(ENCODINGS)
    layer: Model = {"type": "tilelayer", "width": 2 * CHUNK, "height": CHUNK}
    layer.update({"encoding": "csv", "as_elements": encoding == "xml"}
                 if encoding in ("csv", "xml") else {"encoding": "base64", "compression": encoding})
    parts = [area | encode([rng.randint(1, last_gid) | rng.randrange(8) << 29
                            if rng.random() < share else 0
                            for _ in range(area["width"] * area["height"])], encoding)
             for area in areas]
    return layer | ({"chunks": parts} if len(parts) > 1 else parts[0])


def object_layer(rng: random.Random, left: int, top: int) -> Model:
    objects = [{"gid": rng.randint(1, 30) | rng.randrange(4) << 30,
                "x": left + rng.randrange(2 * CHUNK * TILE), "y": top + rng.randrange(CHUNK * TILE),
                "width": rng.choice([24, 48]), "height": rng.choice([24, 48]),
                "rotation": rng.choice([0, 0, 90, 180, rng.randint(-180, 180)]),
                "visible": rng.random() > 0.15} for _ in range(8)]
    return {"type": "objectgroup", "draworder": rng.choice(["topdown", "index"]),
            "objects": objects}


def image_layer(folder: Path, rng: random.Random, name: str) -> Model:
    write_blocks(folder / name, rng.randrange(20, 60, 4), rng.randrange(12, 30, 4), rng)
    return {"type": "imagelayer", "image": name, "repeatx": rng.random() < 0.5,
            "repeaty": rng.random() < 0.5}


def dress(rng: random.Random, layer: Model) -> Model:
    """Its offset is never negative, so an infinite map starts at its first chunk."""
    layer.update(name="layer", visible=rng.random() > 0.1, opacity=rng.choice([1, 1, 0.8, 0.5]))
    if rng.random() < 0.5:
        layer.update(offsetx=rng.randrange(13), offsety=rng.randrange(13))
    if rng.random() < 0.3:
        layer["tintcolor"] = "#" + bytes(rng.randrange(120, 256) for _ in range(3)).hex()
    return layer


def add_element(parent: Element, tag: str, model: Model) -> Element:
    """The same model as XML."""
    children = {"tilesets": "tileset", "tiles": "tile", "objects": "object"}
    own = ("type", "image", "imagewidth", "imageheight", "transparentcolor", "data", "encoding",
           "compression", "as_elements")
    element = SubElement(parent, tag, {
        key: str(int(value) if isinstance(value, bool) else value)
        for key, value in model.items() if key not in own and not isinstance(value, (list, dict))})
    if "tileoffset" in model:
        add_element(element, "tileoffset", model["tileoffset"])
    if "image" in model:
        names = {"image": "source", "imagewidth": "width", "imageheight": "height",
                 "transparentcolor": "trans"}
        SubElement(element, "image", {name: str(model[key]).lstrip("#")
                                      for key, name in names.items() if key in model})
    if "animation" in model:
        animation = SubElement(element, "animation")
        for frame in model["animation"]:
            add_element(animation, "frame", frame)
    for key, child in children.items():
        for item in model.get(key, []):
            add_element(element, child, item)
    for layer in model.get("layers", []):
        add_element(element, layer["type"].replace("tilelayer", "layer"), layer)
    if "encoding" in model:
        add_data(element, model)
    return element


def add_data(layer: Element, model: Model) -> None:
    keys = [] if model.get("as_elements") else ["encoding", "compression"]
    data = SubElement(layer, "data", {key: model[key] for key in keys if model.get(key)})
    for part in model.get("chunks", [model]):
        holder = data if part is model else add_element(data, "chunk", part)
        if model.get("as_elements"):
            holder.extend(Element("tile", gid=str(gid)) for gid in part["data"])
        else:
            is_text = isinstance(part["data"], str)
            holder.text = part["data"] if is_text else ",".join(map(str, part["data"]))


def write_map(folder: Path, seed: int) -> PaintedMap:
    rng = random.Random(seed)
    is_infinite, is_json = seed % 3 == 2, seed % 2 == 1
    left, top = (-CHUNK, -CHUNK) if is_infinite else (0, 0)
    areas = ([{"x": left + x, "y": top, "width": CHUNK, "height": CHUNK} for x in (CHUNK, 0)]
             if is_infinite else [{"width": 2 * CHUNK, "height": CHUNK}])
    layers = [tile_layer(rng, areas, 0.1, 30), tile_layer(rng, areas, 0.15, 24),
              *(object_layer(rng, left * TILE, top * TILE) for _ in range(2)),
              image_layer(folder, rng, "art/one.png"), image_layer(folder, rng, "art/two.png")]
    rng.shuffle(layers)
    for layer in layers:
        dress(rng, layer)
    inner = dress(rng, {"type": "group", "layers": layers[2:4]})
    outer = dress(rng, {"type": "group", "layers": [layers[1], inner]})
    model = {
        "type": "map", "version": "1.8", "orientation": "orthogonal", "infinite": is_infinite,
        "renderorder": ORDERS[seed // 2 % 4], "width": 2 * CHUNK, "height": CHUNK,
        "tilewidth": TILE, "tileheight": TILE, "tilesets": make_tilesets(folder, rng),
        "layers": [tile_layer(rng, areas, 0.9, 18) | {"name": "floor", "visible": True},
                   layers[0], outer, *layers[4:],
                   {"type": "objectgroup", "objects": [], "offsetx": -MARGIN, "offsety": -MARGIN}]}
    background = tuple(rng.randbytes(3)) if seed % 4 == 0 else GROUND
    if background != GROUND:
        model["backgroundcolor"] = "#" + bytes(background).hex()
    (folder / "map.tmj").write_text(json.dumps(model))
    (folder / "map.tmx").write_bytes(tostring(add_element(Element(""), "map", model)))
    path = folder / ("map.tmj" if is_json else "map.tmx")

    def furthest(layer: Model, key: str) -> int:
        """How far it moves any tiles, or less than 0 if it has none."""
        inside = [furthest(child, key) for child in layer.get("layers", [])]
        return layer.get(key, 0) + max(inside, default=0 if "encoding" in layer else -1000)
    size = 2 * CHUNK * TILE, CHUNK * TILE
    spare = [-(-furthest(model, key) // TILE) * TILE * is_infinite
             for key in ("offsetx", "offsety")]
    return PaintedMap(path, (MARGIN, MARGIN), size,
                      (size[0] + spare[0], size[1] + spare[1]), background)


def rasterize(path: Path, picture: Path, background: tuple[int, ...]) -> Image.Image:
    """Tiled's own picture of a map, over a colour. It is saved too. It is made from the
    XML twin, since Tiled 1.8 does not repeat an image layer that it reads from JSON."""
    subprocess.run(["tmxrasterizer", "--no-smoothing", path.with_suffix(".tmx"), picture],
                   check=True, capture_output=True, env=os.environ | {
                       "QT_QPA_PLATFORM": "offscreen", "XDG_RUNTIME_DIR": str(picture.parent)})
    with Image.open(picture) as drawn:
        whole = Image.alpha_composite(Image.new("RGBA", drawn.size, background),
                                      drawn.convert("RGBA")).convert("RGB")
    whole.save(picture)
    return whole


if __name__ == "__main__":
    made = write_map(Path(sys.argv[1]), int(sys.argv[2]))
    rasterize(made.path, made.path.with_name("tiled.png"), made.background)
    print(json.dumps(made._asdict() | {"picture": made.path.with_name("tiled.png")}, default=str))
