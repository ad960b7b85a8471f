"""Times the Python package against the command line and the C++ API. Run it with `./dev python`."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import neurula
import numpy as np
from workloads import ROOT, write_workloads

ROUNDS = 5


def best_of(*actions: Callable[[], object]) -> list[float]:
    def seconds(action: Callable[[], object]) -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    turns = [[seconds(action) for action in actions] for _ in range(ROUNDS)]
    return [min(turn[index] for turn in turns) for index in range(len(actions))]


def score_in_python(arguments: list[str]) -> None:
    first_flag = next(index for index, word in enumerate(arguments) if word.startswith("--"))
    flags = dict(zip(arguments[first_flag::2], arguments[first_flag + 1 :: 2], strict=True))
    width, height = map(int, flags.get("--size", "12x12").split("x"))
    settings = dict([flags["--set"].split("=")]) if "--set" in flags else None
    world = neurula.World(
        task=neurula.Schedule.read(flags["--schedule"]), size=(width, height), settings=settings
    )
    neurula.score(map(neurula.load, arguments[:first_flag]), world, seeds=int(flags.get("--seeds", 1)))


def compare_scoring() -> None:
    print("| Workload | `neurula score` | Python, as a share of that speed |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments in write_workloads(Path(folder), seed=1).items():
            if "--schedule" not in arguments:
                continue
            command = [str(ROOT / "build/bin/neurula"), "score", *arguments]
            theirs, ours = best_of(
                partial(subprocess.run, command, capture_output=True, check=True),
                partial(score_in_python, arguments),
            )
            print(f"| {name} | {theirs:.2f} s | {theirs / ours:.0%} |", flush=True)


def compare_stepping() -> None:
    """`run` is a loop in C++ over the function that `step` calls."""
    rows = np.random.default_rng(0).integers(2, size=(200_000, 2)).astype(np.float32)
    organism = neurula.Organism(neurula.load(neurula.STANDARD_LIBRARY / "conditioning.genome"))
    arrays, lists = list(rows), rows.tolist()
    inside, *outside = best_of(
        lambda: organism.run(rows),
        lambda: all(organism.step(row) is not None for row in arrays),
        lambda: all(organism.step(row) is not None for row in lists),
    )
    more = [f"{1e6 * (seconds - inside) / len(rows):.2f}" for seconds in outside]
    print(f"\nA step takes {1e6 * inside / len(rows):.2f} µs in C++.")
    print(f"From Python it takes {more[0]} µs more with an array, and {more[1]} µs more with a list.")


if __name__ == "__main__":
    compare_scoring()
    compare_stepping()
