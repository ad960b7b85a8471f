"""A verdict or a figure must be true. Each is checked by another command than the one that gave it."""

import csv
import math
import statistics
from pathlib import Path

import pytest
from conftest import BINARY, ROOT, WIRE, neurula, run, write
from searches import query, summary

TWO_STEP_ROWS = """
tissue.sensors = ["a"]
tissue.actuators = ["out"]
[[task.phase]]
steps = 60
[[task.phase]]
repeat = 6
shuffle = true
rows = [{ steps = 8, a = 1, out = 1 }, { steps = 8, a = 0, out = 0 }]
"""


def table(function, rows=11):
    inputs = [row / (rows - 1) for row in range(rows)]
    return write("table.csv", "spt0,apt0\n" + "".join(f"{x},{function(x)}\n" for x in inputs))


def scores(*arguments):
    return list(csv.DictReader(neurula("score", *arguments).stdout.splitlines()))


def mean_fitness(*arguments):
    return statistics.mean(float(row["fitness"]) for row in scores(*arguments, "--seeds", 200))


def worst_error(genome):
    """From the trace of a task with one actuator, whose reward is 1 minus its error."""
    trace = csv.DictReader(neurula("run", genome, "--trace", "-", "--seed", 77).stdout.splitlines())
    return max(1 - float(row["reward"]) for row in trace if row["reward"])


def test_real_targets_are_solved_within_a_twentieth_of_their_range():
    rows = write("low.csv", "spt0,apt0\n0.1,0.1\n0.25,0.25\n0.4,0.4")
    neurula("evolve", "--table", rows, "--out", "run")
    assert worst_error("run/best.genome") < 0.015
    neurula("test", "run")


@pytest.mark.parametrize("function", [lambda x: 0.25 + 0.2 * math.sin(6.3 * x), lambda x: 0.1 + 0.0003 * x])
def test_a_flat_output_does_not_solve_targets_that_vary(function):
    neurula("evolve", "--table", table(function), "--out", "run", "--max-lives", 2000, status=1)
    assert Path("run/best.genome").read_text()
    assert summary("run")["fitness"] == pytest.approx(mean_fitness("run/best.genome"), abs=0.03)


def test_a_champion_that_is_no_better_than_a_constant_is_called_that():
    write("w.toml", f"task.table = '{table(lambda x: 0.001 * (x == 0.3))}'\ntask.tolerance = 0.4")
    output = neurula("evolve", "w.toml", "--out", "run", "--max-lives", 1500, status=1).stdout
    assert "no better than a constant output" in output
    assert (summary("run")["solved"], summary("run")["beats_constant"]) == (False, False)


def test_each_actuator_has_a_tolerance_of_its_own():
    write("two.genome", "NOC -> GDR[spt0] GRA[apt0] GRA[apt1]\nADD[eNT] -> EXT")
    rows = "spt0,apt0,apt1\\n0,0,0\\n0.2,{},{}\\n1,1,\\n"
    for errors, status in (((0.24, 0.205), 0), ((0.205, 0.24), 1)):
        write("two.toml", f'task.table = "{rows.format(*errors)}"\n[[expect]]\nthat = "misses == 0"')
        neurula("test", "two.genome", status=status)


def test_a_worlds_expectations_are_the_goal():
    claims = ["worst_error < 0.001", "neurons == 2"]
    write("w.toml", f"task.table = '{table(lambda x: x * x)}'\n[[expect]]\nthat = {claims}")
    neurula("evolve", "w.toml", "--out", "run")
    assert "worst_error < 0.001" in Path("run/best.toml").read_text()
    neurula("test", "run/best.genome", "--world", "w.toml")


def test_an_unsolved_search_says_how_to_find_the_claim_that_fails():
    write("w.toml", "task.name = 'or'\n[[expect]]\nthat = ['fitness == 1', 'neurons > 1000']")
    output = neurula("evolve", "w.toml", "--out", "run", "--max-lives", 500, status=1).stdout
    assert "`neurula test run/best.genome`" in output
    assert "neurons > 1000" in neurula("test", "run/best.genome", status=1).stdout


