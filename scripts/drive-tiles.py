#!/usr/bin/env python3
"""Draws the campaign's two tilesets, as scenes/drive/art/{ground,props}.png.

It needs rsvg-convert and pngquant, which makes the files small enough to reach a phone at once.

ground.png has 64 px tiles, 16 to a row. Each terrain is a row, in which a tile's column says which
of its corners the terrain covers: 1 north-west, 2 north-east, 4 south-east and 8 south-west.
props.png has 192 px tiles, 6 to a row, for trees and the like that overhang their cell.
"""

import math
import random
import subprocess
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "scenes/drive/art"
GRASS = "#86bb5c"

# Each shape runs past its tile, so that only the edge that crosses the tile gets a stroke.
CORNER = "M32-30V0C32 11 11 32 0 32H-30V-30Z"
SHAPES = {0b0001: CORNER, 0b0011: "M-30-30H94V32H64C52 32 52 35 44 35S28 29 20 29 10 32 0 32H-30Z",
          0b0101: CORNER + "M32 94V64C32 53 53 32 64 32H94V94Z", 0b1111: "M-30-30H94V94H-30Z",
          0b1110: "M32-30V0C32 11 11 32 0 32H-30V94H94V-30Z"}
# The fill, and then strokes from the widest in.
TERRAINS = [("#4f9fd0", [("#79ab54", 30), ("#dfd29c", 22), ("#a5dcea", 10), ("#6db7de", 2)]),
            ("#d2b985", [("#9dbd68", 12), ("#c2aa76", 4)]),
            ("#33603a", [("#74a953", 28), ("#568c47", 12)]),
            ("#93c566", [("#8cc061", 14)])]


def disc(x, y, radius, colour, more=""):
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{colour}" {more}/>'


def box(x, y, width, height, colour, more=""):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}" {more}/>'


def line(path, colour, width):
    return (f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
            'stroke-linecap="round"/>')


def scatter(count, draw):
    return "".join(draw(random.uniform(10, 54), random.uniform(10, 54)) for _ in range(count))


def terrain(corners, fill, strokes):
    for turns in range(4):
        shape = SHAPES.get((corners >> turns | corners << 4 - turns) & 15)
        if shape:
            layers = [line(shape, *stroke) for stroke in strokes]
            layers.append(f'<path d="{shape}" fill="{fill}"/>')
            return f'<g transform="rotate({90 * turns} 32 32)">{"".join(layers)}</g>'
    return ""


def tuft(x, y):
    return line(f"M{x - 4} {y - 4}l2 5M{x} {y - 6}v7M{x + 4} {y - 4}l-2 5", "#70a64c", 1.6)


def flowers(colour):
    return scatter(4, lambda x, y: "".join(
        disc(x + 2.6 * math.cos(i * 1.257), y + 2.6 * math.sin(i * 1.257), 1.9, colour)
        for i in range(5)) + disc(x, y, 1.5, "#f2b53c"))


def ground():
    tiles = [terrain(corners, *kind) for kind in TERRAINS for corners in range(16)]
    tar = box(0, 0, 64, 64, "#696d75") + scatter(7, lambda x, y: disc(x, y, 1, "#777b83"))
    kerb = box(48, 0, 16, 64, "#c9c5b6") + box(46, 0, 3, 64, "#74a953")
    kerb += line("M49 0H64M49 32H64", "#b0ac9e", 1.5)
    return tiles + [
        box(0, 0, 64, 64, GRASS), scatter(1, tuft), scatter(3, tuft),
        flowers("#fffdf2"), flowers("#ffe066"), flowers("#e9a3c9"),
        scatter(4, lambda x, y: disc(x, y, random.uniform(1.5, 3), "#b59c6a")),
        scatter(2, lambda x, y: line(f"M{x - 8} {y}q4-3 8 0t8 0", "#86c6e6", 2)),
        scatter(2, lambda x, y: disc(x, y, 7, "#4f9a58") + disc(x + 2, y - 1, 2.5, "#fbd9ea")),
        tar, tar + box(30, 14, 4, 36, "#ece9dc"), kerb,
        f'<g transform="rotate(180 32 32)">{kerb}</g>',
        tar + box(6, 0, 20, 64, "#ece9dc") + box(38, 0, 20, 64, "#ece9dc"),
        tar + box(0, 27, 64, 10, "#ece9dc")]


