"""A second reader and writer of checkpoints and recordings, for tests that need odd ones."""

import ctypes
import hashlib
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from schemas import wire

CHECKPOINT, START, KEYFRAME, TICKS, END = range(1, 6)
MESSAGES = {CHECKPOINT: wire.Checkpoint, START: wire.RecordingStart}
BLOCK_HEADER = struct.Struct("<IIiQQ")
ZSTD = ctypes.CDLL("libzstd.so.1")


def _zstd(function: str, data: bytes, *level: int) -> bytes:
    result = ctypes.create_string_buffer(16 << 20)
    size = getattr(ZSTD, function)(result, ctypes.c_size_t(len(result)), data,
                                   ctypes.c_size_t(len(data)), *level)
    assert size >= 0
    return result[:size]


def _blocks(data: bytes) -> Iterator[tuple[int, int, int, Any]]:
    """Each block's kind, first and last tick, and message."""
    at = 16
    while at < len(data):
        kind, size, _, first, last = BLOCK_HEADER.unpack_from(data, at + 16)
        payload = _zstd("ZSTD_decompress", data[at + 44:at + 44 + size])
        at += 44 + size
        yield kind, first, last, MESSAGES.get(kind, wire.RecordedTicks).FromString(payload)


def read_checkpoint(path: Path) -> Any:
    return next(_blocks(path.read_bytes()))[3]


def read_inputs(path: Path) -> list[Any]:
    """Those of a recording, in order."""
    return [one for kind, _, _, message in _blocks(path.read_bytes()) if kind in (KEYFRAME, TICKS)
            for step in message.steps for one in step.inputs]


def rewrite(path: Path, change: Callable[[int, Any], None]) -> None:
    """Lets `change` edit each block's message, given its kind, and mends the checksums."""
    data = path.read_bytes()
    result = data[:16]
    for kind, first, last, message in _blocks(data):
        change(kind, message)
        payload = _zstd("ZSTD_compress", message.SerializeToString(), 1)
        block = BLOCK_HEADER.pack(kind, len(payload), ~len(payload), first, last) + payload
        result += hashlib.blake2b(block, digest_size=16).digest() + block
    path.write_bytes(result)


def set_format(path: Path, number: int) -> None:
    data = path.read_bytes()
    path.write_bytes(data[:8] + struct.pack("<Ii", number, ~number) + data[16:])


def flip_bit(path: Path, offset: int) -> None:
    data = bytearray(path.read_bytes())
    data[offset] ^= 2
    path.write_bytes(data)
