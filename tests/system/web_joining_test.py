"""Joining, in Chromium. The tests themselves are in client/web/test/browser."""
# Labels: heavy greedy

from browser_case import BrowserTest
from harness import main


class WebJoiningTest(BrowserTest):
    def test_joining_in_chromium(self):
        self.run_in_node("joining.test.ts")


if __name__ == "__main__":
    main()
