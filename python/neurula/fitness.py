"""What a fitness function of one's own is given."""

import numbers
import threading
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from .genomes import Genome
from .organisms import Organism
from .worlds import World


class LivedOrganism(Organism):
    """An organism at the end of its life in a search's world. It can be stepped further.

    `outputs` has a row for each of the task's situations, with the last output of each actuator there. Where
    there are no targets, its one row is the last step's. `task_fitness` is what the task made of the life,
    and NaN where nothing was scored. A copy or a pickle of it has neither.
    """

    outputs: NDArray[np.float32]
    task_fitness: float


Fitness: TypeAlias = Callable[[LivedOrganism], float]


def judge_by(fitness: Fitness, world: World) -> Callable[..., float]:
    """What `_core.evolve` calls for each life. It never has two calls of `fitness` under way at once."""
    lock = threading.Lock()

    def judge(
        genes: _core.Genome, resolved: _core.World, life: _core.Life, outputs: NDArray[Any], of_task: float
    ) -> float:
        organism = LivedOrganism.__new__(LivedOrganism)
        organism._take(Genome(genes, world), resolved, life, "interp", world._plan.episodes() > 0)
        organism.outputs, organism.task_fitness = outputs.T, of_task
        with lock:
            value: object = fitness(organism)
        return _number_of(value)

    return judge


def _number_of(value: object) -> float:
    if isinstance(value, np.ndarray | np.generic):
        if value.size != 1:
            raise _core.Error(
                f"the fitness function gave an array of the shape {value.shape}: give one number"
            )
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise TypeError(f"the fitness function must return a number, not {type(value).__name__}")
    return float(value)
