"""Times whole processes on inputs of one, ten and a hundred times a size, and prints a table of them."""

import argparse
import contextlib
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from workloads import ROOT

NEURULA = str(ROOT / "build/bin/neurula")
MOST_SECONDS = 60

Command = Callable[[int], list[str]]


class Job(NamedTuple):
    """`command` writes the inputs of a size into the current folder, and gives the words of the process."""

    name: str
    unit: str
    least: int
    command: Command


def write(name: str, text: str) -> str:
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def prepare(*arguments: str) -> None:
    """Runs `neurula` untimed. A search need not solve its task."""
    process = subprocess.run([NEURULA, *arguments], capture_output=True, text=True, check=False)
    if process.returncode > 1:
        sys.exit(process.stderr)


def python(code: str) -> list[str]:
    return [sys.executable, "-B", "-c", f"import neurula\n{code}"]


def command(name: str, arguments: Callable[[int], str | list[str]], *flags: str) -> Command:
    def words(size: int) -> list[str]:
        given = arguments(size)
        return [NEURULA, name, *([given] if isinstance(given, str) else given), *flags]

    return words


def measure(words: list[str], counts_processor_time: bool) -> str:
    process = subprocess.run(
        ["/usr/bin/time", "-o", "usage", "-qf", "%e %U %S %M", "timeout", str(MOST_SECONDS), *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    if process.returncode == 124:
        return f"over {MOST_SECONDS} s"
    if process.returncode > 1 or "Traceback" in process.stderr:
        sys.exit(process.stderr)
    elapsed, user, system, kilobytes = map(float, Path("usage").read_text().split())
    return f"{user + system if counts_processor_time else elapsed:.2f} s, {kilobytes // 1000:,.0f} MB"


def print_table(jobs: Iterable[Job], description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("only", nargs="?", default="", help="time only the jobs whose row has these words")
    parser.add_argument("--processor-time", action="store_true", help="count that, and not the clock's")
    options = parser.parse_args()
    print("| Job | Size | That size | Ten times | A hundred times |\n" + "|---" * 5 + "|")
    for job in jobs:
        if options.only not in (start := f"| {job.name} | {job.least:,} {job.unit} |"):
            continue
        cells = []
        for times in [1, 10, 100]:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                cells.append(measure(job.command(job.least * times), options.processor_time))
        print(start, *(f"{cell} |" for cell in cells), flush=True)
