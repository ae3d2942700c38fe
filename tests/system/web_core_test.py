"""The browser client's session, channel, replica and prediction, under Node and with no browser."""

import os
import shutil
import subprocess
from typing import Any

import harness
from harness import SOURCE, SystemTest

WEB = SOURCE / "client" / "web"
ESBUILD = WEB / "node_modules" / ".bin" / "esbuild"


class WebCore(SystemTest):
    def run_tool(self, *command: Any) -> str:
        done = subprocess.run(command, cwd=WEB, env={**os.environ, "DROVER_SOURCE": str(SOURCE)},
                              text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=harness.PATIENCE_SECONDS)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def run_under_node(self, name: str, *flags: str) -> str:
        if harness.SANITIZED:
            self.skipTest("no C runs here")
        if not (shutil.which("node") and ESBUILD.exists()):
            self.skipTest("the npm packages of client/web are not installed")
        if not (WEB / "package/src/generated").exists():
            self.run_tool("node", "build.mjs")
        bundle = self.write(f"{name}.cjs", "")
        self.run_tool(ESBUILD, f"test/core/{name}.test.ts", "--bundle", "--platform=node",
                      "--format=cjs", f"--outfile={bundle}")
        return self.run_tool("node", *flags, bundle)

    def test_it_agrees_with_the_c_client_on_the_test_vectors(self):
        self.assertIn("agree with the C client's", self.run_under_node("vectors"))

    def test_it_agrees_with_the_c_client_on_controls_and_widgets(self):
        self.assertIn("as the vectors say", self.run_under_node("screens"))

    def test_files_are_put_together_checked_and_kept(self):
        self.assertIn("is shown to nobody", self.run_under_node("art"))

    def test_what_a_browser_keeps_is_bounded(self):
        self.assertIn("are remembered", self.run_under_node("kept", "--max-old-space-size=128"))

    def test_noise_and_cpace_agree_with_their_published_vectors(self):
        folder = os.environ.get("DROVER_TEST_VECTORS")
        if not (folder and os.path.isdir(folder)):
            self.skipTest("DROVER_TEST_VECTORS names no folder")
        self.assertIn("agrees with cacophony", self.run_under_node("published"))

    def test_sealed_messages_withstand_their_path(self):
        self.assertIn("the window agrees", self.run_under_node("sealer"))

    def test_the_greeting_withstands_a_false_server(self):
        self.assertIn("is not believed", self.run_under_node("channel"))


if __name__ == "__main__":
    harness.main()
