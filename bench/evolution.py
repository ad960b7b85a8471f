"""Runs `neurula evolve` on tasks with many seeds, and prints how often and how soon it solves them."""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from workloads import ROOT

# The budget in lives, and the number of runs. `3-input` and `4-input` are another random table in each run.
TASKS = (
    dict.fromkeys(["or", "and", "nand", "implication-or", "latch", "xor"], (100_000, 20))
    | dict.fromkeys(
        ["multiplexer", "half-adder", "majority", "3-input", "4-input", "cart-pole"], (1_000_000, 20)
    )
    | {"conditioning": (2_000_000, 20), "parity3": (5_000_000, 20), "double-pole": (5_000_000, 10)}
)


@dataclass(frozen=True)
class Run:
    solved: bool
    lives: int
    seconds: float
    genes: int
    confirmed: bool


def random_table(inputs: int, seed: int) -> str:
    outputs = random.Random(seed).randrange(1, 2**2**inputs - 1)
    rows = [
        [row >> sensor & 1 for sensor in range(inputs)] + [outputs >> row & 1] for row in range(2**inputs)
    ]
    header = [*(f"spt{sensor}" for sensor in range(inputs)), "apt0"]
    return "\n".join([",".join(header), *(",".join(map(str, row)) for row in rows)])


def evolve(neurula: str, task: str, seed: int, flags: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments = [task]
        if task.endswith("-input"):
            (folder / "table.csv").write_text(random_table(int(task[0]), seed))
            arguments = ["--table", str(folder / "table.csv")]
        command = [
            neurula,
            "evolve",
            *arguments,
            "--out",
            name,
            "--seed",
            str(seed),
            "--threads",
            "1",
            *flags,
        ]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode > 1:
            raise RuntimeError(result.stderr)
        summary = json.loads((folder / "summary.json").read_text())
        test = [neurula, "test", str(folder / "best.genome"), "--threads", "1"]
        confirmed = (
            summary["solved"] and subprocess.run(test, capture_output=True, check=False).returncode == 0
        )
        return Run(
            summary["solved"],
            summary["lives"],
            summary["seconds"],
            (folder / "best.genome").read_text().count("C:"),
            confirmed,
        )


def table_row(task: str, budget: int, runs: list[Run]) -> str:
    lives = statistics.median_high(run.lives if run.solved else math.inf for run in runs)
    solved = [run for run in runs if run.solved]
    cells = [
        f"`{task}`",
        f"{budget:,}",
        f"{len(solved)} of {len(runs)}",
        str(sum(run.confirmed for run in runs)),
        f"{lives:,}" if lives < math.inf else "",
        f"{max(run.lives for run in solved):,}" if solved else "",
        f"{statistics.median_high(run.seconds for run in runs):.2f}",
        str(statistics.median_high(run.genes for run in solved)) if solved else "",
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags go to `neurula evolve`.", allow_abbrev=False
    )
    parser.add_argument("--tasks", default=",".join(TASKS))
    parser.add_argument("--neurula", default=str(ROOT / "build/bin/neurula"))
    parser.add_argument(
        "--first-seed", type=int, default=1000, help="the method was tuned on seeds below 1,000"
    )
    parser.add_argument("--runs", type=int, help="in place of each task's own number")
    parser.add_argument("--max-lives", type=int, help="in place of each task's own budget")
    options, flags = parser.parse_known_args()

    print(
        "| Task | Budget | Solved | Confirmed | Median lives | Most lives | Median seconds | Median genes |\n"
        + "|---" * 8
        + "|"
    )
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for task in options.tasks.split(","):
            budget = options.max_lives or TASKS[task][0]
            seeds = range(options.first_seed, options.first_seed + (options.runs or TASKS[task][1]))
            pending = [
                pool.submit(evolve, options.neurula, task, seed, [*flags, "--max-lives", str(budget)])
                for seed in seeds
            ]
            print(table_row(task, budget, [run.result() for run in pending]), flush=True)


if __name__ == "__main__":
    main()
