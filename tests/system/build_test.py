"""What the build promises: programs that stand alone, and includes that follow the flow."""

import collections
import graphlib
import json
import re
import shlex
import subprocess

import harness

# Each source, a header that it may include, and those that lie against the flow.
FLOW = {
    "client/session/session.c": ("base/json.h", ["client_net/client.h", "net/hub.h"]),
    "common/os/log.c": ("base/json.h", ["scene/scene.h", "session/replica.h"]),
    "server/scene/load/load.c": ("scene/maps/map.h", ["world/world.h"]),
    "server/scene/keys/actors.c": ("scene/files.h", ["scene/maps/map.h", "scene/checks/checks.h"]),
    "server/world/tick/world.c": ("scene/scene.h", ["replication/replication.h", "room/run/run.h"]),
    "server/world/actor/actor.c": ("world/state/table.h", ["world/lifecycle/lifecycle.h"]),
    "server/world/game/rounds.c": ("world/actor/actor.h", ["world/herding/pen.h"]),
    "server/world/script/script.c": ("world/game/players.h", ["world/herding/pen.h"]),
    "server/replication/replication.c": ("world/world.h", ["world/state/core.h", "room/players.h"]),
    "server/room/room.c": ("replication/replication.h", ["gateway/gateway.h", "net/listener.h"]),
    "server/gateway/gateway.c": ("room/tick_clock.h", ["ops/admin/admin.h"]),
    "server/ops/admin/admin.c": ("gateway/address.h", ["host/host.h"]),
    "server/host/host.c": ("replication/replication.h",
                           ["commands/commands.h", "session/replica.h"]),
}


def folder_of(path):
    return str(path.resolve().parent.relative_to(harness.SOURCE.resolve()))


def includes_between_folders():
    """For each folder of C, the other folders that it includes from."""
    tops = [harness.SOURCE / top for top in ("common", "proto", "server", "client")]
    modules = {name: path.parent for top in tops for path in top.rglob("CMakeLists.txt")
               for name in re.findall(r"drover_\w*module\((\w+)", path.read_text())}
    graph = collections.defaultdict(set)
    for path in (path for top in tops for path in top.rglob("*.[ch]")):
        for header in re.findall(r'^#\s*include "(.*)"', path.read_text(), re.M):
            module, _, rest = header.partition("/")
            target = modules[module] / rest if module in modules else path.parent / header
            if target.exists() and folder_of(target) != folder_of(path):
                graph[folder_of(path)].add(folder_of(target))
    return graph


class BuildTest(harness.SystemTest):
    def test_the_installed_server_hosts_a_built_in_scene(self):
        prefix = self.folder / "prefix"
        subprocess.run(["cmake", "--install", harness.BUILD, "--prefix", prefix], check=True,
                       stdout=subprocess.DEVNULL)
        self.assertEqual({path.name for path in (prefix / "bin").iterdir()},
                         {path.name for path in harness.BIN.glob("drover*")})
        run = self.run_program(prefix / "bin/drover", "serve", "--port", 0, "--duration", "100ms")
        self.assertIn("Hosting Meadow", run.stderr)

    def test_devs_other_builds_keep_out_of_the_main_builds_folders(self):
        """Two builds in one folder overwrite each other's rules for installing."""
        others = set(re.findall(r"\$BUILD/([a-z]+)", (harness.SOURCE / "dev").read_text()))
        main = {path.parent.name for path in harness.SOURCE.glob("*/CMakeLists.txt")}
        self.assertIn("library", others)
        self.assertEqual(others & (main | {"common", "server", "client"}), set())

    def test_no_two_modules_define_one_symbol(self):
        """The linker would take whichever it met first, without a word."""
        for side in "server", "client":
            archives = [path for folder in ("common", "proto", side)
                        for path in (harness.BUILD / folder).rglob("lib*.a")
                        if path.name != "libparts.a"]  # libdrover's own copies
            listing = subprocess.check_output(["nm", "--defined-only", *archives], text=True)
            names = collections.Counter(re.findall(r" [TDRB] ([A-Za-z]\w*)$", listing, re.M))
            self.assertIn("arena_free", names)
            self.assertEqual([name for name, count in names.items() if count > 1], [])

    def test_only_one_folder_includes_enet(self):
        folders = {str(path.parent.relative_to(harness.SOURCE))
                   for top in ("common", "proto", "server", "client")
                   for path in (harness.SOURCE / top).rglob("*.[ch]")
                   if re.search(r"<enet/|enet_host\.h", path.read_text())}
        self.assertEqual(folders, {"common/net"})

    def test_no_includes_run_in_a_ring_between_folders(self):
        graph = includes_between_folders()
        self.assertIn("server/world/game", graph["server/world/herding"])
        graphlib.TopologicalSorter(graph).prepare()  # its error lists a ring

    def preprocess(self, source, header):
        """Includes the header with the source's own include paths."""
        commands = json.loads((harness.BUILD / "compile_commands.json").read_text())
        entry = next(entry for entry in commands if entry["file"].endswith("/" + source))
        compiler, *words = shlex.split(entry["command"])
        paths = [word for word, before in zip(words, ["", *words])
                 if word.startswith("-I") or "-isystem" in (word, before)]
        return subprocess.run([compiler, *paths, "-E", "-"], input=f'#include "{header}"\n',
                              cwd=entry["directory"], capture_output=True, text=True)

    def test_an_include_against_the_flow_does_not_compile(self):
        for source, (allowed, forbidden) in FLOW.items():
            self.assertEqual(self.preprocess(source, allowed).returncode, 0, source)
            for header in forbidden:
                with self.subTest(source=source, header=header):
                    result = self.preprocess(source, header)
                    self.assertNotEqual(result.returncode, 0)
                    self.assertIn(header, result.stderr)


if __name__ == "__main__":
    harness.main()
