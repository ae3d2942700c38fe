"""The browser client in Chromium. The tests themselves are in client/web/test/browser."""
# Labels: heavy

from browser_case import BrowserTest
from harness import main


class WebPageTest(BrowserTest):
    def test_the_page_in_chromium(self):
        self.run_in_node("play.test.ts")


if __name__ == "__main__":
    main()
