"""Starts a search for XNOR from the whole population of a search for XOR."""

import neurula

population = neurula.evolve("xor").population
fitness = neurula.score(population, seeds=10).fitness.mean(axis=1)
print(f"{len(population)} genomes have a fitness from {fitness.min():.2f} to {fitness.max():.2f}.")

xnor = neurula.Table([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 0, 0, 1])
print(neurula.evolve(xnor, ancestor=population, islands=1))
