"""libdrover for Windows, under Wine. `./dev windows` builds it and runs this; CI does not."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import harness
from admin_case import AdminCase
from library_case import CHECKS, PADDOCK, WRAPPED, LibraryCase, run

WINDOWS = harness.BUILD / "windows"
DLL = WINDOWS / "drover/bin/drover.dll"
# Without the overrides, Wine's first start offers to download .NET and a browser.
os.environ.update(WINEPREFIX=str(WINDOWS / "wine"), WINEDLLOVERRIDES="mscoree,mshtml=",
                  WINEDEBUG="-all", LC_ALL="C.UTF-8")


class UnderWine(LibraryCase, AdminCase):
    @classmethod
    def setUpClass(cls):
        cls.programs = Path(tempfile.mkdtemp(prefix="drover-wine-"))
        cls.addClassCleanup(shutil.rmtree, cls.programs)
        shutil.copy(DLL, cls.programs)
        subprocess.run(["wine", "wineboot"], check=True, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL)

    def compile(self, source, libraries=(WINDOWS / "drover/lib/libdrover.dll.a",)):
        launcher = self.programs / source.stem
        if not launcher.exists():
            run("x86_64-w64-mingw32-gcc", "-std=c99", "-I", WINDOWS / "drover/include", source,
                *libraries, "-o", f"{launcher}.exe")
            launcher.write_text(f'#!/bin/sh\nexec wine {shlex.quote(str(launcher))}.exe "$@"\n')
            launcher.chmod(0o755)
        return launcher

    def compile_hardy(self):
        """From the DLL's own objects, since it has to come between them and malloc()."""
        built = WINDOWS / "build/client/lib"
        return self.compile(CHECKS / "hardy.c", [
            *built.glob("CMakeFiles/api.dir/*.obj"), built / "libparts.a", *WRAPPED,
            "-I", WINDOWS / "prefix/include", "-L", WINDOWS / "prefix/lib",
            "-lenet", "-lprotobuf-c", "-lsodium", "-lws2_32", "-lwinmm"])

    def test_the_example_plays(self):
        server = self.serve(self.write("paddock.yaml", PADDOCK))
        program = self.compile(harness.SOURCE / "client/lib/example/dog.c")
        self.assertIn("barked at a sheep",
                      self.run_program(program, f"localhost:{server.port}").stdout)
        server.wait_for_event("leave")

    def test_the_dll_offers_the_headers_functions_and_needs_only_windows(self):
        listing = run("x86_64-w64-mingw32-objdump", "-p", DLL)
        header = (WINDOWS / "drover/include/drover.h").read_text()
        self.assertEqual(set(re.findall(r"^\t\[ *\d+\] (\w+)$", listing, re.M)),
                         set(re.findall(r"^DROVER_API [^(]*?(\w+)\(", header, re.M)))
        self.assertEqual(set(re.findall(r"DLL Name: (\w+)", listing)),
                         {"ADVAPI32", "KERNEL32", "msvcrt", "WINMM", "WS2_32"})


if __name__ == "__main__":
    harness.main()
