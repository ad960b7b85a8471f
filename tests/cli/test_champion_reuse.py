"""A champion on other rows, and as the start of another search."""

import csv
import tomllib
from pathlib import Path

import pytest
from conftest import neurula, write


def table(count, wrong=0):
    """The class follows from the size, but for the last `wrong` rows."""
    rows = [
        f"{size % 20}.5,{'big' if (size % 20 > 9) != (size >= count - wrong) else 'small'}"
        for size in range(count)
    ]
    return "\n".join(["size,class", *rows])


@pytest.fixture
def champion():
    search = ["--target", "class", "--seed", 5, "--goal", 1, "--max-lives", 3000, "--out", "first"]
    neurula("evolve", "--data", write("rows.csv", table(60)), *search)
    return "first/best.genome"


def test_all_of_the_new_rows_are_scored(champion):
    def accuracy(*flags):
        scores = neurula("score", champion, "--data", write("new.csv", table(41, wrong=7)), *flags).stdout
        return float(next(csv.DictReader(scores.splitlines()))["accuracy"])

    lines = neurula("predict", champion, write("new.csv", table(41, wrong=7))).stdout.split()
    right = sum(
        line.endswith(guess) for line, guess in zip(table(41, wrong=7).split()[1:], lines[1:], strict=True)
    )
    assert 0 < right < 41
    assert accuracy() == pytest.approx(right / 41)
    assert accuracy("--holdout", 0.25) != pytest.approx(right / 41)


def test_a_search_from_a_champion_keeps_its_world(champion):
    neurula("evolve", "--from", champion, "--out", "again", "--max-lives", 500)
    first, again = (tomllib.loads(Path(folder, "best.toml").read_text()) for folder in ("first", "again"))
    assert again["task"] == first["task"]
