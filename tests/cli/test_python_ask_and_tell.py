"""A loop of one's own: `Search`."""

import pickle
import sys

import neurula as nr
import numpy as np
import pytest
from conftest import ROOT, run

COPY = nr.Table([[0], [1]], [0, 1])


def advance(search, generations):
    for _ in range(generations):
        genomes = search.ask(16)
        search.tell(nr.score(genomes, threads=1).errors[:, 0])
    return list(genomes)


def test_scores_have_a_data_sets_measures():
    rows = np.linspace(0, 1, 40)[:, None]
    genomes = nr.Search(nr.Data(rows, rows[:, 0] > 0.5)).ask(4)
    assert nr.score(genomes, seeds=2).measures["accuracy"].shape == (4, 2)


def test_the_example_solves_xor():
    assert "Solved after" in run(sys.executable, "-B", ROOT / "examples/ask_and_tell.py").stdout


def test_asked_genomes_score_as_a_list_of_them_does():
    genomes = nr.Search("xor").ask(8)
    assert (nr.score(genomes, seeds=2).errors == nr.score(list(genomes), "xor", seeds=2).errors).all()
    assert genomes[-1] == genomes[6:][1] == pickle.loads(pickle.dumps(genomes))[7]
    with pytest.raises(nr.GenomeError, match="spt1"):
        nr.score(genomes, COPY)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_one_error_for_each_genome_may_have_any_scale(scale):
    search = nr.Search(nr.World(sensors=1, actuators=1))
    for _ in range(30):
        search.tell([scale * abs(len(genome) - 25) for genome in search.ask(16)])
    assert (len(search.best), search.best_error, search.lives) == (25, 0, 480)
    assert len(search.population[0]) == 25


def test_a_pickled_search_goes_on_alike_even_while_genomes_wait():
    search = nr.Search("xor", seed=3, settings={"restart_after": 20})
    advance(search, 3)
    errors = nr.score(search.ask(16)).errors[:, 0]
    twin = pickle.loads(pickle.dumps(search))
    search.tell(errors)
    twin.tell(errors)
    assert advance(search, 6) == advance(twin, 6) != advance(nr.Search("xor", seed=4), 10)

    version, arguments, saved = search.__getstate__()
    with pytest.raises(nr.Error, match="format version"):
        twin.__setstate__((version + 1, arguments, saved))
    with pytest.raises(nr.Error, match="damaged"):
        twin.__setstate__((version, arguments, saved[:-9]))


@pytest.mark.parametrize(
    ("errors", "message"),
    [
        (np.zeros((3, 4)), "gave 2 genomes, and these errors are for 3"),
        (np.zeros((2, 1, 4)), r"shape \(2, 1, 4\).*mean\(axis=1\)"),
        (np.zeros(2), "has had 4 errors so far, and now has 1"),
        (np.zeros((2, 0)), "at least one"),
        ([[0] * 4, [0, 0, np.nan, 0]], "index 1 has an error of nan"),
        ([[np.inf] * 4] * 2, "index 0 has an error of inf"),
        ([[0], [0, 0]], "must be numbers"),
    ],
)
def test_errors_that_are_refused_leave_the_search_as_it_was(errors, message):
    search = nr.Search("xor")
    with pytest.raises(nr.Error, match="call `ask` first"):
        search.tell([0])
    advance(search, 1)
    search.ask(2)
    before = search.__getstate__()[2]
    with pytest.raises(nr.Error, match=message):
        search.tell(errors)
    assert search.__getstate__()[2] == before
    search.tell(np.zeros((2, 4)))


@pytest.mark.parametrize("task", ["parity-n", "french-flag", "acrobot", "conditioning"])
def test_the_loop_works_on_every_kind_of_task(task):
    search = nr.Search(task)
    advance(search, 1)
    first = search.best_error
    advance(search, 3)
    assert search.best_error <= first < np.inf


def test_the_embryo_is_refused():
    with pytest.raises(nr.Error, match="lattice"):
        nr.Search("what-where")
