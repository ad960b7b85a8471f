"""What a search leaves in its folder."""

import json
import math
import os
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import FilePath
from .genomes import Genome, parse
from .worlds import World


@dataclass(frozen=True, eq=False)
class Champion:
    """A genome that was the best of its run after so many `lives`, with its `fitness` on fresh seeds.

    `lineage` has a dict for each step from a founder: `epoch`, `island`, `fitness`, `genes`, `changes` and
    `omitted_before`.
    """

    lives: int
    fitness: float
    text: str = field(repr=False)
    lineage: list[dict[str, Any]] = field(repr=False)
    world: World = field(repr=False)

    @cached_property
    def genome(self) -> Genome:
        return parse(self.text, world=self.world)


@dataclass(frozen=True, eq=False)
class Elite:
    """The best genome in one cell of a map, or a point of a front.

    `cell` has the lower end of its cell, and `measures` its mean, by the name of each measure. Either is
    NaN where a measure had no value. `error`, `fitness` and `measures` are means over so many `lives`, of
    which the share `passed` met the goal. Unless `fresh`, those are the lives that selected it.
    """

    cell: dict[str, float]
    measures: dict[str, float]
    error: float
    fitness: float
    passed: float
    lives: int
    fresh: bool
    text: str = field(repr=False)
    world: World = field(repr=False)

    @cached_property
    def genome(self) -> Genome:
        return parse(self.text, world=self.world)


@dataclass(frozen=True)
class Holdout:
    """How a champion did on the `rows` that its search never saw.

    `measure` is "accuracy" or "r2". `constant` is the `score` of always predicting the commonest class of the
    training rows, or their mean.
    """

    rows: int
    measure: str
    score: float
    constant: float


class Run:
    """A search's folder, read once. The search may still be running.

    `settings` are texts by name. `statistics` is a structured array with a row for each `round`: `lives`,
    `best_fitness`, `mean_fitness`, `diversity` and `best_merit`. `champions` are in order of time.
    `elites` are the map of `map-elites` or the front of `pareto`, in the order of their cells.
    `summary` is `summary.json`, or empty before the run has first ended.
    """

    _islands: tuple[list[bytes], bool] = ([], False)
    _home: World | None = None  # Its genomes' world, where `world` lacks the environment.

    def __init__(self, folder: FilePath) -> None:
        store = Path(folder, "run.sqlite")
        if not store.is_file():
            raise _core.Error(f"{os.fspath(folder)} holds no run")
        self._islands = _core.read_islands(os.fsencode(store))
        # That has rolled back any commit that was cut short. Python may have its own copy of SQLite, which
        # cannot see the locks of a search in this process, and so must never roll one back itself.
        with closing(sqlite3.connect(f"{store.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN")
            self.settings: dict[str, str] = dict(database.execute("SELECT name, value FROM settings"))
            rounds = database.execute("SELECT * FROM statistics ORDER BY round")
            columns = [
                (name, np.int64 if name in ("round", "lives") else np.float64)
                for name, *_ in rounds.description
            ]
            self.statistics: NDArray[np.void] = np.array([tuple(row) for row in rounds], dtype=columns)
            self.world = World.from_toml(self.settings["world"])
            self.champions = [
                self._champion(database, row)
                for row in database.execute("SELECT * FROM champions ORDER BY id")
            ]
            has_elites = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'elites'").fetchone()
            rows = database.execute("SELECT * FROM elites ORDER BY id").fetchall() if has_elites else []
            self.elites = [self._elite(database, row) for row in rows]
        summary = Path(folder, "summary.json")
        self.summary: dict[str, Any] = json.loads(summary.read_bytes()) if summary.exists() else {}

    def _champion(self, database: sqlite3.Connection, row: sqlite3.Row) -> Champion:
        columns = "epoch, island, fitness, genes, changes, omitted_before"
        steps = database.execute(
            f"SELECT {columns} FROM lineage WHERE champion = ? ORDER BY step", [row["id"]]
        )
        fitness = math.nan if row["fitness"] is None else row["fitness"]
        return Champion(row["lives"], fitness, row["genome"], [dict(step) for step in steps], self.world)

    def _elite(self, database: sqlite3.Connection, row: sqlite3.Row) -> Elite:
        places = database.execute(
            "SELECT name, cell, value FROM elite_places JOIN measures ON measure = id "
            "WHERE elite = ? ORDER BY id",
            [row["id"]],
        ).fetchall()
        cell, means = (
            {place["name"]: math.nan if place[column] is None else place[column] for place in places}
            for column in ("cell", "value")
        )
        figures = row["error"], row["fitness"], row["passed"], row["lives"], bool(row["fresh"])
        return Elite(cell, means, *figures, row["genome"], self.world)

    @property
    def genome(self) -> Genome:
        """The best so far, with the run's world as its own."""
        if not self.champions:
            raise _core.Error("the run has no champion yet")
        return self.champions[-1].genome

    @cached_property
    def population(self) -> list[Genome]:
        """The genomes at the latest checkpoint: island by island, with each island's best first."""
        texts = _core.genomes_on_islands(self.settings, *self._islands)
        return [parse(text, world=self._home or self.world) for text in texts]

    @property
    def solved(self) -> bool:
        """Whether the champion passed on fresh seeds."""
        return bool(self.summary.get("solved"))

    @property
    def lives(self) -> int:
        """How many have been spent."""
        return max(int(self.summary.get("lives", 0)), int(self.statistics["lives"].max(initial=0)))

    @property
    def holdout(self) -> Holdout | None:
        """None unless the task is a data set with rows held out, and the run has ended."""
        for measure in ("accuracy", "r2"):
            if (score := self.summary.get(f"holdout_{measure}")) is not None:
                return Holdout(
                    self.summary["holdout_rows"], measure, score, self.summary[f"constant_{measure}"]
                )
        return None

    def predict(self, rows: Any) -> NDArray[Any]:
        """Return the champion's class or number for each row, as `Genome.predict` does."""
        return self.genome.predict(rows)

    def __repr__(self) -> str:
        if holdout := self.holdout:
            return f"<Run: held-out {holdout.measure} of {holdout.score:.4f} after {self.lives:,} lives>"
        fitness = f", with fitness {self.champions[-1].fitness:.4f}" if self.champions else ""
        return f"<Run: {'solved' if self.solved else 'not solved'} after {self.lives:,} lives{fitness}>"
