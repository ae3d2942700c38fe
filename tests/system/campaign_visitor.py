"""Opens a room of the campaign, as a visitor would: campaign_visitor.py ADDRESS

It passes once two bots are playing there, and the level's pictures have come. It is how the
package and the image are tried, and it needs the Python client, `drover`.
"""

import hashlib
import sys
import time

import drover

PATIENCE_SECONDS = 120


def wait_for(client, condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting for {what}")
        client.update(wait=0.1)


def wait_for_art(client):
    wait_for(client, lambda: 0 < client.art().total_bytes == client.art().bytes, "the art")
    files = [client.file(number + 1) for number in range(client.art().file_count)]
    assert {"map", "png"} <= {file.type for file in files}
    assert all(hashlib.sha256(file.data).digest() == file.hash for file in files)


def wait_for_bots(client, count):
    """Nobody else is in the room, so a dog that runs and is not ours is a bot's."""
    running = set()

    def all_have_run():
        running.update(actor.id for actor in client.actors() if actor.look == "dog"
                       and not actor.owned and abs(actor.pose.vx) + abs(actor.pose.vy) > 100)
        return len(running) >= count

    wait_for(client, lambda: sum(member.bot for member in client.members()) == count, "the bots")
    wait_for(client, all_have_run, "the bots to play")


def main(address):
    with drover.Client(address, open_scene="drive", open_bots=2, files=True) as client:
        client.join()
        wait_for(client, client.room, "the room")
        assert client.room().code != "main" and client.room().scene == "drive", client.room()
        wait_for_art(client)
        wait_for_bots(client, 2)
        print(f"bots play drive in the room {client.room().code}, and its art has come")


if __name__ == "__main__":
    main(sys.argv[1])
