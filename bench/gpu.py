"""Times `score` and `evolve` on the GPU and on all cores, as whole processes, and checks that they agree."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tables import random_table
from workloads import ROOT, write_workloads


def run(command: list[str], keep_output: bool) -> tuple[float, bytes]:
    start = time.perf_counter()
    output = subprocess.PIPE if keep_output else subprocess.DEVNULL
    result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, check=False)
    if result.returncode > 1:
        sys.exit(result.stderr.decode())
    return time.perf_counter() - start, result.stdout


def print_row(name: str, lives: int, gpu_rate: float, cpu_rate: float) -> None:
    print(
        f"| {name} | {lives:,} | {gpu_rate:,.0f} | {cpu_rate:,.0f} | {gpu_rate / cpu_rate:.1f}x |", flush=True
    )


def time_score(neurula: str, name: str, arguments: list[str], seeds: int) -> None:
    """The CPU gets a fiftieth of the seeds, and on those the two must print the same."""

    def score(engine: str, count: int, keep_output: bool) -> tuple[float, bytes]:
        return run([neurula, "score", *arguments, "--seeds", str(count), "--engine", engine], keep_output)

    few = max(1, seeds // 50)
    rows = score("gpu", few, True)[1]
    if rows != score("auto", few, True)[1]:
        sys.exit("the scores differ")
    genomes = (rows.count(b"\n") - 1) // few
    gpu_rate = genomes * seeds / score("gpu", seeds, False)[0]
    print_row(f"`score`, {name}", genomes * seeds, gpu_rate, genomes * few / score("auto", few, False)[0])


def time_search(neurula: str, name: str, arguments: list[str]) -> None:
    def evolve(engine: str) -> tuple[float, int, str]:
        with tempfile.TemporaryDirectory() as folder:
            seconds, _ = run([neurula, "evolve", *arguments, "--out", folder, "--engine", engine], False)
            lives = json.loads(Path(folder, "summary.json").read_text())["lives"]
            return seconds, lives, Path(folder, "best.genome").read_text()

    gpu, cpu = evolve("gpu"), evolve("auto")
    if gpu[1:] != cpu[1:]:
        sys.exit("the searches differ")
    print_row(f"`evolve`, {name}", gpu[1], gpu[1] / gpu[0], cpu[1] / cpu[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", help="genomes to score, in place of all the built-in work")
    parser.add_argument("--schedule", help="for those genomes")
    parser.add_argument("--seeds", type=int, default=200_000, help="for each genome")
    parser.add_argument("--neurula", default=str(ROOT / "build/bin/neurula"))
    options = parser.parse_args()

    print("| Work | Lives | A second on the GPU | On all cores | Ratio |\n" + "|---" * 5 + "|")
    for name in options.folders:
        time_score(options.neurula, name, [name, "--schedule", options.schedule], options.seeds)
    if options.folders:
        return
    with tempfile.TemporaryDirectory() as folder:
        workloads = write_workloads(Path(folder), seed=0)
        for name, seeds in (("crowded", options.seeds // 4), ("small", options.seeds)):
            arguments = workloads[name]
            time_score(options.neurula, name, arguments[: arguments.index("--seeds")], seeds)
        table = Path(folder, "table.csv")
        table.write_text(random_table(inputs=6, seed=1001))
        common = ["--islands", "48", "--seed", "1001", "--max-lives"]
        time_search(options.neurula, "a table of 6 inputs", ["--table", str(table), *common, "2000000"])
        paper = ["parity3", "--method", "paper", "--set", "population=256", *common, "2000000"]
        time_search(options.neurula, "`parity3` by the paper's method", paper)


if __name__ == "__main__":
    main()
