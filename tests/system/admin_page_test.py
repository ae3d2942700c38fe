"""The admin page, in Chromium."""

# Labels: heavy

import harness
from browser_case import BrowserTest
from raw_client import RawClient


class AdminPageTest(BrowserTest):
    def test_an_operator_logs_in_tunes_pauses_and_kicks(self):
        server = self.serve("--bots", 1)
        player = RawClient(server.port).join(name="<img src=x>")
        link = "http://127.0.0.1:{admin_port}/#{admin_token}".format(**server.listening)
        browser = self.start(self.node, harness.SOURCE / "tests/system/admin_page.mjs", link,
                             harness.BUILD / "admin-page.png", env={"CHROMIUM": self.chromium})
        player.wait_until(lambda: browser.popen.poll() is not None, "the browser to finish")
        browser.finish()
        self.assertEqual(player.ending(), "kicked")
        self.assertEqual([line["path"] for line in server.events("admin")],
                         ["/api/flock", "/api/pause", "/api/resume", "/api/kick"])


if __name__ == "__main__":
    harness.main()
