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


def ogg_page(start: bytes, number: int, flags: int, granule: int, packets: list[bytes]) -> bytes:
    """A page of the stream that `start` begins (RFC 3533). Its checksum is zlib's, mirrored."""
    def mirror(value: int, bits: int) -> int:
        return int(f"{value:0{bits}b}"[::-1], 2)

    head = b"OggS\0" + struct.pack("<Bq4sI", flags, granule, start[14:18], number)
    rest = bytes([len(packets), *map(len, packets)]) + b"".join(packets)
    mirrored = (head + bytes(4) + rest).translate(bytes(mirror(byte, 8) for byte in range(256)))
    return head + struct.pack("<I", mirror(zlib.crc32(mirrored, 2**32 - 1) ^ 2**32 - 1, 32)) + rest


def ogg(seconds: float, claims_seconds: float) -> bytes:
    """Silence in short blocks, after the headers of a real file."""
    start = b"OggS".join((SAMPLES / "beep.ogg").read_bytes().split(b"OggS")[:3])
    rate, frames_a_packet = int.from_bytes(start[40:44], "little"), 2 ** (start[56] & 15) // 2
    pages = int(seconds * rate / frames_a_packet / 255)
    return start + b"".join(
        ogg_page(start, 2 + i, 4 * (i == pages - 1), int(claims_seconds * rate * (i + 1) / pages),
                 [b"\0"] * 255) for i in range(pages))


def wav(frames: int = 800, rate: int = 8000, channels: int = 1) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((channels, 1, rate, 0, "NONE", ""))
        writer.writeframes(bytes(frames * channels))
    return file.getvalue()
