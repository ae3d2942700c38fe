"""What a client gives out. Each is a copy, which is safe to keep and never changes.

A colour is 0xFFRRGGBB, or 0 to leave it to you. An actor's id is never used again, and 0 is none.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Value = float | bool | str
Phase = Literal["no_game", "waiting", "playing", "round_over"]
Outcome = Literal["unsaid", "won", "lost", "team_won", "player_won"]
What = Literal["property", "appearance", "outline", "parent", "teleported"]


class Ended(Exception):
    """The connection has ended. `reason` is a word for programs, such as "full" or "no_answer"."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])


class Pose(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float
    heading: float


@dataclass(frozen=True)
class Team:
    name: str  # with no teams there is one, and its name is empty
    score: int


@dataclass(frozen=True)
class World:
    scene: str
    width: float
    height: float
    tick: int  # of the newest news
    drawn_tick: float  # of poses: about 100 ms behind that
    herder: int  # your own; it changes when a round starts over
    actor_count: int
    teams: tuple[Team, ...]
    phase: Phase
    round: int
    penned: int
    goal: int
    seconds_left: float  # of this phase; 0 if it has no clock
    round_trip_s: float
    paused: bool
    result: str  # what the game says of a round that is over
    outcome: Outcome
    winner: int  # a team's index or a player, as `outcome` says


@dataclass(frozen=True)
class Actor:
    id: int
    parent: int
    kind: str
    look: str
    colour: int
    radius: float
    owned: bool  # by you, so you may make calls on it
    pose: Pose  # where to draw it: smoothed, and for your own herder predicted
    properties: dict[str, Value]


@dataclass(frozen=True)
class Outline:
    """A filled polygon, or with a thickness an open line."""

    points: tuple[tuple[float, float], ...]
    thickness: float
    aligned: bool  # turns with its actor's heading
    solid: bool


@dataclass(frozen=True)
class Member:
    name: str
    person: int  # the same whenever their key comes to this room; 0 for a bot
    player: int  # 0 for a spectator
    team: int  # an index into World.teams
    bot: bool
    away: bool
    you: bool


@dataclass(frozen=True)
class Candidate:
    scene: str
    votes: int
    chosen: bool  # by you
    leading: bool


@dataclass(frozen=True)
class Room:
    code: str  # for others to join it by
    scene: str
    bots: int
    leader: int  # a player; 0 for nobody
    you_lead: bool
    listed: bool
    warm_up: bool


@dataclass(frozen=True)
class Button:
    name: str
    label: str
    key: str  # a capital letter, a digit or "Space"
    pad: int  # its index in the W3C's standard gamepad


@dataclass(frozen=True)
class Controls:
    bark: bool
    use: bool
    hurdles: int
    buttons: tuple[Button, ...]


@dataclass(frozen=True)
class MenuOption:
    name: str
    label: str
    disabled: bool


@dataclass(frozen=True)
class Widget:
    id: str
    type: str  # "text", "counter", "bar", "table" or "menu"
    at: str  # "left", "right", "top", "bottom" or "centre"
    label: str
    text: str
    colour: int
    value: float
    max: float
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    options: tuple[MenuOption, ...]


@dataclass(frozen=True)
class Art:
    serial: int  # changes whenever the art does, or a file arrives
    ground: int  # a colour
    night: float  # how dark it is, from 0 to 1
    map: int  # the file of a Tiled map's pictures, or 0
    file_count: int  # files are numbered from 1
    bytes: int  # that have come
    total_bytes: int


@dataclass(frozen=True)
class Look:
    name: str
    number: int  # as on the wire
    image: int  # a file, or 0
    tint: int  # likewise
    size: float  # one frame's width; 0 to go by radii
    frames: int
    light: float  # its radius at night
    colour: int
    turns: bool
    flat: bool
    radii: float  # one frame's width in the actor's radii; 0 for 2
    edge: int  # the colour of a flat area's rim


@dataclass(frozen=True)
class File:
    type: str  # "png", "svg", "ogg", "wav" or "map"
    hash: bytes  # SHA-256
    data: bytes | None  # once all of it has come
    size: int
    width: int  # of a picture, in pixels
    height: int


@dataclass(frozen=True)
class Spawn:
    actor: Actor  # as it came into view


@dataclass(frozen=True)
class Despawn:
    actor: Actor  # as it was last seen
    reason: str  # "out_of_view", "destroyed", "lifespan", "unloaded" or "shutdown"


@dataclass(frozen=True)
class Change:
    id: int
    what: What  # plain movement is not a change
    property: str | None
    value: Value | None  # that property's new one


@dataclass(frozen=True)
class Call:
    id: int  # 0 for a call about the game as a whole
    name: str
    arguments: tuple[Value, ...]


@dataclass(frozen=True)
class Chat:
    """A stranger's text: never use it as markup or a format."""

    name: str
    text: str
    person: int
    player: int
    earlier: bool  # it was said before this connection
    refused: bool  # nobody said it: `text` tells why a line of yours was not passed on


Event = Spawn | Despawn | Change | Call | Chat
