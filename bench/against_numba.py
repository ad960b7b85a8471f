"""Times `neurula score` and the same model in Numba on one thread, in turn, and checks that they agree.

Neurula's time is that of its whole process. Numba's is that of the lives alone, without its start and its
compilation. This needs Numba, which Debian has as `python3-numba`.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from numba_peer import scoring
from speed import Contender
from workloads import ROOT, write_workloads


def best_times(neurula: Contender, arguments: list[str], rounds: int) -> tuple[float, float]:
    """Numba's shortest time and Neurula's. Exits where their scores differ."""
    theirs, ours = [], []
    for _ in range(rounds):
        their_seconds, their_scores = scoring.score(arguments)
        our_seconds, our_scores = neurula.score(arguments)
        if not our_scores or our_scores != their_scores:
            sys.exit("the scores differ")
        theirs.append(their_seconds)
        ours.append(our_seconds)
    return min(theirs), min(ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="default: all whose task is a schedule")
    parser.add_argument("--neurula", default=str(ROOT / "build/bin/neurula"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0, help="which random genomes to time")
    options = parser.parse_args()

    neurula = Contender(options.neurula, ("--threads", "1"))
    print("| Workload | Numba | Neurula | Times as fast |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        workloads = write_workloads(Path(folder), options.seed)
        for name in options.workloads or [name for name in workloads if "--schedule" in workloads[name]]:
            theirs, ours = best_times(neurula, workloads[name], options.rounds)
            print(f"| {name} | {theirs:.2f} s | {ours:.3f} s | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
