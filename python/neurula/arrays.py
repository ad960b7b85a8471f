"""Tasks for any number of segments."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import whole
from .tasks import MOST_PORTS, Task

# The function is tried at this size, to learn the shape of its result.
_PROBE_SEGMENTS = 4


class ArrayFunction(Task):
    """A function of bits, as a truth table for a segmented tissue of any size.

    `function` takes one NumPy array of zeros and ones for each of the `arrays` of sensors, with a bit
    for each segment. It returns levels from 0 to 1: one for a lone actuator, an array as long as its
    arguments for an array of actuators, or a list of such arrays for several.

    With up to four input bits the table has every row. With more it has 32, among which are the hard ones.
    """

    def __init__(self, function: Callable[..., ArrayLike], *, arrays: int = 1) -> None:
        self._function = function
        self._arrays = whole("arrays", arrays, 1, MOST_PORTS)
        result = np.asarray(function(*np.zeros((self._arrays, _PROBE_SEGMENTS), dtype=np.int64)))
        self._actuator_arrays = 0 if result.ndim == 0 else len(np.atleast_2d(result))

    def _compute(self, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        bits = inputs.astype(np.int64).reshape(self._arrays, -1)
        segments = bits.shape[1]
        levels = np.asarray(self._function(*bits), dtype=np.float32)
        shape = np.atleast_2d(levels).shape
        if shape != ((self._actuator_arrays, segments) if self._actuator_arrays else (1, 1)):
            raise _core.Error(
                f"with {segments} segments the function returned the shape {levels.shape}: "
                "always return one number, or else the same number of arrays with a level for each segment"
            )
        wrong = levels[~((levels >= 0) & (levels <= 1))]
        if wrong.size > 0:
            raise _core.Error(f"the function returned {wrong[0]}: give a number from 0 to 1")
        return levels.ravel()

    def _source(self) -> _core.Task:
        return _core.array_function_task(self._compute, self._arrays, self._actuator_arrays)
