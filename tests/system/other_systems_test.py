# Labels: heavy
"""The build on systems whose packages are not Debian's, as pkg-config is made to show them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import harness
from library_case import PADDOCK, run

INSTALLED = {path.stem: path for folder in reversed(
    run("pkg-config", "--variable", "pc_path", "pkg-config").strip().split(":"))
    for path in Path(folder).glob("*.pc")}


class OtherSystems(harness.SystemTest):
    def offer(self, names):
        (self.folder / "pc").mkdir()
        for name in names:
            shutil.copy(INSTALLED[name], self.folder / "pc")
        self.env = {**os.environ, "PKG_CONFIG_LIBDIR": str(self.folder / "pc"),
                    "PKG_CONFIG_PATH": ""}

    def configure(self, name, *options):
        return subprocess.run(["cmake", "-S", harness.SOURCE, "-B", self.folder / name, "-G",
                               "Ninja", "-DCMAKE_BUILD_TYPE=None", "-DDROVER_PAGE=OFF",
                               "-DDROVER_VIEWER=OFF", *options],
                              env=self.env, capture_output=True, text=True)

    def test_the_library_builds_and_plays_with_none_of_the_servers_packages(self):
        self.offer(["libenet", "libprotobuf-c", "libsodium"])
        self.assertIn("libuv is missing", self.configure("server").stderr)
        self.assertEqual(self.configure("library", "-DDROVER_SERVER=OFF").returncode, 0)
        built, prefix = self.folder / "library", self.folder / "prefix"
        run("cmake", "--build", built)

        # pkg-config does not hide headers that lie in /usr/include.
        headers = run("ninja", "-C", built, "-t", "deps")
        self.assertIn("sodium.h", headers)
        self.assertNotRegex(headers, r"/(uv|zstd|zlib|yaml|jansson|expat|lua|jwt|sqlite3|qrencode|"
                                     r"utf8proc|libwebsockets)\.h")

        run("cmake", "--install", built, "--prefix", prefix)
        library = next(prefix.rglob("libdrover.so"))
        self.assertEqual(set(re.findall(r"NEEDED.*\[lib([\w-]+)", run("readelf", "-d", library))),
                         {"enet", "protobuf-c", "sodium", "m", "c"})
        run("cc", next(prefix.rglob("dog.c")), "-I", prefix / "include", library, "-lm",
            f"-Wl,-rpath,{library.parent}", "-o", self.folder / "dog")
        server = self.serve(self.write("paddock.yaml", PADDOCK))
        self.assertIn("barked", self.run_program(self.folder / "dog", server.address).stdout)

    def test_lua_is_found_as_lua_pc_if_it_is_of_the_right_version(self):
        self.offer(name for name in INSTALLED if not name.startswith("lua"))
        lua = INSTALLED["lua5.4"].read_text()
        for version in "5.3.6", "5.5.0":
            self.write("pc/lua.pc", re.sub(r"(?m)^Version:.*", f"Version: {version}", lua))
            self.assertRegex(self.configure(version).stderr, r"lua5\.4 is missing|for Lua 5\.4")

        self.write("pc/lua.pc", lua)
        self.assertEqual(self.configure("right").returncode, 0)
        # The rest of the server is as it always is, so one file and the link's command will do.
        run("ninja", "-C", self.folder / "right",
            "server/world/CMakeFiles/world.dir/script/script.c.o")
        link = run("ninja", "-C", self.folder / "right", "-t", "commands", "-s", "bin/drover")
        self.assertIn("liblua5.4.so", link)


if __name__ == "__main__":
    harness.main()
