"""Takes arrays, lists and data frames apart into columns. What a column means is decided in C++."""

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from .tasks import MOST_VALUES, count_values


@dataclass(frozen=True)
class Columns:
    """Columns as the user gave them: each is an array, a list or a pandas series."""

    names: list[str]
    values: list[Any]
    # False for a plain array, whose columns are named by `positional_names`.
    has_own_names: bool

    def name_of(self, label: str | int) -> str:
        """A column's name. A number that is not one of the names is a place, as in a list."""
        if isinstance(label, str) or str(label) in self.names:
            return str(label)
        if not -len(self.names) <= label < len(self.names):
            raise _core.Error(f"there is no column {label}: give a name, or a place among those of an array")
        return self.names[label]

    def cells(self) -> "list[tuple[str, _core.Cells]]":
        return [(name, cells_of(name, values)) for name, values in zip(self.names, self.values, strict=True)]


def positional_names(count: int) -> list[str]:
    return [f"x{place}" for place in range(count)]


def unused_name(name: str, columns: Columns) -> str:
    """A name like this one for a target, which none of the columns has."""
    while name in columns.names:
        name += "_target"
    return name


def columns_of(rows: Any) -> Columns:
    """The columns of a data frame, a dict of columns, a structured array, a list of dicts, or an array."""
    if not any(hasattr(rows, name) for name in ("__len__", "__array__")):
        raise TypeError(f"rows and targets must be arrays, lists or data frames, not {type(rows).__name__}")
    if hasattr(rows, "toarray"):
        raise TypeError("the rows cannot be a sparse matrix: give `rows.toarray()`")
    if count_values(rows) > MOST_VALUES:
        raise _core.Error(f"the rows pass the limit of {MOST_VALUES:,} values")
    if (named := _named_columns(rows)) is not None:
        return Columns([str(name) for name, _ in named], [values for _, values in named], True)

    array = array_of(rows)
    if array.ndim == 1 and array.dtype == object and any(np.ndim(row) > 0 for row in array):
        odd = next((index for index, row in enumerate(array) if np.size(row) != np.size(array[0])), None)
        if odd is not None:
            raise _core.Error(f"row {odd + 1:,} has another length than the first")
    if array.ndim not in (1, 2):
        raise _core.Error(f"the rows have the shape {array.shape}: give a row of values for each case")
    values = [array] if array.ndim == 1 else list(array.T)
    return Columns(positional_names(len(values)), values, False)


def _named_columns(rows: Any) -> list[tuple[Any, Any]] | None:
    if hasattr(rows, "columns"):
        return list(rows.items()) if hasattr(rows, "items") else [(name, rows[name]) for name in rows.columns]
    if isinstance(rows, Mapping):
        return list(rows.items())
    if isinstance(rows, np.ndarray) and rows.dtype.names:
        return [(name, rows[name]) for name in rows.dtype.names]
    if isinstance(rows, Sequence) and rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return [(name, [row.get(name) for row in rows]) for name in names]
    if getattr(rows, "ndim", None) == 1 and getattr(rows, "name", None) is not None:
        return [(rows.name, rows)]
    return None


def array_of(values: Any) -> NDArray[Any]:
    """An array in which no number has become a text, and a missing value of pandas' is masked."""
    if hasattr(values, "isna"):
        is_missing = np.asarray(values.isna())
        present = np.asarray(values[~is_missing].astype(getattr(values.dtype, "numpy_dtype", values.dtype)))
        array = np.zeros(len(values), present.dtype)
        array[~is_missing] = present
        return np.ma.MaskedArray(array, is_missing)  # type: ignore[no-untyped-call]
    if not isinstance(values, list | tuple):
        return values if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
    objects = np.array(values, dtype=object)
    kinds = set(map(type, objects.flat))
    is_uniform = all(issubclass(kind, numbers.Real | np.bool_) for kind in kinds) or kinds == {str}
    return np.array(values) if is_uniform else objects


def cells_of(name: str, values: Any) -> "_core.Cells":
    """One column as numbers, with NaN where one is missing, or else as texts, with "" there."""
    array = array_of(values)
    if array.ndim != 1:
        raise _core.Error(f"the column `{name}` has the shape {array.shape}: give one value for each row")
    if array.dtype.kind == "c":
        raise _core.Error(f"the column `{name}` has complex numbers: give their parts as two columns")
    data, is_masked = np.asarray(array), np.ma.getmaskarray(array)  # type: ignore[no-untyped-call]
    if _fits_floats(data):
        return np.where(is_masked, np.nan, data.astype(np.float64))
    return [
        "" if masked or is_missing(cell) else _text_of(cell)
        for cell, masked in zip(data, is_masked, strict=True)
    ]


def _fits_floats(array: NDArray[Any]) -> bool:
    """Whether it holds numbers that stay distinct as floats, which very large integers do not."""
    if array.dtype.kind in "iu":
        return bool(np.abs(array.astype(np.float64)).max(initial=0) < 2**53)
    return array.dtype.kind in "bf"


def is_missing(cell: Any) -> bool:
    """Whether it is None, NaN, a masked element, or NumPy's or pandas' mark for a missing value."""
    if isinstance(cell, float | np.floating):
        return math.isnan(cell)
    return (
        cell is None or cell is np.ma.masked or (not isinstance(cell, str) and str(cell) in ("NaT", "<NA>"))
    )


def _text_of(cell: Any) -> str:
    if isinstance(cell, np.floating):  # It must be spelled as it is in a column of numbers.
        cell = float(cell)
    return (cell if isinstance(cell, bytes) else str(cell).encode(errors="replace")).decode(errors="replace")
