"""Runs searches that may use only a few of the paper's twelve atoms, and prints how often they succeed."""

import argparse
import math
import statistics

from evolution import Run, evolve
from workloads import ROOT

# These read a level. Of the other three, `SUP` and `NSUP` test a neuron's type, and `NOC` does nothing.
READERS = ["ANY", "NNY", "ADD", "SUB", "MUL", "AND", "NAND", "OR", "NOR"]


def cell(runs: list[Run]) -> str:
    """How many were solved and then confirmed by `neurula test`, and the median lives where most were."""
    lives = statistics.median_high(run.lives if run.confirmed else math.inf for run in runs)
    return f"{sum(run.confirmed for run in runs)}" + (f" ({lives:,})" if lives < math.inf else "")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags go to `neurula evolve`.", allow_abbrev=False
    )
    parser.add_argument("--tasks", default="xor,multiplexer,latch")
    parser.add_argument("--sets", nargs="+", default=["all", *READERS], help="values for `operations`")
    parser.add_argument("--neurula", default=str(ROOT / "build/bin/neurula"))
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--max-lives", default="10000")
    options, flags = parser.parse_known_args()

    tasks = options.tasks.split(",")
    seeds = range(options.first_seed, options.first_seed + options.runs)
    print("| Atoms | " + " | ".join(f"`{task}`" for task in tasks) + " |\n" + "|---" * (len(tasks) + 1) + "|")
    for atoms in options.sets:
        arguments = [*flags, "--set", f"operations={atoms}", "--max-lives", options.max_lives]
        cells = [
            cell([evolve(options.neurula, task, seed, arguments, None) for seed in seeds]) for task in tasks
        ]
        print(f"| `{atoms}` | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
