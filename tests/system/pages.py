"""The manual's pages, for the tests that hold them to the product."""

import re

import harness

PAGES = [harness.SOURCE / "README.md", *sorted((harness.SOURCE / "docs").glob("*.md"))]
CONTRIBUTING = harness.SOURCE / "CONTRIBUTING.md"
# A fenced block's language and text.
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def annotated_fields(annotations: str, name: str) -> set[str]:
    """The fields of a class in a file for the Lua language server."""
    block = re.search(rf"^---@class drover\.{name}\n(.*?)\n\n", annotations, re.M | re.DOTALL)[1]
    return set(re.findall(r"^---@field (\w+)", block, re.M))
