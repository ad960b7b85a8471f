"""Many lives in one call."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Engine, seed_of, threads_of, whole
from .genomes import Genome, genome_of
from .worlds import WorldLike, world_of


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays with a row for each genome and a column for each seed.

    A life has `passed` if the claims of its world's expectations held. In a world with none, every scored
    output must be within its tolerance, or an episode's return must reach the goal. `returns` are the sums of
    the rewards. A life with no scored step has a `fitness` of NaN.
    """

    fitness: NDArray[np.float64]
    passed: NDArray[np.bool_]
    neurons: NDArray[np.int64]
    synapses: NDArray[np.int64]
    returns: NDArray[np.float64]


def score(
    genomes: Iterable[Genome] | Genome,
    world: WorldLike | None = None,
    *,
    seeds: int = 1,
    seed: int = 0,
    threads: int | None = None,
    engine: Engine = "auto",
) -> Scores:
    """Live each genome once for each of the seeds from `seed` on, on all cores and without the GIL.

    A `world` takes the place of each genome's own. Every engine and number of threads gives the same bits.
    """
    shared = None if world is None else world_of(world)
    members = genomes if isinstance(genomes, Iterable) else [genomes]
    homes = [(genome_of("genomes", genome), shared or genome.world) for genome in members]
    count = 1 if any(home._runs_python for _, home in homes) else threads_of(threads)
    population = [(genome._genes, genome._resolve(home)) for genome, home in homes]
    scores = Scores(*_core.score(population, seed_of(seed), whole("seeds", seeds, 1, 2**32), count, engine))
    unscored = np.flatnonzero(np.isnan(scores.fitness[:, 0]))
    if any(population[index][1].has_actuators() for index in unscored):
        warnings.warn("a world has no task, so its fitness is NaN: give `World(task=...)`", stacklevel=2)
    return scores
