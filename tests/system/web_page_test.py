"""The browser client in Chromium. The tests themselves are in client/web/test/browser."""
# Labels: heavy

import shutil

from harness import BIN, BUILD, PATIENCE_SECONDS, SOURCE, SystemTest, main

WEB = SOURCE / "client" / "web"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


class WebPageTest(SystemTest):
    def test_the_page_in_chromium(self):
        if not (BUILD / "page" / "index.html").exists():
            self.skipTest("the server was built without the page")
        browser = next(filter(None, map(shutil.which, BROWSERS)), None)
        self.assertIsNotNone(browser, f"none of {BROWSERS} is on the PATH")

        self.run_program(WEB / "node_modules/.bin/esbuild", WEB / "test/browser/play.test.ts",
                         "--bundle", "--platform=node", "--packages=external",
                         "--outfile=play.cjs")
        node = self.start(shutil.which("node"), "play.cjs", env={
            "NODE_PATH": str(WEB / "node_modules"), "BIN": str(BIN), "CHROMIUM": browser,
            "PATIENCE_SECONDS": str(PATIENCE_SECONDS // 2)})
        status = node.popen.wait()
        print(node.stdout)
        self.assertEqual(status, 0, node.stderr)


if __name__ == "__main__":
    main()
