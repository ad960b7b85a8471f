"""Evolves a colony of a chosen size, in a world with no task."""

import neurula
import numpy as np

WANTED = 30


def closeness(organism: neurula.LivedOrganism) -> float:
    return -abs(len(organism.cells) - WANTED)


run = neurula.evolve(neurula.World(size=(12, 12), steps=30), fitness=closeness, islands=1, max_lives=2500)
sizes = neurula.score(run.genome, seeds=100).neurons
print(f"{run.genome}\nIt grows {np.median(sizes):.0f} cells, where {WANTED} are wanted.")
