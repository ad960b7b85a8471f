"""Helpers for tests of how a data set's rows are split."""

import ast
import csv
import random
import re
from pathlib import Path


def measurements(count=80):
    """Rows that `x` tells apart. A longer list starts with a shorter one."""
    chance = random.Random(0)
    points = [(x, round(chance.uniform(0, 9), 3)) for x in chance.sample(range(10_000), 1000)[:count]]
    return [{"x": x, "z": z, "kind": "abc"[x % 3], "size": round(x / 100 + z, 3)} for x, z in points]


def parts_of(world):
    """The `x` of each row that a run's world holds out, validates on and fits."""
    text = Path(world).read_text()  # Python 3.10 has no reader of TOML.
    xs = [int(row["x"]) for row in csv.DictReader(text.split("'''")[1].split())]
    lists = re.search(r"held_out_rows = (.*?)\nvalidation_rows = (.*?)\ndata", text, re.DOTALL).groups()
    held_out, validation = ({xs[row - 1] for row in ast.literal_eval(rows)} for rows in lists)
    return held_out, validation, set(xs) - held_out - validation
