"""Recognises Gymnasium's spaces by their attributes, so that Gymnasium itself is never imported."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._arguments import whole
from ._core import Error, Space
from .tasks import MOST_PORTS

# Many environments write the largest float for a bound that is not there.
UNBOUNDED = 1e30


def levels(count: int) -> Space:
    """For an environment with no spaces, whose values are levels from 0 to 1 already."""
    return Space.levels("that of the first observation", [count], np.float32)


def sensors_for(space: Any) -> Space:
    """What converts the observations of a space to levels."""
    if _is_composite(space):
        return _composite(space, sensors_for)
    whole("sensors", _size_of(space), 0, MOST_PORTS)
    if hasattr(space, "n") or hasattr(space, "nvec"):
        return _countable(space)
    if not hasattr(space, "low"):
        raise _unknown("observations", space, "Box")
    return Space.box(str(space), np.shape(space.low), None, _bounds(space))


def actuators_for(space: Any) -> Space:
    """What converts outputs to the actions of a space."""
    if _is_composite(space):
        return _composite(space, actuators_for)
    whole("actuators", _size_of(space), 0, MOST_PORTS)
    if hasattr(space, "n") or hasattr(space, "nvec"):
        return _countable(space)
    if not hasattr(space, "low") or None in (bounds := _bounds(space)):
        raise _unknown("actions", space, "bounded Box")
    if np.issubdtype(space.dtype, np.floating):
        return Space.box(str(space), space.shape, space.dtype, bounds)
    lows, highs = ([int(each) % 2**64 for each in np.ravel(bound)] for bound in (space.low, space.high))
    return Space.integer_box(
        str(space), space.shape, space.dtype, bounds, list(zip(lows, highs, strict=True))
    )


def _unknown(role: str, space: Any, box: str) -> Error:
    kinds = f"{box}, Discrete, MultiDiscrete, MultiBinary, Tuple or Dict"
    return Error(f"the {role}, {space}, are not a {kinds}: convert them with a wrapper")


def _size_of(space: Any) -> int:
    return int(np.prod(getattr(space, "shape", None) or np.shape(getattr(space, "low", ()))))


def _is_composite(space: Any) -> bool:
    # A `OneOf` has `spaces` too, but a value of only one of them.
    return hasattr(space, "spaces") and all(kind.__name__ != "OneOf" for kind in type(space).__mro__)


def _composite(space: Any, convert: Callable[[Any], Space]) -> Space:
    is_tuple = not isinstance(space.spaces, Mapping)
    parts = enumerate(space.spaces) if is_tuple else space.spaces.items()
    return Space.composite(str(space), is_tuple, [(key, convert(part)) for key, part in parts])


def _countable(space: Any) -> Space:
    """A `MultiDiscrete`, a `MultiBinary` or a `Discrete`."""
    start = getattr(space, "start", 0)
    if hasattr(space, "nvec"):
        counts = np.asarray(space.nvec)
        ranges = zip(
            np.broadcast_to(start, counts.shape).ravel().tolist(), counts.ravel().tolist(), strict=True
        )
        return Space.choices(str(space), counts.shape, getattr(space, "dtype", np.int64), list(ranges))
    if getattr(space, "shape", None):
        return Space.bits(str(space), space.shape, np.int8)
    return Space.choice(str(space), (int(start), int(space.n)))


def _bounds(box: Any) -> list[tuple[float, float] | None]:
    """The bounds of each element that has both."""
    lows, highs = (np.asarray(bound, dtype=np.float64).ravel() for bound in (box.low, box.high))
    are_bounded = (lows > -UNBOUNDED) & (highs < UNBOUNDED)
    # A box of integers holds its type's extremes for infinite bounds, and only these flags tell.
    for flags in ("bounded_below", "bounded_above"):
        are_bounded &= np.ravel(getattr(box, flags, True))
    return [
        (low, high) if is_bounded else None
        for low, high, is_bounded in zip(lows, highs, are_bounded, strict=True)
    ]
