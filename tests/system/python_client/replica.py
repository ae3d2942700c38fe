"""The actors in view, kept up to date from frames and parcels."""

from dataclasses import dataclass, field
from typing import Any

from python_client.courses import Course, Place, carried, in_groups, read_courses

DEPARTURES = ["out_of_view", "destroyed", "lifespan", "unloaded", "shutdown", *["destroyed"] * 3]
COURSES_KEPT = 4


def plain(value: Any) -> float | bool | str:
    return getattr(value, value.WhichOneof("value"))


@dataclass
class Actor:
    id: int
    appeared: int
    appearance: Any = None
    kind: str = ""
    owned: bool = False
    courses: list[Course] = field(default_factory=list)  # oldest first
    properties: dict[str, Any] = field(default_factory=dict)
    outline: Any = None

    @property
    def parent(self) -> int | None:
        """The handle of the actor that it rides on."""
        return self.courses[-1].parent if self.courses else None


class Replica:
    def __init__(self, welcome: Any) -> None:
        self.tick = 0
        self.actors: dict[int, Actor] = {}  # by handle
        self.departures: list[tuple[int, str]] = []
        self._welcome = welcome
        self._names = {0: ""}
        self._palette: dict[int, Any] = {}
        self._parcels: dict[int, Any] = {}

    def find(self, actor_id: int) -> Actor | None:
        return next((actor for actor in self.actors.values() if actor.id == actor_id), None)

    def place_of(self, actor: Actor, tick: float) -> Place:
        begun = [course for course in actor.courses if course.tick <= tick]
        course = begun[-1] if begun else actor.courses[0]
        if course.parent is None:
            return course.place_at(tick)
        return carried(course.start, self.place_of(self.actors[course.parent], tick))

    def keep_parcel(self, parcel: Any) -> None:
        self._learn(parcel.names)
        self._parcels[parcel.details.handle] = parcel

    def apply(self, frame: Any) -> None:
        for number in frame.despawns:
            if number >> 3 in self.actors:
                self._remove(number >> 3, DEPARTURES[number & 7])
        self.tick = frame.tick
        self._learn(frame.names)
        self._palette.update({appearance.index: appearance for appearance in frame.appearances})
        for handle, slot, generation, place in in_groups(frame.spawns, 4):
            self._spawn(handle, generation * 2**21 + slot, place)
        for handle, course in read_courses(frame, self._welcome):
            if handle in self.actors:
                self._add_course(handle, course)
        for details in frame.details:
            if details.handle in self.actors:
                self._apply_details(details)

    def _learn(self, names: Any) -> None:
        self._names.update({name.number: name.text for name in names})

    def _let_off(self, actor: Actor, parent: int) -> None:
        """Leaves the actor where its rides on that parent had put it."""
        for index, course in enumerate(actor.courses):
            if course.parent == parent:
                place = carried(course.start, self.place_of(self.actors[parent], self.tick))
                actor.courses[index] = Course(course.tick, place)

    def _remove(self, handle: int, reason: str) -> None:
        for actor in self.actors.values():
            self._let_off(actor, handle)
        self.departures.append((self.actors.pop(handle).id, reason))

    def _spawn(self, handle: int, actor_id: int, place: int) -> None:
        for other, actor in list(self.actors.items()):
            if actor.id == actor_id and other != handle:
                self._remove(other, "out_of_view")
        actor = self.actors.setdefault(handle, Actor(actor_id, self.tick))
        assert actor.id == actor_id, "a handle was used again before its despawn"
        actor.appearance = self._palette[place >> 1]
        actor.kind = self._names[actor.appearance.kind]
        actor.owned = bool(place & 1)

    def _add_course(self, handle: int, course: Course) -> None:
        above = course.parent
        while above is not None:
            if self.actors[above].parent == handle:
                self._let_off(self.actors[above], handle)
            above = self.actors[above].parent
        actor = self.actors[handle]
        earlier = [old for old in actor.courses if old.tick < course.tick]
        actor.courses = [*earlier, course][-COURSES_KEPT:]

    def _apply_details(self, details: Any) -> None:
        actor = self.actors[details.handle]
        if details.parcel:
            parcel = self._parcels.get(details.handle)
            if parcel is None or parcel.number != details.parcel:
                return
            details = self._parcels.pop(details.handle).details
        if details.complete:
            actor.properties.clear()
        for entry in details.properties:
            actor.properties[self._names[entry.name]] = plain(entry.value)
        if details.HasField("outline"):
            actor.outline = details.outline if details.outline.points else None
