"""Where the page cannot be built, the build says so and goes on without it; and build folders
take turns at its packages."""

# Labels: long

import shutil

import harness

# A program with nothing in it but the page. It exits with 0 if that is empty.
PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(small C)
include("{harness.SOURCE}/cmake/Page.cmake")
add_executable(small main.c)
target_include_directories(small PRIVATE "{harness.SOURCE}/common")
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
drover_embed_page(small)
"""
MAIN = """
#include "base/embedded.h"
extern const EmbeddedFile PAGE_FILES[];
int main(void) { return PAGE_FILES[0].path != NULL; }
"""
NPM = """#!/bin/sh
echo "$1" >>../../installs
sleep 3
mkdir -p node_modules && touch node_modules/.package-lock.json
"""


class PageBuildTest(harness.SystemTest):
    def setUp(self):
        super().setUp()
        self.write("CMakeLists.txt", PROJECT)
        self.write("main.c", MAIN)
        (self.folder / "client/web").mkdir(parents=True)
        self.write("client/web/package-lock.json", "{}")

    def assert_goes_without(self, reason, *options):
        cmake = shutil.which("cmake")
        said = self.run_program(cmake, "-B", "build", "-G", "Ninja", *options).stdout
        # ./dev passes on the lines that begin so.
        self.assertIn(f"\n-- building without the browser client: {reason}", said)
        self.run_program(cmake, "--build", "build")
        self.run_program(self.folder / "build/small")

    def test_with_no_npm(self):
        self.assert_goes_without("npm is not installed")

    def test_with_an_npm_that_cannot_get_the_packages(self):
        self.assert_goes_without('"npm ci" failed', "-DDROVER_NODE=/bin/true",
                                 "-DDROVER_NPM=/bin/false")

    def test_build_folders_that_are_configured_at_once_install_the_packages_once(self):
        self.write("npm", NPM)
        (self.folder / "npm").chmod(0o755)
        options = ["-G", "Ninja", "-DDROVER_NODE=/bin/true", f"-DDROVER_NPM={self.folder}/npm"]
        for each in [self.start(shutil.which("cmake"), "-B", name, *options) for name in "ab"]:
            each.finish()
        self.assertEqual((self.folder / "installs").read_text(), "ci\n")

    def test_when_it_is_turned_off(self):
        self.assert_goes_without("DROVER_PAGE is off", "-DDROVER_PAGE=OFF")


if __name__ == "__main__":
    harness.main()
