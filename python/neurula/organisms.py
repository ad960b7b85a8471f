"""One life, step by step."""

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import PICKLE_VERSION, Engine, require_pickle_version, seed_of
from ._picture import draw_tissue
from .genomes import Genome, genome_of
from .worlds import World, WorldLike


def records(columns: dict[str, NDArray[Any]]) -> NDArray[np.void]:
    """A structured array of these columns."""
    table = np.empty(
        len(next(iter(columns.values()))), [(name, each.dtype) for name, each in columns.items()]
    )
    for name, column in columns.items():
        table[name] = column
    return table


class Organism:
    """A genome's life in a world's tissue, with inputs from the caller in place of the world's task.

    `sensors` and `actuators` are their names, in the order of inputs and outputs. `size` is the tissue's
    width and height, and `adult_at` the step from which it is an adult, or None. Each array that it gives
    is a copy. `copy.deepcopy` and `pickle` give an organism that goes on alike.
    """

    def __init__(
        self, genome: Genome, world: WorldLike | None = None, *, seed: int = 0, engine: Engine = "auto"
    ) -> None:
        self._begin(genome, genome_of("genome", genome)._home(world), seed_of(seed), engine, None)

    def _begin(self, genome: Genome, world: World, seed: int, engine: str, saved: str | None) -> None:
        resolved = genome._resolve(world)
        life = _core.Life(genome._genes, resolved, seed, engine, saved)
        self._take(genome, resolved, life, engine, world._plan.episodes() > 0)

    def _take(
        self, genome: Genome, world: _core.World, life: _core.Life, engine: str, has_episodes: bool
    ) -> None:
        self.genome = genome
        self._engine = engine
        self._world = world
        self._has_episodes = has_episodes
        self._life = life
        self.sensors = self._world.sensors()
        self.actuators = self._world.actuators()
        self.size = self._world.size()
        self.adult_at = self._world.adult_at()

    def step(self, inputs: ArrayLike, reward: float = 0.0) -> NDArray[np.float32]:
        """Take one step with a value from 0 to 1 for each sensor, and return the outputs.

        `reward` is what the reward sensor reads, where there is one.
        """
        return self._life.step(inputs, reward)

    def run(self, inputs: ArrayLike, rewards: ArrayLike = 0.0) -> NDArray[np.float32]:
        """Take a step for each row of `inputs`, and return a row of outputs for each."""
        rows = np.asarray(inputs, dtype=np.float32)
        if rows.ndim != 2:
            raise _core.Error(f"`inputs` has the shape {rows.shape}: give a row for each step")
        return self._life.run(rows, np.broadcast_to(rewards, len(rows)))

    def _for_episode(self) -> tuple[_core.Life, bool]:
        """The life that plays an episode, and whether that is a copy of the adult."""
        if not self._has_episodes or self.adult_at is None:
            return self._life, False
        self.run(np.zeros((max(self.adult_at - self.age, 0), len(self.sensors))))
        return _core.Life(self.genome._genes, self._world, 0, self._engine, self._life.save()), True

    @property
    def age(self) -> int:
        """How many steps it has taken."""
        return self._life.age()

    @property
    def cells(self) -> NDArray[np.void]:
        """A structured array of `id`, `x`, `y`, `type` and `activation`, in order of id."""
        names, ids, x, y, types, activation = self._life.cells()
        return records({"id": ids, "x": x, "y": y, "type": np.array(names)[types], "activation": activation})

    @property
    def synapses(self) -> NDArray[np.void]:
        """A structured array of `from`, `to` and `weight`, in order of target and then of source."""
        return records(dict(zip(["from", "to", "weight"], self._life.synapses(), strict=True)))

    @property
    def fields(self) -> dict[str, NDArray[np.float32]]:
        """The levels of each diffusing substrate that the genome names or the world has, indexed `[y, x]`."""
        return self._life.fields()

    def to_networkx(self) -> Any:
        """Return a `networkx.DiGraph` with the cells' columns on its nodes, and `weight` on its edges."""
        import networkx

        graph = networkx.DiGraph()
        for cell, x, y, kind, activation in self.cells.tolist():
            graph.add_node(cell, x=x, y=y, type=kind, activation=activation)
        graph.add_weighted_edges_from(self.synapses.tolist())
        return graph

    def __repr__(self) -> str:
        cells, synapses = len(self.cells), len(self.synapses)
        return f"<Organism of {cells:,} cells and {synapses:,} synapses, at step {self.age:,}>"

    def _repr_svg_(self) -> str | None:
        return draw_tissue(self.size, self.cells, self.synapses, repr(self)[1:-1])

    def __getstate__(self) -> tuple[Any, ...]:
        genome = copy.copy(self.genome)
        tissue = World.from_toml(self._world.tissue_as_toml())._changed(episodes=int(self._has_episodes))
        if genome.world._environment is not None:  # An environment may not pickle.
            genome.world = tissue
        return PICKLE_VERSION, genome, tissue, self._engine, self._life.save()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        require_pickle_version(state[0])
        _, genome, tissue, engine, saved = state
        self._begin(genome, tissue, 0, engine, saved)
