"""Sweeps a setting of the chemistry, and plots how well the paper's network still learns."""

import sys

import matplotlib.pyplot as plt
import neurula
import numpy as np

path = neurula.STANDARD_LIBRARY / "conditioning.genome"
genome = neurula.load(path)

decays = np.geomspace(0.002, 0.5, 25)
worlds = [neurula.World(path.with_suffix(".toml"), settings={"protein_decay": decay}) for decay in decays]
fitness = np.array([neurula.score(genome, world, seeds=50).fitness[0] for world in worlds])

figure, axes = plt.subplots(figsize=(6, 3.5), layout="constrained")
axes.fill_between(decays, fitness.min(axis=1), fitness.max(axis=1), alpha=0.25, label="range")
axes.plot(decays, fitness.mean(axis=1), marker="o", label="mean of 50 seeds")
axes.set(xscale="log", xlabel="protein_decay", ylabel="fitness", title="Conditioning")
axes.legend()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "sweep.png")
print(f"The best decay is {decays[fitness.mean(axis=1).argmax()]:.3f}.")
