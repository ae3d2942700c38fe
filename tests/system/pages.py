"""The manual's pages, for the tests that hold them to the product."""

import re

import harness

PAGES = [harness.SOURCE / "README.md", *sorted((harness.SOURCE / "docs").glob("*.md"))]
CONTRIBUTING = harness.SOURCE / "CONTRIBUTING.md"
# A fenced block's language and text.
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
