"""The estimators, inside scikit-learn's own tools."""

import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, run
from neurula.sklearn import NeurulaClassifier, NeurulaRegressor
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

ROWS = np.random.default_rng(0).uniform(-1, 1, (90, 2))
ROWS[:, 0] += np.sign(ROWS[:, 0])
SIDES = np.where(ROWS[:, 0] > 0, "right", "left")
HEIGHTS = 1000 + 50 * ROWS[:, 0]


@pytest.mark.parametrize(
    ("estimator", "target"),
    [(NeurulaClassifier(goal=1), SIDES), (NeurulaRegressor(goal=0.95), HEIGHTS)],
    ids=["classes", "numbers"],
)
def test_an_estimator_learns_in_a_pipeline_and_pickles(estimator, target):
    pipeline = make_pipeline(StandardScaler(), clone(estimator).set_params(max_lives=20_000, threads=1))
    assert cross_val_score(pipeline, ROWS, target, cv=2, error_score="raise").min() > 0.85
    predicted = pipeline.fit(ROWS, target).predict(ROWS)
    assert predicted.dtype == target.dtype
    assert pickle.loads(pickle.dumps(pipeline)).predict(ROWS).tolist() == predicted.tolist()
    assert clone(pipeline).fit(ROWS, target).predict(ROWS).tolist() == predicted.tolist()


def test_probabilities_agree_with_predictions_and_every_label_is_a_class():
    labels = np.array(["Red", "red", "NA"] * 30, dtype=object)
    estimator = NeurulaClassifier(max_lives=400).fit(ROWS, labels)
    shares = estimator.predict_proba(ROWS)
    assert estimator.classes_.tolist() == ["NA", "Red", "red"]
    assert shares.sum(axis=1) == pytest.approx(np.ones(90))
    assert estimator.classes_[shares.argmax(axis=1)].tolist() == estimator.predict(ROWS).tolist()


def test_a_frame_may_have_texts_gaps_and_a_column_that_counts():
    frame = pd.DataFrame(
        {"y": np.arange(90), "side": SIDES, "depth": np.where(ROWS[:, 1] > 0.8, np.nan, ROWS[:, 1])}
    )
    search = GridSearchCV(
        NeurulaRegressor(max_lives=200), {"random_state": [1, None]}, cv=2, error_score="raise"
    )
    best = search.fit(frame, np.arange(90) % 3).best_estimator_
    assert best.feature_names_in_.tolist() == ["y", "side", "depth"]
    assert "(a number) from 3 columns" in best.notes_[0]
    assert best.predict(frame[["depth", "y", "side"]]).tolist() == best.predict(frame.to_numpy()).tolist()


def test_mistakes_raise_what_scikit_learn_expects():
    with pytest.raises(NotFittedError):
        NeurulaClassifier().predict(ROWS)
    for action, words in [
        (lambda: NeurulaClassifier().fit(ROWS, HEIGHTS), "Unknown label type"),
        (lambda: NeurulaClassifier().fit(ROWS, SIDES[1:]), "90 rows, and `target` has 89"),
        (
            lambda: NeurulaRegressor().fit(ROWS, [np.nan, *HEIGHTS[1:]]),
            "row 1 of the column `y` has no value",
        ),
        (lambda: NeurulaRegressor().fit(ROWS[:, 0], HEIGHTS), "Reshape your data"),
        (lambda: NeurulaRegressor(max_lives=200).fit(ROWS, HEIGHTS).predict(ROWS[:, :1]), "X has 1 features"),
    ]:
        with pytest.raises(ValueError, match=words):
            action()


def test_the_example_runs():
    output = run(sys.executable, "-B", ROOT / "examples/scikit_learn.py").stdout
    assert float(output.split("Mean accuracy: ")[1].split()[0]) > 0.8
