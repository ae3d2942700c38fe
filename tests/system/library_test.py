"""libdrover as others get it: installed, moved, and built against in every way that is offered."""

import os
import re
import resource
import shlex
import shutil
import tempfile
from pathlib import Path

import harness
from admin_case import AdminCase
from harness import BUILD, SOURCE
from library_case import CHECKS, PADDOCK, WRAPPED, LibraryCase, run

CACHE = (BUILD / "CMakeCache.txt").read_text()
COMPILER = re.search(r"^CMAKE_C_COMPILER:\w+=(.*)", CACHE, re.MULTILINE)[1]
FLAGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
if harness.SANITIZED:
    FLAGS.append(f"-fsanitize={os.environ['DROVER_SANITIZE']}")
COUNTED = "DROVER_COVERAGE:BOOL=ON" in CACHE
if COUNTED:
    FLAGS.append("--coverage")


class Installed(LibraryCase, AdminCase):
    @classmethod
    def setUpClass(cls):
        root = Path(tempfile.mkdtemp(prefix="drover-install-"))
        cls.addClassCleanup(shutil.rmtree, root)
        run("cmake", "--install", BUILD, "--component", "library", "--prefix", root / "first")
        cls.prefix = (root / "first").rename(root / "moved")
        cls.libraries = next(cls.prefix.rglob("libdrover.a")).parent
        cls.example = next(cls.prefix.rglob("dog.c"))

    def pkg_config(self, *options):
        env = {**os.environ, "PKG_CONFIG_PATH": str(self.libraries / "pkgconfig")}
        return shlex.split(run("pkg-config", *options, "drover", env=env))

    def compile(self, source, static=False, more=()):
        flags = self.pkg_config("--cflags", "--libs", *["--static"] * static)
        if static:
            flags[flags.index("-ldrover")] = "-l:libdrover.a"
        else:
            flags.append(f"-Wl,-rpath,{self.libraries}")
        program = self.prefix / f"{source.stem}-{static}"
        if not program.exists():
            run(COMPILER, "-std=c99", *FLAGS, source, *flags, *more, "-lm", "-o", program)
        return program

    def compile_hardy(self):
        return self.compile(CHECKS / "hardy.c", static=True, more=["-D_GNU_SOURCE", *WRAPPED])

    def assert_plays(self, program, static):
        self.assertEqual("libdrover" not in run("readelf", "-d", program), static)
        server = self.serve(self.write("paddock.yaml", PADDOCK))
        self.assertEqual(self.run_program(program, server.address).stdout.splitlines()[0],
                         "Fly is here")
        server.wait_for_event("leave")

    def test_the_example_builds_with_pkg_config(self):
        for static in (False, True):
            self.assert_plays(self.compile(self.example, static), static)

    def test_the_example_builds_with_cmake(self):
        run("cmake", "-S", self.example.parent, "-B", self.folder / "build", "-G", "Ninja",
            f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DCMAKE_C_COMPILER={COMPILER}",
            f"-DCMAKE_C_FLAGS={' '.join(FLAGS)}")
        run("cmake", "--build", self.folder / "build")
        self.assert_plays(self.folder / "build/dog", static=False)
        self.assert_plays(self.folder / "build/dog-static", static=True)

    def test_either_library_offers_the_headers_functions_and_nothing_else(self):
        if COUNTED:
            self.skipTest("gcov adds symbols of its own")
        header = (self.prefix / "include/drover.h").read_text()
        declared = set(re.findall(r"^DROVER_API [^(]*?(\w+)\(", header, re.MULTILINE))
        self.assertIn("drover_connect", declared)
        for library, option in (("libdrover.so", "--dynamic"), ("libdrover.a", "--extern-only")):
            listing = run("nm", option, "--defined-only", self.libraries / library)
            offered = set(re.findall(r"^\w+ \w (?!_+asan|_+odr_asan)(\S+)", listing, re.MULTILINE))
            self.assertEqual(offered, declared, library)

    def imports(self, library):
        return set(re.findall(r" U (\w+)", run("nm", "--undefined-only", library)))

    def test_it_imports_nothing_that_ends_a_process_raises_a_signal_or_prints(self):
        if COUNTED:
            self.skipTest("gcov has imports of its own")
        imports = self.imports(self.libraries / "libdrover.so")
        self.assertIn("enet_host_create", imports)
        self.assertEqual([name for name in imports if re.fullmatch(
            r"_*(abort|(quick_)?[eE]xit|assert\w*|raise|kill|signal|sigaction|v?errx?|error|"
            r"std(out|err)|f?puts|perror|v?f?printf(_chk)?|write|send|tls_get_addr)", name)], [])

    def test_the_code_that_it_shares_allocates_only_from_a_clients_heap(self):
        imports = self.imports(BUILD / "client/lib/libparts.a")
        self.assertIn("heap_free", imports)
        self.assertEqual(imports & {"malloc", "calloc", "realloc", "reallocarray", "aligned_alloc",
                                    "strdup", "strndup", "asprintf", "free"}, set())

    def test_every_function_that_reaches_into_a_client_is_guarded(self):
        text = "".join(path.read_text() for path in (SOURCE / "client/lib").glob("*.c"))
        bodies = re.findall(r"^\w[\w *]*?\b(drover_\w+)\([^)]*\)\n\{(.*?)^\}", text, re.M | re.S)
        self.assertEqual({name for name, body in bodies if "GUARD_OR_RETURN" not in body},
                         {"drover_version", "drover_connect", "drover_update", "drover_feed",
                          "drover_close"})  # these leave it to a function that they call

    def test_a_limit_on_the_size_of_files_raises_no_signal(self):
        if COUNTED:
            self.skipTest("gcov writes files")
        said = run(self.compile_hardy(), "identity", "127.0.0.1", cwd=self.folder,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
        self.assertRegex(said, "^bad_options\ncannot keep a key in .*: File too large")


if __name__ == "__main__":
    harness.main()
