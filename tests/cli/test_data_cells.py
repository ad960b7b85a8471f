"""Tables as people type and export them, and the names in them."""

import csv
import io
import tomllib
from pathlib import Path

import pytest
from conftest import WIRE, neurula, write


def evolve(cells, *flags, name="x", separator=",", last=(), status=0):
    """A search on a column with these cells, beside one that is always of use."""
    text = io.StringIO()
    rows = [[cell, number * number % 11, "ab"[number % 2]] for number, cell in enumerate(cells)]
    csv.writer(text, delimiter=separator).writerows([[name, "other", "kind"], *rows, last])
    data = write("data.csv", text.getvalue())
    search = ["--out", "run", "--max-lives", 1, "--islands", 1]
    return neurula("evolve", "--data", data, "--target", "kind", *search, *flags, status=status).stderr


def task():
    return tomllib.loads(Path("run/best.toml").read_text())["task"]


def stored(name="x"):
    return [row[name] for row in csv.DictReader(io.StringIO(task()["data"]))]


AMOUNTS = [1250 * number + 500 for number in range(40)]

AS_WRITTEN = {
    "thousands": lambda n: f"{n:,}",
    "dollars": lambda n: f"${n:,}",
    "francs": lambda n: f"CHF {n:,}".replace(",", "\u2019"),
    "a unit": lambda n: f"{n} m²",
    "euros": lambda n: f"{n:,}".replace(",", ".") + ",00\u00a0€",
}


@pytest.mark.parametrize("form", AS_WRITTEN)
def test_amounts_are_read_as_they_are_written(form):
    evolve(map(AS_WRITTEN[form], AMOUNTS))
    assert list(map(int, stored())) == AMOUNTS


def test_letter_case_and_accents_make_no_new_category_in_any_alphabet():
    spellings = ["été", "ÉTÉ", "e\u0301te\u0301", "Зима", "зима", "Straße", "STRASSE"]
    evolve(spellings * 6, "--categories", "ANNÉE", name="année")
    assert len(task()["columns"][0]["categories"]) == 3


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["950", "250.000"] * 9, {"separator": ";"}, "`250.000`, whose mark could be"),
        (["1.5", "2,5", "1,250"] * 9, {}, "`1,250`, whose mark could be"),
        (["$5", "6", "€7"] * 9, {}, "`€7`, and a row above has another unit"),
        (["0", "50%", "0.45"] * 9, {}, "`0.45`, and a row above has another unit"),
        (AMOUNTS, {"last": [sum(AMOUNTS), "", "Total:"]}, "data.csv:42:1: error: this row has the totals"),
        ([1, 2, 3, 4] * 9 + ["4+"], {}, "`4+`, which is not a number"),
    ],
)
def test_what_could_be_misread_is_refused(cells, options, message):
    assert message in evolve(cells, **options, status=2)


@pytest.mark.parametrize(
    ("name", "cells", "words"),
    [
        ("x", [0, 1, 2, "3+"] * 10, "`x` is taken as 4 categories, such as `3+`"),
        ("x", [f"PC {n}" if n % 4 == 0 else n * n for n in range(80)], "different texts, such as `PC "),
        ("order_id", [*AMOUNTS, "A7"], "looks like an id"),
        ("Kunden-Nr.", AMOUNTS, "looks like an id"),
        ("x", ["aa", "Aa", "AA"] * 9, "short codes such as `AA` and `Aa` are taken as different"),
        ("x", [f"C{n}" if n % 4 == 0 else "" for n in range(80)], "different texts, such as `C"),
        ("x", ["Y", "y", "yes", "N", "n", "No"] * 9, "`x` is taken as 2 categories"),
        ("x", ["New York", "New\u00a0York", "Oslo"] * 9, "`x` is taken as 2 categories"),
    ],
)
def test_texts_among_numbers_and_loose_spellings_are_decided_aloud(name, cells, words):
    assert words in evolve(cells, name=name)


@pytest.mark.parametrize("tick", ["x", "1"])
def test_a_box_that_is_ticked_or_empty_is_an_input(tick):
    evolve([tick, ""] * 20)
    write("run/best.genome", WIRE.replace("apt0", "apt1"))
    said = neurula("predict", "run/best.genome", "-", stdin=f"x,other\n{tick},1\n,1\n")
    assert said.stdout.split() == ["kind", "b", "a"]


def test_predict_takes_only_the_unit_that_was_learned():
    assert "with the unit `kg`" in evolve((f"{n} kg" for n in AMOUNTS), name="# weight")
    write("run/best.genome", WIRE)
    neurula("predict", "run/best.genome", "-", stdin="weight,other\n5kg,1\n7,2\n")
    refused = neurula("predict", "run/best.genome", "-", stdin="weight,other\n5 lb,1\n", status=2)
    assert "`5 lb`, which is not a number" in refused.stderr
