# Labels: heavy greedy
"""The packages, made from a copy of the source in another place."""

import configparser
import gzip
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import harness
from library_case import PADDOCK
from npm_case import NpmCase


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class PackageTest(NpmCase, harness.SystemTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="drover-package-")
        cls.addClassCleanup(folder.cleanup)
        source = Path(folder.name) / "a copy"
        if (harness.SOURCE / ".git").exists():
            output_of("git", "clone", "--quiet", harness.SOURCE, source)
        else:
            shutil.copytree(harness.SOURCE, source, ignore=shutil.ignore_patterns("build"))
        made = subprocess.run([source / "dev", "package"], capture_output=True, text=True)
        assert made.returncode == 0, made.stderr

        cls.root = Path(folder.name) / "root"
        cls.depends = {}
        cls.packages = shutil.move(source / "build/packages", folder.name)
        for package in Path(cls.packages).glob("*.deb"):
            output_of("dpkg-deb", "--extract", package, cls.root)
            name = output_of("dpkg-deb", "--field", package, "Package").strip()
            cls.depends[name] = output_of("dpkg-deb", "--field", package, "Depends")
        cls.built = Path(folder.name) / "built"
        shutil.move(source / "build/release/bin", cls.built)
        shutil.rmtree(source)
        cls.install_npm_package(cls.packages)

    def unit(self):
        unit = configparser.ConfigParser(interpolation=None)
        unit.read(self.root / "usr/lib/systemd/system/drover.service")
        return unit

    def test_package_and_build_each_host_a_game_with_the_source_gone(self):
        for programs in (self.root / "usr/bin", self.built):
            server = harness.Server([programs / "drover", "serve", "workshop", "--port", 0,
                                     "--log", "json"], self.folder)
            self.addCleanup(server.kill)
            listening = server.wait_for_event("listening")
            for transport in ("enet", "ws"):
                port = listening["web_port" if transport == "ws" else "port"]
                report = self.run_program(programs / "drover-bots", f"127.0.0.1:{port}", "--json",
                                          "--duration", 1, "--transport", transport).json()
                self.assertGreater(report["visible_mean"], 16)
            server.stop()

    def test_the_unit_hosts_the_campaign_in_rooms_with_the_manuals_one_setting(self):
        service = self.unit()["Service"]
        settings = dict(pair.split("=") for pair in
                        service["Environment"].replace("%S", str(self.folder)).split())
        manual = (harness.SOURCE / "docs/deploying.md").read_text()
        settings["DROVER_MAX_ROOMS"] = re.search(r"printf .*DROVER_MAX_ROOMS=(\d+)", manual)[1]
        # To systemd, $NAME is as many arguments as it has words, and ${NAME} is always one.
        command = re.sub(r"\$\{\w+\}", r'"\g<0>"', service["ExecStart"])
        server = harness.Server(["/bin/sh", "-c", f'exec "$0"{command} --port 0 --log json',
                                 self.root], self.folder, env=settings)
        self.addCleanup(server.kill)
        port = server.wait_for_event("listening")["port"]

        [wheel] = Path(self.packages).glob("*.whl")
        zipfile.ZipFile(wheel).extractall(self.folder / "wheel")
        visit = self.run_program(sys.executable, Path(__file__).with_name("campaign_visitor.py"),
                                 f"127.0.0.1:{port}",
                                 env={"PYTHONPATH": str(self.folder / "wheel")})
        self.assertIn("bots play drive", visit.stdout)
        server.stop()

    def test_server_depends_on_what_it_loads_and_on_no_graphics(self):
        for library in ("libenet", "libuv", "liblua5.4", "libwebsockets-evlib-uv", "libsodium",
                        "libsqlite3", "libjwt"):
            self.assertIn(library, self.depends["drover"])
        self.assertNotRegex(self.depends["drover"], "libsdl|libx11|font")
        self.assertIn("libsdl2", self.depends["drover-view"])

    def test_the_librarys_example_builds_from_the_packages_alone(self):
        folder = next(self.root.rglob("pkgconfig"))
        flags = output_of("pkg-config", "--cflags", "--libs", folder / "drover.pc").split()
        output_of("cc", self.root / "usr/share/doc/drover/example/dog.c", *flags, "-lm",
                  "-o", self.folder / "dog")
        scene = self.write("pet.yaml", "world: {size: [400, 400]}\nkinds: {sheep: {flock: {}}}\n"
                                       "actors: [{kind: sheep, at: [200, 200]}]\n")
        run = self.run_program(self.folder / "dog", self.serve(scene).address,
                               env={"LD_LIBRARY_PATH": str(folder.parent)})
        self.assertIn("barked at a sheep", run.stdout)

    def test_the_wheel_installs_alone_and_its_readmes_example_plays(self):
        [wheel] = Path(self.packages).glob("*.whl")
        python = self.folder / "venv/bin/python"
        output_of(sys.executable, "-m", "venv", self.folder / "venv")
        output_of(python, "-m", "pip", "install", "--no-index", wheel)
        readme = next(self.folder.glob("venv/**/drover_client-*/METADATA")).read_text()
        example = self.write("dog.py", re.search(r"```python\n(.*?)```", readme, re.S)[1])
        server = self.serve(self.write("paddock.yaml", PADDOCK))
        self.assertIn("barked at a sheep", self.run_program(python, example, server.address).stdout)
        server.wait_for_event("leave")

        # Whatever this machine has, importing it loads nothing from outside but what Python does.
        maps = self.run_program(python, "-c", "import ctypes, urllib.request;"
                                "maps = open('/proc/self/maps');"
                                "print(maps.read(), '----'); import drover; maps.seek(0);"
                                "print(maps.read())").stdout.split("----")
        before, after = (set(re.findall(r"/\S*/lib[^/\s]*\.so\S*", text)) for text in maps)
        self.assertEqual({str(Path(path).relative_to(self.folder.resolve())).split("packages/")[1]
                          for path in after - before},
                         {f"drover/lib{name}.so" for name in
                          ("drover", "enet-drover", "protobuf-c-drover", "sodium-drover")})
        names = {Path(name).name for name in zipfile.ZipFile(wheel).namelist()}
        self.assertLessEqual({"py.typed", "LICENSE", "LICENSE-libenet", "LICENSE-libsodium",
                              "LICENSE-libprotobuf-c"}, names)

    def test_every_package_carries_the_licence(self):
        self.assertEqual({path.parent.name for path in self.root.glob("usr/share/doc/*/copyright")},
                         {"drover", "drover-view", "libdrover-dev"})

    def test_every_command_has_a_man_page_with_its_flags(self):
        commands = re.findall(r"^  ([a-z]+) ", output_of(self.built / "drover", "--help"), re.M)
        self.assertIn("serve", commands)
        for name in ["bots", "view", *commands]:
            with gzip.open(self.root / f"usr/share/man/man1/drover-{name}.1.gz", "rt") as page:
                self.assertIn(r"\-\-help", page.read())

    def test_unit_starts_the_installed_server(self):
        for key in "ExecStartPre", "ExecStart", "ExecStopPost":
            program = self.unit()["Service"][key].split()[0]
            self.assertTrue(os.access(self.root / program.lstrip("/"), os.X_OK), program)


if __name__ == "__main__":
    harness.main()
