"""drover.h for ctypes. A test holds the structs and the functions equal to the header's."""

from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, c_bool, c_char_p, c_double, c_float,
                    c_int, c_int32, c_size_t, c_uint32, c_uint64, c_void_p)
from pathlib import Path
from typing import Any

NUMBER, BOOLEAN, TEXT = range(3)
CONNECTING, JOINED, ENDED = range(3)


def _fields(**types: Any) -> list[tuple[str, Any]]:
    return list(types.items())


class Value(Structure):
    _fields_ = _fields(type=c_int, boolean=c_bool, number=c_double, text=c_char_p)


class Chat(Structure):
    _fields_ = _fields(name=c_char_p, text=c_char_p, person=c_uint64, player=c_uint32,
                       earlier=c_bool, refused=c_bool)


OnSpawn = CFUNCTYPE(None, c_void_p, c_uint64, c_void_p)
OnDespawn = CFUNCTYPE(None, c_void_p, c_uint64, c_char_p, c_void_p)
OnChange = CFUNCTYPE(None, c_void_p, c_uint64, c_int, c_char_p, c_void_p)
OnCall = CFUNCTYPE(None, c_void_p, c_uint64, c_char_p, POINTER(Value), c_size_t, c_void_p)
OnChat = CFUNCTYPE(None, c_void_p, POINTER(Chat), c_void_p)
OnSend = CFUNCTYPE(None, c_void_p, c_void_p, c_size_t, c_bool, c_void_p)


class Options(Structure):
    _fields_ = _fields(
        name=c_char_p, team=c_char_p, password=c_char_p, spectator=c_bool, user=c_void_p,
        on_spawn=OnSpawn, on_despawn=OnDespawn, on_change=OnChange, on_call=OnCall,
        server_key=c_char_p, token=c_char_p, identity_file=c_char_p, on_chat=OnChat, room=c_char_p,
        open_scene=c_char_p, open_bots=c_uint32, open_listed=c_bool, open_warm_up=c_bool,
        on_send=OnSend, plain=c_bool, files=c_bool)


class World(Structure):
    _fields_ = _fields(
        scene=c_char_p, width=c_float, height=c_float, tick=c_uint64, drawn_tick=c_double,
        herder=c_uint64, actor_count=c_size_t, wall_count=c_size_t, team_count=c_size_t,
        phase=c_int, round=c_uint32, penned=c_uint32, goal=c_uint32, seconds_left=c_double,
        round_trip_s=c_double, paused=c_bool, result=c_char_p, outcome=c_int, winner=c_uint32)


class Pose(Structure):
    _fields_ = _fields(x=c_float, y=c_float, vx=c_float, vy=c_float, heading=c_float)


class Actor(Structure):
    _fields_ = _fields(id=c_uint64, parent=c_uint64, kind=c_char_p, look=c_char_p, colour=c_uint32,
                       radius=c_float, owned=c_bool, pose=Pose, property_count=c_size_t)


class Outline(Structure):
    _fields_ = _fields(xy=POINTER(c_float), point_count=c_size_t, thickness=c_float,
                       aligned=c_bool, solid=c_bool)


class Member(Structure):
    _fields_ = _fields(name=c_char_p, person=c_uint64, player=c_uint32, team=c_uint32, bot=c_bool,
                       away=c_bool, you=c_bool)


class Candidate(Structure):
    _fields_ = _fields(scene=c_char_p, votes=c_uint32, chosen=c_bool, leading=c_bool)


class Room(Structure):
    _fields_ = _fields(code=c_char_p, scene=c_char_p, bots=c_uint32, leader=c_uint32,
                       you_lead=c_bool, listed=c_bool, warm_up=c_bool)


class Controls(Structure):
    _fields_ = _fields(bark=c_bool, use=c_bool, hurdles=c_uint32)


class Button(Structure):
    _fields_ = _fields(name=c_char_p, label=c_char_p, key=c_char_p, pad=c_uint32)


class Widget(Structure):
    _fields_ = _fields(
        id=c_char_p, type=c_char_p, at=c_char_p, label=c_char_p, text=c_char_p, colour=c_uint32,
        value=c_double, max=c_double, column_count=c_size_t, row_count=c_size_t,
        headings=POINTER(c_char_p), cells=POINTER(c_char_p), option_count=c_size_t)


