"""Data sets and predictions from arrays, lists and data frames."""

import pickle
import sys

import neurula
import numpy as np
import pandas as pd
import pytest
from conftest import WIRE, run
from conftest import neurula as command
from searches import result

pytestmark = pytest.mark.filterwarnings("error")

LIVES = 400


def plants(count=60):
    """Tall plants are trees."""
    rng = np.random.default_rng(0)
    is_tree = np.arange(count) % 2 == 1
    frame = pd.DataFrame(
        {
            "id": np.arange(count) + 100,
            "height (cm)": np.round(np.where(is_tree, 900, 50) + rng.uniform(0, 90, count), 1),
            "soil": rng.choice(["clay", "sand", "peat"], count),
            "age": np.round(rng.uniform(1, 9, count), 2),
            "kind": np.where(is_tree, "tree", "shrub"),
        }
    )
    frame.loc[3, "age"] = frame.loc[4, "soil"] = None
    return frame


def search(data, **options):
    return neurula.evolve(data, **{"max_lives": LIVES, "threads": 1, **options})


def test_a_frame_gives_the_command_lines_search_and_predictions():
    frame = plants()
    frame.to_csv("plants.csv", index=False)
    command("evolve", "--data", "plants.csv", "--target", "kind", "--out", "theirs", "--max-lives", LIVES)
    notes = []
    found = search(neurula.Data(frame, "kind"), out="ours", notice=notes.append)
    assert result("ours") == result("theirs")
    assert any("`id` is left out" in note for note in notes)
    holdout = found.holdout
    assert (holdout.rows, holdout.measure, holdout.score) == (
        15,
        "accuracy",
        found.summary["holdout_accuracy"],
    )

    expected = command("predict", "theirs/best.genome", "plants.csv").stdout.split()[1:]
    for rows in [frame, frame[frame.columns[::-1]], frame.drop(columns="kind").to_numpy(), "plants.csv"]:
        assert found.predict(rows).tolist() == expected
    assert neurula.load("ours/best.genome").predict(frame).tolist() == expected


def world_of(rows, target):
    return search(neurula.Data(rows, target), max_lives=1).settings["world"]


def test_every_form_of_the_same_rows_gives_the_same_world():
    frame = plants()
    inputs = frame.drop(columns="kind")
    frame.to_csv("plants.csv", index=False)
    forms = [
        (frame, "kind"),
        ("plants.csv", "kind"),
        (frame, -1),
        (inputs, frame["kind"]),
        (inputs, frame[["kind"]]),
        (frame.convert_dtypes(), "kind"),
        (frame.astype({"soil": "category", "kind": "category"}), "kind"),
        (frame.to_dict("list"), "kind"),
        (frame.to_dict("records"), "kind"),
        (frame.to_records(index=False), "kind"),
    ]
    assert len({world_of(*form) for form in forms}) == 1
    plain = [(inputs.to_numpy(), frame["kind"].to_numpy()), (inputs.to_numpy().tolist(), list(frame["kind"]))]
    assert len({world_of(*form) for form in plain}) == 1


@pytest.mark.parametrize(
    "labels",
    [[False, True], [0, 1], [0.0, 1.0], [-7, 2**60 + 1], ["10", "2"], ["Two  words", "é"], [b"a", b"b"]],
    ids=str,
)
def test_predictions_are_the_users_own_labels(labels):
    heights, target = plants()["height (cm)"].to_numpy(), np.array(labels * 30)
    found = search(neurula.Data(heights, target, goal=1), max_lives=20_000)
    for genome in [found.genome, pickle.loads(pickle.dumps(found.genome))]:
        predicted = genome.predict(heights)
        assert predicted.dtype == target.dtype
        assert (predicted == target).mean() > 0.9


@pytest.mark.parametrize(
    ("labels", "kind"), [(["no", "yes"], "U"), ([3, 5], "i"), (["01", "02"], "U")], ids=str
)
def test_a_stored_runs_labels_get_the_type_that_their_texts_have(labels, kind):
    rows = np.random.default_rng(0).random((60, 2))
    found = search(neurula.Data(rows, labels * 30), out="run")
    stored = neurula.Run("run").predict(rows)
    assert (stored.dtype.kind, stored.tolist()) == (kind, found.predict(rows).tolist())


