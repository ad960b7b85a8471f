"""What release 0.1.0 stored goes on opening. That a run is repeatable is tested apart, in test_evolve.py."""

from pathlib import Path

import pytest
from conftest import neurula
from searches import query, result, summary, unpack_store


@pytest.mark.parametrize("name", ["lexicase", "paper", "embryo"])
def test_an_unsolved_run_goes_on_from_its_population_and_keeps_its_history(name):
    for folder in ("once", "twice"):
        unpack_store(name, folder)
    champions = query("once", "SELECT * FROM champions")
    (budget,) = query("once", "SELECT max_lives FROM checkpoint")[0]
    assert champions

    neurula("evolve", "--resume", "once", "--max-lives", budget + 600, status=1)
    assert query("once", "PRAGMA user_version") == [(2,)]
    assert query("once", "SELECT * FROM champions")[: len(champions)] == champions
    assert summary("once")["fresh_seeds"] > 0
    assert summary("once")["lives"] > budget
    neurula("run", "once/best.genome")

    for lives in (budget + 300, budget + 600):
        neurula("evolve", "--resume", "twice", "--max-lives", lives, status=1)
    assert result("once") == result("twice")


def test_a_solved_run_stays_as_it_is():
    unpack_store("solved", "run")
    before = Path("run/run.sqlite").read_bytes()
    assert "Solved after" in neurula("evolve", "--resume", "run").stdout
    assert Path("run/best.genome").read_text() == query("run", "SELECT genome FROM champions")[-1][0]
    assert Path("run/run.sqlite").read_bytes() == before
    neurula("test", "run")


def test_a_run_that_a_constant_output_had_solved_goes_on():
    unpack_store("constant", "run")
    assert query("run", "SELECT genome FROM champions")[-1] == ("",)
    resumed = neurula("evolve", "--resume", "run", "--max-lives", 1000, status=1)
    assert "does not meet the task's goal" in resumed.stderr
    assert "Not solved" in resumed.stdout


def test_a_run_that_goes_on_by_a_new_rule_gets_a_world_with_that_rule():
    unpack_store("constant", "run")
    Path("run/best.toml").write_text("# as 0.1.0 left it\n")
    neurula("evolve", "--resume", "run", "--max-lives", 1000, status=1)
    assert Path("run/best.toml.old").read_text() == "# as 0.1.0 left it\n"
    neurula("test", "run/best.genome", status=1)


def test_a_run_cannot_go_on_as_if_it_had_searched_for_a_worlds_expectations():
    unpack_store("solved", "run")
    ((world,),) = query("run", "SELECT value FROM settings WHERE name = 'world'")
    Path("world.toml").write_text(world)
    neurula("evolve", "world.toml", "--resume", "run")
    Path("world.toml").write_text(world + '\n[[expect]]\nthat = "neurons >= 30"\n')
    assert "is from 0.1.0" in neurula("evolve", "world.toml", "--resume", "run", status=2).stderr
