"""Turns the library's callbacks into lists, so that none of the user's code runs inside it."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from ctypes import string_at
from typing import Any, get_args

from . import _native
from ._convert import copy, read_actor, read_property, read_value
from ._values import Call, Change, Chat, Despawn, Event, Spawn, What


class Inbox:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.outgoing: list[tuple[bytes, bool]] = []

    def subscribe(self, options: _native.Options, carried: bool) -> None:
        """The options then own the callbacks, and must outlive the client."""
        options.on_spawn = _native.OnSpawn(self._on_spawn)
        options.on_despawn = _native.OnDespawn(self._on_despawn)
        options.on_change = _native.OnChange(self._on_change)
        options.on_call = _native.OnCall(self._on_call)
        options.on_chat = _native.OnChat(self._on_chat)
        if carried:
            options.on_send = _native.OnSend(self._on_send)

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        """Raises what a callback raised, which ctypes would only print.

        That is where Ctrl-C lands if it comes during a wait, before any `try` there could begin.
        Signals reach only the main thread.
        """
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        raised: list[BaseException] = []
        usual = sys.unraisablehook

        def keep(lost: Any) -> None:
            if lost.err_msg and "ctypes callback" in lost.err_msg and \
                    threading.current_thread() is threading.main_thread():
                raised.append(lost.exc_value)
            else:
                usual(lost)

        try:
            sys.unraisablehook = keep
            yield
        finally:
            sys.unraisablehook = usual
        if raised:
            raise raised[0]

    def _on_spawn(self, handle: int, id: int, _: None) -> None:
        if actor := read_actor(handle, id):
            self.events.append(Spawn(actor))

    def _on_despawn(self, handle: int, id: int, reason: bytes, _: None) -> None:
        if actor := read_actor(handle, id):
            self.events.append(Despawn(actor, reason.decode()))

    def _on_change(self, handle: int, id: int, what: int, name: bytes | None, _: None) -> None:
        self.events.append(Change(id, get_args(What)[what], None if name is None else name.decode(),
                                  read_property(handle, id, name)))

    def _on_call(self, handle: int, id: int, name: bytes, values: Any, count: int, _: None) -> None:
        self.events.append(Call(id, name.decode(), tuple(map(read_value, values[:count]))))

    def _on_chat(self, handle: int, chat: Any, _: None) -> None:
        self.events.append(copy(Chat, chat.contents))

    def _on_send(self, handle: int, message: int, size: int, reliable: bool, _: None) -> None:
        self.outgoing.append((string_at(message, size), reliable))