def test_a_number_is_predicted_in_its_own_units():
    metres = np.linspace(0, 2, 80)
    wire = neurula.parse(WIRE, world=neurula.Data(metres, 5000 + 1000 * metres, holdout=0))
    assert wire.predict([0.5, 1.5]) == pytest.approx([5500, 6500], abs=60)
    gap = np.ma.masked_array([0.0], mask=True)
    assert (
        wire.predict([None, np.nan]).tolist()
        == wire.predict(gap).tolist() * 2
        == pytest.approx([6000] * 2, abs=60)
    )
    assert wire.predict([]).shape == (0,)


def test_columns_can_be_taken_otherwise():
    data = neurula.Data(plants(), "age", ignore=["soil", "kind"], numbers="id", holdout=0, hold=5)
    found = search(data)
    assert neurula.Organism(found.genome).sensors == ["id", "height_cm"]
    assert "hold = 5" in found.settings["world"]
    assert found.holdout is None


def test_a_search_on_data_resumes_and_its_data_pickle():
    data = neurula.Data(plants(), "kind")
    search(data, out="whole", seed=3, max_lives=2 * LIVES)
    search(pickle.loads(pickle.dumps(neurula.World(task=data))), out="halves", seed=3)
    search(data, out="halves", resume=True, max_lives=2 * LIVES)
    assert result("halves") == result("whole")


def spoiled():
    frame = plants().astype({"age": object})
    frame.loc[6, "age"] = "3..5"
    return frame


def wire():
    return neurula.parse(WIRE, world=neurula.Data(plants(), "age"))


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: search(neurula.Data(spoiled(), "kind")), "row 7 of the column `age` has `3..5`"),
        (lambda: search(neurula.Data(plants(), "knid")), "did you mean `kind`"),
        (lambda: search(neurula.Data(plants(), "age", missing_target="refuse")), "row 4 of the column `age`"),
        (lambda: search(neurula.Data(plants(), "kind", holdout=1)), "`holdout` must be a share"),
        (lambda: search(neurula.Data([], [])), "has no rows"),
        (lambda: neurula.Data(plants(), plants()["kind"]), "the target is among the rows too"),
        (lambda: neurula.Data([[1, 2]], -3), "there is no column -3"),
        (lambda: neurula.Data([[1, 2]], 0, goal=np.nan), "`goal` cannot be nan"),
        (lambda: neurula.Data([[1, 2], [3]], [0, 1]), "row 2 has another length"),
        (lambda: neurula.Data([[1], [2]], [0, 1, 0]), "2 rows, and `target` has 3 values"),
        (lambda: neurula.Data([[1], [2]], [[0, 1], [1, 0]]), "`target` has 2 columns"),
        (lambda: neurula.Data(np.zeros((2, 2, 2)), [0, 1]), r"the shape \(2, 2, 2\)"),
        (lambda: neurula.Data(np.zeros(100_001), np.zeros(100_001)), "the limit of 100,000 rows"),
        (lambda: wire().predict(plants().drop(columns="soil")), "there is no column `soil`"),
        (lambda: wire().predict([1, 2, "clay", "tree"]), "takes 4 values in a row, and was given 1"),
        (lambda: neurula.score(wire(), neurula.Data(plants(), "age")), "would be scaled otherwise"),
        (lambda: neurula.parse(WIRE).predict([1]), "has no data set"),
    ],
)
def test_a_mistake_gets_a_message(action, words):
    with pytest.raises(neurula.Error, match=words):
        action()


def test_the_package_imports_nothing_that_is_optional():
    script = "import neurula, sys; print({'gymnasium', 'pandas', 'sklearn'} & set(sys.modules))"
    assert run(sys.executable, "-B", "-c", script).stdout == "set()\n"
