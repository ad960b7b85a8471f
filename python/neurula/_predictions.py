"""What a genome makes of rows, in the terms that the user gave its data in."""

import os
import re
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._columns import Columns, cells_of, columns_of, positional_names
from .data import Schema


def predict(
    genes: _core.Genome, world: _core.World, schema: Schema | None, rows: Any, engine: str
) -> tuple[NDArray[Any], NDArray[np.float32], list[str]]:
    """A prediction for each row, the outputs that it was read from, and notes on missing values."""
    if isinstance(rows, str | os.PathLike):
        values, outputs, notes = _core.predict_file(genes, world, os.fsencode(rows), engine)
    else:
        columns = _named_as_learned(columns_of(rows), _core.input_names(world), schema)
        values, outputs, notes = _core.predict_columns(genes, world, columns.cells(), engine)
    if classes := _core.class_names(world):
        return _labels_of(classes, world, schema)[values.astype(np.intp)], outputs, notes
    return values, outputs, notes


def _named_as_learned(columns: Columns, inputs: list[str], schema: Schema | None) -> Columns:
    """Columns go by their names where both they and the data set have any, and otherwise by their places."""
    if columns.has_own_names and (schema is None or schema.has_own_names):
        return columns
    names = inputs if schema is None else schema.inputs
    if schema is None and all(re.fullmatch(r"x\d+", name) for name in inputs):
        # A world file does not list the columns of an array that it left out.
        by_place = positional_names(len(columns.names))
        names = by_place if set(inputs) <= set(by_place) and len(by_place) > len(inputs) else inputs
    if len(columns.names) != len(names):
        raise _core.Error(
            f"the genome takes {len(names):,} values in a row, and was given {len(columns.names):,}: "
            "give a list of rows, even for one"
        )
    return Columns(names, columns.values, has_own_names=True)


def _labels_of(classes: list[str], world: _core.World, schema: Schema | None) -> NDArray[Any]:
    """Each class as the user's own value, or where only its text is known, in the type that all can have."""
    if schema is not None and schema.labels is not None:
        found = _core.classes_of(world, cells_of("target", schema.labels))
        if set(found) >= set(range(len(classes))):
            return schema.labels[[found.index(number) for number in range(len(classes))]]
    if sorted(name.lower() for name in classes) == ["false", "true"]:
        return np.array([name.lower() == "true" for name in classes])
    for kind in (int, float):
        with suppress(ValueError):
            if all(str(kind(name)) in (name, f"{name}.0") for name in classes):
                return np.array([kind(name) for name in classes])
    return np.array(classes)
