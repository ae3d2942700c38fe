"""The npm package's example on three.js, played by client/web/test/browser/example.test.ts."""
# Labels: heavy greedy

from browser_case import BrowserTest
from harness import main


class WebExampleTest(BrowserTest):
    def test_the_example_in_chromium(self):
        self.run_in_node("example.test.ts")


if __name__ == "__main__":
    main()
