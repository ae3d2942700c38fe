#!/usr/bin/env python3
"""Finds a party a room in the fleet, and prints a link for each: matchmaker.py SCENE NAME..."""

import json
import os
import sys
import time
import urllib.request

import jwt  # PyJWT

ALLOCATIONS = "/apis/allocation.agones.dev/v1/namespaces/default/gameserverallocations"


def post(url, body, **headers):
    request = urllib.request.Request(url, json.dumps(body).encode(),
                                     {"Content-Type": "application/json", **headers})
    with urllib.request.urlopen(request, timeout=10) as answer:
        return json.load(answer)


def allocate(seats):
    """A server with space for a room and these seats: one that is in use, or else a fresh one."""
    wanted = {"rooms": 1, "players": seats}
    selector = {"matchLabels": {"agones.dev/fleet": "drover"},
                "counters": {name: {"minAvailable": n} for name, n in wanted.items()}}
    spec = {"selectors": [{**selector, "gameServerState": s} for s in ("Allocated", "Ready")],
            "counters": {name: {"action": "Increment", "amount": n} for name, n in wanted.items()}}
    return post(os.environ["KUBERNETES_URL"] + ALLOCATIONS, {
        "apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation", "spec": spec,
    })["status"]


def open_room(server, scene):
    pod = next(one["address"] for one in server["addresses"] if one["type"] == "PodIP")
    url = f"http://{pod}:{os.environ.get('DROVER_ADMIN_PORT', 7778)}/api/rooms"
    token = os.environ["DROVER_ADMIN_TOKEN"]
    return post(url, {"scene": scene}, Authorization=f"Bearer {token}")["code"]


def link(server, room, name):
    """Only this server has that room, so the token is of no use on another."""
    claims = {"sub": name, "name": name, "room": room, "exp": int(time.time()) + 3600}
    token = jwt.encode(claims, os.environ["DROVER_TOKEN_SECRET"], "HS256")
    return f"http://{server['address']}:{server['ports'][0]['port']}/?room={room}#token={token}"


if __name__ == "__main__":
    scene, *names = sys.argv[1:] if len(sys.argv) > 2 else sys.exit(__doc__)
    server = allocate(len(names))
    if server["state"] != "Allocated":
        sys.exit(f"No server has space ({server['state']}); try again in a moment.")
    room = open_room(server, scene)
    print("\n".join(link(server, room, name) for name in names))
