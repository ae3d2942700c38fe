"""The admin page, in Chromium."""

# Labels: heavy

import shutil

import harness
from raw_client import RawClient


class AdminPageTest(harness.SystemTest):
    def test_an_operator_logs_in_tunes_pauses_and_kicks(self):
        node, chromium = shutil.which("node"), shutil.which("chromium")
        playwright = harness.SOURCE / "client/web/node_modules/playwright-core"
        if not (node and chromium and playwright.exists()):
            self.skipTest("this needs Node, Chromium and playwright-core")
        server = self.serve("--bots", 1)
        player = RawClient(server.port).join(name="<img src=x>")
        link = "http://127.0.0.1:{admin_port}/#{admin_token}".format(**server.listening)
        browser = self.start(node, harness.SOURCE / "tests/system/admin_page.mjs", link,
                             harness.BUILD / "admin-page.png", env={"CHROMIUM": chromium})
        player.wait_until(lambda: browser.popen.poll() is not None, "the browser to finish")
        browser.finish()
        self.assertEqual(player.ending(), "kicked")
        self.assertEqual([line["path"] for line in server.events("admin")],
                         ["/api/flock", "/api/pause", "/api/resume", "/api/kick"])


if __name__ == "__main__":
    harness.main()
