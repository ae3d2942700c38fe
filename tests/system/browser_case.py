"""What the tests that drive Chromium share.

They run only when the heavy tests are asked for, so a missing tool fails them: a skip would pass
unseen. The one way to go without is to turn DROVER_PAGE off.
"""

import re
import shutil

from harness import BUILD, SOURCE, SystemTest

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
