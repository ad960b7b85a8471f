"""Searches that keep to a chosen set of operations."""

import re
import sys
from pathlib import Path

import pytest
from conftest import ROOT, WIRE, neurula, run, write
from searches import hopeless, query, result

COMMANDS = {"PRD", "EXT", "INH", "MOD+", "MOD-", "RLX", "DFN", "SPL", "GDR", "GRA", "NOP"}


def operations_in(genome):
    return {word.split("[")[0] for row in re.findall(r"\b[CE]:(.*)", genome) for word in row.split()}


def operations_shown(folder):
    genomes = [genome for (genome,) in query(folder, "SELECT genome FROM champions")]
    return operations_in("".join(genomes) + Path(folder, "best.genome").read_text())


def test_one_atom_solves_xor():
    neurula("evolve", "xor", "--set", "operations=sub", "--out", "run", "--max-lives", 20_000)
    neurula("test", "run/best.genome")
    assert operations_shown("run") - COMMANDS == {"SUB"}
    assert query("run", "SELECT value FROM settings WHERE name = 'operations'") == [("SUB",)]


@pytest.mark.parametrize(
    "flags", [["--method", "paper"], ["--set", "notation=paper"], ["--set", "restart_after=20"]]
)
def test_every_way_to_search_keeps_to_the_set(flags):
    neurula(*hopeless("run", 1500), "--set", "operations=NOR,OR,EXT,GDR,GRA", *flags, status=1)
    assert {"GDR", "GRA"} <= operations_shown("run") <= {"NOR", "OR", "EXT", "GDR", "GRA"}


@pytest.mark.parametrize(("atoms", "tunes"), [("SUP,NNY,ADD,SUB,MUL,NOC", True), ("OR,NOR", False)])
def test_the_tuner_runs_only_with_the_operations_that_it_writes(atoms, tunes):
    write("squares.csv", "x,y\n" + "".join(f"{x / 3},{x * x}\n" for x in range(40)))
    task = ["--data", "squares.csv", "--target", "y"]
    neurula("evolve", *task, "--set", f"operations={atoms}", "--out", "run", "--max-lives", 2000)
    assert operations_shown("run") - COMMANDS <= set(atoms.split(","))
    assert bool(query("run", "SELECT 1 FROM lineage WHERE changes LIKE '%tuning%'")) == tunes


def test_a_resumed_run_keeps_its_set():
    neurula(*hopeless("whole", 2000), "--set", "operations=ADD,SUB", status=1)
    neurula(*hopeless("parts", 1000), "--set", "operations=sub add", status=1)
    refusal = neurula("evolve", "--resume", "parts", "--set", "operations=ADD", status=2).stderr
    assert "`operations` = ADD,SUB" in refusal
    neurula("evolve", "--resume", "parts", "--max-lives", 2000, status=1)
    assert result("parts") == result("whole")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["xor", "--set", "operations=ADD,EXT,GRA"], "lacks `GDR`"),
        (["xor", "--set", "operations=ADD,EXT,GDR"], "lacks `GRA`"),
        (["xor", "--set", "operations=ADD,INH,GDR,GRA"], "lacks `EXT`"),
        (["french-flag", "--set", "operations=PRD"], "lacks `SPL`"),
        (["xor", "--set", "operations=SUP,NOC"], "no atom that reads a level"),
        (["xor", "--set", "operations=NANDD"], "did you mean `NAND`"),
        (["xor", "--set", "operations=,"], "names no operation"),
        (["xor", "--set", "operations=SUB,NOC", "--from", "wire.genome"], "has `ADD`"),
    ],
)
def test_a_set_that_cannot_work_is_refused_by_name(arguments, words):
    write("wire.genome", WIRE)
    assert words in neurula("evolve", *arguments, "--out", "run", status=2).stderr
    assert not Path("run").exists()


def test_the_example_of_few_atoms_runs():
    pytest.importorskip("neurula")
    assert "Only SUB: solved" in run(sys.executable, "-B", ROOT / "examples/one_atom.py").stdout
