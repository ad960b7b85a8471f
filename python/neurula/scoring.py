"""Many lives in one call."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Engine, seed_of, threads_of, whole
from .genomes import Genome, Genomes, genome_of, homes_of
from .worlds import World, WorldLike

# Fewer episodes are over before processes could be started for them.
FEWEST_EPISODES_FOR_PROCESSES = 32


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays with a row for each genome and a column for each seed.

    A life has `passed` if the claims of its world's expectations held. In a world with none, every scored
    output must be within its tolerance, or an episode's return must reach the goal. `returns` are the sums of
    the rewards, and their mean where a life has several episodes. A life with no scored step has a
    `fitness` of NaN. `measures` has, by name, what else all the worlds measure, such as "accuracy".
    """

    fitness: NDArray[np.float64]
    passed: NDArray[np.bool_]
    neurons: NDArray[np.int64]
    synapses: NDArray[np.int64]
    returns: NDArray[np.float64]
    measures: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    _errors: NDArray[np.float32] | None = field(default=None, repr=False)
    _outputs: NDArray[np.float32] | None = field(default=None, repr=False)

    @property
    def errors(self) -> NDArray[np.float32]:
        """What a search selects on, by genome, seed and case. Less is better.

        A case is one actuator in one of the task's situations, and its error is scaled so that 0.5 is the
        tolerance. A life with no targets has one error for all of it.
        """
        if self._errors is None:
            raise _core.Error("these scores were made without their errors: give `errors=True`")
        return self._errors

    @property
    def outputs(self) -> NDArray[np.float32]:
        """The last output in each of the task's situations, by genome, seed, situation and actuator."""
        if self._outputs is None:
            raise _core.Error("these scores were made without their outputs: give `outputs=True`")
        return self._outputs.swapaxes(2, 3)


def score(
    genomes: Iterable[Genome] | Genome,
    world: WorldLike | None = None,
    *,
    seeds: int = 1,
    seed: int = 0,
    threads: int | None = None,
    engine: Engine = "auto",
    errors: bool | None = None,
    outputs: bool = False,
) -> Scores:
    """Live each genome once for each of the seeds from `seed` on, on all cores and without the GIL.

    A `world` takes the place of each genome's own. Every engine and number of threads gives the same bits.
    The scores have their `errors` unless those would take over 16 MiB, and their `outputs` on request.
    """
    first, count = seed_of(seed), whole("seeds", seeds, 1, 2**32)

    def arrays_by(live: Callable[..., Any], homes: list[World], *population: Any) -> Any:
        with _threads_for(homes, count, threads_of(threads)) as thread_count:
            return live(*population, (first, count, thread_count, engine, errors, outputs))

    if isinstance(genomes, Genomes) and genomes:
        asked, home = genomes, homes_of([genomes[0]], world)[0]
        arrays = arrays_by(_core.score_list, [home] * len(asked), asked._genes, home._plan)
        if arrays is not None:
            return _checked(Scores(*arrays), lambda index: asked[index]._resolve(home))

    members = [
        genome_of("genomes", each) for each in (genomes if isinstance(genomes, Iterable) else [genomes])
    ]
    homes = homes_of(members, world)
    population = [(genome._genes, genome._resolve(home)) for genome, home in zip(members, homes, strict=True)]
    return _checked(Scores(*arrays_by(_core.score, homes, population)), lambda index: population[index][1])


def _checked(scores: Scores, world_at: Callable[[int], _core.World]) -> Scores:
    """Warns where a genome with outputs was not scored."""
    if any(world_at(index).has_actuators() for index in np.flatnonzero(np.isnan(scores.fitness[:, 0]))):
        warnings.warn("a world has no task, so its fitness is NaN: give `World(task=...)`", stacklevel=3)
    return scores


def _threads_for(homes: list[World], seeds: int, threads: int) -> AbstractContextManager[int]:
    """Gives how many threads the lives can use. With an environment, each needs a process to play for it."""
    environments = {home._environment for home in set(homes) if home._environment is not None}
    if not environments:
        return nullcontext(threads)
    episodes = seeds * sum(home._plan.episodes() for home in homes)
    if len(environments) > 1 or episodes < FEWEST_EPISODES_FOR_PROCESSES:
        return nullcontext(1)
    return environments.pop()._on_cores(threads)
