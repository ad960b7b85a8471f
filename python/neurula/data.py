"""Data sets: rows from which to learn a class or a number."""

import math
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import whole
from ._columns import Columns, array_of, cells_of, columns_of, is_missing, unused_name
from .tasks import Task

# A target with more different values than this cannot be classes, even where some are spellings of one.
MOST_LABELS = 4096

Labels: TypeAlias = str | int | Iterable[str | int]


@dataclass(frozen=True, eq=False)
class Schema:
    """What a program's rows say of themselves, and a world file does not keep."""

    # All the columns but the target, in order, whether or not they are used.
    inputs: list[str]
    has_own_names: bool
    # The target's different values in their own type, commonest first, or None where there are too many.
    labels: NDArray[Any] | None


class Data(Task):
    """A data set, as the task of predicting one column from the others.

    `rows` is a data frame, an array, a list of rows, a dict of columns, or the path of a CSV file. Its
    columns may hold numbers in any units, text categories and missing values. Those of a plain array are
    called `x0`, `x1` and so on. `target` is a column's name or place, or else a value for each row.

    `holdout` is the share of rows that a search never sees, and scores its champion on. `seed` draws them,
    whatever the search's is. `goal` is the accuracy or R² at which a search stops. `hold` is the steps
    for a row. A search logs what it takes each column to be: `ignore`, `categories` and `numbers` name
    columns, the target among them, that it should take otherwise.
    """

    _fits_in_file = False

    def __init__(
        self,
        rows: Any,
        target: Any,
        *,
        holdout: float | None = None,
        goal: float | None = None,
        seed: int | None = None,
        hold: int | None = None,
        ignore: Labels = (),
        categories: Labels = (),
        numbers: Labels = (),
        missing_target: Literal["skip", "refuse"] = "skip",
    ) -> None:
        if missing_target not in ("skip", "refuse"):
            raise _core.Error(f'`missing_target` cannot be {missing_target!r}: give "skip" or "refuse"')
        if goal is not None and not math.isfinite(goal):
            raise _core.Error(f"`goal` cannot be {goal}: give a share, such as 0.95")
        self._goal = None if goal is None else float(goal)
        self._hold = None if hold is None else whole("hold", hold, 1, 1_000_000)
        self._file: tuple[bytes, bytes] | None = None
        self._cells: list[tuple[str, _core.Cells]] = []
        self._schema: Schema | None = None
        if isinstance(rows, str | os.PathLike):
            if not isinstance(target, str):
                raise TypeError(f"with a file, `target` must be a column's name, not {type(target).__name__}")
            self._file = os.fsencode(rows), _core.read_world(os.fsencode(rows))
            columns = Columns([], [], has_own_names=True)
        else:
            columns, target = _with_target(columns_of(rows), target)
            self._cells = columns.cells()
            self._schema = _schema_of(columns, target)

        ignored, as_categories, as_numbers = (_names(columns, each) for each in (ignore, categories, numbers))
        for name, values in zip(columns.names, columns.values, strict=True):
            if str(getattr(values, "dtype", "")) == "category" and name not in ignored + as_numbers:
                as_categories.append(name)
        self._options = (
            target,
            None if holdout is None else float(holdout),
            None if seed is None else whole("seed", seed, 0, 2**63 - 1),
            ignored,
            as_categories,
            as_numbers,
            missing_target == "refuse" or None,
        )

    def _source(self) -> _core.Task:
        return (
            _core.data_from_columns(self._cells) if self._file is None else _core.data_from_csv(*self._file)
        )

    def _data_options(self) -> _core.DataOptions:
        return _core.DataOptions(*self._options)

    def _world_keys(self) -> dict[str, Any]:
        return {"task.goal": self._goal, "task.hold": self._hold}


def _names(columns: Columns, labels: Labels) -> list[str]:
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        return [columns.name_of(labels)]
    return [columns.name_of(label) for label in labels]


def _with_target(columns: Columns, target: Any) -> tuple[Columns, str]:
    """The columns with the target among them, and its name."""
    rows = max(map(len, columns.values), default=0)
    if rows > _core.most_data_rows:
        raise _core.Error(f"the data pass the limit of {_core.most_data_rows:,} rows: use a sample of them")
    if isinstance(target, str | int | np.integer):
        return columns, columns.name_of(target)  # type: ignore[arg-type]

    given = columns_of(target)
    if len(given.values) != 1:
        raise _core.Error(f"`target` has {len(given.values):,} columns: give one value for each row")
    if len(given.values[0]) != rows:
        raise _core.Error(f"there are {rows:,} rows, and `target` has {len(given.values[0]):,} values")
    name = given.names[0] if given.has_own_names else "y"
    if given.has_own_names and name in columns.names and _are_same(name, columns, given):
        raise _core.Error(f"the target is among the rows too, as `{name}`: give that name as `target`")
    name = unused_name(name, columns)
    return Columns([*columns.names, name], [*columns.values, *given.values], columns.has_own_names), name


def _are_same(name: str, columns: Columns, target: Columns) -> bool:
    first, second = cells_of(name, columns.values[columns.names.index(name)]), target.cells()[0][1]
    return list(map(str, first)) == list(map(str, second))


def _schema_of(columns: Columns, target: str) -> Schema | None:
    """None where the target is named loosely, or wrongly, which a world will sort out."""
    if target not in columns.names:
        return None
    values = array_of(columns.values[columns.names.index(target)])
    counts = Counter(value for value in values if not is_missing(value))
    labels = np.array([label for label, _ in counts.most_common()], values.dtype)
    inputs = [name for name in columns.names if name != target]
    return Schema(inputs, columns.has_own_names, labels if len(labels) <= MOST_LABELS else None)
