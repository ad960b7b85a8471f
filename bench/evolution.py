"""Runs `neurula evolve` on tasks with many seeds, and prints how often and how soon it solves them."""

import argparse
import json
import math
import os
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tables import RULES, random_table, table_of
from workloads import ROOT

# Each task's budget in lives. `3-input` and `4-input` are another random table in each run.
GROUPS = {
    "small": dict.fromkeys(
        [
            "or",
            "and",
            "nand",
            "implication-or",
            "latch",
            "xor",
            "multiplexer",
            "half-adder",
            "majority",
            "3-input",
            "4-input",
        ],
        100_000,
    )
    | dict.fromkeys(["cart-pole", "conditioning", "parity3"], 300_000),
    "tables": dict.fromkeys(RULES, 300_000),
    "control": dict.fromkeys(
        ["double-pole", "double-pole-standard", "double-pole-blind", "acrobot", "mountain-car", "pendulum"],
        100_000,
    )
    | dict.fromkeys(["bandit", "t-maze"], 500_000),
    "growth": dict.fromkeys(
        [
            "copy-n",
            "xor-n",
            "any-n",
            "parity-n",
            "all-n",
            "majority-n",
            "adder-n",
            "french-flag",
            "healing-xor",
        ],
        200_000,
    ),
}
BUDGETS = {task: budget for group in GROUPS.values() for task, budget in group.items()}
HEALING_XOR = "task.name = 'xor'\ninjury = [{ share = 0.5 }]\n"


@dataclass(frozen=True)
class Run:
    solved: bool
    lives: int
    seconds: float
    genes: int
    confirmed: bool


def arguments_for(task: str, seed: int, folder: Path) -> list[str]:
    if task == "healing-xor":
        (folder / "world.toml").write_text(HEALING_XOR)
        return [str(folder / "world.toml")]
    if task not in RULES and not task.endswith("-input"):
        return [task]
    table = table_of(*RULES[task]) if task in RULES else random_table(int(task[0]), seed)
    (folder / "table.csv").write_text(table)
    return ["--table", str(folder / "table.csv")]


def is_confirmed(neurula: str, task: str, champion: Path) -> bool:
    """Whether other commands pass it. A task for any size must also be right at two large sizes."""

    def output(*arguments: str) -> subprocess.CompletedProcess[str]:
        command = [neurula, *arguments, str(champion), "--threads", "1"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    worlds: list[list[str]] = [[]]
    if task.endswith("-n"):
        worlds += [["--segments", "33"], ["--segments", "64"]]
    return all(output("test", *flags).returncode == 0 for flags in worlds)


def evolve(neurula: str, task: str, seed: int, flags: list[str], keep: Path | None) -> Run:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out = (keep or folder) / f"{task}-{seed}"
        command = [
            neurula,
            "evolve",
            *arguments_for(task, seed, folder),
            "--out",
            str(out),
            "--seed",
            str(seed),
        ]
        # The processor's time is that of one core, however busy the machine is.
        timed = ["time", "--quiet", "--format", "%U %S", "--output", str(folder / "time"), *command]
        result = subprocess.run(
            [*timed, "--threads", "1", *flags], capture_output=True, text=True, check=False
        )
        if result.returncode > 1:
            raise RuntimeError(result.stderr)
        summary = json.loads((out / "summary.json").read_text())
        return Run(
            summary["solved"],
            summary["lives"],
            sum(map(float, (folder / "time").read_text().split())),
            (out / "best.genome").read_text().count("C:"),
            summary["solved"] and is_confirmed(neurula, task, out / "best.genome"),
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
    parser.add_argument("--tasks", default=",".join(GROUPS), help="names of tasks or of groups, with commas")
    parser.add_argument("--neurula", default=str(ROOT / "build/bin/neurula"))
    parser.add_argument(
        "--first-seed", type=int, default=1000, help="the method was tuned on seeds below 1,000"
    )
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the runs")
    parser.add_argument("--max-lives", type=int, help="in place of each task's own budget")
    options, flags = parser.parse_known_args()

    print(
        "| Task | Budget | Solved | Confirmed | Median lives | Most lives | Median seconds | Median genes |\n"
        + "|---" * 8
        + "|"
    )
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for task in (task for name in options.tasks.split(",") for task in GROUPS.get(name, [name])):
            budget = options.max_lives or BUDGETS[task]
            seeds = range(options.first_seed, options.first_seed + options.runs)
            pending = [
                pool.submit(
                    evolve, options.neurula, task, seed, [*flags, "--max-lives", str(budget)], options.keep
                )
                for seed in seeds
            ]
            print(table_row(task, budget, [run.result() for run in pending]), flush=True)


if __name__ == "__main__":
    main()
