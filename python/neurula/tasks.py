"""Tasks that are rows of inputs and expected outputs."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import FilePath

if TYPE_CHECKING:
    from typing_extensions import Self

MOST_PORTS = 4096
MOST_STEPS = 4_000_000_000
MOST_VALUES = 2**27
# A scaler's rounding can leave a level just outside 0 to 1. A CSV file has the same allowance.
ROUNDING_ERROR = 1e-6


class Task(ABC):
    """Gives a life its inputs, and scores it."""

    # Whether the text of a world file can stand for it, with nothing lost.
    _fits_in_file: ClassVar[bool] = True

    @abstractmethod
    def _source(self) -> _core.Task: ...

    def _data_options(self) -> _core.DataOptions | None:
        return None

    def _world_keys(self) -> dict[str, Any]:
        """What it says of its world, by the keys of a world file. A value of None says nothing."""
        return {}


def count_values(values: Any) -> int:
    """The size of an array or of nested lists, found without converting them. An empty row counts as one."""
    if hasattr(values, "shape"):
        return math.prod(max(1, int(length)) for length in values.shape)
    if isinstance(values, Sequence) and not isinstance(values, str) and len(values) > 0:
        return len(values) * count_values(values[0])
    return 1


def _with_nan_for_masked(values: Any, dtype: type[np.floating[Any]]) -> NDArray[Any]:
    parts = values if isinstance(values, list | tuple) else [values]
    if any(isinstance(part, np.ma.MaskedArray) for part in parts):
        values = np.ma.MaskedArray(values, dtype=dtype).filled(np.nan)  # type: ignore[no-untyped-call]
    return np.asarray(values, dtype=dtype)


def _levels(name: str, values: ArrayLike, *, has_gaps: bool) -> NDArray[np.float32]:
    array = _with_nan_for_masked(values, np.float32)
    if array.ndim == 1:
        array = array[:, np.newaxis]
    if array.ndim != 2 or len(array) == 0 or array.shape[1] > MOST_PORTS:
        raise _core.Error(f"`{name}` has the shape {array.shape}: give rows of at most {MOST_PORTS:,} values")
    wrong = ~((array >= -ROUNDING_ERROR) & (array <= 1 + ROUNDING_ERROR) | (has_gaps & np.isnan(array)))
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise _core.Error(f"`{name}[{row}, {column}]` is {array[row, column]}: give a number from 0 to 1")
    return np.clip(array, 0, 1) + np.float32(0)  # -0 becomes 0.


class _Rows(Task):
    _is_table: ClassVar[bool]
    _file: tuple[bytes, bytes] | None = None

    def _take(self, inputs: ArrayLike, outputs: ArrayLike, steps: ArrayLike) -> None:
        if count_values(inputs) + count_values(outputs) > MOST_VALUES or count_values(steps) > MOST_VALUES:
            raise _core.Error(f"the rows pass the limit of {MOST_VALUES:,} values")
        sensed = _levels("inputs", inputs, has_gaps=False)
        expected = _levels("outputs", outputs, has_gaps=True)
        held = _with_nan_for_masked(steps, np.float64)
        if len(sensed) != len(expected) or held.shape not in [(), (len(sensed),)]:
            raise _core.Error(f"`inputs` has {len(sensed):,} rows, and the other arguments must have as many")
        self._steps = np.broadcast_to(held, len(sensed))
        if not ((held >= 0) & (held == np.floor(held))).all() or self._steps.sum() > MOST_STEPS:
            raise _core.Error(f"`steps` must be whole numbers from 0, and at most {MOST_STEPS:,} in all")
        self._sensors = sensed.shape[1]
        self._values = np.hstack([sensed, expected])

    @classmethod
    def read(cls, path: FilePath) -> "Self":
        """Take the rows from a CSV file, or a table's from a PLA file, as the command line does."""
        rows = cls.__new__(cls)
        rows._file = os.fsencode(path), _core.read_world(os.fsencode(path))
        return rows

    def _source(self) -> _core.Task:
        if self._file is not None:
            return _core.Task.from_csv(self._is_table, *self._file)
        return _core.Task.from_rows(self._is_table, self._sensors, self._values, self._steps)


class Table(_Rows):
    """A truth table, whose rows are shown in a shuffled order, or a set of patterns to train on.

    Both arrays have a row for each case, with values from 0 to 1. An output that is NaN or masked
    is not scored.
    """

    _is_table = True

    def __init__(self, inputs: ArrayLike, outputs: ArrayLike) -> None:
        self._take(inputs, outputs, 1)


class Schedule(_Rows):
    """Rows that are held in turn, each for its number of `steps`.

    Values are from 0 to 1. An output that is NaN or masked is not scored. A network needs some tens of steps
    to grow, so start with a row that is not.
    """

    _is_table = False

    def __init__(self, inputs: ArrayLike, outputs: ArrayLike, steps: ArrayLike = 1) -> None:
        self._take(inputs, outputs, steps)
