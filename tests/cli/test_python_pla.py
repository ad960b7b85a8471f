"""A PLA file as a task, from Python."""

import neurula as nr
from conftest import write


def test_a_table_is_read_from_a_pla_file():
    genome = nr.load(nr.STANDARD_LIBRARY / "xor.genome")
    for kind, fitness in (("f", 1), ("fr", 1), ("r", 0)):
        output = 0 if kind == "r" else 1
        path = write("t.pla", f".i 2\n.o 1\n.type {kind}\n01 {output}\n10 {output}\n")
        assert nr.score([genome], nr.World(task=nr.Table.read(path)), seeds=2).fitness.max() == fitness
