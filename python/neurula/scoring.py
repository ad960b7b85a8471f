"""Many lives in one call."""

import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Engine, seed_of, threads_of, whole
from .genomes import Genome, genome_of, homes_of
from .worlds import World, WorldLike

# Fewer episodes are over before processes could be started for them.
FEWEST_EPISODES_FOR_PROCESSES = 32


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays with a row for each genome and a column for each seed.

    A life has `passed` if the claims of its world's expectations held. In a world with none, every scored
    output must be within its tolerance, or an episode's return must reach the goal. `returns` are the sums of
    the rewards, and their mean where a life has several episodes. A life with no scored step has a
    `fitness` of NaN.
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
    members = [
        genome_of("genomes", each) for each in (genomes if isinstance(genomes, Iterable) else [genomes])
    ]
    homes = homes_of(members, world)
    population = [(genome._genes, genome._resolve(home)) for genome, home in zip(members, homes, strict=True)]
    first, count = seed_of(seed), whole("seeds", seeds, 1, 2**32)
    with _threads_for(homes, count, threads_of(threads)) as thread_count:
        scores = Scores(*_core.score(population, first, count, thread_count, engine))
    unscored = np.flatnonzero(np.isnan(scores.fitness[:, 0]))
    if any(population[index][1].has_actuators() for index in unscored):
        warnings.warn("a world has no task, so its fitness is NaN: give `World(task=...)`", stacklevel=2)
    return scores


def _threads_for(homes: list[World], seeds: int, threads: int) -> AbstractContextManager[int]:
    """Gives how many threads the lives can use. With an environment, each needs a process to play for it."""
    environments = {home._environment for home in homes if home._environment is not None}
    if not environments:
        return nullcontext(threads)
    episodes = seeds * sum(home._plan.episodes() for home in homes)
    if len(environments) > 1 or episodes < FEWEST_EPISODES_FOR_PROCESSES:
        return nullcontext(1)
    return environments.pop()._on_cores(threads)
