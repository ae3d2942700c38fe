"""The browser client in Chromium. The tests themselves are in client/web/test/browser."""
# Labels: heavy

from browser_case import WEB, BrowserTest
from harness import BIN, PATIENCE_SECONDS, main


class WebPageTest(BrowserTest):
    def test_the_page_in_chromium(self):
        self.run_program(WEB / "node_modules/.bin/esbuild", WEB / "test/browser/play.test.ts",
                         "--bundle", "--platform=node", "--packages=external",
                         "--outfile=play.cjs")
        node = self.start(self.node, "play.cjs", env={
            "NODE_PATH": str(WEB / "node_modules"), "BIN": str(BIN), "CHROMIUM": self.chromium,
            "PATIENCE_SECONDS": str(PATIENCE_SECONDS // 2)})
        status = node.popen.wait()
        print(node.stdout)
        self.assertEqual(status, 0, node.stderr)


if __name__ == "__main__":
    main()
