"""Crosses between Python's values and the library's. Nothing that it returns points into the
library's memory. A `handle` is a DroverClient that is open, and that this thread has to itself."""

import dataclasses
import itertools
import operator
from collections.abc import Iterator
from ctypes import Structure, c_char_p, c_int32, sizeof, string_at
from typing import Any, TypeVar, cast, get_args

from . import _native
from ._native import library
from ._values import (Actor, Button, Controls, File, MenuOption, Outcome, Outline, Phase, Pose,
                      Team, Value, Widget, World)

T = TypeVar("T")
S = TypeVar("S", bound=Structure)
HASH_BYTES = 32


def encode(text: str | None) -> bytes | None:
    if text is not None and "\0" in text:
        raise ValueError("a text cannot hold the character U+0000")
    return None if text is None else text.encode()


def unsigned(number: int, bits: int = 64) -> int:
    """ctypes would drop the other bits without a word."""
    if not 0 <= operator.index(number) < 1 << bits:
        raise ValueError(f"{number} is not from 0 to 2**{bits} - 1")
    return int(number)


def write_value(value: Value) -> _native.Value:
    if isinstance(value, str):
        return _native.Value(_native.TEXT, text=encode(value))
    if isinstance(value, bool):
        return _native.Value(_native.BOOLEAN, boolean=value)
    return _native.Value(_native.NUMBER, number=value)


def read_value(value: _native.Value) -> Value:
    if value.type == _native.TEXT:
        return str(value.text.decode())
    return bool(value.boolean) if value.type == _native.BOOLEAN else float(value.number)


def copy(kind: type[T], struct: Structure, **given: Any) -> T:
    """Fills the dataclass's other fields from the struct's of the same names."""
    for field in dataclasses.fields(cast(Any, kind)):
        if field.name not in given:
            value = getattr(struct, field.name)
            given[field.name] = value.decode() if isinstance(value, bytes) else value
    return kind(**given)


def get(getter: Any, kind: type[S], *arguments: Any) -> S | None:
    """Calls one of the drover_get functions that end with a struct and its size."""
    struct = kind()
    return struct if getter(*arguments, struct, sizeof(struct)) else None


def each(getter: Any, kind: type[S], *arguments: Any) -> Iterator[S]:
    """The same with each index in turn."""
    for index in itertools.count():
        if (struct := get(getter, kind, *arguments, index)) is None:
            return
        yield struct


def read_team(handle: int, index: int) -> Team:
    name, score = c_char_p(), c_int32()
    library.drover_get_team(handle, index, name, score)
    return Team((name.value or b"").decode(), score.value)


def read_world(handle: int) -> World | None:
    world = get(library.drover_get_world, _native.World, handle)
    return None if world is None else copy(
        World, world, phase=get_args(Phase)[world.phase], outcome=get_args(Outcome)[world.outcome],
        teams=tuple(read_team(handle, index) for index in range(world.team_count)))


def read_pose(pose: _native.Pose) -> Pose:
    return Pose(pose.x, pose.y, pose.vx, pose.vy, pose.heading)


def read_property(handle: int, id: int, name: bytes | None) -> Value | None:
    value = _native.Value()
    return read_value(value) if library.drover_get_property(handle, id, name, value) else None


def read_actor(handle: int, id: int) -> Actor | None:
    actor = get(library.drover_get_actor, _native.Actor, handle, id)
    if actor is None:
        return None
    names = [library.drover_property_name(handle, id, i) for i in range(actor.property_count)]
    return copy(Actor, actor, pose=read_pose(actor.pose),
                properties={name.decode(): read_property(handle, id, name) for name in names})


def read_outline(outline: _native.Outline) -> Outline:
    xy = outline.xy[:2 * outline.point_count]
    return copy(Outline, outline, points=tuple(zip(xy[0::2], xy[1::2])))


def read_controls(handle: int) -> Controls | None:
    controls = get(library.drover_get_controls, _native.Controls, handle)
    buttons = each(library.drover_get_button, _native.Button, handle)
    return None if controls is None else copy(
        Controls, controls, buttons=tuple(copy(Button, button) for button in buttons))


def read_widget(handle: int, index: int, widget: _native.Widget) -> Widget:
    def row(cells: Any, number: int) -> tuple[str, ...]:
        start = number * widget.column_count
        return tuple(cell.decode() for cell in cells[start:start + widget.column_count])

    options = each(library.drover_get_menu_option, _native.MenuOption, handle, index)
    return copy(Widget, widget, headings=row(widget.headings, 0) if widget.headings else (),
                rows=tuple(row(widget.cells, number) for number in range(widget.row_count)),
                options=tuple(copy(MenuOption, option) for option in options))


def read_file(file: _native.File) -> File:
    return copy(File, file, hash=string_at(file.hash, HASH_BYTES),
                data=string_at(file.bytes, file.size) if file.bytes else None)
