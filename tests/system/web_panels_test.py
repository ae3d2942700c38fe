"""The panels, in Chromium. The tests themselves are in client/web/test/browser."""
# Labels: heavy greedy

from browser_case import BrowserTest
from harness import main


class WebPanelsTest(BrowserTest):
    def test_the_panels_in_chromium(self):
        self.run_in_node("panels.test.ts")


if __name__ == "__main__":
    main()
