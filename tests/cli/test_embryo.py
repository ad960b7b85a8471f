import csv
import json
from pathlib import Path

import pytest
from conftest import ROOT, WIRE, needs_jit, neurula, write
from test_evolve import query, result, summary

LAYERED = ROOT / "stdlib-genomes/embryo/layered.genome"
XOR_WORLD = '[embryo]\ninputs = "2x1"\noutputs = ["1x1"]\nepochs = 400\n[task]\ntable = "xor.csv"\n'
XOR = "in0,in1,out0\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_run_and_score_tell_of_the_same_life():
    neurula("run", LAYERED, "--seed", 3, "--trace", "trace.csv", "--state", "state.json")
    state, trace = json.loads(Path("state.json").read_text()), rows(Path("trace.csv").read_text())
    [life] = rows(neurula("score", LAYERED, "--seed", 3).stdout)
    assert int(life["epochs"]) == state["epochs"] == int(trace[-1]["epoch"])
    assert (int(life["neurons"]) + 43, int(life["synapses"])) == (len(state["cells"]), len(state["synapses"]))
    assert float(life["pHid12"]) == state["pHid12"]
    assert (trace[0]["wrong_patterns0"], trace[-1]["wrong_patterns0"], life["fitness"]) == ("81", "0", "1")


@needs_jit
def test_scores_are_the_same_in_any_engine_on_any_threads():
    flags = [["--engine", "interp", "--threads", 1], ["--engine", "jit", "--threads", 3]]
    assert len({neurula("score", LAYERED, "--seeds", 6, *each).stdout for each in flags}) == 1


def test_explain_finds_the_gene_that_matters():
    text = neurula("explain", LAYERED, "--seeds", 2).stdout
    assert "pHid12 1.00" in text
    assert "cluster" in text


@pytest.mark.parametrize("method", ["paper", "direct"])
def test_a_search_depends_on_neither_threads_nor_pauses(method):
    search = ["evolve", "what-where", "--method", method, "--set", "epochs=3", "--set", "migrate_every=30"]
    neurula(*search, "--out", "whole", "--max-lives", 500, "--threads", 1, status=1)
    neurula(*search, "--out", "parts", "--max-lives", 200, "--threads", 3, status=1)
    refusal = neurula("evolve", "--resume", "parts", "--set", "dendrite_distance=4", status=2)
    assert "dendrite_distance" in refusal.stderr
    neurula("evolve", "--resume", "parts", "--max-lives", 500, status=1)
    assert result("whole") == result("parts")
    means = query("whole", "SELECT mean_fitness FROM statistics")
    assert means[-1] > means[0]


def test_a_search_that_goes_past_its_solution_can_be_extended():
    write("xor.csv", XOR)
    flags = ["--method", "direct", "--set", "stop_when_solved=false", "--max-lives", 400]
    neurula("evolve", write("xor.toml", XOR_WORLD), "--out", "run", *flags)
    neurula("evolve", "--resume", "run", "--max-lives", 1000)
    assert 700 <= summary("run")["lives"] <= 1000


def test_a_search_can_start_from_a_genome():
    modular = ROOT / "stdlib-genomes/embryo/modular.genome"
    neurula(
        "evolve", modular.with_suffix(".toml"), "--from", modular, "--out", "run", "--max-lives", 1, status=1
    )
    lives = [neurula("score", each, "--seeds", 5).stdout.splitlines()[1:] for each in (modular, "run")]
    assert [row.split(",")[1:] for row in lives[0]] == [row.split(",")[1:] for row in lives[1]]


def test_a_users_own_patterns_are_evolved_and_travel_with_the_champion():
    write("xor.csv", XOR)
    neurula("evolve", write("xor.toml", XOR_WORLD), "--out", "run")
    Path("xor.csv").unlink()
    assert summary("run")["solved"]
    assert summary("run")["neurons"] > 0
    neurula("test", "run/best.genome")


@pytest.mark.parametrize(
    ("patterns", "message"),
    [("in0,out0\n0,1\n", "in1"), ("in0,in1,out0\n0,1,\n", "`out0`"), ("in0,in1,out0\n0,7,1\n", "xor.csv:2")],
)
def test_patterns_that_do_not_fit_the_arrays_are_refused(patterns, message):
    write("xor.csv", patterns)
    assert message in neurula("run", LAYERED, "--world", write("xor.toml", XOR_WORLD), status=2).stderr


def test_a_genome_needs_a_world_of_its_own_model():
    assert "embryo" in neurula("run", write("wire.genome", WIRE), "--task", "what-where", status=2).stderr
    assert "what-where" in neurula("run", LAYERED, "--task", "xor", status=2).stderr
