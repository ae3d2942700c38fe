"""What a server has to choose from, which it tells over HTTP to anyone."""

import json
from dataclasses import dataclass, fields
from http.client import HTTPException
from urllib.parse import urljoin, urlsplit
from urllib.request import urlopen

from ._values import Ended

USUAL_PORT = 7777
PATIENCE_SECONDS = 5
MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class ListedRoom:
    code: str
    scene: str
    players: int
    spectators: int
    bots: int
    warm_up: bool


@dataclass(frozen=True)
class RoomList:
    rooms: tuple[ListedRoom, ...]  # private ones are left out
    scenes: tuple[str, ...]  # those that a new room can play
    can_open: bool  # False on a server that can have only one room


def _locate(link: str) -> str:
    try:
        page = urlsplit(link if "://" in link else f"http://{link}")
        if page.port is None and "://" not in link:
            page = page._replace(netloc=f"{page.netloc}:{USUAL_PORT}")
        if page.scheme in ("http", "https") and page.hostname:
            return urljoin(page.geturl(), "rooms")
    except ValueError:
        pass
    # The message leaves the link out, since that may hold a token.
    raise Ended("bad_address", "a link is HOST, HOST:PORT or http(s)://HOST:PORT/")


def list_rooms(link: str) -> RoomList:
    """Asks at the port of the game's page. Raises Ended if no list comes."""
    url = _locate(link)
    try:
        with urlopen(url, timeout=PATIENCE_SECONDS) as response:
            told = json.loads(response.read(MOST_BYTES))
        rooms = tuple(ListedRoom(*(room[field.name] for field in fields(ListedRoom)))
                      for room in told["rooms"])
        return RoomList(rooms, tuple(told["scenes"]), told["can_open"] is True)
    except (OSError, HTTPException, ValueError, KeyError, TypeError, RecursionError) as error:
        raise Ended("no_answer", f"{urlsplit(url).hostname} gave no list of rooms") from error
