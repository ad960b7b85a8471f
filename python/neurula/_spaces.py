"""Between Gymnasium's spaces, which are known by their attributes, and levels from 0 to 1."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import Error

# Gymnasium writes the largest float for a bound that is not there.
UNBOUNDED = 1e30


@dataclass(frozen=True)
class Port:
    """So many sensors, with the way to them from an observation, or actuators, with the way to an action."""

    count: int
    convert: Callable[[Any], Any]


def _bounds(box: Any) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.bool_]]:
    """Each value's least and its range, which are 0 and 1 where the third array says that it has none."""
    low, high = (np.asarray(bound, dtype=np.float64).ravel() for bound in (box.low, box.high))
    is_bounded = (low > -UNBOUNDED) & (high < UNBOUNDED)
    low, high = np.where(is_bounded, low, 0), np.where(is_bounded, high, 1)
    return low, high - low, is_bounded


def _is_discrete(space: Any) -> bool:
    return hasattr(space, "n") and not getattr(space, "shape", None)


def _first_choice(space: Any) -> int:
    return int(getattr(space, "start", 0))


def sensors_for(space: Any) -> Port:
    if _is_discrete(space):
        choices = np.arange(space.n) + _first_choice(space)
        return Port(len(choices), lambda observation: choices == observation)
    if hasattr(space, "n"):
        return Port(int(np.prod(space.shape)), np.ravel)
    if not hasattr(space, "low"):
        raise Error(
            f"the observations, {space}, are not a Box, Discrete or MultiBinary: flatten them with a wrapper"
        )
    low, extent, is_bounded = _bounds(space)
    extent[extent == 0] = 1

    def sense(observation: Any) -> Any:
        value = np.ravel(observation)
        return np.where(is_bounded, (value - low) / extent, 0.5 + 0.5 * value / (1 + np.abs(value)))

    return Port(len(low), sense)


def actuators_for(space: Any) -> Port:
    if _is_discrete(space):
        first = _first_choice(space)
        if space.n == 2:
            return Port(1, lambda outputs: first + int(outputs[0] > 0.5))
        return Port(int(space.n), lambda outputs: first + int(outputs.argmax()))
    if hasattr(space, "n"):
        return Port(
            int(np.prod(space.shape)), lambda outputs: (outputs > 0.5).astype(np.int8).reshape(space.shape)
        )
    if not hasattr(space, "low") or not _bounds(space)[2].all():
        raise Error(f"the actions, {space}, are not a bounded Box, Discrete or MultiBinary: use a wrapper")
    low, extent, _ = _bounds(space)
    return Port(len(low), lambda outputs: (low + outputs * extent).astype(space.dtype).reshape(space.shape))
