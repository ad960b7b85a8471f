"""A search whose loop is the caller's."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import PICKLE_VERSION, Settings, require_pickle_version, seed_of, texts_of, whole
from .genomes import Ancestors, Genome, Genomes, ancestors_of
from .worlds import World, WorldLike, world_of


class Search:
    """One population of the default method. It breeds genomes, and you say what their errors are.

    `task` and `ancestor` are as for `evolve`, but the world need have no task. `settings` are those of the
    method `lexicase` or of the model. `world` is the one that its genomes have as their own. The same seed
    and the same calls give the same genomes, and a search that is pickled goes on alike.
    """

    def __init__(
        self,
        task: WorldLike,
        *,
        seed: int = 0,
        ancestor: Ancestors | None = None,
        settings: Settings | None = None,
    ) -> None:
        self._begin(world_of(task), texts_of(settings), seed_of(seed), ancestors_of(ancestor))

    def _begin(self, world: World, settings: dict[str, str], seed: int, ancestors: list[Genome]) -> None:
        self._arguments = world, settings, seed, ancestors
        self._search = _core.Search(world._plan, settings, seed, [each._genes for each in ancestors])
        self.world = world._as_searched(self._search.world())

    def ask(self, count: int) -> Genomes:
        """Return new genomes. Until errors have been told, they are the ancestors and founders.

        Any genomes that still wait for their errors are forgotten.
        """
        return Genomes(self._search.ask(whole("count", count, 1, 1_000_000)), self.world)

    def tell(self, errors: ArrayLike) -> None:
        """Take the errors of the genomes of the last `ask`, in their order. Less is better.

        Give one for each genome, on any scale, or a row for each genome with one for each case, from about 0
        to 1. After errors that are refused, the same genomes still wait.
        """
        try:
            rows = np.asarray(errors, dtype=float)
        except ValueError as error:
            raise _core.Error(f"`errors` must be numbers, as many for each genome: {error}") from None
        if rows.ndim not in (1, 2):
            advice = ", such as `scores.errors.mean(axis=1)`" if rows.ndim == 3 else ""
            raise _core.Error(
                f"`errors` has the shape {rows.shape}: give one for each genome, or a row for each{advice}"
            )
        self._search.tell(rows if rows.ndim == 2 else rows[:, np.newaxis])

    @property
    def lives(self) -> int:
        """How many genomes have had their errors told."""
        return self._search.told()

    @property
    def best(self) -> Genome:
        """The genome with the least mean error so far. Luck may have helped it, so try it on other seeds."""
        if (best := self._search.best()) is None:
            raise _core.Error("no errors have been told yet")
        return Genome(best[0], self.world)

    @property
    def best_error(self) -> float:
        """The mean error that was told of `best`, or infinity before there is one."""
        return math.inf if (best := self._search.best()) is None else best[1]

    @property
    def population(self) -> list[Genome]:
        """The genomes that it breeds from, with the least mean error first."""
        return list(Genomes(self._search.population(), self.world))

    def __repr__(self) -> str:
        return f"<Search after {self.lives:,} lives, with a least error of {self.best_error:.4g}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return PICKLE_VERSION, self._arguments, self._search.save()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        require_pickle_version(state[0])
        _, arguments, saved = state
        self._begin(*arguments)
        self._search.restore(saved)
