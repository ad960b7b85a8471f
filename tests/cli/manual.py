"""Reads the manual's pages, and follows their examples as a reader would.

A page runs from top to bottom in one folder. Each fenced block is treated by its language:

- `sh` runs in Bash, and each command must succeed, or exit with 1 where its line ends in `# fails`.
- `python` runs in a namespace that the page's blocks share.
- `text` is output of the block that ran last. Its lines must be found there in order, each within one line,
  and `...` stands for any text.
- A block whose paragraph ends in "as `NAME`:" is saved under that name, and is not run.
- Any other `genome` or `toml` block must be a genome or a world with no error.
"""

import io
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

from conftest import BINARY, ROOT, neurula, write

FENCED = re.compile(
    r"(?:\bas\s`(?P<name>[^`\s]+)`:\n\n)?^```(?P<language>\w*)\n(?P<text>.*?)^```$", re.M | re.S
)
ONLY_SHOWN = {"", "c", "cmake", "conf", "cpp", "csv", "json", "pla"}
REDIS_PORT = "6379"


@dataclass
class Block:
    place: str
    language: str
    text: str
    name: str | None


class Page:
    def __init__(self, path: Path):
        self.path = path
        self.name = str(path.relative_to(ROOT) if path.is_relative_to(ROOT) else path)
        self.text = path.read_text()
        self.prose = FENCED.sub("", self.text)
        self.blocks = [
            Block(self.place(match.start("language")), match["language"], match["text"], match["name"])
            for match in FENCED.finditer(self.text)
        ]

    def place(self, offset: int) -> str:
        line = self.text.count("\n", 0, offset) + 1
        return f"{self.name}:{line}"

    def code_spans(self) -> list[str]:
        return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]

    def links(self) -> list[str]:
        return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", self.prose))

    def anchors(self) -> list[str]:
        """The names that GitHub gives the headings."""
        headings = re.findall(r"^#+ (.*)", self.prose, re.M)
        return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def pattern_of(quoted: str) -> str:
    """A quoted line may be part of a longer one, but it cannot start or end within a word or a number."""
    return r"(?<!\w)" + ".*".join(map(re.escape, quoted.strip().split("..."))) + r"(?!\w|\.\d)"


def shows(output: str, quoted: str) -> bool:
    """Whether the lines of a `text` block are in this output."""
    remaining = iter(output.splitlines())
    patterns = [pattern_of(line) for line in quoted.splitlines() if line.strip()]
    return all(any(re.search(pattern, line) for line in remaining) for pattern in patterns)


def matches(patterns: list[str], text: str) -> bool:
    return any(re.search(pattern, text) for pattern in patterns)


class Reader:
    """Follows blocks in the current folder. It leaves out each shell command that matches `commands`, and
    each whole block that matches `blocks`."""

    def __init__(self, commands: list[str], blocks: list[str]):
        self.commands_left_out = commands
        self.blocks_left_out = blocks
        self.output: str | None = ""
        self.namespace = {"__name__": "__main__"}
        self.shells: list[subprocess.Popen] = []

        self.scratch = Path(".reader").resolve()
        self.scratch.mkdir()
        (self.scratch / "neurula").symlink_to(BINARY.resolve())
        write(self.scratch / "python3", f'#!/bin/sh\nexec "{sys.executable}" -B "$@"\n').chmod(0o755)
        # The page's own Redis server gets a free port, so that no other server is ever reached.
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = str(probe.getsockname()[1])

    def close(self) -> None:
        """Ends what the page has left running in the background."""
        for shell in self.shells:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)

    def follow(self, block: Block) -> None:
        if block.name:
            write(block.name, block.text)
        elif matches(self.blocks_left_out, block.text):
            self.output = None
        elif block.language == "sh":
            self.output = self.run_shell(block)
        elif block.language == "python":
            self.output = self.run_python(block)
        elif block.language == "text":
            is_right = self.output is None or shows(self.output, block.text)
            assert is_right, f"{block.place} shows\n{block.text}\nbut the output is\n{self.output}"
        elif block.language == "genome":
            neurula("check", "-", stdin=block.text)
        elif block.language == "toml":
            neurula("check", "-", "--world", write(".reader.toml", block.text))
        else:
            assert block.language in ONLY_SHOWN, f"{block.place} has an unknown language"
            assert not re.search(r"^(\./dev|neurula) ", block.text, re.M), f"{block.place} should be `sh`"

    def run_shell(self, block: Block) -> str:
        script = "\n".join(
            line for line in block.text.splitlines() if not matches(self.commands_left_out, line)
        )
        script = script.replace("./dev neurula", "neurula").replace(REDIS_PORT, self.port)
        script = re.sub(
            r"^(.*?) +# fails$", r"status=0; \1 || status=$?; test $status = 1", script, flags=re.M
        )
        for line in script.splitlines():
            assert "redis" not in line or self.port in line, f"{block.place} must name the port {REDIS_PORT}"

        log = self.scratch / f"{len(self.shells)}.log"
        with log.open("a") as output:
            shell = subprocess.Popen(
                ["bash", "-e", "-o", "pipefail", "-c", script],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=os.environ | {"PATH": f"{self.scratch}:{os.environ['PATH']}"},
                start_new_session=True,
            )
        self.shells.append(shell)
        assert shell.wait(timeout=300) == 0, f"{block.place} failed:\n{block.text}\n{log.read_text()}"
        return log.read_text()

    def run_python(self, block: Block) -> str:
        with io.StringIO() as output, redirect_stdout(output), redirect_stderr(output):
            exec(compile(block.text, block.place, "exec"), self.namespace)
            return output.getvalue()
