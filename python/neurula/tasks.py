"""Tasks that are rows of inputs and expected outputs."""

import os
from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import FilePath

MOST_PORTS = 4096
MOST_STEPS = 4_000_000_000


class Task(ABC):
    """Gives a life its inputs, and scores it."""

    @abstractmethod
    def _source(self) -> _core.Task: ...


def _levels(name: str, values: ArrayLike, *, has_gaps: bool) -> NDArray[np.float32]:
    array = np.asarray(values, dtype=np.float32)
    if array.ndim == 1:
        array = array[:, np.newaxis]
    if array.ndim != 2 or len(array) == 0 or array.shape[1] > MOST_PORTS:
        raise _core.Error(f"`{name}` has the shape {array.shape}: give rows of at most {MOST_PORTS:,} values")
    wrong = ~((array >= 0) & (array <= 1) | (has_gaps & np.isnan(array)))
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise _core.Error(f"`{name}[{row}, {column}]` is {array[row, column]}: give a number from 0 to 1")
    return array + np.float32(0)  # -0 becomes 0.


class _Rows(Task):
    _is_table: ClassVar[bool]
    _file: tuple[bytes, bytes] | None = None

    def _take(self, inputs: ArrayLike, outputs: ArrayLike, steps: ArrayLike) -> None:
        sensed = _levels("inputs", inputs, has_gaps=False)
        expected = _levels("outputs", outputs, has_gaps=True)
        held = np.asarray(steps, dtype=np.float64)
        if len(sensed) != len(expected) or held.shape not in [(), (len(sensed),)]:
            raise _core.Error(f"`inputs` has {len(sensed):,} rows, and the other arguments must have as many")
        self._steps = np.broadcast_to(held, len(sensed))
        if not ((held >= 0) & (held == np.floor(held))).all() or self._steps.sum() > MOST_STEPS:
            raise _core.Error(f"`steps` must be whole numbers from 0, and at most {MOST_STEPS:,} in all")
        self._sensors = sensed.shape[1]
        self._values = np.hstack([sensed, expected])

    @classmethod
    def read(cls, path: FilePath) -> Self:
        """Take the rows from a CSV file, as the command line does."""
        rows = cls.__new__(cls)
        rows._file = os.fsencode(path), _core.read_world(os.fsencode(path))
        return rows

    def _source(self) -> _core.Task:
        if self._file is not None:
            return _core.Task.from_csv(self._is_table, *self._file)
        return _core.Task.from_rows(self._is_table, self._sensors, self._values, self._steps)


class Table(_Rows):
    """A truth table, whose rows are shown in a shuffled order, or an embryo's training set.

    Both arrays have a row for each case, with values from 0 to 1. An output that is NaN is not scored.
    """

    _is_table = True

    def __init__(self, inputs: ArrayLike, outputs: ArrayLike) -> None:
        self._take(inputs, outputs, 1)


class Schedule(_Rows):
    """Rows that are held in turn, each for its number of `steps`.

    Values are from 0 to 1. An output that is NaN is not scored. A network needs some tens of steps to grow,
    so start with a row that is not.
    """

    _is_table = False

    def __init__(self, inputs: ArrayLike, outputs: ArrayLike, steps: ArrayLike = 1) -> None:
        self._take(inputs, outputs, steps)
