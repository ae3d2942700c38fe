"""Pictures and sounds for tests, written from their formats' specifications."""

import io
import random
import struct
import wave
import zlib

import harness

# Files as editors and encoders save them.
SAMPLES = harness.SOURCE / "tests/fuzz/corpus/files"


def chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(width: int = 4, height: int = 4, claims: tuple[int, int] | None = None, size: int = 0,
        seed: int = 0) -> bytes:
    """Black, at one bit a pixel. A private chunk of noise brings it up to `size`."""
    start = (b"\x89PNG\r\n\x1a\n"
             + chunk(b"IHDR", struct.pack(">IIBBBBB", *(claims or (width, height)), 1, 0, 0, 0, 0))
             + chunk(b"IDAT", zlib.compress(bytes(height * (1 + (width + 7) // 8)))))
    noise = random.Random(seed).randbytes(max(8, size - len(start) - 24))
    return start + chunk(b"noIs", noise) + chunk(b"IEND", b"")


def svg(inside: str = "", attributes: str = 'viewBox="0 0 10 10"', before: str = "") -> bytes:
    """What is inside is on the second line of the element."""
    return (f'{before}<svg xmlns="http://www.w3.org/2000/svg" {attributes}'
            f' xmlns:xlink="http://www.w3.org/1999/xlink">\n{inside}</svg>').encode()


def wav(frames: int = 800, rate: int = 8000, channels: int = 1) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((channels, 1, rate, 0, "NONE", ""))
        writer.writeframes(bytes(frames * channels))
    return file.getvalue()
