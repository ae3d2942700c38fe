"""The tutorial's game, made from its own text as a reader would make it."""

import re

import harness
from pages import BLOCK

TEXT = (harness.SOURCE / "docs/tutorial.md").read_text()
STEPS = re.findall(r"^## \d+\. .*?(?=^## )", TEXT, re.MULTILINE | re.DOTALL)


def apply_diff(files: dict[str, str], diff: str) -> None:
    """Each hunk must fit one place alone, or the reader could not tell where it goes."""
    for name, hunk in re.findall(r"^--- (\S+)\n((?:(?!--- ).*\n)+)", diff, re.MULTILINE):
        lines = hunk.splitlines(keepends=True)
        old, new = ("\n" + "".join(line[1:] for line in lines if line[0] != mark) for mark in "+-")
        assert files[name].count(old) == 1, f"{name} has no one place for:\n{hunk}"
        files[name] = files[name].replace(old, new)


def files_after(step: int) -> dict[str, str]:
    files: dict[str, str] = {}
    for language, text in BLOCK.findall("".join(STEPS[:step])):
        if language == "diff":
            apply_diff(files, text)
        elif language != "sh":
            files[text.split()[1]] = text
    return files
