"""Segmented tissues, repair and patterns, as the command line shows them."""

import json
import shutil
from pathlib import Path

from conftest import ROOT, needs_jit, neurula, run, write

PARITY = ROOT / "stdlib-genomes/segments/parity.genome"


def test_a_trace_names_each_cell_of_an_array():
    trace = neurula("run", PARITY, "--segments", 2, "--watch", "axis@cpt", "--watch", "@bit").stdout
    assert trace.startswith("step,spt0[0],spt0[1],apt0,reward,neurons,synapses,axis@cpt,@bit\n")


def test_a_saved_organism_goes_on_with_its_cones_under_way():
    neurula("run", PARITY, "--steps", 60, "--state", "whole.json")
    neurula("run", PARITY, "--steps", 8, "--save", "young.json")
    cones = json.loads(Path("young.json").read_text())["organism"]["cones"]
    assert any(cone[4:6] == ["axis", 5] and cone[6] > 0 for cone in cones)
    neurula("run", PARITY, "--steps", 60, "--load", "young.json", "--state", "resumed.json")
    assert Path("resumed.json").read_text() == Path("whole.json").read_text()


def test_filling_the_tissue_is_a_warning_only_where_it_is_not_the_point():
    shutil.copy(PARITY, "alone.genome")
    assert "runaway-division" in neurula("check", "alone.genome").stdout
    assert not neurula("check", "alone.genome", "--task", "parity-n").stdout
    write("fill.genome", "NOC -> SPL[acpt0]\n")
    assert not neurula("check", "fill.genome", "--task", "french-flag").stdout


def test_explain_tells_redundancy_from_regrowth():
    genes = (ROOT / "stdlib-genomes/segments/parity.genome").read_text()
    write("spare.genome", genes)
    write("spare.toml", 'task.name = "parity-n"\ninjury = [{ x = 1, y = 0 }]\n')
    assert "so it survives by redundancy" in neurula("explain", "spare.genome", "--seeds", 1).stdout
    assert (
        "so it recovers by regrowth" in neurula("explain", ROOT / "stdlib-genomes/healing-xor.genome").stdout
    )


@needs_jit
def test_a_built_simulator_takes_any_number_of_segments():
    neurula("build", PARITY, "-o", "parity")
    flags = ["--segments", 7, "--trace", "-"]
    assert run("./parity", *flags).stdout == neurula("run", PARITY, *flags).stdout


def test_an_adult_with_arrays_becomes_c():
    write("adult.toml", 'tissue = { segments = 2, adult_at = 38 }\ntask.name = "parity-n"\n')
    neurula("build", PARITY, "--world", "adult.toml", "--emit", "c", "-o", "parity.c")
    assert "PARITY_IN_SPT0_1" in Path("parity.c").read_text()
    run("cc", "-c", "-Wall", "-Werror", "parity.c")
