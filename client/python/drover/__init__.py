"""A client of the drover game server, on libdrover. Start with `Client`.

Lengths are centimetres and angles degrees. The origin is the top-left corner, x runs right, y runs
down, and a heading turns from +x toward +y.
"""

from ._client import Client
from ._native import library as _library
from ._rooms import ListedRoom, RoomList, list_rooms
from ._values import (Actor, Art, Button, Call, Candidate, Change, Chat, Controls, Despawn, Ended,
                      Event, File, Look, Member, MenuOption, Outline, Pose, Room, Spawn, Team,
                      Value, Widget, World)

__all__ = ["Actor", "Art", "Button", "Call", "Candidate", "Change", "Chat", "Client", "Controls",
           "Despawn", "Ended", "Event", "File", "ListedRoom", "Look", "Member", "MenuOption",
           "Outline", "Pose", "Room", "RoomList", "Spawn", "Team", "Value", "Widget", "World",
           "list_rooms"]

__version__: str = _library.drover_version().decode()
