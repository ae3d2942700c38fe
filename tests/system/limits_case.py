"""The roads by which something gets into a world, each under a cap on memory.

A road is a method that returns what drover had to complain of, which is nothing if all went well.
"""

import json
import resource

import harness

MIB = 1 << 20
WORLD = "world: {size: [20000, 20000]}\n"


def repeated(piece, count, gap=", "):
    """The piece so many times over, with its number in place of any #."""
    if "#" not in piece:
        return gap.join([piece] * count)
    return gap.join(piece.replace("#", str(i)) for i in range(count))


def tmx(inside, width=1, height=1):
    return (f'<map width="{width}" height="{height}" tilewidth="1" tileheight="1">'
            f'<tileset firstgid="1"/>{inside}</map>')


class LimitsCase(harness.SystemTest):
    cap_bytes = 512 * MIB

    def cap_memory(self):
        # A sanitizer reserves terabytes of addresses.
        if not harness.SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (self.cap_bytes, self.cap_bytes))

    def assert_limit(self, most, message, **roads):
        """Each road takes `most`, and refuses one more with the message."""
        for name, road in roads.items():
            with self.subTest(name):
                self.assertEqual(road(most), "")
                self.assertRegex(road(most + 1), message)

    def drover(self, *arguments):
        run = self.run_program("drover", *arguments, status=None, preexec_fn=self.cap_memory)
        self.assertIn(run.popen.returncode, (0, 2), run.stderr)
        return "".join(line for line in run.stderr.splitlines() if ": warning: unused" not in line)

    def file(self, name, text):
        return self.drover("check", self.write(name, text).name)

    def scene(self, text, seconds=0.1):
        self.write("yard.yaml", text if "world:" in text[:6] else WORLD + text)
        return self.drover("simulate", "yard.yaml", "--duration", seconds, "--threads", 1)

    def actor(self, keys):
        return self.scene(f"actors: [{{{keys}}}]")

    def tiled_object(self, properties, attributes='type="route"', shape=""):
        listed = "".join(f'<property name="{name}" value="{value}"/>'
                         for name, value in properties.items())
        return self.file("a.tmx", tmx(f'<objectgroup name="walls"><object {attributes}>{shape}'
                                      f"<properties>{listed}</properties></object></objectgroup>"))

    def script(self, statements, more=""):
        self.write("a.lua", f"return {{begin_play = function(self) {statements} end}}")
        return self.scene("actors: [{script: a.lua}]\n" + more)

    def action(self, keys, actor=""):
        return self.actor("name: me, obstacle: {shape: circle, radius: 9}, "
                          f"trigger: {{after: 0, tasks: [{{actors: me, {keys}}}]}}, {actor}")

    def open_server(self):
        self.write("served.yaml",
                   WORLD + "actors: [{name: me, obstacle: {shape: circle, radius: 9}}]")
        self.server = self.serve("served.yaml", "--threads", 1, env={"MALLOC_ARENA_MAX": "1"},
                                 preexec_fn=self.cap_memory)

    def post(self, call, body):
        listening = self.server.listening
        response, answer = harness.fetch(listening["admin_port"], "POST", f"/api/{call}", body,
                                         {"Authorization": f"Bearer {listening['admin_token']}"})
        return "" if response.status == 200 else f"{response.status} {answer.decode()}"

    def admin(self, **action):
        return self.post("do", json.dumps({"actors": "me", **action}))
