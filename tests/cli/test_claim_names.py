"""Claims that use a genome's `let` names, or name a type that it never makes."""

from pathlib import Path

from conftest import neurula, write

GENOME = """let relay = acpt0
let ear = spt0
NOC -> GDR[spt0] GRA[apt0]
SUP[cpt] NNY[ip0] -> SPL[acpt0]
NOC -> PRD[ip0]
"""
WORLD = """task.name = "or"
[[expect]]
that = ["neurons(relay) == 1", "synapses(ear, relay) == synapses( ear , cpt )"]
seeds = 5
"""


def test_a_claim_takes_the_names_of_the_genome_that_is_tested():
    write("a.toml", WORLD)
    assert "1 passed" in neurula("test", write("a.genome", GENOME)).stdout
    other = write("b.genome", GENOME.replace("relay = acpt0", "relay = acpt1"))
    result = neurula("test", "a.genome", other, "--world", "a.toml", status=1)
    assert "1 passed, 1 failed" in result.stdout
    assert "a.toml:3:9: warning: the genome never makes a cell of the type `acpt1`" in result.stderr


def test_a_worlds_own_name_comes_first():
    write("a.toml", 'tissue.sensors = ["relay"]\n[[expect]]\nthat = "synapses(relay, cpt) == 1"\n')
    assert "1 passed" in neurula("test", write("a.genome", GENOME)).stdout


def test_a_search_stores_its_claims_without_the_names():
    write("a.genome", GENOME)
    neurula("evolve", write("a.toml", WORLD), "--from", "a.genome", "--out", "run", "--max-lives", 2000)
    assert "synapses(spt0, acpt0) == synapses( spt0 , cpt )" in Path("run/best.toml").read_text()
    assert "1 passed" in neurula("test", "run/best.genome").stdout


def test_a_fix_keeps_a_name_that_only_a_claim_uses():
    write("a.toml", WORLD)
    neurula("check", "--fix", write("a.genome", GENOME + "let idle = ip5\n"))
    assert Path("a.genome").read_text() == GENOME
