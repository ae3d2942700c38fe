"""Playing, in Chromium. The tests themselves are in client/web/test/browser."""
# Labels: heavy greedy

from browser_case import BrowserTest
from harness import main


class WebPlayTest(BrowserTest):
    def test_playing_in_chromium(self):
        self.run_in_node("play.test.ts")


if __name__ == "__main__":
    main()
