"""Searches with a fitness of one's own."""

import pickle
import sys

import neurula as nr
import numpy as np
import pytest
from conftest import ROOT, neurula, run

BARE = nr.World(size=(10, 10), steps=12)


def size_near_20(organism):
    return -abs(len(organism.cells) - 20)


def evolve(**options):
    return nr.evolve(BARE, **{"fitness": size_near_20, "islands": 2, "max_lives": 1500, **options})


def test_the_example_grows_a_colony_of_the_wanted_size():
    words = run(sys.executable, "-B", ROOT / "examples/own_fitness.py").stdout.split("It grows ")[1].split()
    assert abs(int(words[0]) - 30) <= 5


def test_the_champions_fitness_is_that_of_fresh_seeds():
    found = evolve()
    fresh = -np.abs(nr.score(found.genome, seeds=400).neurons - 20)
    assert found.summary["fresh_seeds"] >= 8
    assert found.summary["fitness"] == pytest.approx(fresh.mean(), abs=1.5 * fresh.std() + 1e-9)
    assert fresh.mean() > -8


def test_no_organism_is_too_large_to_be_judged_unless_a_cap_is_set():
    def largest_seen(**options):
        sizes = []

        def size(organism):
            sizes.append(len(organism.cells))
            return sizes[-1]

        world = nr.World(size=(10, 10), steps=20, sensors=1, actuators=1)
        nr.evolve(world, fitness=size, islands=1, max_lives=600, out=str(len(options)), **options)
        nr.evolve(out=str(len(options)), resume=True, fitness=size, max_lives=700)
        return max(sizes)

    assert largest_seen() > 50
    assert largest_seen(settings={"neuron_cap": 5}) < 50


def test_the_function_sees_the_life_that_score_does():
    seen = []

    def keep(organism):
        seen.append(organism)
        return organism.task_fitness

    nr.evolve("xor", fitness=keep, islands=1, max_lives=60)
    for organism in seen:
        assert 1 - np.abs(organism.outputs[:, 0] - [0, 1, 1, 0]).mean() == pytest.approx(
            organism.task_fitness, abs=0.2
        )
    organism = seen[0]
    assert organism.age > 0
    assert organism.fields["spt0"].shape == organism.size[::-1]
    twin = pickle.loads(pickle.dumps(organism))
    assert (twin.run([[1, 0]] * 9) == organism.run([[1, 0]] * 9)).all()


def test_a_goal_ends_the_search_and_the_function_can_give_its_own_inputs():
    def follows(organism):
        return organism.run([[1]] * 8)[-1, 0] - organism.run([[0]] * 8)[-1, 0]

    found = nr.evolve(nr.World(sensors=1, actuators=1, steps=60), fitness=follows, goal=0.8, max_lives=9000)
    organism = nr.Organism(found.genome, seed=5)
    organism.run([[0]] * 60)
    assert found.solved
    assert follows(organism) > 0.5


def failing_after(calls, failure):
    left = iter(range(calls))
    return lambda organism: failure() if next(left, None) is None else size_near_20(organism)


@pytest.mark.parametrize(
    ("failure", "kind", "message"),
    [
        (lambda: 1 / 0, ZeroDivisionError, "by zero"),
        (lambda: np.nan, nr.Error, "fitness function gave nan"),
        (lambda: np.zeros(3), nr.Error, r"shape \(3,\)"),
        (lambda: None, TypeError, "not NoneType"),
    ],
)
def test_a_failure_is_raised_and_the_run_goes_on_as_if_there_had_been_none(failure, kind, message):
    with pytest.raises(kind, match=message):
        evolve(out="run", fitness=failing_after(200, failure), max_lives=600)
    resumed = nr.evolve(out="run", resume=True, fitness=size_near_20)
    assert resumed.genome == evolve(max_lives=600).genome


def test_a_run_resumes_only_with_the_kind_of_fitness_that_it_had():
    evolve(out="own", max_lives=100)
    assert "give it the fitness function again" in neurula("evolve", "--resume", "own", status=2).stderr
    assert evolve(out="own", resume=True, max_lives=1500).genome == evolve().genome
    assert nr.Run("own").population
    nr.evolve("xor", out="usual", max_lives=50)
    with pytest.raises(nr.Error, match="its task's fitness"):
        nr.evolve(out="usual", resume=True, fitness=size_near_20)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "paper"}, "default method"),
        ({"fitness": None, "goal": 1}, "`goal` needs `fitness`"),
        ({"goal": np.nan}, "cannot be nan"),
    ],
)
def test_what_does_not_go_with_it_is_refused(options, message):
    with pytest.raises(nr.Error, match=message):
        evolve(**options)


class Level:
    """The reward is the action."""

    def reset(self, *, seed=None):
        return [1.0], {}

    def step(self, action):
        return [1.0], float(action[0]), False, False, {}


def test_an_environment_can_give_the_inputs_of_either_kind_of_search():
    environment = nr.Environment(Level(), actuators=1, max_steps=10)
    found = nr.evolve(environment, fitness=lambda organism: organism.task_fitness, islands=1, max_lives=1500)
    assert nr.score(found.population[0]).returns.item() > 5

    search = nr.Search(environment)
    search.tell(nr.score(search.ask(32)).errors[:, 0])
    assert nr.score(search.best).returns.item() == pytest.approx(-search.best_error)


def test_a_field_that_changes_no_output_can_be_selected_for():
    def protein(organism):
        return sum(levels.sum() for name, levels in organism.fields.items() if name.startswith("ep"))

    organism = nr.Organism(evolve(fitness=protein).genome)
    organism.run(np.zeros((12, 0)))
    assert protein(organism) > 1
