"""Plays the champions of native searches in the real Gymnasium, for 100 episodes each.

Give it the folder of `evolution.py --keep`, and run it with a Python that has `gymnasium` and `neurula`.
"""

import statistics
import sys
from pathlib import Path

import gymnasium
import neurula

# Each task's id in Gymnasium, and its goal.
TASKS = {
    "acrobot": ("Acrobot-v1", -100),
    "mountain-car": ("MountainCar-v0", -110),
    "pendulum": ("Pendulum-v1", -200),
}


def main() -> None:
    print("| Task | Champions that pass | Median of their mean returns | Lowest |\n" + "|---" * 4 + "|")
    for task, (gymnasium_id, goal) in TASKS.items():
        environment = neurula.Environment(gymnasium.make(gymnasium_id))
        means = []
        for run, path in enumerate(sorted(Path(sys.argv[1]).glob(f"{task}-*/best.genome"))):
            genome = neurula.load(path)
            seeds = range(100 * run, 100 * (run + 1))
            means.append(
                statistics.mean(environment.play(neurula.Organism(genome, seed=seed), seed) for seed in seeds)
            )
        passed = sum(mean >= goal for mean in means)
        print(
            f"| `{task}` | {passed} of {len(means)} | {statistics.median(means):.1f} | {min(means):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
