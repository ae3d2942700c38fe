"""Reads the viewer's screenshots, for its tests."""

import struct
import unittest
import zlib
from pathlib import Path

from harness import BIN

Colour = tuple[int, ...]

NO_DISPLAY = {"SDL_VIDEODRIVER": "dummy"}

needs_viewer = unittest.skipUnless((BIN / "drover-view").exists(), "the viewer is not built")


def png_size(path: Path) -> tuple[int, int]:
    data = path.read_bytes()
    assert data.startswith(b"\x89PNG") and data[-8:-4] == b"IEND", f"{path} is not a whole PNG"
    return struct.unpack(">II", data[16:24])


def _predict(method: int, left: int, up: int, corner: int) -> int:
    if method < 4:
        return (0, left, up, (left + up) // 2)[method]
    return min((left, up, corner), key=lambda value: abs(left + up - corner - value))


def read_png(path: Path) -> list[list[Colour]]:
    """The rows of an 8-bit RGB file."""
    width, height = png_size(path)
    data = path.read_bytes()
    assert data[24:26] == bytes([8, 2])
    packed, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12

    raw, stride = zlib.decompress(packed), 3 * width + 1
    rows, above = [], bytearray(stride + 2)
    for y in range(height):
        method, row = raw[y * stride], bytearray(3) + raw[y * stride + 1:(y + 1) * stride]
        for i in range(3, len(row)):
            row[i] = (row[i] + _predict(method, row[i - 3], above[i], above[i - 3])) & 255
        rows.append([tuple(row[i:i + 3]) for i in range(3, len(row), 3)])
        above = row
    return rows


def hue(colour: Colour) -> str:
    """A rough name for a colour."""
    red, green, blue = colour
    if min(colour) > 190:
        return "white"
    if blue > red + 40 and blue > green:
        return "blue"
    if red > green + 80:
        return "red"
    if red > green > blue + 30:
        return "yellow"
    return "green" if green > max(red, blue) + 20 else "grey"
