"""What the tests that drive Chromium share.

They run only when the heavy tests are asked for, so a missing tool fails them: a skip would pass
unseen. The one way to go without is to turn DROVER_PAGE off.
"""

import re
import shutil

from harness import BIN, BUILD, PATIENCE_SECONDS, SOURCE, SystemTest, lasting_port

WEB = SOURCE / "client" / "web"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


class BrowserTest(SystemTest):
    def setUp(self):
        super().setUp()
        cache = (BUILD / "CMakeCache.txt").read_text()
        if re.search(r"^DROVER_PAGE:BOOL=(OFF|NO|FALSE|0)$", cache, re.M | re.I):
            self.skipTest("DROVER_PAGE is off")
        self.assertTrue((BUILD / "page" / "index.html").exists(),
                        'the build went without the page; try "npm ci" in client/web')
        self.node = shutil.which("node")
        self.chromium = next(filter(None, map(shutil.which, BROWSERS)), None)
        self.assertIsNotNone(self.chromium, f"none of {BROWSERS} is on the PATH")

    def run_in_node(self, name):
        """Bundles and runs one of the files in client/web/test/browser."""
        self.run_program(WEB / "node_modules/.bin/esbuild", WEB / "test/browser" / name,
                         "--bundle", "--platform=node", "--packages=external",
                         "--outfile=tests.cjs")
        node = self.start(self.node, "tests.cjs", env={
            "NODE_PATH": str(WEB / "node_modules"), "BIN": str(BIN), "CHROMIUM": self.chromium,
            "DROVER_SOURCE": str(SOURCE), "PATIENCE_SECONDS": str(PATIENCE_SECONDS // 2),
            "LASTING_PORT": str(lasting_port())})
        status = node.popen.wait()
        print(node.stdout)
        self.assertEqual(status, 0, node.stderr)
