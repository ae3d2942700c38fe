"""The flock kernel gives its pinned hash from gcc and from clang, and with NEON under qemu."""
# Labels: heavy

import platform
import shutil
import subprocess

import harness

CROWD = harness.SOURCE / "server/crowd"
SOURCES = [
    *(harness.SOURCE / f"common/base/{name}.c" for name in ("array", "hash", "int_map", "memory")),
    *(CROWD / name for name in ("band.c", "crowd.c", "grid.c", "sample.c", "simd.c",
                                "thinning.c")),
    *sorted(CROWD.glob("kernel_*.c")),
    harness.SOURCE / "tests/unit/flock/standalone/main.c",
]
FLAGS = ["-std=c17", "-O2", "-ffp-contract=off", "-fno-math-errno", "-D_GNU_SOURCE",
         "-Wall", "-Wextra", "-Werror",
         *(f"-I{harness.SOURCE / folder}" for folder in ("common", "server", "tests"))]
X86_FLAGS = {"kernel_avx2.c": ["-mavx2", "-mfma"], "kernel_avx512.c": ["-mavx512f"]}


class CompilersTest(harness.SystemTest):
    def call(self, *command):
        if not shutil.which(command[0]):
            self.skipTest(f"{command[0]} is not installed")
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True,
                                timeout=harness.PATIENCE_SECONDS)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def builds_that_match(self, compiler, emulator=()):
        is_x86 = platform.machine() == "x86_64" and not emulator
        for source in SOURCES:
            wide = X86_FLAGS.get(source.name, []) if is_x86 else []
            self.call(*compiler, *FLAGS, *wide, "-c", source)
        self.call(*compiler, "-static", *(f"{source.stem}.o" for source in SOURCES), "-lm")
        return self.call(*emulator, self.folder / "a.out").split()

    def test_gcc_gives_the_pinned_hash(self):
        self.assertGreater(len(self.builds_that_match(["gcc"])), 1)

    def test_clang_gives_the_pinned_hash(self):
        self.assertGreater(len(self.builds_that_match(["clang"])), 1)

    def test_neon_gives_the_pinned_hash(self):
        self.assertEqual(self.builds_that_match(["aarch64-linux-gnu-gcc"], ["qemu-aarch64"]),
                         ["scalar", "neon"])


if __name__ == "__main__":
    harness.main()
