"""Which rows of a data set are held out, and that no search has trained on those."""

import csv
import shutil
import statistics
from pathlib import Path

import pytest
from conftest import neurula, write
from searches import result, summary
from splits import measurements, parts_of


def save(rows, path="data.csv"):
    with Path(path).open("w") as file:
        table = csv.DictWriter(file, rows[0])
        table.writeheader()
        table.writerows(rows)
    return path


def evolve(rows, out, *flags, target="kind", lives=30):
    search = ["--out", out, "--max-lives", lives, "--islands", 1]
    return neurula("evolve", "--data", save(rows), "--target", target, *search, *flags)


def parts(folder):
    return parts_of(f"{folder}/best.toml")


def test_the_figure_is_that_of_the_rows_that_the_world_lists():
    rows = measurements()
    rows.insert(3, rows[0] | {"x": 10_001, "size": ""})
    evolve(rows, "run", target="size", lives=600)
    held_out = [row for row in rows if row["x"] in parts("run")[0]]
    predicted = neurula("predict", "run/best.genome", save(held_out)).stdout.split()[1:]
    error = statistics.mean((float(p) - row["size"]) ** 2 for p, row in zip(predicted, held_out, strict=True))
    expected = 1 - error / statistics.pvariance(row["size"] for row in held_out)
    assert (summary("run")["holdout_r2"], len(held_out)) == (pytest.approx(expected, abs=1e-4), 20)


@pytest.mark.parametrize("target", ["kind", "size"])
def test_the_split_depends_on_no_search_seed_order_index_or_ignored_column(target):
    rows = measurements()
    evolve(rows, "first", target=target)
    evolve(rows, "seed", "--seed", 5, target=target)
    assert Path("seed/best.toml").read_text() == Path("first/best.toml").read_text()
    evolve([{"id": n} | row for n, row in enumerate(rows[::-1])], "order", target=target)
    evolve(rows, "fewer", "--ignore", "z", target=target)
    assert parts("order") == parts("fewer") == parts("first")

    world = write("w.toml", f"[task]\ndata = 'data.csv'\ntarget = '{target}'\nseed = 1")
    neurula("evolve", world, "--out", "other", "--max-lives", 1)
    assert parts("other")[0] != parts("first")[0]


def test_a_champion_without_its_world_meets_its_own_held_out_rows_again():
    evolve(measurements(), "first", "--seed", 1)
    shutil.copy("first/best.genome", "alone.genome")
    evolve(measurements()[::-1], "again", "--from", "alone.genome", "--seed", 2)
    assert parts("again") == parts("first")


CHANGED = {
    "grown": lambda: measurements(120)[::-1],
    "shrunk": lambda: measurements()[30:],
    "other units": lambda: [row | {"z": 1000 * row["z"]} for row in measurements(90)],
    "corrected": lambda: [row | {"size" if row["x"] % 2 else "z": row["x"] / 7} for row in measurements()],
    "another column": lambda: [row | {"w": row["x"] % 7} for row in measurements()],
}


@pytest.mark.parametrize("change", CHANGED)
@pytest.mark.parametrize("target", ["kind", "size"])
def test_no_row_that_trained_an_ancestor_is_held_out(change, target):
    evolve(measurements(), "first", target=target)
    rows = CHANGED[change]()
    said = evolve(rows, "again", "--from", "first/best.genome", "--seed", 3, target=target).stderr
    _, validation, fitted = parts("first")
    assert "An earlier search trained on" in said
    assert not parts("again")[0] & (validation | fitted)
    assert len(parts("again")[0]) > len(rows) / 6


def test_folders_worlds_and_other_targets_carry_the_split_on():
    world = write("w.toml", f"[task]\ndata = '{save(measurements())}'\ntarget = 'kind'\nseed = 9")
    neurula("evolve", world, "--out", "first", "--max-lives", 1500, "--islands", 1)
    neurula("population", "first", "--out", "population")
    for folder in ("first", "population"):
        evolve(measurements(), f"from-{folder}", "--from", folder)
        assert parts(f"from-{folder}") == parts("first")

    evolve(measurements(), "second")
    common = parts("first")[0] & parts("second")[0]
    evolve(measurements(), "both", "--from", "first", "--from", "second")
    neurula("evolve", "second/best.toml", "--from", "first", "--out", "listed", "--max-lives", 1)
    assert parts("both")[0] == parts("listed")[0] == common != parts("first")[0]

    grown = ["--data", save(measurements(100)), "--out", "grown", "--max-lives", 1]
    neurula("evolve", "first/best.toml", *grown)
    assert parts("grown")[0] - parts("first")[0] <= {row["x"] for row in measurements(100)[80:]}

    neurula("evolve", "first/best.toml", "--target", "size", "--out", "size", "--max-lives", 1)
    assert parts("size")[0] <= parts("first")[0]


def test_where_an_ancestor_trained_on_every_row_none_is_held_out():
    evolve(measurements(), "first", "--holdout", 0)
    said = evolve(measurements(), "again", "--from", "first", lives=300)
    assert "No rows were held out" in said.stdout
    assert summary("again")["holdout_accuracy"] is None


def test_a_run_with_an_ancestors_split_resumes_with_or_without_its_flags():
    evolve(measurements(), "first", "--ignore", "size")
    evolve(measurements(120), "run", "--from", "first", "--ignore", "size")
    data = ["--data", "data.csv", "--target", "kind"]
    for lives, flags in [(60, data), (90, [*data, "--from", "first", "--ignore", "size"]), (120, [])]:
        neurula("evolve", "--resume", "run", "--max-lives", lives, *flags)


def test_a_replicate_is_the_single_search_and_other_rows_are_not_compared():
    evolve(measurements(), "a", "--runs", 2, lives=200)
    evolve(measurements(), "single", "--seed", 1, lives=200)
    assert result("a/seed-1") == result("single")

    evolve(measurements()[::-1], "b", "--runs", 2, "--seed", 7, "--ignore", "z", lives=200)
    assert "judged on the same 20 rows" in neurula("compare", "a", "b").stdout
    evolve(measurements(100)[20:], "c", "--runs", 2, lives=200)
    assert "judged on different rows" in neurula("compare", "a", "c", status=2).stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("held_out_rows = [1]", "must both be lists"),
        ("held_out_rows = [0]\nvalidation_rows = [2]", "a whole number from 1"),
        ("held_out_rows = [81]\nvalidation_rows = [2]", "row 81 is listed, and the data have only 80 rows"),
        ("held_out_rows = [2]\nvalidation_rows = [2]", "row 2 cannot both"),
        ("held_out_rows = [2]\nvalidation_rows = []", "have one to validate"),
    ],
)
def test_bad_lists_of_rows_are_refused(keys, message):
    world = write("w.toml", f"[task]\ndata = '{save(measurements())}'\ntarget = 'kind'\n{keys}")
    assert message in neurula("evolve", world, "--out", "run", status=2).stderr
