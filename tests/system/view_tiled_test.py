"""A Tiled map looks in drover-view as it does in Tiled's own tmxrasterizer."""
# Labels: heavy

import os
import random
import shutil
import unittest
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageChops

from harness import SystemTest, main
from painted_maps import GROUND, TILE, rasterize, write_blocks, write_map
from pictures import NO_DISPLAY, needs_viewer

OUTSIDE = Path(os.environ.get("DROVER_TEST_MAPS") or "/nowhere") / "tiled"


def share_unlike(ours, theirs):
    """The share of pixels that differ by more than blending's rounding does."""
    red, green, blue = ImageChops.difference(ours, theirs).split()
    counts = ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram()
    return sum(counts[9:]) / sum(counts)


def with_template(item, path):
    """tmxrasterizer 1.8 reads no templates. Those here number their tiles as their maps do."""
    if "template" in item.attrib:
        template = ElementTree.parse(path.parent / item.attrib.pop("template")).find("object")
        item.attrib = template.attrib | item.attrib
    return item


@needs_viewer
@unittest.skipUnless(shutil.which("tmxrasterizer"), "Tiled is not installed")
class ViewTiledTest(SystemTest):
    def world_picture(self, path, tile, size):
        """With a pixel for each of the map's, and room round it for the panels."""
        scene = self.write("scene.yaml", f"""
world:
  map: {{file: "{path}", cell: {tile * 10}, solid: []}}
  colour: "#{bytes(GROUND).hex()}"
""")
        self.run_program("drover", "simulate", scene, "--duration", 0.1, "--record", "a.drover")
        border = 120 + max(size) // 4
        width, height = (side + 2 * border for side in size)
        self.run_program("drover-view", "a.drover", "--screenshot", "shot.png", "--size",
                         f"{width}x{height}", "--span", height * 10, env=NO_DISPLAY)
        (self.folder / "a.drover").unlink()
        with Image.open(self.folder / "shot.png") as shot:
            return shot.crop((border, border, border + size[0], border + size[1]))

    def assert_alike(self, name, ours, theirs):
        share = share_unlike(ours, theirs)
        print(f"{name}: {share:.2%} of the pixels differ")
        if os.environ.get("DROVER_PICTURES"):
            ours.save(Path(os.environ["DROVER_PICTURES"]) / f"{name}.ours.png")
            theirs.save(Path(os.environ["DROVER_PICTURES"]) / f"{name}.tiled.png")
        self.assertLessEqual(share, 0.005)

    def test_generated_maps(self):
        for seed in range(int(os.environ.get("DROVER_LAYOUTS", 12))):
            with self.subTest(seed=seed):
                made = write_map(self.folder / f"map{seed}", seed)
                (left, top), (width, height) = made.origin, made.size
                theirs = rasterize(made.path, self.folder / "tiled.png", made.background)
                ours = self.world_picture(made.path, TILE, made.world_size)
                self.assert_alike(seed, ours.crop((0, 0, width, height)),
                                  theirs.crop((left, top, left + width, top + height)))

    @unittest.skipUnless(OUTSIDE.is_dir(), "DROVER_TEST_MAPS has no Tiled maps")
    def test_outside_maps(self):
        """An image that they lack is made up, at the size that they give for it."""
        folder = shutil.copytree(OUTSIDE, self.folder / "outside", copy_function=shutil.copyfile)
        rng = random.Random(1)
        for path in sorted(folder.rglob("*.t[ms]x")):
            for image in ElementTree.parse(path).iter("image"):
                file = (path.parent / image.get("source", "")).resolve()
                if not file.exists() and file.is_relative_to(folder.resolve()):
                    write_blocks(file, int(image.get("width", 64)), int(image.get("height", 64)),
                                 rng, block=16)
        for path in sorted(folder.rglob("*.tmx")):
            root = ElementTree.parse(path).getroot()
            with self.subTest(map=path.name):
                # Shapes that are not tiles are the editor's marks, and no part of the picture.
                for layer in root.iter("objectgroup"):
                    layer[:] = [item for item in layer if with_template(item, path).get("gid")]
                tile = int(root.get("tilewidth"))
                columns = min(int(root.get("width")), 2048 // tile)
                root.attrib.update(infinite="0", width=str(columns))
                root.attrib.pop("backgroundcolor", None)
                ElementTree.ElementTree(root).write(path)
                theirs = rasterize(path, self.folder / "tiled.png", GROUND)
                size = columns * tile, int(root.get("height")) * tile
                left, top = (-min(0, *(int(layer.get(key, 0)) for layer in root))
                             for key in ("offsetx", "offsety"))
                self.assert_alike(path.stem, self.world_picture(path, tile, size),
                                  theirs.crop((left, top, left + size[0], top + size[1])))


if __name__ == "__main__":
    main()
