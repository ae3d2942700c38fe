"""The Python package, from a wheel of this build's library. package_test.py installs the wheel."""

import ctypes
import dataclasses
import gc
import hashlib
import importlib
import itertools
import re
import signal
import sys
import tempfile
import threading
import time
import unittest
import zipfile
from pathlib import Path

import numpy
import websocket

import harness
import vectors
from harness import BUILD, SOURCE
from library_case import ART, CHECKS, PADDOCK, SHOP, SHOP_SCRIPT, run, write_art

HEADER = (SOURCE / "client/lib/include/drover.h").read_text()
drover = None


def setUpModule():
    global drover
    if harness.SANITIZED:
        raise unittest.SkipTest("Python cannot load a library that has a sanitizer")
    folder = tempfile.TemporaryDirectory(prefix="drover-wheel-")
    unittest.addModuleCleanup(folder.cleanup)
    run(SOURCE / "scripts/build-wheel.sh", BUILD / "lib/libdrover.so", folder.name)
    zipfile.ZipFile(next(Path(folder.name).glob("*.whl"))).extractall(folder.name)
    sys.path.insert(0, folder.name)
    drover = importlib.import_module("drover")


def describe_actor(client, actor, xy, behind):
    sample, outline = client.pose_at(actor.id, behind), client.outline(actor.id)
    names = "id", "parent", "colour", "owned", "kind", "look", "properties"
    return {**{name: getattr(actor, name) for name in names},
            "corners": len(outline.points) if outline else 0,
            "sample": [sample.x, sample.y, sample.heading], "smooth": [*xy, actor.pose.heading]}


def describe_widget(widget):
    names = "id", "type", "at", "colour", "label", "text", "value", "max"
    return {**{name: getattr(widget, name) for name in names}, "headed": bool(widget.headings),
            "columns": len(widget.headings or next(iter(widget.rows), ())),
            "cells": list(itertools.chain(widget.headings, *widget.rows)),
            "options": [list(dataclasses.astuple(option)) for option in widget.options]}


def report(client, with_replica, has_ended):
    world, herder, controls = client.world(), client.herder(), client.controls()
    said = {"drawn_tick": world.drawn_tick if world else 0, "herder_id": herder and herder.id}
    if herder:
        said["herder"] = [herder.pose.x, herder.pose.y, herder.pose.heading]
    if with_replica:
        said["replica"] = {
            "tick": world.tick, "scene": world.scene, "width": world.width,
            "score": world.teams[0].score,
            "actors": [describe_actor(client, *pair, world.tick - 3)
                       for pair in zip(client.actors(), client.positions().tolist())]}
    if controls and not has_ended:
        said["screen"] = {
            **vars(controls), "widgets": [describe_widget(one) for one in client.widgets()],
            "buttons": [list(dataclasses.astuple(button)) for button in controls.buttons]}
    return said


def play_vectors(steps):
    for verb, now, x, y, message in steps:
        if verb == "c":
            client = drover.Client(name="Zoë", password="open sesame", carried=True, plain=True)
            has_ended = False
        elif verb == "f":
            client.steer(x, y)
            try:
                for event in client.feed(now, message):
                    subject = getattr(event, "actor", event)
                    yield {"event": [type(event).__name__.lower(), subject.id]}
            except drover.Ended:
                has_ended = True
            yield from ({"sent": sent.hex()} for sent, _ in client.take_outgoing())
        else:
            yield report(client, verb == "R", has_ended)


