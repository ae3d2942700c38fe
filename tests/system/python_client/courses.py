"""The three lists of courses in a frame, and where a course puts an actor."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

TICKS_PER_SECOND = 30
CM_PER_UNIT = 1 / 16
DEGREES_PER_UNIT = 360 / 65536


class Place(NamedTuple):
    x: float
    y: float
    heading: float


@dataclass
class Course:
    tick: int
    start: Place
    vx: float = 0
    vy: float = 0
    turn: float = 0
    jumped: bool = False
    parent: int | None = None  # a handle; `start` is then in that actor's frame

    def place_at(self, tick: float) -> Place:
        ticks = tick - self.tick
        return Place(self.start.x + self.vx * ticks / TICKS_PER_SECOND,
                     self.start.y + self.vy * ticks / TICKS_PER_SECOND,
                     self.start.heading + self.turn * ticks)


def carried(offset: Place, parent: Place) -> Place:
    cos, sin = math.cos(math.radians(parent.heading)), math.sin(math.radians(parent.heading))
    return Place(parent.x + offset.x * cos - offset.y * sin,
                 parent.y + offset.x * sin + offset.y * cos, parent.heading + offset.heading)


def in_groups(numbers: Sequence[int], size: int) -> Iterator[tuple[int, ...]]:
    return zip(*[iter(numbers)] * size, strict=True)


def read_courses(frame: Any, welcome: Any) -> Iterator[tuple[int, Course]]:
    """Each course with its actor's handle, in the order in which they apply."""
    step_cm = welcome.position_step * CM_PER_UNIT
    numbers = iter(frame.moves)
    handle = 0
    for first in numbers:
        handle += first >> 1
        age = next(numbers) if first & 1 else 0
        x, y, vx, vy = (next(numbers) for _ in range(4))
        start = Place((frame.origin_x + x) * step_cm, (frame.origin_y + y) * step_cm,
                      math.degrees(math.atan2(vy, vx)))
        yield handle, Course(frame.tick - age, start,
                             vx * welcome.velocity_step, vy * welcome.velocity_step)

    for handle, age, x, y, vx, vy, heading, turn in in_groups(frame.poses, 8):
        start = Place(x * CM_PER_UNIT, y * CM_PER_UNIT, heading * DEGREES_PER_UNIT)
        yield handle, Course(frame.tick - (age >> 1), start, vx, vy, turn * DEGREES_PER_UNIT,
                             jumped=bool(age & 1))

    for handle, parent, x, y, heading in in_groups(frame.rides, 5):
        start = Place(x * CM_PER_UNIT, y * CM_PER_UNIT, heading * DEGREES_PER_UNIT)
        yield handle, Course(frame.tick, start, jumped=bool(parent & 1), parent=parent >> 1)
