"""The admin page in Chromium. The tests themselves are in client/web/test/browser."""
# Labels: heavy greedy

from browser_case import BrowserTest
from harness import main


class AdminPageTest(BrowserTest):
    def test_the_admin_page_in_chromium(self):
        self.run_in_node("admin.test.ts")


if __name__ == "__main__":
    main()