class MenuOption(Structure):
    _fields_ = _fields(name=c_char_p, label=c_char_p, disabled=c_bool)


class Art(Structure):
    _fields_ = _fields(serial=c_uint32, ground=c_uint32, night=c_float, map=c_uint32,
                       file_count=c_uint32, bytes=c_size_t, total_bytes=c_size_t)


class Look(Structure):
    _fields_ = _fields(name=c_char_p, number=c_uint32, image=c_uint32, tint=c_uint32, size=c_float,
                       frames=c_uint32, light=c_float, colour=c_uint32, turns=c_bool,
                       flat=c_bool, radii=c_float, edge=c_uint32)


class File(Structure):
    _fields_ = _fields(type=c_char_p, hash=c_void_p, bytes=c_void_p, size=c_size_t, width=c_uint32,
                       height=c_uint32)


# The result and the parameters of each function that takes a client, after that client.
_METHODS: dict[str, tuple[Any, ...]] = {
    "reconnect": (None,),
    "close": (None,),
    "update": (c_int, c_double),
    "feed": (c_int, c_double, c_char_p, c_size_t),
    "end_reason": (c_char_p,),
    "end_message": (c_char_p,),
    "get_world": (c_bool, POINTER(World), c_size_t),
    "get_team": (c_bool, c_size_t, POINTER(c_char_p), POINTER(c_int32)),
    "get_wall": (c_bool, c_size_t, POINTER(Outline), c_size_t),
    "actor_at": (c_uint64, c_size_t),
    "get_actor": (c_bool, c_uint64, POINTER(Actor), c_size_t),
    "get_poses": (c_size_t, c_void_p, c_void_p, c_size_t),
    "get_pose": (c_bool, c_uint64, c_double, POINTER(Pose)),
    "get_outline": (c_bool, c_uint64, POINTER(Outline), c_size_t),
    "property_name": (c_char_p, c_uint64, c_size_t),
    "get_property": (c_bool, c_uint64, c_char_p, POINTER(Value)),
    "steer": (None, c_float, c_float),
    "look_at": (None, c_float, c_float),
    "call": (c_bool, c_uint64, c_char_p, POINTER(Value), c_size_t, c_bool),
    "get_member": (c_bool, c_size_t, POINTER(Member), c_size_t),
    "get_candidate": (c_bool, c_size_t, POINTER(Candidate), c_size_t),
    "chat": (c_bool, c_char_p),
    "choose_team": (c_bool, c_char_p),
    "vote": (c_bool, c_char_p),
    "get_room": (c_bool, POINTER(Room), c_size_t),
    "start_room": (c_bool,),
    "kick": (c_bool, c_uint32),
    "set_room_scene": (c_bool, c_char_p),
    "set_room_bots": (c_bool, c_uint32),
    "get_controls": (c_bool, POINTER(Controls), c_size_t),
    "get_button": (c_bool, c_size_t, POINTER(Button), c_size_t),
    "get_widget": (c_bool, c_size_t, POINTER(Widget), c_size_t),
    "get_menu_option": (c_bool, c_size_t, c_size_t, POINTER(MenuOption), c_size_t),
    "press": (c_bool, c_char_p),
    "choose": (c_bool, c_char_p, c_char_p),
    "get_art": (c_bool, POINTER(Art), c_size_t),
    "get_look": (c_bool, c_uint64, POINTER(Look), c_size_t),
    "get_file": (c_bool, c_uint32, POINTER(File), c_size_t),
    "sound_file": (c_uint32, c_char_p),
}


def _load() -> CDLL:
    loaded = CDLL(str(Path(__file__).with_name("libdrover.so")))
    loaded.drover_version.restype = c_char_p
    loaded.drover_connect.restype = c_void_p
    loaded.drover_connect.argtypes = [c_char_p, POINTER(Options), c_size_t]
    for name, (result, *parameters) in _METHODS.items():
        function = getattr(loaded, f"drover_{name}")
        function.restype, function.argtypes = result, [c_void_p, *parameters]
    return loaded


library = _load()
