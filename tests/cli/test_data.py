"""`evolve --data` and `predict`, on tables that the tests make up."""

import csv
import ctypes
import io
import math
import random
import tomllib
from pathlib import Path

import pytest
from conftest import WIRE, neurula, run, write
from searches import result, summary

KINDS = ["größer", "=small", 'a "mid", one']
HEADER = ["width (cm)", "weight", "colour", "kind"]


def made_up_rows(count=60, seed=0):
    """The kind follows from the width, and the other columns are noise."""
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        width = round(10 * (number % 3) + chance.uniform(0, 8), 2)
        weight = round(math.exp(chance.uniform(0, 14)), 2)
        rows.append([width, weight, chance.choice(["red", "green", "blue"]), KINDS[number % 3]])
    return rows


def as_csv(rows, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def evolve(text, *flags, out="run", target="kind", lives=1, status=0):
    data = write("data.csv", text)
    search = ["--out", out, "--max-lives", lives, "--islands", 1]
    return neurula("evolve", "--data", data, "--target", target, *search, *flags, status=status)


def task_of(folder="run"):
    return tomllib.loads(Path(folder, "best.toml").read_text())["task"]


def columns_of(folder="run"):
    return {column.pop("name"): column for column in task_of(folder)["columns"]}


def predictions(text, genome="run/best.genome"):
    return [row[0] for row in csv.reader(io.StringIO(neurula("predict", genome, "-", stdin=text).stdout))]


def wire_in_place_of_champion():
    """Its first output is the level of the first input."""
    write("run/best.genome", WIRE)


def test_a_search_learns_and_predicts_in_the_users_own_names():
    def rows(count, seed):
        return [[*row[:3], "wide" if row[0] > 9 else "=narrow"] for row in made_up_rows(count, seed)]

    said = evolve(as_csv(rows(120, 0)), "--goal", 0.9, lives=100_000)
    Path("data.csv").unlink()
    figures = summary("run")
    assert figures["solved"]
    assert figures["validation_accuracy"] >= 0.9
    assert (figures["holdout_rows"], figures["constant_accuracy"]) == (30, 2 / 3)
    assert f"{figures['holdout_accuracy']:.1%} on 30 held-out rows" in said.stdout

    fresh = rows(200, 1)
    name, *predicted = predictions(as_csv(fresh))
    assert (name, set(predicted)) == ("kind", {"wide", "'=narrow"})
    assert sum(each.lstrip("'") == row[3] for each, row in zip(predicted, fresh, strict=True)) > 160
    assert "1 passed" in neurula("test", "run/best.genome").stdout
    assert "validation_accuracy in place of" in neurula("explain", "run/best.genome").stdout
    assert f"accuracy was {figures['accuracy']:.4f}" in neurula("run", "run/best.genome").stdout
    lives = neurula("score", "run/best.genome", "--seeds", 3).stdout.splitlines()[1:]
    assert len({line.split(",", 2)[2] for line in lives}) == 1


def test_with_no_goal_a_search_succeeds_and_is_never_solved():
    contradicting = as_csv(made_up_rows() + [[*row[:3], KINDS[0]] for row in made_up_rows(9)])
    assert "solved" not in evolve(contradicting, lives=600).stdout.lower()
    assert not summary("run")["solved"]


def test_a_goal_that_a_constant_reaches_is_not_solved_by_one():
    evolve(
        as_csv([[1, "rare" if row < 5 else "usual"] for row in range(100)], ["x", "kind"]),
        "--goal",
        0.5,
        lives=600,
        status=1,
    )
    assert not summary("run")["beats_constant"]


def test_a_number_comes_back_in_its_own_units():
    rows = [[x * x / 8, 1e6 - 500 + x * x] for x in range(40)]
    evolve(as_csv(rows, ["x", "price"]), target="price", lives=300)
    assert {"holdout_r2", "constant_r2", "validation_r2"} <= summary("run").keys()
    wire_in_place_of_champion()
    name, *predicted = predictions("x\n20\n100\n")
    assert (name, [float(each) for each in predicted]) == (
        "price",
        pytest.approx([999_660, 1_000_300], abs=0.01),
    )


def test_score_prints_only_the_measures_that_its_genomes_share():
    evolve(as_csv(made_up_rows()), out="classes")
    evolve(as_csv(made_up_rows()), out="number", target="weight")
    assert ",synapses,r2,validation_r2," in neurula("score", "number").stdout
    assert ",synapses\n" in neurula("score", "classes", "number").stdout


def test_columns_of_0_and_1_stay_as_they_are():
    evolve(as_csv([[row % 2, row // 2 % 2, row % 2] for row in range(20)], ["a", "b", "kind"]))
    wire_in_place_of_champion()
    assert 'actuators = ["kind"]' in Path("run/best.toml").read_text()
    assert neurula("score", "run/best.genome").stdout.splitlines()[1].split(",")[2] == "1"
    assert predictions("b,a\n0,1\n1,0\n") == ["kind", "1", "0"]


def with_commas(rows):
    return [[str(cell).replace(".", ",") for cell in row] for row in rows]


def numbered(rows, start=0):
    return [[number, *row] for number, row in enumerate(rows, start)]


AS_SAVED = {
    "pandas": lambda rows: as_csv(numbered(rows), ["", *HEADER]),
    "write.table": lambda rows: as_csv(
        [[str(n), *row] for n, *row in numbered(rows, 1)], quoting=csv.QUOTE_NONNUMERIC
    ),
    "spreadsheet": lambda rows: (
        "\ufeffMeasured in May;;;\r\n;;;\r\n" + as_csv(with_commas(rows), delimiter=";") + ";;;\r\n"
    ),
    "tabs": lambda rows: as_csv(rows, delimiter="\t").replace("\n", "\n\n"),
    "ids": lambda rows: as_csv(
        [[7 * n * n, f"name {n}", *row] for n, *row in numbered(rows)], ["ID", "who", *HEADER]
    ),
    "no target": lambda rows: as_csv([*rows[:5], [1, 2, "red", "NA"], *rows[5:]]),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_as_people_save_it_gives_the_same_world(form):
    evolve(as_csv(made_up_rows()), out="clean")
    evolve(AS_SAVED[form](made_up_rows()))
    assert task_of() == task_of("clean")


def test_what_is_ambiguous_is_decided_aloud_and_can_be_overridden():
    rows = [[n, row[0], 10 * (n % 4), "" if n == 7 else n % 3 + 1] for n, row in enumerate(made_up_rows())]
    text = as_csv(rows, ["nr", "x", "zip", "kind"])
    said = evolve(text).stderr
    for words in ["`nr` is left out", "taken as classes", "has no value in 1 row, such as row 8"]:
        assert words in said
    assert list(columns_of()) == ["x", "zip", "kind"]
    assert columns_of()["kind"] == {"categories": ["1", "2", "3"]}

    evolve(text, "--numbers", "nr", "--numbers", "kind", "--categories", "zip", "--ignore", "x", out="flags")
    assert list(columns_of("flags")) == ["nr", "zip", "kind"]
    assert columns_of("flags")["zip"] == {"categories": ["0", "10", "20", "30"]}
    assert columns_of("flags")["kind"] == {"scale": [1, 3]}
    keys = "numbers = ['nr', 'kind']\ncategories = 'zip'\nignore = 'x'"
    world = write("w.toml", f"[task]\ndata = 'data.csv'\ntarget = 'kind'\n{keys}")
    neurula("evolve", world, "--out", "keys", "--max-lives", 1)
    assert task_of("keys") == task_of("flags")
    neurula("evolve", "flags/best.toml", "--ignore", "zip", "--out", "fewer", "--max-lives", 1)
    assert "zip" not in columns_of("fewer")
    assert "data.csv:9:" in evolve(text, "--missing-target", "refuse", out="none", status=2).stderr


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ({0: "1O.5"}, [], "data.csv:5:1: error: row 4 of the column `width (cm)` has `1O.5`"),
        ({1: "inf"}, [], "row 4 of the column `weight` has `inf`"),
        ({4: "more"}, [], "`more` stands under no column's name"),
        ({}, ["--ignore", "wieght"], "did you mean `weight`?"),
        ({}, ["--ignore", "kind"], "cannot be ignored"),
        ({}, ["--holdout", 25], "from 0 to 0.9"),
        ({}, ["--goal", 95], "at most 1"),
        ({}, ["--task", "xor"], "only one of"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(change, flags, message):
    rows = made_up_rows()
    rows[3] = list((dict(enumerate(rows[3])) | change).values())
    assert message in evolve(as_csv(rows), *flags, status=2).stderr
    assert not Path("run").exists()


def test_a_missing_target_lists_the_columns():
    write("data.csv", as_csv(made_up_rows()))
    assert "weight, colour, kind" in neurula("evolve", "--data", "data.csv", "--out", "run", status=2).stderr


def test_a_file_with_no_header_is_told_so():
    assert "no line is a header" in evolve("1.5,2,a\n2.5,3,b\n", status=2).stderr


def test_data_past_the_limits_are_refused():
    assert "limit of 100,000 rows" in evolve("x,kind\n" + "1,a\n" * 100_001, status=2).stderr
    wide = as_csv([[row % 2] * 258 for row in range(20)], [*(f"x{n}" for n in range(257)), "kind"])
    assert "limit of 256 inputs" in evolve(wide, status=2).stderr


def test_predict_takes_columns_by_name_and_keeps_every_row():
    evolve(as_csv([[*row[:3], 2 * row[0]] for row in made_up_rows()]))
    wire_in_place_of_champion()
    said = neurula(
        "predict", "run/best.genome", "-", stdin="Colour;extra;WEIGHT;width_cm\npink;x;;12,5\n;y;3;NA\n"
    )
    missing = columns_of()["width (cm)"]["missing"]
    assert [float(each) for each in said.stdout.split()[1:]] == pytest.approx([25, 2 * missing], abs=1e-4)
    assert "`pink` in row 1" in said.stderr

    for text, message in [
        ("weight,colour\n1,red\n", "there is no column `width (cm)`"),
        ("width (cm),weight,colour\n1,2,red\nten,2,red\n", "row 2 of the column `width (cm)` has `ten`"),
    ]:
        refused = neurula("predict", "run/best.genome", "-", stdin=text, status=2)
        assert (refused.stdout, message in refused.stderr) == ("", True)
    assert "no data set" in neurula("predict", write("bare.genome", WIRE), "data.csv", status=2).stderr
    neurula("predict", "run/best.genome", "data.csv", "-o", "data.csv", status=2)


def test_a_run_on_data_resumes_with_or_without_its_flags():
    text = as_csv(made_up_rows())
    flags = ["--from", write("wire.genome", WIRE), "--seed", 4, "--ignore", "weight"]
    evolve(text, *flags, out="whole", lives=2400)
    evolve(text, *flags, lives=800)
    again = ["--data", "data.csv", "--target", "kind"]
    neurula("evolve", "--resume", "run", "--max-lives", 1200, *again)
    neurula("evolve", "--resume", "run", "--max-lives", 1600, *again, *flags)
    write("data.csv", as_csv(made_up_rows(seed=1)))
    assert "another `world`" in neurula("evolve", "--resume", "run", *again, status=2).stderr
    neurula("evolve", "--resume", "run", "--max-lives", 2400)
    assert result("run") == result("whole")


def test_a_search_on_episodes_counts_them_and_resumes_with_its_task_named():
    neurula("evolve", "cart-pole", "--out", "run", "--max-lives", 20, status=1)
    neurula("evolve", "cart-pole", "--resume", "run", "--max-lives", 40, status=1)
    assert summary("run")["episodes"] == summary("run")["lives"] * task_of()["episodes"] > 40


@pytest.mark.parametrize("target", ["kind", "width (cm)"])
def test_the_exported_c_predicts_from_raw_values(target):
    odd = 'we*/ight??/ "ü"\\'
    header = [HEADER[0], odd, *HEADER[2:]]
    evolve(as_csv(made_up_rows(), header), target=target)
    actuators = 3 if target == "kind" else 1
    genes = [
        f"SUP[cpt] NNY[ip0] -> SPL[acpt{n}]\nSUP[acpt{n}] -> GDR[spt{n}] GDR[spt3] GRA[apt{n}]\n"
        for n in range(actuators)
    ]
    write(
        "run/best.genome", "NOC -> PRD[ip0]\nADD[eNT] -> EXT[0.9]\nADD[@spt3] -> INH[0.4]\n" + "".join(genes)
    )
    neurula("build", "run/best.genome", "--emit", "c", "-o", "net.c")
    strict = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wdouble-promotion", "-pedantic", "-Werror"]
    run("clang-19", "-x", "c++", *strict, "-fsyntax-only", "net.c")
    run("gcc", "-std=c99", *strict, "-ffp-contract=off", "-fPIC", "-shared", "net.c", "-o", "net.so")
    net = ctypes.CDLL(str(Path("net.so").resolve()))

    rows = [*made_up_rows(40, 1), [-50, 1e12, "pink", KINDS[0]], [math.nan, math.nan, "red", KINDS[1]]]
    inputs = [place for place, name in enumerate(header) if name != target]
    answers = []
    for row in rows:
        cells = enumerate(row[place] for place in inputs)
        values = [net.net_category(n, cell.encode()) if isinstance(cell, str) else cell for n, cell in cells]
        net.net_predict.restype = ctypes.c_int if target == "kind" else ctypes.c_double
        answers.append(net.net_predict((ctypes.c_double * 3)(*values)))
    expected = predictions(as_csv(rows, header))[1:]
    assert len(set(expected)) > 1
    if target == "kind":
        net.net_class_name.restype = ctypes.c_char_p
        assert [net.net_class_name(each).decode() for each in answers] == [
            each.lstrip("'") for each in expected
        ]
    else:
        assert answers == pytest.approx([float(each) for each in expected], rel=1e-6)