def test_every_scenario_counts_unless_one_is_picked():
    scenario = '[[scenario]]\nname = "{}"\ntask.table = "spt0,spt1,apt0\\n{}"\n'
    write(
        "w.toml", scenario.format("low", r"0,0,0\n0,1,1") + scenario.format('the \\"high\\"', r"1,0,1\n1,1,0")
    )
    neurula("evolve", "w.toml", "--out", "all")
    assert neurula("test", "all").stdout.endswith("2 passed, 0 failed\n")
    assert mean_fitness("all/best.genome", "--task", "xor") > 0.9
    neurula("evolve", "w.toml", "--resume", "all")
    assert (
        "`scenarios` = 2"
        in neurula("evolve", "w.toml", "--scenario", "low", "--resume", "all", status=2).stderr
    )

    neurula("evolve", "w.toml", "--scenario", "low", "--out", "one")
    assert neurula("test", "one").stdout.endswith("1 passed, 0 failed\n")


def test_a_champions_world_keeps_phases_and_expectations_in_their_scenarios():
    world = ROOT / "stdlib-genomes/reward-learner.toml"
    neurula("evolve", world, "--from", world.with_suffix(".genome"), "--out", "run", "--islands", 1)
    output = neurula("test", "run").stdout
    assert "the light pays" in output
    assert "the tone pays" in output


def test_an_unsolved_search_keeps_its_best():
    neurula("evolve", "double-pole", "--set", "tuning=false", "--max-lives", 3000, "--out", "run", status=1)
    found = mean_fitness("run/best.genome")
    assert found > 2 * mean_fitness(write("empty.genome", ""), "--task", "double-pole")
    assert summary("run")["fitness"] == pytest.approx(found, rel=0.2)
    assert found > 0.8 * query("run", "SELECT max(best_fitness) FROM statistics")[0][0]


def test_the_best_so_far_never_falls_and_each_is_recorded():
    neurula("evolve", "parity3", "--seed", 7, "--out", "run")
    rounds = query("run", "SELECT best_fitness, mean_fitness FROM statistics")
    best = [each for each, _ in rounds]
    assert best == sorted(best)
    assert all(each >= mean for each, mean in rounds)
    assert len(set(best)) > 2
    assert set(best) <= {fitness for (fitness,) in query("run", "SELECT fitness FROM champions")}


def test_a_mean_return_can_be_the_goal():
    write("w.toml", "[task]\nname = 'cart-pole'\ngoal = 60")
    neurula("evolve", "w.toml", "--out", "run")
    assert 500 * mean_fitness("run/best.genome") >= 60
    assert "It needs a mean return of 60" in neurula("test", "run").stdout
    neurula("test", write("idle.genome", ""), "--world", "run/best.toml", status=1)


@pytest.mark.parametrize(
    ("world", "message"),
    [
        (
            'task.table = """\nspt0,apt0\n0,0\n1,1\n\n1,0\n"""',
            "rows 2 and 3 of w.toml, on lines 4 and 6, contradict",
        ),
        (
            '[embryo]\ninputs = "1x1"\noutputs = ["1x1"]\n[task]\ntable = "in0,out0\\n0,0.1\\n0,0.9"',
            "rows 1 and 2",
        ),
        (TWO_STEP_ROWS, "no organism can pass this task"),
        ("[task]\nname = 'or'\nhold = 3", "make `task.scored` less than `task.hold`"),
        ("[task]\nname = 'cart-pole'\ngoal = 501", "at most 500"),
        ("[task]\nname = 'or'\ngoal = 1", "`task.goal` is for episodes or a data set"),
        ("[task]\nname = 'or'\ntolerance = 0", "`tolerance` must be a number above 0"),
    ],
)
def test_a_task_that_nothing_could_solve_is_refused_with_the_cause(world, message):
    assert message in neurula("evolve", write("w.toml", world), "--out", "run", status=2).stderr


