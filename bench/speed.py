"""Times `neurula score` in several configurations, in turn, and prints each as a ratio to the first."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from workloads import ROOT, write_workloads

Scores = list[tuple[int, float, int, int]]


@dataclass(frozen=True)
class Contender:
    program: str
    flags: tuple[str, ...] = ()
    simd: str = ""

    def score(self, arguments: list[str]) -> tuple[float, Scores]:
        command = [self.program, "score", *arguments, *self.flags]
        start = time.perf_counter()
        result = subprocess.run(
            command, check=True, capture_output=True, text=True, env=os.environ | {"NEURULA_SIMD": self.simd}
        )
        seconds = time.perf_counter() - start
        rows = csv.DictReader(result.stdout.splitlines())
        return seconds, [
            (int(r["seed"]), float(r["fitness"]), int(r["neurons"]), int(r["synapses"])) for r in rows
        ]


def contenders(neurula: str, baseline: str | None) -> dict[str, Contender]:
    alone = ("--threads", "1")
    return ({"baseline": Contender(baseline)} if baseline else {}) | {
        "no SIMD": Contender(neurula, (*alone, "--engine", "interp"), "baseline"),
        "AVX2": Contender(neurula, alone, "avx2"),
        "interp": Contender(neurula, (*alone, "--engine", "interp")),
        "jit": Contender(neurula, (*alone, "--engine", "jit")),
        "auto": Contender(neurula, alone),
        "all cores": Contender(neurula),
    }


def best_times(field: list[Contender], arguments: list[str], rounds: int) -> list[float]:
    results = [[contender.score(arguments) for contender in field] for _ in range(rounds)]
    if any(scores != results[0][0][1] for turn in results for _, scores in turn):
        sys.exit("the scores differ")
    return [min(turn[index][0] for turn in results) for index in range(len(field))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workloads", nargs="*", help="crowded, small, long, large, table, rows or episodes (default: all)"
    )
    parser.add_argument("--neurula", default=str(ROOT / "build/bin/neurula"))
    parser.add_argument("--baseline", help="another program with the same `score` command, to compare with")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0, help="which random genomes to time")
    options = parser.parse_args()

    field = contenders(options.neurula, options.baseline)
    print("| Workload |", " | ".join(field), "|\n" + "|---" * (len(field) + 1) + "|")
    with tempfile.TemporaryDirectory() as folder:
        workloads = write_workloads(Path(folder), options.seed)
        for name in options.workloads or workloads:
            first, *rest = best_times(list(field.values()), workloads[name], options.rounds)
            print(
                f"| {name} | {first:.2f} s |",
                " | ".join(f"{first / seconds:.1f}x" for seconds in rest),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    main()
