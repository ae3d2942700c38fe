"""What the page paints, in Chromium. The tests themselves are in client/web/test/browser."""
# Labels: heavy greedy

from browser_case import BrowserTest
from harness import main


class WebPictureTest(BrowserTest):
    def test_the_picture_in_chromium(self):
        self.run_in_node("picture.test.ts")


if __name__ == "__main__":
    main()
