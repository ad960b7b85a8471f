"""Tasks for segmented tissues, from Python."""

import neurula as nr
import numpy as np
import pytest


def lesson(name):
    return nr.load(nr.STANDARD_LIBRARY / "segments" / f"{name}.genome")


def fitness(genome, task, segments):
    return nr.score([genome], nr.World(task=task, segments=segments), seeds=2).fitness.mean()


def add(first, second):
    total = sum(int(a + b) << place for place, (a, b) in enumerate(zip(first, second, strict=True)))
    return [total >> place & 1 for place in range(len(first))]


@pytest.mark.parametrize("segments", [None, 1, 9])
def test_a_function_is_a_task_at_any_size(segments):
    assert fitness(lesson("parity"), nr.ArrayFunction(lambda bits: bits.sum() % 2), segments) == 1
    assert fitness(lesson("parity"), nr.ArrayFunction(lambda bits: 1 - bits.sum() % 2), segments) == 0
    assert fitness(lesson("adder"), nr.ArrayFunction(add, arrays=2), segments) == 1


def test_a_tables_columns_go_array_by_array():
    table = nr.Table([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert fitness(lesson("parity"), table, 2) == 1
    with pytest.raises(nr.Error, match="do not make arrays of 3 segments"):
        fitness(lesson("parity"), table, 3)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda bits: bits[1:], nr.Error, "returned the shape"),
        (np.sum, nr.Error, "give a number from 0 to 1"),
        (lambda bits: 1 // int(1 - bits[0]), ZeroDivisionError, "by zero"),
    ],
)
def test_a_faulty_function_is_reported(function, error, message):
    with pytest.raises(error, match=message):
        fitness(lesson("parity"), nr.ArrayFunction(function), 5)
