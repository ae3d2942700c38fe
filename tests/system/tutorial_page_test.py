"""The tutorial's finished game, played in Chromium by client/web/test/browser/tutorial.test.ts."""
# Labels: heavy greedy

import tutorial
from browser_case import BrowserTest
from harness import main


class TutorialPageTest(BrowserTest):
    def test_the_game_in_chromium(self):
        for name, text in tutorial.files_after(len(tutorial.STEPS)).items():
            self.write(f"game/{name}", text)
        self.run_in_node("tutorial.test.ts")


if __name__ == "__main__":
    main()
