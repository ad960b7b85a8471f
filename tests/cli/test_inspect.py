"""`explain`, `--watch`, `--save` and `--load`, and what `test` says."""

import csv
import json
from pathlib import Path

import pytest
from conftest import CONDITIONING, ROOT, WIRE, neurula, write

HEBBIAN = ROOT / "stdlib-genomes/hebbian.genome"


def trace(*arguments):
    return list(csv.DictReader(neurula("run", *arguments, "--trace", "-").stdout.splitlines()))


def test_explain_names_the_gene_behind_a_tumour():
    write("g.genome", WIRE + "Gene tumour ANY[spt0] -> SPL[acpt0]\nGene idle SUP[acpt1] -> EXT\n")
    write("s.csv", "steps,spt0,apt0\n60,0,\n5,1,\n5,1,1\n")
    sections = neurula("explain", "g.genome", "--schedule", "s.csv").stdout.split("\n\n")
    wire, respond, tumour, idle, network = sections[1:]
    assert "fitness falls by 1.0000" in wire
    assert "c        eNT" in respond
    assert "from step 60 to 69" in respond
    assert "without  1 neuron in place of 142" in tumour
    assert "fired    never\n  without  nothing changes" in idle
    assert "acpt0 -> apt0: 141 synapses" in network
    assert "spt0 -> apt0: 1 step" in network


def test_scoring_before_the_wiring_ends_is_pointed_out():
    write("g.genome", WIRE)
    write("g.toml", "task.schedule = '''\nsteps,spt0,apt0\n50,1,1\n'''\n[[expect]]\nthat = 'fitness > 0.5'")
    assert "Scoring began at step 0, before wiring ended at step" in neurula("run", "g.genome").stdout
    assert "With 100 seeds, scoring began before wiring ended" in neurula("test", "g.genome").stdout
    assert "wiring ended" not in neurula("run", CONDITIONING).stdout + neurula("test", CONDITIONING).stdout


def test_an_expectation_fails_if_it_holds_without_a_gene_that_it_needs():
    write("g.genome", "Gene wire NOC -> GDR[spt0]\nGene spare NOC -> EXT")
    write("g.toml", "[[expect]]\nthat = 'synapses == 1'\nneeds = ['wire', 'spare']")
    output = neurula("test", "g.genome", status=1).stdout
    assert "It should need gene spare" in output
    assert "gene wire" not in output
    write("g.toml", "[[expect]]\nthat = 'synapses == 1'\nneeds = 'wires'")
    assert "g.toml:3:9: error: the genome has no gene `wires`" in neurula("test", "g.genome", status=2).stderr


def test_every_expectation_of_the_library_needs_a_gene():
    for world in (ROOT / "stdlib-genomes").rglob("*.toml"):
        assert world.read_text().count("[[expect]]") == world.read_text().count("\nneeds = ") > 0, world


def test_watching_adds_columns_and_changes_no_other():
    watched = ["cue@cpt", "gene:strengthen@3", "act@cpt", "weight:acpt0@cpt", "spt0", "act@acpt1"]
    rows = trace(HEBBIAN, *(word for request in watched for word in ("--watch", request)))
    assert list(rows[0])[7:] == [*watched[:4], "spt0@neurons", "act@acpt1"]
    assert [dict(list(row.items())[:7]) for row in rows] == trace(HEBBIAN)
    assert rows[0]["weight:acpt0@cpt"] == ""
    assert rows[41]["cue@cpt"] == "0.25"
    assert [row["act@cpt"] for row in rows[40:-1]] == [row["apt0"] for row in rows[41:]]
    assert float(rows[75]["gene:strengthen@3"]) == pytest.approx(0.4)
    assert float(rows[110]["weight:acpt0@cpt"]) > 3


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ("cu", "did you mean `cue`?"),
        ("gene:forgot", "did you mean `forget`?"),
        ("act@NT0", "a cell's id or type"),
        ("", "no such substrate"),
    ],
)
def test_a_bad_watch_is_explained(request_, message):
    assert message in neurula("run", HEBBIAN, "--watch", request_, status=2).stderr


@pytest.mark.parametrize("genome", ["hebbian", "regeneration", "reward-learner", "evolved/cart-pole"])
def test_a_saved_life_goes_on_with_the_same_bits(genome):
    path = ROOT / f"stdlib-genomes/{genome}.genome"
    whole = trace(path, "--seed", 2**64 - 1, "--state", "whole.json")
    first = trace(path, "--seed", 2**64 - 1, "--steps", 13, "--save", "life.json")
    second = trace(path, "--load", "life.json", "--steps", 95, "--save", "life.json")
    assert first + second + trace(path, "--load", "life.json", "--state", "parts.json") == whole
    assert Path("parts.json").read_text() == Path("whole.json").read_text()
    summary = neurula("run", path, "--seed", 2**64 - 1).stdout.splitlines()[1]
    assert summary in neurula("run", path, "--load", "life.json").stdout


def test_a_saved_organism_starts_another_task_from_its_beginning():
    write("g.genome", WIRE)
    neurula("run", "g.genome", "--save", "grown.json")
    rows = trace("g.genome", "--load", "grown.json", "--schedule", write("s.csv", "spt0,apt0\n1,\n0,\n0,\n"))
    assert [(row["step"], row["apt0"]) for row in rows] == [("200", "0"), ("201", "1"), ("202", "0")]


def test_an_organism_of_format_version_1_opens():
    rows = trace(HEBBIAN, "--load", ROOT / "tests/cli/testdata/hebbian-v1.json")
    assert rows == trace(HEBBIAN)[100:]


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda life: life.update(version=2), (), "has format version `2`"),
        (lambda life: life.update(genome=""), (), "grew from another genome"),
        (lambda life: life.pop("seed"), (), "is damaged: key 'seed' not found"),
        (lambda life: life["organism"]["synapses"].append([0, 99]), (), "is damaged"),
        (lambda life: life["organism"]["cells"][4].__setitem__(1, 12), (), "is damaged"),
        (lambda life: life["organism"]["fields"]["cpt"].pop(), (), "a list has the wrong length"),
        (lambda life: None, ("--set", "emission=0.2"), "grew with `emission` = `0.1`"),
        (lambda life: None, ("--seed", 1), "has the seed 0"),
        (lambda life: None, ("--trace", "life.json"), "would destroy an input"),
        (lambda life: None, ("--steps", 50), "has taken 50 steps of this task already"),
    ],
)
def test_an_unfit_saved_organism_is_refused(change, flags, message):
    neurula("run", CONDITIONING, "--steps", 50, "--save", "life.json")
    life = json.loads(Path("life.json").read_text())
    change(life)
    write("life.json", json.dumps(life))
    assert message in neurula("run", CONDITIONING, "--load", "life.json", *flags, status=2).stderr


def test_the_dead_leave_the_state_and_keep_their_ids():
    write("g.genome", "SUP[cpt] -> SPL[acpt0] PRD[ip0]\nSUP[cpt] ANY[ip0] -> DIE\nSUP[acpt0] -> MOV[spt0]")
    cells = json.loads(neurula("run", "g.genome", "--state", "-").stdout)["cells"]
    assert [(cell["id"], cell["type"]) for cell in cells] == [(0, "spt0"), (2, "acpt0")]
    assert cells[1]["x"] <= 1
