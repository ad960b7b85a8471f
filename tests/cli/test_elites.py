"""The methods `map-elites` and `pareto`."""

import math
import signal
import sys
from pathlib import Path

import neurula as package
import pytest
from conftest import BINARY, ROOT, neurula, run, write
from queues import Process, Server
from searches import query, result, start, summary, wait_until

MAP = ["evolve", "xor", "--method", "map-elites"]


def everything(folder):
    return result(folder), query(folder, "SELECT * FROM elites"), query(folder, "SELECT * FROM elite_places")


def test_each_cell_has_one_elite_whose_figures_hold_on_other_seeds():
    neurula(*MAP, "--set", "measures=Genes, synapses by 2", "--max-lives", 5000, "--out", "run")
    assert summary("run")["lives"] == 5000  # Solving the task has not ended the search.
    neurula("test", "run/best.genome")
    elites = package.Run("run").elites
    cells = [(elite.cell["genes"], elite.cell["synapses"]) for elite in elites]
    assert len(cells) > 20
    assert cells == sorted(set(cells))
    assert all(synapses % 2 == 0 for _, synapses in cells)
    assert all(elite.fresh and elite.text.count("C:") == elite.cell["genes"] for elite in elites)

    scores = package.score([elite.genome for elite in elites], seeds=32)
    assert abs(scores.fitness.mean(axis=1) - [elite.fitness for elite in elites]).mean() < 0.02
    assert abs(scores.synapses.mean(axis=1) - [elite.measures["synapses"] for elite in elites]).mean() < 0.3


def test_a_window_of_outputs_is_a_measure_and_may_have_no_value():
    write("blink.csv", "steps,spt0,apt0\n30,0,\n10,1,1\n10,0,0\n")
    names = ["mean(apt0, 30..49)", "period(apt0, 30..49)"]
    flags = ["--method", "map-elites", "--set", f"measures={names}", "--max-lives", 3000]
    neurula("evolve", "--schedule", "blink.csv", *flags, "--out", "run", status=1)
    elites = package.Run("run").elites
    assert {0, 0.5, 1} <= {elite.cell[names[0]] for elite in elites}
    assert any(math.isnan(elite.cell[names[1]]) for elite in elites)
    half = next(elite for elite in elites if elite.cell[names[0]] == 0.5)
    write("half.genome", half.text)
    claims = [f"{names[0]} > 0.45", f"{names[0]} < 0.65"]
    write("half.toml", f"task.schedule = 'blink.csv'\n[[expect]]\nshare = 0.5\nthat = {claims}")
    neurula("test", "half.genome")


def test_threads_and_a_budget_in_parts_give_the_same_map():
    neurula(*MAP, "--max-lives", 4000, "--out", "whole", "--threads", 1)
    neurula(*MAP, "--max-lives", 2500, "--out", "parts", "--threads", 3)
    neurula("evolve", "--resume", "parts", "--max-lives", 4000)
    assert everything("parts") == everything("whole")


def test_a_worker_gives_the_same_map():
    flags = ["--set", "measures=genes,wiring_end by 3", "--set", "operations=ADD,SUB", "--max-lives", 2000]
    neurula(*MAP, *flags, "--out", "here")
    server = Server()
    worker = Process([BINARY, "worker", "--queue", server.url, "--threads", 1], "worker.log")
    try:
        neurula(*MAP, *flags, "--out", "there", "--queue", server.url)
    finally:
        worker.popen.kill()
        worker.popen.wait()
        server.kill()
    assert everything("there") == everything("here")


def test_an_interrupted_run_marks_its_figures_and_goes_on_though_it_is_solved():
    search = start(*MAP, "--max-lives", 10**9, "--out", "run", "--threads", 1)
    wait_until(lambda: Path("run/report.html").exists() and query("run", "SELECT 1 FROM elites"))
    search.send_signal(signal.SIGINT)
    search.communicate()
    stopped = package.Run("run")
    assert stopped.elites
    assert not any(elite.fresh for elite in stopped.elites)
    neurula("evolve", "--resume", "run", "--max-lives", stopped.lives + 1000)
    assert all(elite.fresh for elite in package.Run("run").elites)


def test_a_full_map_keeps_to_its_size():
    neurula(*MAP, "--set", "max_elites=5", "--max-lives", 3000, "--out", "run")
    assert query("run", "SELECT count(*) FROM elites") == [(5,)]


def test_a_front_trades_error_for_genes():
    write("squares.csv", "x,y\n" + "".join(f"{x / 3},{x * x}\n" for x in range(40)))
    task = ["--data", "squares.csv", "--target", "y"]
    neurula("evolve", *task, "--method", "pareto", "--max-lives", 4000, "--out", "run")
    front = package.Run("run").elites
    genes, errors = [elite.text.count("C:") for elite in front], [elite.error for elite in front]
    assert len(front) > 2
    assert genes == sorted(set(genes))
    assert errors == sorted(set(errors), reverse=True)
    assert not any(elite.fresh for elite in front)  # Every seed gives a data set's genome the same life.


def test_elites_keep_to_the_chosen_operations():
    neurula(*MAP, "--set", "operations=SUB", "--max-lives", 4000, "--out", "run")
    conditions = [
        row for elite in package.Run("run").elites for row in elite.text.splitlines() if "C:" in row
    ]
    assert {atom.split("[")[0] for row in conditions for atom in row.split("C:")[1].split()} == {"SUB"}


@pytest.mark.parametrize(
    ("method", "setting", "words"),
    [
        ("map-elites", "measures=nuerons", "`nuerons`, which is not a measure"),
        ("map-elites", "measures=", "names 0 measures"),
        ("map-elites", "measures=genes,neurons,synapses,misses,fitness", "names 5 measures"),
        ("map-elites", "measures=genes,genes by 2", "twice"),
        ("map-elites", "measures=neurons by 0.5", "whole number"),
        ("map-elites", "measures=fitness by nan", "cannot be `nan` wide"),
        ("map-elites", "measures=mean(apt7, 1..2)", "apt7"),
        ("map-elites", "measures=mean(apt0, 1..99999)", "no step 99999"),
        ("pareto", "cost=genes,neurons", "more than one"),
        ("lexicase", "measures=genes", "--method map-elites"),
    ],
)
def test_a_bad_measure_is_refused_before_anything_is_made(method, setting, words):
    refusal = neurula("evolve", "xor", "--method", method, "--set", setting, "--out", "run", status=2)
    assert words in refusal.stderr
    assert not Path("run").exists()


def test_the_example_of_elites_runs():
    assert "genes the error is 0.000" in run(sys.executable, "-B", ROOT / "examples/map_elites.py").stdout
