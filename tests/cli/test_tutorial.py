"""Follows each tutorial: saves its files, runs its commands, and looks for the output that it quotes."""

import re
import shlex

import pytest
from conftest import ROOT, neurula, write


@pytest.mark.parametrize("page", ["tutorial.md", "scaling.md"])
def test_the_tutorial_works_as_written(page):
    blocks = re.findall(
        r"(?:as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL
    )
    assert len(blocks) > 10
    output = ""
    for name, language, body in blocks:
        if language == "sh":
            output = "".join(
                neurula(*shlex.split(line, comments=True)[1:], status=int(line.endswith("# fails"))).stdout
                for line in body.splitlines()
            )
        elif language == "text":
            assert body in output
        elif name:
            write(name, body)
