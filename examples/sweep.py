"""Sweeps the rate of diffusion, and plots how many neurons grow before a colony stops itself."""

import sys

import matplotlib.pyplot as plt
import neurula
import numpy as np

path = neurula.STANDARD_LIBRARY / "self-limiting-growth.genome"
genome = neurula.load(path)

rates = np.linspace(0.02, 0.48, 24)
worlds = [neurula.World(path.with_suffix(".toml"), settings={"diffusion": rate}) for rate in rates]
neurons = np.array([neurula.score(genome, world, seeds=100).neurons[0] for world in worlds])
low, median, high = np.percentile(neurons, [10, 50, 90], axis=1)

figure, axes = plt.subplots(figsize=(6, 3.5), layout="constrained")
axes.fill_between(rates, low, high, alpha=0.25, label="10th to 90th percentile")
axes.plot(rates, median, marker="o", label="median of 100 lives")
axes.set(xlabel="diffusion", ylabel="neurons", title="Self-limiting growth")
axes.legend()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "sweep.png")
print(f"The median falls from {median[0]:.0f} neurons to {median[-1]:.0f}.")
