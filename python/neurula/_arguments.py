"""Checks and conversions that several functions' arguments share."""

import numbers
import os
import random
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from ._core import Error

FilePath: TypeAlias = str | os.PathLike[str]
Settings: TypeAlias = Mapping[str, float | bool | str]
Engine: TypeAlias = Literal["auto", "interp", "jit", "gpu"]

PICKLE_VERSION = 1


def require(name: str, value: object, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"`{name}` must be {wanted}, not {type(value).__name__}")


def whole(name: str, value: int, low: int, high: int) -> int:
    require(name, value, numbers.Real, "a whole number")
    if not low <= value <= high or value % 1:
        raise Error(f"`{name}` cannot be {value}: give a whole number from {low:,} to {high:,}")
    return int(value)


def seed_of(seed: int | None) -> int:
    """Without one it draws from `random`, so that `random.seed` makes a script repeat itself."""
    return random.getrandbits(64) if seed is None else whole("seed", seed, 0, 2**64 - 1)


def threads_of(threads: int | None) -> int:
    return 0 if threads is None else whole("threads", threads, 1, 1024)


def texts_of(settings: Settings | None) -> dict[str, str]:
    return {name: str(value) for name, value in (settings or {}).items()}


def require_pickle_version(version: int) -> None:
    if version != PICKLE_VERSION:
        raise Error(
            f"this pickle has format version {version}, and this release reads version {PICKLE_VERSION}"
        )
