"""Repeats Bowers and Bullinaria's experiment: prints its table, and draws its figures."""

import argparse
import json
import os
import sqlite3
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure
from workloads import ROOT

COSTS = {"ce": "cross-entropy", "sse": "sum-squared error"}
DISTANCES = [4, 6, 8, 10, None]
COLOURS = ["#0072b2", "#56b4e9", "#e69f00", "#d55e00", "#444444"]
# The control has only six genes, and gets half the lives.
CONTROL_SHARE = 2


@dataclass(frozen=True)
class Setting:
    cost: str
    distance: int | None  # None is the directly encoded control.

    @property
    def encoding(self) -> str:
        return "direct" if self.distance is None else f"R = {self.distance}"

    @property
    def flags(self) -> list[str]:
        encoding = "--method=direct" if self.distance is None else f"--set=dendrite_distance={self.distance}"
        return [encoding, f"--set=cost={self.cost}", "--set=stop_when_solved=false"]


@dataclass(frozen=True)
class Run:
    summary: dict[str, float]
    lives: list[int]
    epochs: list[float]  # Of the best genome, after so many lives.
    first_success: int | None


def evolve(neurula: str, out: Path, setting: Setting, seed: int, lives: int) -> Run:
    folder = out / f"{setting.cost}-{setting.distance or 'direct'}-{seed}"
    store = folder / "run.sqlite"
    start = ["what-where", f"--out={folder}", f"--seed={seed}", *setting.flags]
    budget = lives if setting.distance else lives // CONTROL_SHARE
    command = [neurula, "evolve", *(["--resume", str(folder)] if store.exists() else start)]
    result = subprocess.run(
        [*command, f"--max-lives={budget}", "--threads=1"], capture_output=True, text=True, check=False
    )
    if result.returncode > 1:
        raise RuntimeError(result.stderr)
    with closing(sqlite3.connect(store)) as database:
        rows = database.execute("SELECT lives, best_merit, best_fitness FROM statistics").fetchall()
    return Run(
        json.loads((folder / "summary.json").read_text()),
        [row[0] for row in rows],
        [-row[1] for row in rows],
        next((row[0] for row in rows if row[2] == 1), None),
    )


def print_table(results: dict[Setting, list[Run]]) -> None:
    print("| Cost | Encoding | Learned | First, in lives | Epochs | Solved | pHid1 | pHid2 | pHid12 |")
    print("|---" * 9 + "|")
    for setting, runs in results.items():
        firsts = [run.first_success for run in runs if run.first_success]
        cells = [
            setting.cost.upper(),
            setting.encoding,
            f"{len(firsts)} of {len(runs)}",
            f"{statistics.median_high(firsts):,}" if firsts else "",
            f"{statistics.median(run.summary['epochs'] for run in runs):.0f}",
            str(sum(run.summary["solved"] for run in runs)),
            *(f"{statistics.mean(run.summary[f'pHid{n}'] for run in runs):.2f}" for n in (1, 2, 12)),
        ]
        print("| " + " | ".join(cells) + " |")


def draw_connectivity(results: dict[Setting, list[Run]], path: Path) -> None:
    figure = Figure(figsize=(11, 5), layout="constrained")
    panels = figure.subplots(len(COSTS), len(DISTANCES), sharex=True, sharey=True)
    for panel, (setting, runs) in zip(panels.flat, results.items(), strict=True):
        panel.fill([0, 1, 0], [0, 0, 1], color="#eeeeee")
        colour = COLOURS[DISTANCES.index(setting.distance)]
        for run in runs:
            fill = colour if run.first_success else "none"
            panel.plot(run.summary["pHid1"], run.summary["pHid2"], "o", color=colour, mfc=fill, alpha=0.75)
        panel.set(title=f"{setting.cost.upper()}, {setting.encoding}", aspect="equal")
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("pHid1: the share of hidden cells that serve only “what”")
    figure.supylabel("pHid2: only “where”")
    figure.savefig(path, dpi=90, bbox_inches="tight")


def draw_learning(results: dict[Setting, list[Run]], path: Path) -> None:
    figure = Figure(figsize=(11, 4), layout="constrained")
    panels = dict(zip(COSTS, figure.subplots(1, len(COSTS), sharey=True), strict=True))
    for setting, runs in results.items():
        rounds = list(zip(*(run.epochs for run in runs), strict=False))
        lives = runs[0].lives[: len(rounds)]
        panel, colour = panels[setting.cost], COLOURS[DISTANCES.index(setting.distance)]
        panel.plot(lives, list(map(statistics.mean, rounds)), color=colour, label=setting.encoding)
        panel.set(title=COSTS[setting.cost], xlabel="lives", ylim=(0, 105))
        panel.spines[["top", "right"]].set_visible(False)
    panels["ce"].set_ylabel("best genome's epochs (101: never)")
    figure.legend(*panels["ce"].get_legend_handles_labels(), loc="center right", frameon=False)
    figure.get_layout_engine().set(rect=(0, 0, 0.9, 1))
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--neurula", default=str(ROOT / "build/bin/neurula"))
    parser.add_argument("--out", type=Path, default=ROOT / "build/what-where", help="runs here are resumed")
    parser.add_argument("--figures", type=Path, default=ROOT / "docs/pictures")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--max-lives", type=int, default=4000)
    options = parser.parse_args()

    options.out.mkdir(parents=True, exist_ok=True)
    settings = [Setting(cost, distance) for cost in COSTS for distance in DISTANCES]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        pending = {
            setting: [
                pool.submit(evolve, options.neurula, options.out, setting, seed, options.max_lives)
                for seed in range(1000, 1000 + options.runs)
            ]
            for setting in settings
        }
    results = {setting: [run.result() for run in runs] for setting, runs in pending.items()}
    print_table(results)
    draw_connectivity(results, options.figures / "what-where-connectivity.png")
    draw_learning(results, options.figures / "what-where-learning.png")


if __name__ == "__main__":
    main()
