"""Conversions between Gymnasium's spaces and levels from 0 to 1. A space is known by its attributes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import Error

# Many environments write the largest float for a bound that is not there.
UNBOUNDED = 1e30
# A level has 24 bits, so a linear scale over a wider range than this would give 0 and 1 the same level.
WIDEST_LINEAR_RANGE = 2**24


@dataclass(frozen=True)
class Port:
    """A number of sensors or actuators, and what converts an observation to them, or them to an action."""

    count: int
    convert: Callable[[Any], Any]


def sensors_for(space: Any) -> Port:
    if _is_discrete(space):
        return _discrete_sensors(space)
    if hasattr(space, "n"):
        return Port(int(np.prod(space.shape)), np.ravel)
    if not hasattr(space, "low"):
        raise Error(
            f"the observations, {space}, are not a Box, Discrete or MultiBinary: flatten them with a wrapper"
        )
    return _box_sensors(space)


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
    is_real = np.issubdtype(space.dtype, np.floating)
    return _real_actuators(space) if is_real else _integer_actuators(space)


def _is_discrete(space: Any) -> bool:
    return hasattr(space, "n") and not getattr(space, "shape", None)


def _first_choice(space: Any) -> int:
    return int(getattr(space, "start", 0))


def _bounds(box: Any) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.bool_]]:
    """Each value's bounds, and whether it has both. Where it has not, they are given as 0 and 1."""
    low, high = (np.asarray(bound, dtype=np.float64).ravel() for bound in (box.low, box.high))
    is_bounded = (low > -UNBOUNDED) & (high < UNBOUNDED)
    # A box of integers holds its type's extremes for infinite bounds, and only these flags tell.
    for flags in ("bounded_below", "bounded_above"):
        is_bounded &= np.ravel(getattr(box, flags, True))
    return np.where(is_bounded, low, 0), np.where(is_bounded, high, 1), is_bounded


def _discrete_sensors(space: Any) -> Port:
    first, count = _first_choice(space), int(space.n)

    def sense(observation: Any) -> Any:
        levels = np.arange(first, first + count) == observation
        if np.size(observation) != 1 or not levels.any():
            raise Error(f"the observation {observation} is not in its space, {space}")
        return levels

    return Port(count, sense)


def _box_sensors(box: Any) -> Port:
    low, high, is_bounded = _bounds(box)
    is_wide = high - low > WIDEST_LINEAR_RANGE
    has_wide, has_unbounded = is_wide.any(), not is_bounded.all()

    def on_scale(values: Any) -> Any:
        return np.where(is_wide, np.arcsinh(values), values) if has_wide else values

    origin = on_scale(low)
    extent = on_scale(high) - origin
    extent[extent == 0] = 1

    def sense(observation: Any) -> Any:
        values = np.ravel(observation)
        if len(values) != len(low):
            raise Error(f"an observation has the size {len(values)}, and its space, {box}, has {len(low)}")
        levels = (on_scale(np.minimum(np.maximum(values, low), high)) - origin) / extent
        return np.where(is_bounded, levels, _squashed(values)) if has_unbounded else levels

    return Port(len(low), sense)


def _squashed(values: NDArray[Any]) -> Any:
    """Maps all numbers, infinite ones too, to 0 to 1."""
    reals = values.astype(np.promote_types(values.dtype, np.float32))
    finite = np.minimum(np.maximum(reals, -UNBOUNDED), UNBOUNDED)
    return 0.5 + 0.5 * finite / (1 + np.abs(finite))


def _real_actuators(box: Any) -> Port:
    low, high, _ = _bounds(box)

    def act(outputs: Any) -> Any:
        # Rounding can take the sum past the upper bound.
        return np.minimum(low + outputs * (high - low), high).astype(box.dtype).reshape(box.shape)

    return Port(len(low), act)


def _integer_actuators(box: Any) -> Port:
    """Each whole number of a range gets an equal share of the outputs."""
    ranges = [(int(low), int(high)) for low, high in zip(np.ravel(box.low), np.ravel(box.high), strict=True)]

    def act(outputs: Any) -> Any:
        values = [
            min(low + int(float(output) * (high - low + 1)), high)
            for output, (low, high) in zip(outputs, ranges, strict=True)
        ]
        return np.array(values, dtype=box.dtype).reshape(box.shape)

    return Port(len(ranges), act)
