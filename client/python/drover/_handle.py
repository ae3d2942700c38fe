"""Owns a DroverClient, and sees that it is never freed or updated under whoever is using it.

The lock keeps other threads out. It cannot keep out a signal's handler, which runs on the very
thread that it interrupts, so uses are counted as well.
"""

import contextlib
import os
import threading
from collections.abc import Iterator
from ctypes import sizeof

from . import _native
from ._native import library


class Handle:
    def __init__(self, address: bytes | None, options: _native.Options) -> None:
        self.lock = threading.RLock()
        self._options = options  # which own the callbacks
        self._process = os.getpid()
        self._uses = 0
        self._is_closed = False
        self._pointer: int | None = library.drover_connect(address, options, sizeof(options))

    @contextlib.contextmanager
    def use(self, alone: bool = False) -> Iterator[int]:
        with self.lock:
            self._uses += 1
            try:
                if self._is_closed or self._pointer is None:
                    raise ValueError("the client is closed")
                if alone and self._uses > 1:
                    raise RuntimeError("a signal's handler cannot update a client that is in use")
                yield self._pointer
            finally:
                self._uses -= 1
                self._free_if_due()

    def close(self) -> None:
        if os.getpid() == self._process:  # a forked child must not say its parent's goodbye
            with self.lock:
                self._is_closed = True
                self._free_if_due()

    def _free_if_due(self) -> None:
        if self._is_closed and self._uses == 0:
            pointer, self._pointer = self._pointer, None
            library.drover_close(pointer)
