"""Paths as newcomers type them."""

import pytest
from conftest import CONDITIONING, WIRE, neurula, write

INSTALLED = "stdlib-genomes/conditioning.genome"


@pytest.mark.parametrize(
    "command", [["run"], ["score"], ["test"], ["explain"], ["check"], ["build", "--emit", "ir", "-o", "-"]]
)
def test_the_standard_library_is_found_outside_a_checkout(command):
    def without_paths(path):
        return [word for word in neurula(*command, path).stdout.split() if "conditioning" not in word]

    assert without_paths(INSTALLED) == without_paths(CONDITIONING)


def test_a_search_finds_the_standard_library_too():
    world, genome = "stdlib-genomes/xor.toml", "stdlib-genomes/xor.genome"
    assert "Solved" in neurula("evolve", world, "--from", genome, "--out", "run").stdout


def test_a_world_can_come_from_the_standard_library():
    lived = neurula("run", write("wire.genome", WIRE), "--world", "stdlib-genomes/xor.toml")
    assert "over 24 scored steps" in lived.stdout


def test_a_folder_of_ones_own_hides_the_standard_library():
    write("stdlib-genomes/xor.genome", WIRE)
    assert "1 neuron and 2 synapses" in neurula("run", "stdlib-genomes/xor.genome").stdout
    assert "cannot read" in neurula("run", INSTALLED, status=2).stderr


@pytest.mark.parametrize("command", [["fmt"], ["check", "--fix"]])
def test_no_command_changes_the_installed_library(command):
    assert "cannot read" in neurula(*command, INSTALLED, status=2).stderr


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["run", "found"], "did you mean found/best.genome?"),
        (["predict", "found", "-"], "did you mean found/best.genome?"),
        (["explain", "."], "name one of its .genome files"),
        (["run", "found/best.toml"], "did you mean found/best.genome?"),
        (["test", "found/best.toml"], "is a world"),
        (["check", "lone.toml"], "give the world as `--world`"),
        (["evolve", "found/best.genome", "--out", "again"], "give it as `--from`"),
    ],
)
def test_the_wrong_kind_of_path_gets_a_hint(command, words):
    write("found/best.genome", WIRE)
    write("found/best.toml", "task.name = 'or'")
    write("lone.toml", "")
    assert words in neurula(*command, status=2).stderr
