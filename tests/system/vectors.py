"""Holds a client that stands on libdrover to the test vectors of docs/protocol.md.

The vectors become steps: (verb, time, steer x, steer y, message). A player takes them, and gives
notes in the form that library/vectors.c prints. Left out is what drover.h does not show: cull
distances, components, the count of wall chunks and the ticks of events.
"""

import base64
import itertools
import json

from harness import SOURCE

TOLERANCE = 0.1
PADS = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "LS", "RS",
        "D-pad up", "D-pad down", "D-pad left", "D-pad right"]
OPENING = [("c", 0, 0, 0, None), ("f", 0, 0, 0, None)]


def read(name):
    return [json.loads(line) for line in
            (SOURCE / "tests/fixtures" / name).read_text().split("\n")[:-1]]


def session_steps(lines):
    yield from OPENING
    for line in lines:
        time, steer = line["time"], [axis / 127 for axis in line["steer"]]
        for message in line["received"]:
            yield "f", time, *steer, base64.b64decode(message)
        yield "f", time, *steer, None
        yield "f", time + 0.01, *steer, None
        yield "R" if "replica" in line else "r", time + 0.01, *steer, None


def screen_steps(lines):
    for line in lines:
        yield from OPENING
        for message in line["received"]:
            yield "f", 0, 0, 0, base64.b64decode(message)
        yield "r", 0, 0, 0, None


def transcript(steps):
    """As library/transcript.h reads them."""
    return "".join(f"{verb} {time!r} {x!r} {y!r} {message.hex() if message else '-'}\n"
                   for verb, time, x, y, message in steps)


def program_player(test, program):
    def play(steps):
        path = test.write("transcript", transcript(steps))
        return [without_nulls(json.loads(line))
                for line in test.run_program(program, path).stdout.split("\n")[:-1]]
    return play


def without_nulls(value):
    if isinstance(value, list):
        return [without_nulls(item) for item in value if item is not None]
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items()}
    return value


def reports(notes):
    """Each report, with what was sent and announced since the one before."""
    sent, events = [], []
    for note in notes:
        if "sent" in note:
            sent.append(bytes.fromhex(note["sent"]))
        elif "event" in note:
            events.append(note["event"])
        else:
            yield {**note, "sent": sent, "events": events}
            sent, events = [], []


def comparable(message):
    """The vectors' Hello asks for no features, and the library's for all."""
    if message[0] != 0x12:
        return message
    body = message[3 if message[1] & 0x80 else 2:]
    version, rest = body[:2], body[2:]
    while rest[0] == 0x12:
        rest = rest[2 + rest[1]:]
    return b"Hello" + version + rest


def merged(events):
    """The library tells of each changed property apart."""
    return [event for event, same in itertools.groupby(event[:2] for event in events)
            for _ in (range(1) if event[0] == "change" else same)]


def assert_agrees(actual, expected, where):
    if isinstance(expected, dict):
        assert actual.keys() == expected.keys(), f"{where} has {list(actual)}, not {list(expected)}"
        for key in expected:
            assert_agrees(actual[key], expected[key], f"{where}.{key}")
    elif isinstance(expected, list) and len(actual) == len(expected):
        for index, pair in enumerate(zip(actual, expected)):
            assert_agrees(*pair, f"{where}[{index}]")
    else:
        is_close = isinstance(expected, float) and abs(actual - expected) <= TOLERANCE
        assert is_close or actual == expected, f"{where} is {actual!r}, not {expected!r}"


def check_replica(report, line, where):
    replica, expected = report["replica"], line["replica"]
    replica["actors"] = {str(actor.pop("id")): actor for actor in replica["actors"]}
    actors = expected["actors"]
    herder = str(report["herder_id"])
    predicted = {herder, str(actors[herder]["parent"]) if "heading" in line else herder}

    def is_predicted(key):
        return key in predicted or (key != "0" and is_predicted(str(actors[key]["parent"])))

    del expected["wall_chunks"]
    for key, actor in actors.items():
        del actor["cull_distance"], actor["components"]
        if is_predicted(key):  # the library draws it ahead, where "herder" says
            del actor["smooth"], replica["actors"][key]["smooth"]
    assert_agrees(replica, expected, where)


def check_session(play, name):
    lines = read(name)
    pairs = zip(reports(play(session_steps(lines))), lines, strict=True)
    for number, (report, line) in enumerate(pairs, 1):
        where = f"{name}:{number}: "
        assert_agrees([comparable(message) for message in report["sent"]],
                      [comparable(base64.b64decode(text)) for text in line["sent"]], where + "sent")
        assert_agrees(merged(report["events"]), merged(line["events"]), where + "events")
        assert_agrees(report["drawn_tick"], line["drawn_tick"], where + "drawn_tick")
        assert_agrees(report.get("herder", [])[:2], line.get("herder", []), where + "herder")
        if "heading" in line:
            assert_agrees(report["herder"][2], line["heading"], where + "heading")
        if "replica" in line:
            check_replica(report, line, where + "replica")


def check_screens(play):
    lines = read("screens-1.jsonl")
    for report, line in zip(reports(play(screen_steps(lines))), lines, strict=True):
        expected = line["screen"]
        for button in expected["buttons"] if expected else ():
            button[3] = PADS.index(button[3])
        for widget in expected["widgets"] if expected else ():
            widget["value"] = float(widget["value"])
        assert_agrees(report.get("screen"), expected, line["case"])


def check_all(play):
    check_session(play, "session-1.jsonl")
    check_session(play, "session-2.jsonl")
    check_screens(play)
