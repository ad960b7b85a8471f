"""Runs `neurula evolve --data` on scikit-learn's data sets, beside a linear model on the same rows.

It needs scikit-learn and pandas. The script keeps its own test rows from the search, and scores them with
`neurula predict`, so nothing here rests on the figures that a search gives for itself.
"""

import argparse
import io
import json
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets, linear_model, metrics, model_selection, pipeline, preprocessing
from workloads import ROOT


def load(name: str) -> Any:
    """The inputs and the targets."""
    if name == "rings":
        return datasets.make_circles(600, noise=0.08, factor=0.5, random_state=0)
    if name == "sine":
        inputs = np.random.default_rng(0).uniform(0, 2 * np.pi, (400, 1))
        return inputs, np.sin(inputs[:, 0])
    return getattr(datasets, f"load_{name}")(return_X_y=True)


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def trial(neurula: str, name: str, seed: int, flags: list[str]) -> dict[str, float]:
    inputs, targets = load(name)
    has_classes = name not in ("sine", "diabetes")
    table = pd.DataFrame(inputs).add_prefix("x")
    table["y"] = [f"class {target}" for target in targets] if has_classes else targets
    train, test = model_selection.train_test_split(
        table, test_size=0.25, random_state=seed, stratify=targets if has_classes else None
    )
    score = metrics.accuracy_score if has_classes else metrics.r2_score
    linear = linear_model.LogisticRegression(max_iter=1000) if has_classes else linear_model.Ridge()
    peer = pipeline.make_pipeline(preprocessing.StandardScaler(), linear).fit(
        train.drop(columns="y"), train.y
    )

    with tempfile.TemporaryDirectory() as folder:
        train.to_csv(Path(folder, "train.csv"), index=False)
        test.drop(columns="y").to_csv(Path(folder, "test.csv"), index=False)

        def output(*arguments: str) -> str:
            return subprocess.run(
                [neurula, *arguments], cwd=folder, capture_output=True, text=True, check=True
            ).stdout

        began = processor_seconds()
        search = [
            "--data",
            "train.csv",
            "--target",
            "y",
            "--holdout",
            "0",
            "--out",
            "run",
            "--seed",
            str(seed),
        ]
        output("evolve", *search, *flags)
        seconds = processor_seconds() - began
        predicted = pd.read_csv(io.StringIO(output("predict", "run/best.genome", "test.csv")))
        return {
            "Neurula": score(test.y, predicted.y),
            "Linear model": score(test.y, peer.predict(test.drop(columns="y"))),
            "Lives": json.loads(Path(folder, "run/summary.json").read_text())["lives"],
            "Seconds": seconds,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `neurula evolve`.")
    parser.add_argument("--sets", default="iris,wine,breast_cancer,digits,diabetes,rings,sine")
    parser.add_argument("--neurula", default=str(ROOT / "build/bin/neurula"))
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=5)
    options, flags = parser.parse_known_args()

    print("| Data | Mean score | Lowest | Linear model | Median lives | Most seconds |\n" + "|---" * 6 + "|")
    for name in options.sets.split(","):
        seeds = range(options.first_seed, options.first_seed + options.runs)
        trials = pd.DataFrame([trial(options.neurula, name, seed, flags) for seed in seeds])
        scores = [trials["Neurula"].mean(), trials["Neurula"].min(), trials["Linear model"].mean()]
        cells = [name, *(f"{each:.3f}" for each in scores)]
        cells += [f"{statistics.median_high(trials['Lives']):,}", f"{trials['Seconds'].max():.0f}"]
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
