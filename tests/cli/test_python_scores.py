"""The errors and outputs that `score` gives, and `mutate`."""

import neurula as nr
import numpy as np
import pytest
from conftest import WIRE

COPY = nr.Table([[0], [1]], [0, 1])


def test_errors_are_the_distances_of_outputs_from_targets():
    inputs, targets = [[0, 0], [0, 1], [1, 0]], np.array([[0, 1], [1, 1], [1, 0]])
    task = nr.Table(inputs, targets)
    wire = nr.parse(WIRE)
    scores = nr.score([wire, nr.parse("C: NOC\nE: EXT\n")], task, seeds=2, outputs=True)
    assert scores.outputs.shape == (2, 2, 3, 2)
    assert (scores.outputs[0, :, :, 0] > 0.5).tolist() == [[False, False, True]] * 2
    assert scores.errors == pytest.approx(np.abs(scores.outputs - targets).reshape(2, 2, 6), abs=0.05)
    assert 1 - scores.errors.mean(axis=2) == pytest.approx(scores.fitness, abs=1e-6)


def test_a_life_with_no_targets_has_one_error_and_no_outputs():
    scores = nr.score(nr.parse(WIRE), "mountain-car", seeds=2)
    assert (scores.errors[..., 0] == -scores.returns).all()
    with pytest.raises(nr.Error, match="outputs=True"):
        _ = scores.outputs
    with pytest.raises(nr.Error, match="with targets"):
        nr.score(nr.parse(WIRE), "mountain-car", outputs=True)


def test_worlds_with_other_cases_are_scored_without_errors():
    genomes = [nr.parse(WIRE, world=COPY), nr.parse(WIRE, world="xor")]
    with pytest.raises(nr.Error, match="errors=True"):
        _ = nr.score(genomes).errors
    with pytest.raises(nr.Error, match="numbers of cases"):
        nr.score(genomes, errors=True)


def test_mutate_adds_idioms_unless_told_not_to():
    wire = nr.parse(WIRE, world="xor")
    growth = {
        idioms: max(len(wire.mutate(seed=seed, idioms=idioms)) - len(wire) for seed in range(100))
        for idioms in (False, True)
    }
    assert growth[False] == 1 < growth[True]
    assert len(nr.parse("C: NOC\nE: EXT\n").mutate(300, seed=0)) <= 66