def test_rows_of_a_phase_can_allow_for_the_lag():
    write("w.toml", TWO_STEP_ROWS + "scored = 3")
    assert mean_fitness(write("wire.genome", WIRE), "--world", "w.toml") == 1
    neurula("evolve", "w.toml", "--out", "run")
    neurula("test", "run")


def test_the_default_tissue_fits_the_task():
    header = ",".join(f"spt{index}" for index in range(13))
    write("wide.csv", f"{header},apt0\n{'0,' * 13}0\n{'1,' * 13}1\n")
    neurula("evolve", "--table", "wide.csv", "--out", "run")
    assert 'size = "12x13"' in Path("run/best.toml").read_text()


def test_a_life_with_no_task_has_no_fitness():
    write("some/a.genome", WIRE)
    write("some/b.genome", WIRE)
    write("some/b.toml", "task.name = 'or'")
    assert [row["fitness"] for row in scores("some")] == ["", "0.75"]
    assert "some/a.genome has no task" in neurula("score", "some").stderr


def test_explain_counts_a_change_in_the_outputs():
    write("wire.toml", 'task.schedule = "steps,spt0,apt0\\n60,1,"')
    output = neurula("explain", write("wire.genome", WIRE + "C: NOC\nE: PRD[ip0]\n")).stdout
    assert [line.split(None, 1)[1] for line in output.splitlines() if "without" in line][1:] == [
        "the outputs change in 20 of 20 lives",
        "nothing changes",
    ]


def test_a_failure_is_headed_by_a_claim_that_failed():
    write("wire.toml", "task.name = 'or'\n[[expect]]\nthat = ['neurons == 1', 'synapses == 9']")
    output = neurula("test", write("wire.genome", WIRE), status=1).stdout
    assert output.startswith("FAIL  wire.genome: synapses == 9")


def test_testing_nothing_is_an_error():
    write("w.toml", "task.name = 'or'\n[[scenario]]\nname = 'other'\n[[expect]]\nthat = 'fitness > 0.5'")
    write("wire.genome", WIRE)
    tested = ROOT / "stdlib-genomes/xor.genome"
    for arguments in (
        ["wire.genome"],
        ["."],
        [tested, "wire.genome"],
        ["wire.genome", "--world", "w.toml", "--scenario", "other"],
    ):
        assert "nothing to test" in neurula("test", *arguments, status=2).stderr


@pytest.mark.parametrize("apart", [False, True])
def test_many_short_claims_cost_no_more_than_their_windows(apart):
    """Watching every claim in every step would take hours, and end in the timeout."""
    claims = [f"'peak(apt0, {step}) <= 1'" for step in range(50_000)]
    expectations = (
        "".join(f"[[expect]]\nthat = {claim}\n" for claim in claims)
        if apart
        else f"[[expect]]\nthat = [{', '.join(claims)}]"
    )
    write("wire.toml", f"task.steps = 50000\n{expectations}")
    output = run(BINARY, "test", write("wire.genome", WIRE), "--seeds", 20).stdout
    assert output.endswith(f"{len(claims) if apart else 1} passed, 0 failed\n")


def test_an_embryo_has_learned_in_the_first_epoch_with_no_wrong_pattern():
    genome = ROOT / "stdlib-genomes/embryo/modular.genome"
    for life in scores(genome, "--seeds", 5):
        trace = csv.DictReader(
            neurula("run", genome, "--seed", life["seed"], "--trace", "-").stdout.splitlines()
        )
        right = [row["epoch"] for row in trace if row["wrong_patterns0"] == row["wrong_patterns1"] == "0"]
        assert right[0] == life["epochs"]


@pytest.mark.parametrize("budget", [50, 100, 130])
def test_a_nominee_that_the_budget_cannot_confirm_still_gets_figures(budget):
    neurula(
        "evolve",
        "xor",
        "--from",
        ROOT / "stdlib-genomes/xor.genome",
        "--out",
        "run",
        "--max-lives",
        budget,
        status=1,
    )
    assert summary("run")["fitness"] == 1
