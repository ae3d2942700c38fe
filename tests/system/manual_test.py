"""The manual names only pages, files and flags that exist."""

import re

import harness
from pages import BLOCK, CONTRIBUTING, PAGES

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]+")
COMMAND = re.compile(r"\b(drover-bots|drover-view|drover [a-z]+|dev run)\b([^|#`\n]*)")
SOURCE_PATH = re.compile(r"`((?:client|common|docker|proto|scenes|scripts|server|tests)/[\w./-]*)`")


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class ManualTest(harness.SystemTest):
    def flags_by_command(self):
        usage = self.run_program("drover", "--help").stdout
        commands = [f"drover {name}" for name in re.findall(r"^  ([a-z]+) ", usage, re.MULTILINE)]
        commands += [path.name for path in harness.BIN.glob("drover-*")]
        flags = {command: re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE)
                 for command in commands
                 for text in [self.run_program(*command.split(), "--help").stdout]}
        return {**flags, "dev run": flags["drover serve"]}

    def test_every_link_leads_somewhere(self):
        for page in [*PAGES, CONTRIBUTING, harness.SOURCE / "CHANGELOG.md"]:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_and_the_index_list_every_page_in_the_same_order(self):
        def listed(page, heading):
            links = re.findall(r"\]\(([^)#]+\.md)\)", page.read_text().split(heading)[1])
            return [(page.parent / link).resolve() for link in links]

        readme, index = PAGES[0], harness.SOURCE / "docs/README.md"
        pages = [index.resolve(), *listed(index, "## Play")]
        self.assertEqual(listed(readme, "## The manual"), pages)
        self.assertEqual([page.name for page in PAGES[1:] if page.resolve() not in pages], [])

    def test_every_source_file_that_is_named_exists(self):
        self.assertEqual([(page.name, path) for page in [*PAGES, CONTRIBUTING]
                          for path in SOURCE_PATH.findall(prose(page))
                          if not (harness.SOURCE / path).exists()], [])

    def test_every_command_takes_the_flags_that_it_is_shown_with(self):
        flags = self.flags_by_command()
        self.assertEqual([(page.name, command, flag) for page in PAGES
                          for command, rest in COMMAND.findall(page.read_text().replace("\\\n", ""))
                          for flag in FLAG.findall(rest)
                          if command in flags and flag not in flags[command]], [])

    def test_every_flag_of_the_server_is_explained(self):
        named = FLAG.findall((harness.SOURCE / "docs/hosting.md").read_text())
        unnamed = set(self.flags_by_command()["drover serve"]) - set(named)
        self.assertLessEqual(unnamed, {"--help", "--version"})


if __name__ == "__main__":
    harness.main()
