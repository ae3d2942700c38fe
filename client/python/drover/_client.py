"""The connection to a server, and all that can be read and done through it."""

import os
import weakref
from array import array
from typing import Any

from . import _convert, _native
from ._convert import copy, each, encode, get, unsigned
from ._handle import Handle
from ._inbox import Inbox
from ._native import library
from ._values import (Actor, Art, Candidate, Controls, Ended, Event, File, Look, Member, Outline,
                      Pose, Room, Value, Widget, World)

POSE_FLOATS = len(Pose._fields)


def _rows(floats: "array[float]", width: int) -> memoryview:
    count = len(floats) // width
    # A view cannot be cast to a shape with no rows, but it can be cut down to one.
    whole = memoryview(floats or array("f", [0] * width))
    return whole.cast("B").cast("f", (max(count, 1), width))[:count]


class Client:
    """One player or spectator. Use it in a `with`, and call update() at least 30 times a second.

    The address is HOST[:PORT], or a link that a server prints. The options are those of
    DroverOptions in drover.h; `carried` stands for its on_send. Threads may share a client, and
    then take turns. A method that acts returns False if it sent nothing.
    """

    def __init__(self, address: str | None = None, *, name: str | None = None,
                 team: str | None = None, password: str | None = None, spectator: bool = False,
                 server_key: str | None = None, token: str | None = None,
                 identity_file: str | os.PathLike[str] | None = None, room: str | None = None,
                 open_scene: str | None = None, open_bots: int = 0, open_listed: bool = False,
                 open_warm_up: bool = False, files: bool = False, carried: bool = False,
                 plain: bool = False) -> None:
        options = _native.Options(
            name=encode(name), team=encode(team), password=encode(password), spectator=spectator,
            server_key=encode(server_key), token=encode(token),
            identity_file=None if identity_file is None else os.fsencode(identity_file),
            room=encode(room), open_scene=encode(open_scene), open_bots=unsigned(open_bots, 32),
            open_listed=open_listed, open_warm_up=open_warm_up, files=files, plain=plain)
        self._carried = carried
        self._inbox = Inbox()
        self._inbox.subscribe(options, carried)
        self._handle = Handle(encode(address), options)
        weakref.finalize(self, self._handle.close)

    def _do(self, function: Any, *arguments: Any) -> bool:
        with self._handle.use() as handle, self._inbox.listening():
            return bool(function(handle, *arguments))

    # ---- Connecting

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Says goodbye, which may take half a second."""
        self._handle.close()

    def reconnect(self) -> None:
        """Starts over in the same room, to get the same herder back. All actors spawn anew."""
        with self._handle.use(alone=True) as handle:
            library.drover_reconnect(handle)
            self._inbox.events.clear()

    def _step(self, function: Any, *arguments: Any) -> Ended | None:
        with self._handle.use(alone=True) as handle, self._inbox.listening():
            if function(handle, *arguments) != _native.ENDED:
                return None
            return Ended(library.drover_end_reason(handle).decode(),
                         library.drover_end_message(handle).decode(errors="replace"))

    def _events_after(self, function: Any, *arguments: Any) -> list[Event]:
        with self._handle.lock:
            ending = self._step(function, *arguments)
            events, self._inbox.events = self._inbox.events, []
        if ending and not events:
            raise ending
        return events

    def _require_carrier(self, carried: bool) -> None:
        if self._carried != carried:
            raise ValueError("feed() is for a carried client, and update() and join() for others")

    def join(self) -> World:
        """Waits until the world is known, or raises Ended. Events are kept for update()."""
        self._require_carrier(False)
        while not (ending := self._step(library.drover_update, 0.1)):
            if world := self.world():
                return world
        raise ending

    def update(self, wait: float = 0) -> list[Event]:
        """Takes in what has come, sends what is due, and returns what happened.

        It first sleeps until there is work, for at most `wait` seconds. Once the connection has
        ended and its last events are out, it raises Ended; what it saw can still be read.
        """
        self._require_carrier(False)
        return self._events_after(library.drover_update, wait)

    def feed(self, now: float, message: bytes | None = None) -> list[Event]:
        """In place of update(), for a carried client: see drover_feed() in drover.h."""
        self._require_carrier(True)
        return self._events_after(library.drover_feed, now, message, len(message or b""))

    def take_outgoing(self) -> list[tuple[bytes, bool]]:
        """A carried client's messages for the server, each with whether it must arrive."""
        with self._handle.lock:
            messages, self._inbox.outgoing = self._inbox.outgoing, []
        return messages

    # ---- Reading the world

    def world(self) -> World | None:
        """None until it has joined."""
        with self._handle.use() as handle:
            return _convert.read_world(handle)

    def actor(self, id: int) -> Actor | None:
        """None if it is not in view."""
        with self._handle.use() as handle:
            return _convert.read_actor(handle, unsigned(id))

    def herder(self) -> Actor | None:
        """Your own, while you have one."""
        with self._handle.lock:
            world = self.world()
            return self.actor(world.herder) if world else None

    def actors(self) -> list[Actor]:
        """All that are in view. This, ids(), poses() and positions() agree in their order."""
        with self._handle.lock:
            return [actor for id in self.ids() if (actor := self.actor(id))]

    def _gather(self) -> tuple["array[int]", "array[float]"]:
        with self._handle.use() as handle:
            count = library.drover_get_poses(handle, None, None, 0)
            ids, poses = array("Q", [0]) * count, array("f", [0]) * (POSE_FLOATS * count)
            library.drover_get_poses(handle, ids.buffer_info()[0], poses.buffer_info()[0], count)
            return ids, poses

    def ids(self) -> memoryview:
        """A new buffer of uint64, with one for each actor in view."""
        return memoryview(self._gather()[0])

    def poses(self) -> memoryview:
        """A new buffer of float32, with a row of x, y, vx, vy and heading for each actor."""
        return _rows(self._gather()[1], POSE_FLOATS)

    def positions(self) -> memoryview:
        """A new buffer of float32, with a row of x and y for each actor.

        numpy.asarray() views it without a copy. It is yours, and outlasts the client.
        """
        ids, poses = self._gather()
        xy = array("f", [0]) * (2 * len(ids))
        xy[0::2], xy[1::2] = poses[0::POSE_FLOATS], poses[1::POSE_FLOATS]
        return _rows(xy, 2)

    def pose_at(self, id: int, tick: float) -> Pose | None:
        """Unsmoothed. For the newest four ticks it is within 12 cm of the truth."""
        pose = _native.Pose()
        with self._handle.use() as handle:
            found = library.drover_get_pose(handle, unsigned(id), tick, pose)
        return _convert.read_pose(pose) if found else None

    def outline(self, id: int) -> Outline | None:
        """Relative to the actor."""
        with self._handle.use() as handle:
            outline = get(library.drover_get_outline, _native.Outline, handle, unsigned(id))
            return None if outline is None else _convert.read_outline(outline)

    def walls(self) -> list[Outline]:
        """The pieces of the map's walls that you have been near."""
        with self._handle.use() as handle:
            return [_convert.read_outline(wall)
                    for wall in each(library.drover_get_wall, _native.Outline, handle)]

    # ---- Acting

    def steer(self, x: float, y: float) -> None:
        """Sets your herder's velocity as a share of its top speed; longer than 1 counts as 1."""
        self._do(library.drover_steer, x, y)

    def look_at(self, x: float, y: float) -> None:
        """Moves a spectator's viewpoint."""
        self._do(library.drover_look_at, x, y)

    def call(self, id: int, name: str, *arguments: Value, reliable: bool = True) -> bool:
        """Calls the server about an actor that you own."""
        written = [_convert.write_value(argument) for argument in arguments]
        values = (_native.Value * len(written))(*written)
        return self._do(library.drover_call, unsigned(id), encode(name), values, len(values),
                        reliable)

    # ---- The others, and the room

    def members(self) -> list[Member]:
        """Everyone who is on, in view or not."""
        with self._handle.use() as handle:
            return [copy(Member, member)
                    for member in each(library.drover_get_member, _native.Member, handle)]

    def candidates(self) -> list[Candidate]:
        """The scenes in the vote between rounds."""
        with self._handle.use() as handle:
            return [copy(Candidate, candidate)
                    for candidate in each(library.drover_get_candidate, _native.Candidate, handle)]

    def chat(self, text: str) -> bool:
        return self._do(library.drover_chat, encode(text))

    def choose_team(self, team: str) -> bool:
        return self._do(library.drover_choose_team, encode(team))

    def vote(self, scene: str) -> bool:
        return self._do(library.drover_vote, encode(scene))

    def room(self) -> Room | None:
        """None on a server that can have only one."""
        with self._handle.use() as handle:
            room = get(library.drover_get_room, _native.Room, handle)
            return None if room is None else copy(Room, room)

    def start_room(self) -> bool:
        """Ends the warm-up. This and the next three are for the room's leader."""
        return self._do(library.drover_start_room)

    def kick(self, player: int) -> bool:
        return self._do(library.drover_kick, unsigned(player, 32))

    def set_room_scene(self, scene: str) -> bool:
        return self._do(library.drover_set_room_scene, encode(scene))

    def set_room_bots(self, bots: int) -> bool:
        return self._do(library.drover_set_room_bots, unsigned(bots, 32))

    # ---- Controls and widgets

    def controls(self) -> Controls | None:
        with self._handle.use() as handle:
            return _convert.read_controls(handle)

    def widgets(self) -> list[Widget]:
        """Those on your screen, in the order to show them in."""
        with self._handle.use() as handle:
            return [_convert.read_widget(handle, index, widget) for index, widget in
                    enumerate(each(library.drover_get_widget, _native.Widget, handle))]

    def press(self, button: str) -> bool:
        return self._do(library.drover_press, encode(button))

    def choose(self, menu: str, option: str) -> bool:
        return self._do(library.drover_choose, encode(menu), encode(option))

    # ---- Art and sound

    def art(self) -> Art | None:
        with self._handle.use() as handle:
            art = get(library.drover_get_art, _native.Art, handle)
            return None if art is None else copy(Art, art)

    def look(self, id: int) -> Look | None:
        """An actor's. One that the scene does not describe has only a name and a number."""
        with self._handle.use() as handle:
            look = get(library.drover_get_look, _native.Look, handle, unsigned(id))
            return None if look is None else copy(Look, look)

    def file(self, number: int) -> File | None:
        """Its data comes only to a client that was made with files=True."""
        with self._handle.use() as handle:
            file = get(library.drover_get_file, _native.File, handle, unsigned(number, 32))
            return None if file is None else _convert.read_file(file)

    def sound(self, name: str) -> File | None:
        """The scene's own sound of that name, as the call "sound.play" gives it."""
        with self._handle.use() as handle:
            return self.file(library.drover_sound_file(handle, encode(name)))
