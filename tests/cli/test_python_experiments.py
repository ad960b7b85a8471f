"""Experiments from Python."""

from pathlib import Path

import neurula as nr
import pytest
from conftest import neurula


def test_an_experiment_is_the_command_lines():
    neurula("evolve", "xor", "--runs", 3, "--seed", 4, "--out", "command")
    assert len(nr.replicate("xor", runs=2, seed=4, out="python")) == 2
    runs = nr.replicate(runs=3, out=Path("python"), resume=True)
    assert [(run.settings["seed"], run.solved) for run in runs] == [("4", True), ("5", True), ("6", True)]
    for table in ("runs.csv", "curves.csv"):
        assert Path("python", table).read_text() == Path("command", table).read_text()


def test_each_run_predicts_in_the_datas_own_labels():
    data = nr.Data([[row / 40] for row in range(40)], [7] * 20 + [9] * 20)
    for run in nr.replicate(data, runs=2, out="data", islands=1, max_lives=100):
        assert set(run.predict([[0.1], [0.9]])) <= {7, 9}


def test_wrong_usage_makes_nothing():
    for runs, message in ((None, "needs `runs`"), (0, "`runs`")):
        with pytest.raises(nr.Error, match=message):
            nr.replicate("xor", runs=runs, out="new")
    assert not Path("new").exists()
