"""The steps of CONTRIBUTING.md, done to a copy of the source, make a component that works."""
# Labels: heavy

import re
import shutil
import subprocess

import harness
from pages import BLOCK, CONTRIBUTING
from python_client import Client

CHANGE = re.compile(r"^--- (\S+)\n((?:[ +].*\n)+)", re.MULTILINE)
BUILT_FROM = ["client", "cmake", "common", "docs", "packaging", "proto", "scenes", "server"]


class ContributingTest(harness.SystemTest):
    def add_lines(self, path, change):
        """The change's unmarked lines say where its others go."""
        lines = change.splitlines(keepends=True)
        before = "".join(line[1:] for line in lines if line[0] == " ")
        text = path.read_text()
        self.assertEqual(text.count(before), 1, f"{path.name} should have one of: {before}")
        path.write_text(text.replace(before, "".join(line[1:] for line in lines)))

    def follow_the_steps(self):
        for folder in BUILT_FROM:
            shutil.copytree(harness.SOURCE / folder, self.folder / folder,
                            ignore=shutil.ignore_patterns("node_modules"))
        for name in "CMakeLists.txt", "LICENSE", "README.md":
            shutil.copy(harness.SOURCE / name, self.folder)
        for language, text in BLOCK.findall(CONTRIBUTING.read_text()):
            if language == "diff":
                for name, change in CHANGE.findall(text):
                    self.add_lines(self.folder / name, change)
            else:
                self.write(text.split()[1], text)

    def cmake(self, *arguments):
        result = subprocess.run(["cmake", *arguments], cwd=self.folder, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, 0, result.stdout[-4000:])

    def test_a_client_sees_the_beacon_flash(self):
        self.follow_the_steps()
        # A build type with no flags of its own is not optimised, and so is the quickest to make.
        self.cmake("-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None", "-DDROVER_WERROR=ON",
                   "-DDROVER_VIEWER=OFF", "-DDROVER_PAGE=OFF")
        self.cmake("--build", "build", "--target", "drover")
        drover = self.folder / "build/bin/drover"
        server = harness.Server([drover, "serve", "beacon.yaml", "--port", 0, "--log", "json"],
                                self.folder)
        self.addCleanup(server.kill)
        client = Client("127.0.0.1", server.wait_for_event("listening")["port"], spectator=True)
        self.addCleanup(client.close)

        def has_flashed_twice():
            client.update()
            actors = client.replica.actors.values() if client.replica else []
            return any(actor.properties.get("beacon.flashes", 0) >= 2 for actor in actors)
        server.wait_until(has_flashed_twice, "the second flash")


if __name__ == "__main__":
    harness.main()
