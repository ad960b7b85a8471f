"""Truth tables in the Berkeley PLA format."""

import itertools
import random
import tomllib
from pathlib import Path

import pytest
from conftest import ROOT, WIRE, neurula, write

XOR = ".i 2\n.o 1\n.ilb a b\n.ob y\n.p 2\n01 1\n10 1\n.e\n"


def rows_of(*arguments):
    """The table as a search stores it: a string for each row, with `-` for an output that is not scored."""
    folder = f"run{len(list(Path().glob('run*')))}"
    neurula("evolve", *arguments, "--max-lives", 1, "--out", folder, status=1)
    lines = tomllib.loads(Path(folder, "best.toml").read_text())["task"]["table"].splitlines()
    return ["".join(cell or "-" for cell in line.split(",")) for line in lines[1:]]


def target(kind, symbols):
    """An output, from the symbols that the cubes of its row have for it."""
    if "d" in kind and "-" in symbols:
        return "-"
    if "f" in kind and "1" in symbols:
        return "1"
    if "r" in kind and "0" in symbols:
        return "0"
    return {"f": "0", "fd": "0", "r": "1", "dr": "1", "fr": "-", "fdr": "-"}[kind]


@pytest.mark.parametrize("kind", ["f", "fd", "r", "dr", "fr", "fdr", None])
def test_overlapping_cubes_and_unlisted_rows_follow_the_type(kind):
    draw = random.Random(kind or "")
    # No output has both 0 and 1 among the cubes with the same first input, so that none clash.
    cubes = [
        (first + "".join(draw.choices("01--", k=4)), "".join(draw.choices(first * 3 + "-~", k=3)))
        for first in "01" * 5
    ]
    header = ".i 5\n.o 3\n" + (f".type {kind}\n" if kind else "")
    write("t.pla", header + "".join(f"{inputs} {outputs}\n" for inputs, outputs in cubes))

    expected = []
    for bits in itertools.product("01", repeat=5):
        covering = [
            out for inputs, out in cubes if all(a in (b, "-") for a, b in zip(inputs, bits, strict=True))
        ]
        outputs = "".join(target(kind or "fd", [each[column] for each in covering]) for column in range(3))
        if outputs != "---":
            expected.append("".join(bits) + outputs)
    assert rows_of("--table", "t.pla") == expected


@pytest.mark.parametrize(
    "text",
    [
        XOR,
        "\ufeff" + XOR.upper().replace("\n", "\r\n\r\n"),
        "Exclusive or\n# by hand\n  .o\t1\n.i 2 # inputs\n.phase 1\n0 1|4\n101",
        ".i 2\n.o 1\n0\n1\n1\n10 1\n11 0\n.end\n# the end\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rows(text):
    assert rows_of("--table", write("t.txt", text)) == ["000", "011", "101", "110"]


def test_a_world_takes_the_columns_by_its_names_or_else_in_order():
    write("t.pla", ".i 2\n.o 1\n.ilb a b\n.type fr\n10 1\n01 0\n")
    for names, rows in {"['b', 'A']": ["100", "011"], "['p', 'q']": ["010", "101"]}.items():
        assert rows_of(write("w.toml", f"tissue.sensors = {names}\ntask.table = 't.pla'")) == rows
    for names, message in {"['b', 'q']": "in another place", "['a', 'b', 'c']": "has 3 sensors"}.items():
        write("w.toml", f"tissue.sensors = {names}\ntask.table = 't.pla'")
        assert message in neurula("evolve", "w.toml", "--out", "new", status=2).stderr


def test_a_genome_scores_as_on_the_same_table_in_csv():
    write("t.csv", "spt0,spt1,apt0\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    genome = ROOT / "stdlib-genomes/xor.genome"
    outputs = {neurula("score", genome, "--table", table).stdout for table in ("t.csv", write("t.pla", XOR))}
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        (".i 21\n.o 1\n", "1:4", "from 1 to 20 inputs"),
        (".i 20\n.o 200\n", "2:4", "pass the limit"),
        (".i 20\n.o 1\n" + ("-" * 20 + " 1\n") * 1025, "1027:1", "pass the limit"),
        (".i two\n", "1:4", "whole number"),
        (".i 2\n01 1\n", "2:1", "must come before"),
        (".i 2\n.o 1\n.i 3\n", "3:1", "twice"),
        (".i 2\n.o 1\n0x 1\n", "3:2", "an input must be"),
        (".i 2\n.o 1\n01 x\n", "3:4", "an output must be"),
        (".i 2\n.o 1\n01\n10 1\n", "3:1", "2 inputs and 1 output"),
        (".i 2\n.o 1\n01 1\n10", "4:1", "2 inputs and 1 output"),
        (".i 2\n.o 1\n.p 2\n01 1\n", "3:4", "has 1 cube"),
        (".i 2\n.o 1\n.ilb a\n01 1\n", "3:6", "2 labels"),
        (".i 2\n.o 1\n.type fr\n0- 1\n-1 0\n", "5:1", "both 0 and 1 for 01"),
        (".i 2\n.o 1\n.type x\n", "3:7", "expected a type"),
        (".i 2\n.o 1\n-- -\n", "2:4", "no output is 0 or 1"),
        (".mv 3 2 4\n", "1:1", "cannot have `.mv`"),
        (XOR + "11 1\n", "9:1", "after the end"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_file_gets_a_located_message(text, place, message):
    errors = neurula("score", write("a.genome", WIRE), "--table", write("t.pla", text), status=2).stderr
    assert f"t.pla:{place}:" in errors
    assert message in errors


def test_it_is_no_schedule():
    errors = neurula("score", write("a.genome", WIRE), "--schedule", write("t.pla", XOR), status=2).stderr
    assert "truth table" in errors
