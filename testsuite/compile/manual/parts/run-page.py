"""Follows a page of the manual, in the current folder.

A block of code whose first line is a comment that names a file is saved under
that name. In a block marked "console", each "$ " line is run, and must print the
lines after it, where "..." stands for part of a line or, by itself, for any lines.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|!|#) (\S+\.\w+)\n")
STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def pattern_of(line: str) -> str:
    if line == "...":
        return r"(?:.*\n)*"
    return ".*".join(map(re.escape, line.split("..."))) + r"\n"


def follow(command: str, expected: str) -> None:
    output = subprocess.run(
        ["bash", "-c", command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    ).stdout
    if not re.fullmatch("".join(map(pattern_of, expected.splitlines())), output):
        sys.exit(f"$ {command}\n{output}but the manual shows:\n{expected}")


def main(page: Path) -> None:
    steps = 0
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "console":
            for command, expected in STEP.findall(text):
                follow(command, expected)
                steps += 1
        elif name := FILE_NAME.match(text):
            Path(name[1]).write_text(text, encoding="utf-8")
    if not steps:
        sys.exit(f"{page} has no commands")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