class PythonPackage(harness.SystemTest):
    def join(self, address, **options):
        client = self.enterContext(drover.Client(address, **options))
        client.join()
        return client

    def play_until(self, condition, *clients):
        """Returns the first client's events."""
        events = []

        def step():
            events.extend([client.update() for client in clients][0])
            return condition(events)
        harness.wait_for(step, "the game")
        return events

    def paddock(self, *flags):
        return self.serve(self.write("paddock.yaml", PADDOCK), *flags)

    def test_it_passes_the_test_vectors(self):
        vectors.check_all(play_vectors)

    def test_its_structs_and_functions_are_the_headers(self):
        native = drover._native
        checks = []
        for name in re.findall(r"^typedef struct Drover(\w+) \{", HEADER, re.M):
            struct = getattr(native, name)
            checks.append(f"sizeof(Drover{name}) == {ctypes.sizeof(struct)}")
            for field, kind in struct._fields_:
                checks += [f"offsetof(Drover{name}, {field}) == {getattr(struct, field).offset}",
                           f"sizeof(((Drover{name} *)0)->{field}) == {ctypes.sizeof(kind)}"]
        self.assertGreater(len(checks), 200)
        run("cc", "-fsyntax-only", "-xc", "-",
            input=HEADER + "".join(f'_Static_assert({check}, "{check}");\n' for check in checks))
        for name, parameters in re.findall(r"^DROVER_API [^(]*?(\w+)\((?!void)(.*?)\);", HEADER,
                                           re.M | re.S):
            self.assertEqual(len(getattr(native.library, name).argtypes or ()),
                             parameters.count(",") + 1, name)

    def test_numpy_views_positions_which_outlast_updates_and_the_client(self):
        client = drover.Client(self.paddock().address)
        self.assertEqual(numpy.asarray(client.positions()).shape, (0, 2))
        client.join()
        self.play_until(lambda _: client.herder() and len(client.ids()) == 2, client)
        buffer = client.positions()
        xy, row = numpy.asarray(buffer), client.ids().tolist().index(client.herder().id)
        self.assertTrue(numpy.shares_memory(xy, numpy.asarray(buffer.obj)))
        self.assertEqual((xy.dtype, xy[row].tolist()), (numpy.float32, [1200, 2000]))
        self.assertEqual(client.poses().tolist(), [list(one.pose) for one in client.actors()])
        client.steer(0, 1)
        self.play_until(lambda _: client.herder().pose.y > 2100, client)
        client.close()
        self.assertRaisesRegex(ValueError, "closed", client.positions)
        client = buffer = None
        gc.collect()
        self.assertEqual(xy[row].tolist(), [1200, 2000])

    def test_a_refusal_is_raised_with_its_reason(self):
        server = self.paddock("--password", "sesame")
        for options, reason in (({"password": "barley"}, "wrong_password"),
                                ({"server_key": "ab" * 32}, "wrong_server"),
                                ({"plain": True}, "bad_options")):
            with self.assertRaises(drover.Ended) as raised:
                self.join(server.address, **options)
            self.assertEqual(raised.exception.reason, reason)
        client = self.join(server.address, password="sesame", server_key=server.listening["key"])
        server.stop()
        with self.assertRaisesRegex(drover.Ended, "ended the connection"):
            self.play_until(lambda _: False, client)

    def test_an_empty_password_is_none_to_a_server_that_asks_for_none(self):
        server = self.paddock()
        with self.assertRaises(drover.Ended) as raised:
            self.join(server.address, password="sesame")
        self.assertEqual(raised.exception.reason, "wrong_server")
        self.join(server.address, password="")

    def test_what_c_would_cut_short_is_refused(self):
        client = drover.Client(carried=True)
        self.assertRaises(ValueError, client.chat, "a\0b")
        self.assertRaises(ValueError, client.kick, 2**32 + 1)
        self.assertRaises(ValueError, client.actor, -1)

    def test_a_room_is_opened_and_its_people_chat_until_one_is_kicked(self):
        server = self.paddock("--max-rooms", 2)
        ada = self.join(server.address, name="Ada", open_scene="", open_warm_up=True)
        bo = self.join(server.address, name="Bö", room=ada.room().code)
        self.assertTrue(bo.chat("héllo") and ada.room().you_lead and not bo.start_room())
        events = self.play_until(lambda seen: drover.Chat in map(type, seen), ada, bo)
        self.assertEqual([(one.name, one.text) for one in events if type(one) is drover.Chat],
                         [("Bö", "héllo")])
        self.assertTrue(ada.kick(next(one.player for one in ada.members() if not one.you)))
        with self.assertRaises(drover.Ended) as raised:
            self.play_until(lambda _: False, ada, bo)
        self.assertEqual(raised.exception.reason, "kicked")

    def test_listed_rooms_are_found_by_the_pages_link(self):
        server = self.paddock("--max-rooms", 3)
        page = f"127.0.0.1:{server.listening['web_port']}"
        ada = self.join(server.address, open_scene="", open_listed=True, open_warm_up=True)
        self.play_until(lambda _: ada.room().code in
                        [room.code for room in drover.list_rooms(page).rooms if room.warm_up], ada)
        self.assertTrue(drover.list_rooms(f"http://{page}/?room=ABCD#token=a.b.c").can_open)
        for link, reason in ((f"http://{page}/absent/#token=hush", "no_answer"),
                             (f"{self.folder.as_uri()}/#token=hush", "bad_address"),
                             ("127.0.0.1:hush", "bad_address")):
            with self.assertRaises(drover.Ended) as raised:
                drover.list_rooms(link)
            self.assertEqual(raised.exception.reason, reason)
            self.assertNotIn("hush", str(raised.exception))

    def test_a_call_is_answered_and_walls_are_read(self):
        client = self.join(self.serve(CHECKS / "yard.yaml").address)
        self.play_until(lambda _: client.herder() and client.walls(), client)
        self.assertGreaterEqual(len(client.walls()[0].points), 3)
        self.assertTrue(client.call(client.herder().id, "to_owner", 1.5, True, "é"))
        events = self.play_until(lambda seen: drover.Call in map(type, seen), client)
        answer = next(one for one in events if type(one) is drover.Call)
        self.assertEqual(repr(answer.arguments), "(1.5, True, 'é')")

    def test_a_button_opens_a_menu_and_a_choice_closes_it(self):
        self.write("shop.lua", SHOP_SCRIPT)
        client = self.join(self.serve(self.write("shop.yaml", SHOP)).address)
        self.play_until(lambda _: client.press("open"), client)
        self.play_until(lambda _: len(client.widgets()) == 3, client)
        self.assertEqual(client.widgets()[1].rows, (("Ada", "3"),))
        self.assertEqual((client.choose("c", "crown"), client.choose("c", "hat")), (False, True))
        self.play_until(lambda _: not client.widgets(), client)

    def test_files_come_whole_to_a_client_that_asks_for_them(self):
        write_art(self.folder)
        server = self.serve(self.write("art.yaml", ART))
        client, other = self.join(server.address, files=True), self.join(server.address)
        self.play_until(lambda _: client.art().bytes == client.art().total_bytes > 0 and
                        len(client.actors()) == 4 and other.art().file_count, client, other)
        look = client.look(next(one.id for one in client.actors() if one.look == "fox"))
        self.assertEqual((look.size, look.radii, look.edge), (140, 3, 0xff405060))
        for file, name in (client.file(look.image), "fox.svg"), (client.sound("yip"), "yip.wav"):
            data = (self.folder / name).read_bytes()
            self.assertEqual((file.data, file.hash), (data, hashlib.sha256(data).digest()))
        self.assertIsNone(other.file(look.image).data)

    def test_the_secure_channel_runs_over_a_carrier_of_ones_own(self):
        listening = self.paddock("--password", "sesame").listening
        socket = websocket.create_connection(f"ws://127.0.0.1:{listening['web_port']}/ws",
                                             harness.PATIENCE_SECONDS, http_no_proxy=["127.0.0.1"])
        self.addCleanup(socket.close)
        client = drover.Client(carried=True, name="Moss", password="sesame",
                               server_key=listening["key"])
        start = time.monotonic()
        while not client.herder():
            client.feed(time.monotonic() - start)
            for message, _ in client.take_outgoing():
                self.assertNotIn(b"Moss", message)
                socket.send_binary(message)
            client.feed(time.monotonic() - start, socket.recv())
        self.assertEqual(client.herder().properties["herder.name"], "Moss")

    def signal_in_a_callback(self, client, handler):
        def watch(frame, *_):
            if frame.f_code.co_name == "_on_spawn":
                sys.setprofile(None)
                signal.raise_signal(signal.SIGINT)
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handler))
        sys.setprofile(watch)
        self.play_until(lambda _: client.herder(), client)

    def test_a_signal_that_lands_in_a_callback_is_not_lost_and_does_no_harm(self):
        address = self.paddock().address
        with drover.Client(address) as client, self.assertRaises(KeyboardInterrupt):
            self.signal_in_a_callback(client, signal.default_int_handler)
        with drover.Client(address) as client, self.assertRaisesRegex(RuntimeError, "in use"):
            self.signal_in_a_callback(client, lambda *_: client.update())
        with drover.Client(address) as client, self.assertRaisesRegex(ValueError, "closed"):
            self.signal_in_a_callback(client, lambda *_: client.close())

    def test_closing_it_under_another_thread_is_safe(self):
        client, said = self.join(self.paddock().address), []

        def play():
            try:
                while True:
                    client.update(0.1)
                    said.append("played")
            except ValueError as error:
                said.append(str(error))
        thread = threading.Thread(target=play)
        thread.start()
        harness.wait_for(lambda: said, "the thread")
        client.close()
        thread.join()
        self.assertEqual(said[-1], "the client is closed")


if __name__ == "__main__":
    harness.main()
