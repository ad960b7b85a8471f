"""Reading, checking, formatting and varying genomes."""

import functools
import html
import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _predictions
from ._arguments import PICKLE_VERSION, Engine, FilePath, require, require_pickle_version, seed_of, whole
from .data import Data
from .worlds import World, WorldLike, is_environment, world_of

STANDARD_LIBRARY = Path(os.fsdecode(_core.standard_library()))
_DEFAULT_WORLD = World()
_UNNAMED = b"<genome>"


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `str` gives it with its source line. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    severity: str
    code: str
    message: str
    hint: str
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text.rstrip("\n")


class GenomeError(_core.Error):
    """A genome has errors, which are its `diagnostics`."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        shown, rest = self.diagnostics[:10], len(self.diagnostics) - 10
        return "\n".join([*map(str, shown), *([f"and {rest:,} more"] if rest > 0 else [])])


def _raise_errors(rows: Iterable["_core.DiagnosticRow"]) -> None:
    if errors := [each for row in rows if (each := Diagnostic(*row)).severity == "error"]:
        raise GenomeError(errors)


def _bytes_of(text: str) -> bytes:
    require("text", text, str, "a genome's text (`load` reads a file)")
    return text.encode(errors="surrogateescape")


class Genome:
    """A genome with no errors, as `parse` and `load` give it. It never changes.

    `str` gives its text, and `len` its number of genes. Two are equal if their genes are, whatever their
    names and comments. `world` is the one that it lives in unless another is asked for; its offspring
    inherit it.
    """

    def __init__(
        self, genes: _core.Genome, world: World, name: bytes = _UNNAMED, text: bytes | None = None
    ) -> None:
        self._genes = genes
        self._name = name
        self._text = text
        self.world = world

    def mutate(
        self,
        changes: int = 1,
        *,
        world: WorldLike | None = None,
        seed: int | None = None,
        idioms: bool = True,
    ) -> "Genome":
        """Return a well-typed copy that is varied so many times, as the default search varies a parent.

        Without `idioms`, each change alters, adds or removes one gene or item at random. New items may name
        any sensor or actuator of `world`. Without a `seed`, one is drawn from `random`.
        """
        home = self._home(world)
        count = whole("changes", changes, 0, 1_000_000)
        return Genome(self._genes.mutate(self._resolve(home), count, seed_of(seed), idioms), home)

    def cross(self, other: "Genome", *, cuts: float = 1, seed: int | None = None) -> "Genome":
        """Return a child that starts as this genome, and changes parents at `cuts` places on average."""
        if not cuts >= 0:
            raise _core.Error(f"`cuts` cannot be {cuts}: give a number from 0")
        return Genome(self._genes.cross(genome_of("other", other)._genes, cuts, seed_of(seed)), self.world)

    def predict(self, rows: Any, *, engine: Engine = "auto") -> NDArray[Any]:
        """Return a class or a number for each row, as the data set of its world has them.

        `rows` is anything that `Data` takes. Columns go by name, and those of a plain array by place.
        """
        predictions, _, notes = self._predict(rows, engine)
        for note in notes:
            logging.getLogger("neurula").warning(note)
        return predictions

    def _predict(self, rows: Any, engine: str) -> tuple[NDArray[Any], NDArray[np.float32], list[str]]:
        return _predictions.predict(self._genes, self._resolve(self.world), self.world._schema, rows, engine)

    def _home(self, world: WorldLike | None) -> World:
        return self.world if world is None else homes_of([self], world)[0]

    def _resolve(self, world: World) -> _core.World:
        resolved = world._plan.world_for(self._genes)
        if not resolved.admits(self._genes):
            _raise_errors(_core.check(self._name, _bytes_of(str(self)), world._plan, False)[1])
        return resolved

    def __str__(self) -> str:
        return self._genes.text() if self._text is None else self._text.decode(errors="replace")

    def __repr__(self) -> str:
        return f"<Genome of {len(self):,} gene{'' if len(self) == 1 else 's'}>"

    def _repr_html_(self) -> str:
        lines = str(self).splitlines()
        shown = [*lines[:200], *([f"... and {len(lines) - 200:,} more lines"] if len(lines) > 200 else [])]
        return "<pre>{}</pre>".format(html.escape("\n".join(shown)))

    def __len__(self) -> int:
        return len(self._genes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Genome) and self._genes.equals(other._genes)

    def __hash__(self) -> int:
        return hash(self._genes.text())

    def __getstate__(self) -> tuple[Any, ...]:
        return (
            PICKLE_VERSION,
            self._name,
            self._text,
            self._genes.text() if self._text is None else None,
            self.world,
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        require_pickle_version(state[0])
        _, self._name, self._text, genes, self.world = state
        self._genes = _parse(
            self._name, genes.encode() if self._text is None else self._text, self.world
        )._genes


class Genomes(Sequence[Genome]):
    """A sequence of genomes that have one `world`. `score` takes it without making an object for each."""

    def __init__(self, genes: _core.GenomeList, world: World) -> None:
        self._genes = genes
        self.world = world

    def __len__(self) -> int:
        return len(self._genes)

    @overload
    def __getitem__(self, index: int) -> Genome: ...

    @overload
    def __getitem__(self, index: slice) -> list[Genome]: ...

    def __getitem__(self, index: int | slice) -> Genome | list[Genome]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        return Genome(self._genes.at(range(len(self))[index]), self.world)

    def __repr__(self) -> str:
        return f"<{len(self):,} genome{'' if len(self) == 1 else 's'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def genome_of(name: str, genome: Genome) -> Genome:
    require(name, genome, Genome, "a Genome, as `load` and `parse` give")
    return genome


def homes_of(genomes: Sequence[Genome], world: WorldLike | None) -> list[World]:
    """The world that each genome lives in when `world` is asked for.

    An environment by itself says nothing of a tissue. So a genome that was made for trials keeps its own, and
    grows to the same adult there.
    """
    if world is None:
        return [genome.world for genome in genomes]
    if isinstance(world, Data) and any(genome.world._plan.has_data_set() for genome in genomes):
        raise _core.Error(
            "this genome has learned from a data set, and other `Data` would be scaled otherwise: "
            "leave the world out, or give the rows to `predict`"
        )
    asked = world_of(world)
    if not is_environment(world) or (environment := asked._environment) is None:
        return [asked] * len(genomes)

    episodes = environment.episodes or 1

    @functools.cache
    def in_tissue(toml: str) -> World:
        return World.from_toml(toml)._changed(task=environment, episodes=episodes)

    return [
        in_tissue(genome._resolve(genome.world).tissue_as_toml()) if genome.world._plan.episodes() else asked
        for genome in genomes
    ]


def _parse(name: bytes, text: bytes, world: World) -> Genome:
    genes, diagnostics, uses_files = _core.check(name, text, None, False)
    _raise_errors(diagnostics)
    # The text is kept only where it says everything, so that a genome never needs its files again.
    return Genome(genes, world) if uses_files else Genome(genes, world, name, text)


def parse(text: str, *, world: WorldLike | None = None) -> Genome:
    """Read a genome from its text. `use` looks in the current folder. Raises `GenomeError`."""
    return _parse(_UNNAMED, _bytes_of(text), _DEFAULT_WORLD if world is None else world_of(world))


def load(path: FilePath, *, world: WorldLike | None = None) -> Genome:
    """Read a genome file, with the `.toml` file of the same name as its world. Raises `GenomeError`."""
    name = os.fsencode(path)
    text = _core.read_genome(name)
    beside = os.path.splitext(path)[0] + ".toml"
    needs_own_world = (world is None or is_environment(world)) and os.path.exists(beside)
    genome = _parse(name, text, World(beside) if needs_own_world else _DEFAULT_WORLD)
    genome.world = genome._home(world)
    return genome


Ancestors: TypeAlias = Genome | FilePath | Iterable[Genome | FilePath]


def ancestors_of(given: Ancestors | None) -> list[Genome]:
    """The genomes that a search starts from. A folder stands for the genome files under it."""
    if given is None:
        return []
    genomes: list[Genome] = []
    for each in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if isinstance(each, str | os.PathLike):
            for file in _core.find_genomes(os.fsencode(each)):
                genomes.append(load(os.fsdecode(file), world=_DEFAULT_WORLD))
                genomes[-1]._name = file  # One that uses other files has none yet.
        else:
            genomes.append(genome_of("ancestor", each))
    if not genomes:
        raise _core.Error("`ancestor` has no genome to start from")
    return genomes


def add_rows_of_ancestors(request: _core.SearchRequest, ancestors: Sequence[Genome]) -> None:
    """Tell a search on a data set which rows its ancestors were trained on, so that it holds none out."""
    request.add_rows_of_worlds(list({id(each.world): each.world._plan for each in ancestors}.values()))
    request.add_rows_of_genome_files(
        [each._name for each in ancestors if each.world is _DEFAULT_WORLD and each._name != _UNNAMED]
    )


def check(genome: Genome | str, *, world: WorldLike | None = None) -> list[Diagnostic]:
    """Return all the errors and warnings of a genome, or of a text that may not be one."""
    if isinstance(genome, Genome):
        name, text, home = genome._name, str(genome), genome._home(world)
    else:
        name, text, home = _UNNAMED, genome, _DEFAULT_WORLD if world is None else world_of(world)
    return [Diagnostic(*row) for row in _core.check(name, _bytes_of(text), home._plan, True)[1]]


def format(text: str) -> str:
    """Return the text in the canonical layout, with its comments. Raises `GenomeError` for bad syntax."""
    formatted, errors = _core.format(_UNNAMED, _bytes_of(text))
    _raise_errors(errors)
    return formatted.decode(errors="surrogateescape")
