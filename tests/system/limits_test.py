"""The limits of docs/limits.md, just below and just above, on every road in.

Those that take seconds to reach are in limits_large_test.py.
"""

import base64
import os
import zlib

import harness
from limits_case import MIB, WORLD, LimitsCase, repeated, tmx
from raw_client import RawBrowser, RawClient
from schemas import wire


def nested(opening, count, closing, inside=""):
    return opening * count + inside + closing * count


class LimitsTest(LimitsCase):
    def network(self, client_type=RawClient, hello=None, data=None, **body):
        """The reason for which a client that says this is sent away."""
        port = self.server.listening["web_port" if client_type is RawBrowser else "port"]
        client = client_type(port).greet(**(hello or {}))
        client.wait_until(lambda: client.herder() or client.received("goodbye"), "an answer")
        if "call" in body:
            body["call"] = {"actor": client.herder(), "name": "a", **body["call"]}
        if not client.received("goodbye") and (data or body):
            client.send_bytes(data or wire.ClientMessage(**body).SerializeToString())
            client.send(ping=7)
            client.wait_until(lambda: 7 in client.received("pong") or client.received("goodbye"),
                              "an answer")
        client.leave()
        return "".join(goodbye.text for goodbye in client.received("goodbye"))

    def test_a_file(self):
        def padded(name, text, scene):
            def road(size):
                self.write(name, text.ljust(size))
                return self.file("beside.yaml", scene) if scene else self.drover("check", name)
            return road
        self.assert_limit(
            64 * MIB, "limit of 64 MiB",
            grid=padded("a.map", "height 1\nwidth 1\nmap\n.\n", None),
            script=padded("a.lua", "return {}", WORLD + "actors: [{script: a.lua}]"))
        for name in "a.yaml", "a.tmx", "a.tmj":
            os.truncate(self.write(name, ""), 64 * MIB + 1)
            self.assertIn("limit of 64 MiB", self.drover("check", name))

    def test_nesting(self):
        def beyond_keys(complaint):
            return complaint if "deep" in complaint else ""
        self.open_server()
        self.assert_limit(
            32, "32 deep",
            yaml=lambda n: beyond_keys(self.scene(f"name: {nested('[', n - 1, ']')}")),
            xml=lambda n: self.file("a.tmx", tmx(nested("<group>", n - 1, "</group>"))),
            json=lambda n: self.file("a.tmj", '{"width": 1, "height": 1, "tilewidth": 1, '
                                     f'"tileheight": 1, "a": {nested("[", n - 1, "]")}}}'),
            script=lambda n: beyond_keys(self.script(
                f"world.spawn{{name = {nested('{', n - 1, '}')}}}")),
            admin=lambda n: beyond_keys(self.post("do", nested("[", n, "]"))),
            kinds=lambda n: self.scene("kinds:\n" + "".join(
                f"  k{i:02}: {{kind: k{i + 1:02}}}\n" for i in range(n - 1)) + f"  k{n - 1}:\n"),
            spawners=lambda n: self.scene("kinds:\n" + "".join(
                f"  k{i}: {{spawner: {{kind: k{i + 1}}}}}\n" for i in range(n)) + f"  k{n}:\n"))

    def test_a_worlds_side(self):
        self.assert_limit(1000000, "limit of 1000000",
                          width=lambda n: self.scene(f"world: {{size: [{n}, 1000000]}}"),
                          height=lambda n: self.scene(f"world: {{size: [1, {n}]}}"))
        chunk = '<chunk x="{}" y="0" width="1" height="1">1</chunk>'.format
        self.assert_limit(
            10000, "limit of 10 km",
            grid=lambda n: self.file("a.map", f"height 1\nwidth {n}\nmap\n{'.' * n}"),
            tiled=lambda n: self.file("a.tmx", tmx("", 1, n)),
            infinite=lambda n: self.file("a.tmx", tmx(
                f'<layer><data encoding="csv">{chunk(-1)}{chunk(n - 2)}</data></layer>')
                .replace("<map", '<map infinite="1"')))

    def test_a_coordinate(self):
        self.assert_limit(
            2000000, "limit of (2000000|20 km)",
            scene=lambda n: self.actor(f"at: [{n}, 0]"),
            script=lambda n: self.script(f"self:act('move', {{to = {{0, {n}}}}})"),
            tiled=lambda n: self.tiled_object({}, f'width="{n / 100}" height="1"'))

    def test_actors_that_a_scene_promises(self):
        self.assert_limit(
            2000000, "limit of 2000000",
            spawner=lambda n: self.file("a.yaml", WORLD + "kinds: {a: }\n"
                                        f"actors: [{{spawner: {{kind: a, count: {n - 1}}}}}]"),
            section=lambda n: self.file("a.yaml", WORLD + "kinds: {a: }\nsections:\n"
                                        f" s: [{{spawner: {{kind: a, count: {n - 1}}}}}]"))

    def test_corners(self):
        def line(count):
            return [[i, i % 2] for i in range(count)]

        def polyline(count):
            return f'<polyline points="{repeated("#,0", count, " ")}"/>'
        self.open_server()
        self.assert_limit(
            1024, "limit of 1024",
            scene=lambda n: self.actor(f"obstacle: {{shape: fence, points: {line(n)}}}"),
            sides=lambda n: self.actor(f"obstacle: {{shape: circle, radius: 9000, sides: {n}}}"),
            wall=lambda n: self.tiled_object({}, "", polyline(n)),
            tiled=lambda n: self.tiled_object({}, 'type="obstacle"', polyline(n)),
            script=lambda n: self.script(f"local line = {{{repeated('{#, 0}', n)}}} world.spawn"
                                         "{obstacle = {shape = 'fence', points = line}}"),
            action=lambda n: self.action(f"do: reshape, shape: fence, points: {line(n)}"),
            admin=lambda n: self.admin(do="reshape", shape="fence", points=line(n)))

    def test_properties(self):
        def keys(count):
            return f"properties: {{{repeated('p#: 1', count)}}}"
        self.open_server()
        self.assert_limit(
            64, "64 properties",
            scene=lambda n: self.actor(keys(n)),
            kind=lambda n: self.scene("kinds: {a: {properties: {q: 1}}}\n"
                                      f"actors: [{{kind: a, {keys(n - 1)}}}]"),
            vehicle=lambda n: self.actor("vehicle: {}, " + keys(n - 1)),
            tiled=lambda n: self.tiled_object({f"properties.p{i}": 1 for i in range(n)}),
            script=lambda n: self.script(f"for i = 1, {n} do self:set('p' .. i, 1) end"),
            action=lambda n: self.action("do: set, " + keys(n - 1), "properties: {q: 1}"),
            admin=lambda n: self.admin(do="set", properties={f"p{i}": 1 for i in range(n)}))

    def test_tags(self):
        self.open_server()
        self.assert_limit(
            64, "limit of 64",
            scene=lambda n: self.actor(f"tags: [{repeated('t#', n)}]"),
            script=lambda n: self.script(f"self:act('set', {{tags = {{{repeated('#', n)}}}}})"),
            admin=lambda n: self.admin(do="set", tags=[f"t{i}" for i in range(n)]))

    def test_a_name(self):
        def name(size):
            return "é" * 30 + "n" * (size - 60)
        self.open_server()
        self.assert_limit(
            64, "limit of 64|64 bytes",
            actor=lambda n: self.actor(f"name: {name(n)}"),
            kind=lambda n: self.scene(f"kinds: {{{name(n)}: }}"),
            section=lambda n: self.scene(f"sections: {{{name(n)}: []}}"),
            team=lambda n: self.scene(f"game: {{teams: [{name(n)}]}}"),
            property=lambda n: self.actor(f"properties: {{{name(n)}: 1}}"),
            tiled=lambda n: self.tiled_object({}, f'type="route" name="{name(n)}"'),
            spawn=lambda n: self.script(f"world.spawn{{name = '{name(n)}'}}"),
            set=lambda n: self.script(f"self:set('{name(n)}', 1)"),
            action=lambda n: self.action(f"do: set, tags: {name(n)}"),
            admin=lambda n: self.admin(do="set", tags=name(n)),
            player=lambda n: self.network(hello={"name": name(n)}),
            call=lambda n: self.network(call={"name": name(n)}))

    def test_what_a_spawner_with_the_longest_name_makes_can_be_named(self):
        name = "n" * 64
        self.write("a.lua", f"return {{hit = function() error(world.find('{name}.1'):name()) end}}")

        def call(target):
            return self.scene(
                "kinds: {a: {script: a.lua}}\n"
                f"actors: [{{name: {name}, spawner: {{kind: a, count: 1}}}}, {{trigger: {{after: "
                f"0.1, tasks: [{{do: call, function: hit, actors: {target}}}]}}}}]", seconds=0.5)
        self.assertRegex(call(f"{name}.1"), rf"a\.lua:1.*: {name}\.1")
        self.assertIn("limit of 64", call(f"{name}n.1"))

    def test_a_list_longer_than_any_of_actors_is_not_read_to_its_end(self):
        self.assertIn("limit of 2000000 actors",
                      self.file("a.yaml", WORLD + f"actors: [{repeated('0', 8000000, ',')}]"))

    def test_a_text_value(self):
        self.open_server()
        self.assert_limit(
            256, "limit of 256|256 bytes",
            scene=lambda n: self.actor(f"properties: {{a: {'t' * n}}}"),
            tiled=lambda n: self.tiled_object({"properties.a": "t" * n}),
            script=lambda n: self.script(f"self:set('a', '{'t' * n}')"),
            send=lambda n: self.script(f"self:send('a', {{'{'t' * n}'}})"),
            action=lambda n: self.action(f"do: set, properties: {{a: {'t' * n}}}"),
            admin=lambda n: self.admin(do="say", text="t" * n),
            call=lambda n: self.network(call={"arguments": [{"text": "t" * n}]}))

    def test_arguments(self):
        self.open_server()
        self.assert_limit(
            8, "8 arguments",
            send=lambda n: self.script(f"self:send('a', {{{repeated('1', n)}}})"),
            timer=lambda n: self.script(f"self:after(9, 'begin_play', {repeated('1', n)})"),
            call=lambda n: self.network(call={"arguments": [{"number": 1}] * n}))

    def test_teams(self):
        self.assert_limit(8, "limit of 8",
                          scene=lambda n: self.scene(f"game: {{teams: [{repeated('t#', n)}]}}"))

    def test_a_message_from_a_client(self):
        def of_size(size):
            # A field that a later version might add: its tag, its length, and zeros.
            return b"\x7a" + bytes([0x80 | (size - 3) % 128, (size - 3) // 128]) + bytes(size - 3)
        self.open_server()
        self.assert_limit(1200, "1,200 bytes",
                          enet=lambda n: self.network(RawClient, data=of_size(n)),
                          websocket=lambda n: self.network(RawBrowser, data=of_size(n)))

    def test_requests_to_the_admin_api(self):
        self.open_server()
        self.post("pause", "")
        answers = [self.admin(do="detach") for _ in range(1025)]
        self.assertEqual(answers[1023], "")
        self.assertIn("1024 actions", answers[1024])
        self.assert_limit(64 << 10, "^413", body=lambda n: self.post("resume", "{}".ljust(n)))

    def test_a_scripts_instructions(self):
        def order(count):
            self.write("orders/o.lua", f"return {{next = function() {loop(count)} return 1 end}}")
            return self.scene("actors: [{name: a, control_point: }, "
                              "{route: {points: a, order: o}}]")

        def loop(thousands):
            return f"for i = 1, {thousands * 1000 - 500} do end"
        self.assert_limit(1000, "more than 1000000 instructions",
                          call=lambda n: self.script(loop(n)),
                          loading=lambda n: self.script(f"end, a = (function() {loop(n)} end)(), "
                                                        "b = function()"),
                          order=order)

    def test_scripts_memory(self):
        def hoard(mebibytes):
            self.write("a.lua", "return {begin_play = function(self) for i = 1, 16 do "
                                "self[i] = ('x'):rep(65536) end end}")
            return self.scene(f"actors: [{repeated('{script: a.lua}', mebibytes)}]")
        self.assert_limit(63, "all scripts share 64 MiB", kept=hoard)
        self.assert_limit(255, "too much memory", garbage=lambda n: self.script(
            f"local s = ('x'):rep(65536) for i = 1, {n} * 16 do s:sub(2) end"))
        self.assert_limit(64 << 10, "65536 bytes",
                          string=lambda n: self.script(f"local s = ('x'):rep({n})"))
        self.assertIn("64 KiB", self.script(f"local s = '{'x' * 70000}'"))

    def test_what_a_script_spawns(self):
        self.assert_limit(4096, "4096 parts", children=lambda n: self.script(
            f"local t = {{}} for i = 2, {n} do t[i - 1] = {{radius = 1}} end "
            "world.spawn{children = t}"))
        self.assert_limit(64, "64 deep", spawns=lambda n: self.script(
            f"local depth = tonumber(self:name() or 1) if depth < {n} then "
            "world.spawn{name = tostring(depth + 1), script = 'a.lua'} end"))

    def test_sections_loaded_in_a_tick(self):
        self.assert_limit(1024, "1024 sections", script=lambda n: self.script(
            f"for i = 1, {n} do world.act('load', {{section = 's'}}) "
            "world.act('unload', {section = 's'}) end", "sections: {s: []}"))

    def test_a_maps_own(self):
        self.assert_limit(128, "limit of 128 custom",
                          properties=lambda n: self.tiled_object({f"zz{i}": 1 for i in range(n)}))

    def test_what_templates_give_a_maps_actors(self):
        # An object counts as one value; a text as one, and one more for every four of its bytes.
        text = repeated(f'<property name="properties.p#" value="{"a" * 252}"/>', 64, "")
        self.write("a.tx", f'<template><object type="route"><properties>{text}</properties>'
                           "</object></template>")

        def used(count):
            objects = repeated('<object template="a.tx"/>', count, "")
            return self.file("a.tmx", tmx(f"<objectgroup>{objects}</objectgroup>").ljust(10000))
        self.assert_limit((1000000 + 4 * 10000) // (1 + 64 * 64), "templates and tiles expand",
                          tiled=used)

    def test_aliases(self):
        def aliased(count):
            complaint = self.file("a.yaml", f"[&a [{repeated('1', 999)}], {repeated('*a', count)}]")
            return "" if "a scene is a map of keys" in complaint else complaint
        # There are 1,001 + n values written, which stand for 1,001 + 1,000 n.
        self.assert_limit((1000000 + 15 * 1001) // (1000 - 16), "aliases expand", scene=aliased)

    def test_problems_that_are_listed(self):
        def listing(count):
            complaint = self.file("a.yaml", WORLD + f"actors: [{repeated('{zz: 1}', count)}]")
            self.assertEqual(complaint.count("error:"), 1000)
            return complaint.rpartition('"actor"')[2]
        self.assert_limit(1000, "more problems, past the limit of 1000", scene=listing)

    def test_what_is_small_but_stands_for_something_huge_is_refused_in_little_memory(self):
        def layer(side, compression, data):
            return tmx(f'<layer name="walls" width="{side}" height="{side}">'
                       f'<data encoding="base64" compression="{compression}">'
                       f"{base64.b64encode(data).decode()}</data></layer>")
        zeros = zlib.compressobj()
        deflated = b"".join(zeros.compress(bytes(MIB)) for _ in range(128)) + zeros.flush()
        # A frame's header, then blocks that each repeat one byte 128 Ki times: 8 GiB in all.
        zstd = b"\x28\xb5\x2f\xfd\x00\x38" + b"\x02\x00\x10\x00" * 65536
        zstd_window_of_a_terabyte = b"\x28\xb5\x2f\xfd\x00\xf0\x02\x00\x10\x00"
        self.cap_bytes = 96 * MIB
        for name, text, message in [
            ("aliases.yaml", WORLD + "actors:\n- &a0 {}\n" + "".join(
                f"- &a{i + 1} {{children: [{repeated(f'*a{i}', 9)}]}}\n" for i in range(14)),
             "aliases expand past the limit"),
            ("merges.yaml", WORLD + "kinds:\n  a0: &a0 {radius: 1}\n" + "".join(
                f"  a{i + 1}: &a{i + 1} {{<<: [{repeated(f'*a{i}', 9)}]}}\n" for i in range(14)),
             "aliases expand past the limit"),
            ("children.yaml", WORLD + "kinds:\n  k0:\n" + "".join(
                f"  k{i + 1}: {{children: [{{kind: k{i}}}, {{kind: k{i}}}]}}\n" for i in range(25)),
             "limit of 2000000 actors"),
            ("brackets.yaml", "[" * MIB, "32 deep"),
            ("entities.tmx", '<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><map>&b;</map>',
             "declares an entity"),
            ("zlib.tmx", layer(2, "zlib", deflated), "more than the 4 tiles"),
            ("zstd.tmx", layer(2, "zstd", zstd), "more than the 4 tiles"),
            ("window.tmx", layer(2, "zstd", zstd_window_of_a_terabyte), "too much memory"),
            ("layer.tmx", layer(8192, "", bytes(4)), "it has 1 tiles, but its size calls for"),
            ("layers.tmx", layer(4000000000, "", bytes(4)), "limit of 67108864"),
            ("header.map", "height 10000\nwidth 10000\nmap\n.\n", "this row has 1 tiles"),
            ("side.map", f"height {10 ** 30}\nwidth 1\nmap\n.\n", "limit of 10 km"),
        ]:
            with self.subTest(name):
                self.assertIn(message, self.file(name, text))


if __name__ == "__main__":
    harness.main()