def tree(radius, dark, middle, light, fruit=None):
    x, y = 96 + random.uniform(-14, 14), 96 + random.uniform(-14, 14)
    picture = disc(x + 7, y + 10, radius + 3, "#12301c", 'opacity=".3"')
    for colour, share, shift in (dark, 1, 0), (middle, .82, -4), (light, .48, -11):
        size = radius * share
        picture += disc(x + shift, y + shift, size * .75, colour)
        for i in range(9):
            angle = i * .7 + random.uniform(-.2, .2)
            picture += disc(x + shift + size * .68 * math.cos(angle),
                            y + shift + size * .68 * math.sin(angle),
                            size * random.uniform(.28, .38), colour)
    for i in range(9 if fruit else 0):
        out = radius * .27 * math.sqrt(i + .5)
        picture += disc(x + out * math.cos(i * 2.4), y + out * math.sin(i * 2.4), 3.6, fruit)
    return picture


def pine(radius):
    def star(x, y, size, colour, more=""):
        points = (f"{x + size * (1, .72)[i % 2] * math.cos(i * math.pi / 11):.1f},"
                  f"{y + size * (1, .72)[i % 2] * math.sin(i * math.pi / 11):.1f}"
                  for i in range(22))
        return f'<polygon points="{" ".join(points)}" fill="{colour}" {more}/>'
    x, y = 96 + random.uniform(-14, 14), 96 + random.uniform(-14, 14)
    greens = "#24523c", "#2f6848", "#3f7f55", "#5c9b66"
    return star(x + 7, y + 10, radius, "#12301c", 'opacity=".3"') + "".join(
        star(x - 2 * i, y - 2 * i, radius * (1 - .24 * i), greens[i]) for i in range(4))


def house(lit, shaded, ridge):
    slates = "".join(f"M12 {y}H176" for y in range(48, 150, 12))
    return (box(18, 48, 168, 116, "#12301c", 'opacity=".3" rx="6"') + box(10, 36, 168, 60, lit)
            + box(10, 96, 168, 58, shaded) + f'<g opacity=".15">{line(slates, "#000", 1.5)}</g>'
            + line("M11 96H177", ridge, 6) + box(134, 56, 22, 22, "#c9bfa8")
            + box(139, 61, 12, 12, "#4a4038"))


def stall(colour):
    return (box(36, 62, 132, 88, "#12301c", 'opacity=".3" rx="6"') + "".join(
        box(30 + 22 * i, 50, 22, 76, stripe) + disc(41 + 22 * i, 126, 11, stripe)
        for i, stripe in enumerate([colour, "#fbf7ec"] * 3))
        + box(30, 50, 132, 34, "#000", 'opacity=".1"'))


def props():
    oak, lime = ("#2f6b39", "#428545", "#5fa254"), ("#3f7d3a", "#5a9c45", "#7fba58")
    den = "".join(disc(96 + 44 * math.cos(a), 96 + 36 * math.sin(a), 24, "#7d8184") +
                  disc(92 + 44 * math.cos(a), 91 + 36 * math.sin(a), 17, "#a3a6a6")
                  for a in (2.7, 0.4, 3.6, 5.8, 4.7))
    hay = disc(101, 103, 48, "#12301c", 'opacity=".3"') + disc(96, 96, 46, "#d9b24c") + "".join(
        disc(95, 95, r, "#e9c862", 'stroke="#c49a3a" stroke-width="2"') for r in (38, 27, 16, 6))
    return [tree(66, *oak), tree(56, *oak), tree(62, *lime), tree(52, *lime), pine(68), pine(56),
            tree(58, "#a8642c", "#cc8636", "#e6ab4c"), tree(50, *lime, "#e0402e"), tree(28, *lime),
            tree(26, *oak, "#f6d7e6"), disc(96, 104, 40, "#1d1a1a") + den, hay,
            house("#c8694c", "#a5523c", "#7f3d2e"), house("#7f8ea0", "#647284", "#4c5867"),
            stall("#d9534a"), stall("#3f7fc9"), stall("#e6a02e")]


def write(name, tiles, side, columns):
    cells = "".join(f'<svg x="{i % columns * side}" y="{i // columns * side}" width="{side}" '
                    f'height="{side}">{tile}</svg>' for i, tile in enumerate(tiles))
    sheet = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{columns * side}" '
             f'height="{math.ceil(len(tiles) / columns) * side}">{cells}</svg>')
    picture = subprocess.check_output(["rsvg-convert"], input=sheet.encode())
    picture = subprocess.check_output(["pngquant", "--nofs", "128", "-"], input=picture)
    (FOLDER / name).write_bytes(picture)


random.seed(1)
write("ground.png", ground(), 64, 16)
write("props.png", props(), 192, 6)
