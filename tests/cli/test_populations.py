"""A run's population, and searches that start from several genomes."""

import gzip
import sys
from pathlib import Path

import neurula as nr
import pytest
from conftest import ROOT, WIRE, neurula, run, write


def texts_in(folder):
    return [path.read_text() for path in sorted(Path(folder).glob("*.genome"))]


@pytest.mark.parametrize("method", ["lexicase", "paper"])
def test_the_command_writes_the_genomes_that_python_has(method):
    found = nr.evolve("conditioning", out="run", method=method, islands=2, max_lives=1000)
    assert "world.toml" in neurula("population", "run", "--out", "genomes").stdout
    assert texts_in("genomes") == [str(genome) for genome in found.population]
    assert 2 < len(found.population) <= 64
    neurula("score", *Path("genomes").glob("*.genome"), "--world", "genomes/world.toml")
    neurula(
        "evolve", "genomes/world.toml", "--from", "genomes", "--max-lives", 100, "--out", "next", status=1
    )


@pytest.mark.parametrize("name", ["lexicase", "paper"])
def test_a_store_of_version_1_has_a_population(name):
    stored = gzip.decompress((ROOT / f"tests/cli/testdata/{name}-v1.sqlite.gz").read_bytes())
    write("run/run.sqlite", "").write_bytes(stored)
    population = nr.Run("run").population
    assert len(population) > 2
    assert nr.score(population).fitness.max() > 0
    assert Path("run/run.sqlite").read_bytes() == stored


def test_an_embryo_search_has_a_population():
    found = nr.evolve("what-where", islands=1, max_lives=500, settings={"population": 2, "migrate_every": 4})
    assert len(found.population) == 2


@pytest.mark.parametrize("mine", ["1.genome", "deeper/mine.genome", "world.toml"])
def test_a_folder_with_a_users_files_is_left_alone(mine):
    neurula("evolve", "xor", "--out", "run")
    write(f"genomes/{mine}", "mine")
    assert "is there already" in neurula("population", "run", "--out", "genomes", status=2).stderr
    assert [path.read_text() for path in Path("genomes").rglob("*.*")] == ["mine"]


@pytest.mark.parametrize("method", ["lexicase", "paper"])
def test_a_search_tries_each_genome_that_it_starts_from(method):
    solver = nr.evolve("xor").genome
    files = [write("a.genome", WIRE), write("more/b.genome", "C: NOC\nE: EXT\n")]
    write("more/c.genome", str(solver))
    start = ["--from", files[0], "--from", "more"]
    neurula("evolve", "xor", *start, "--method", method, "--islands", 1, "--max-lives", 900, "--out", "run")
    assert [step["changes"] for step in nr.Run("run").champions[-1].lineage] == ["founder"]
    neurula("evolve", "--resume", "run", *start)
    assert "cannot go on" in neurula("evolve", "--resume", "run", *start[:2], status=2).stderr


def test_python_takes_genomes_files_and_folders():
    genomes = [nr.parse(WIRE), nr.parse("C: NOC\nE: EXT\n")]
    files = [write(f"start/{index}.genome", str(genome)) for index, genome in enumerate(genomes)]
    for ancestor in (genomes, files, "start", iter(genomes)):
        assert nr.Search("xor", ancestor=ancestor).ask(3)[:2] == genomes
    Path("empty").mkdir()
    for nothing in ([], "empty"):
        with pytest.raises(nr.Error, match="no genome"):
            nr.evolve("xor", ancestor=nothing)
    assert "no genome" in neurula("evolve", "xor", "--from", "empty", "--out", "run", status=2).stderr


def test_the_example_runs():
    assert "<Run: solved" in run(sys.executable, "-B", ROOT / "examples/populations.py").stdout


def test_a_run_with_no_whole_round_says_how_to_get_a_population():
    neurula("evolve", "xor", "--max-lives", 50, "--out", "run", status=1)
    assert "larger budget" in neurula("population", "run", "--out", "genomes", status=2).stderr
    neurula("evolve", "--resume", "run", "--max-lives", 2000)
    neurula("population", "run", "--out", "genomes")
