"""Gains and receptors in each command that reads a genome."""

import base64
import csv
import re
import zlib
from pathlib import Path

from conftest import neurula, write

XOR = """\
NOC                   -> GDR[spt0] GDR[spt1] GRA[apt0]
ADD[@spt0] NNY[@spt1] -> EXT
ADD[@spt1] NNY[@spt0] -> EXT
"""
WEIGHTED = """\
let first  = spt0
let second = @spt1
NOC         -> GDR[spt0] GDR[spt1] GRA[apt0]
ADD[@first] -> EXT[2.5]
ADD[second] -> INH[0.5]
"""
WORLD = (
    "[tissue]\nsensors = ['left', 'right']\n[task]\nschedule = '''\nsteps,left,right,apt0\n60,0.25,0.5,\n'''"
)


def fitnesses(*arguments):
    rows = csv.DictReader(neurula("score", *arguments, "--seeds", 3).stdout.splitlines())
    return [float(row["fitness"]) for row in rows]


def test_one_neuron_computes_xor():
    genome = write("xor.genome", XOR)
    assert neurula("check", genome).stdout == ""
    assert fitnesses(genome, "--task", "xor") == [1, 1, 1]


def test_a_receptor_is_watched_by_any_of_its_names():
    write("a.toml", WORLD)
    expected = {
        "@spt0": 0.25,
        "@first@cpt": 0.25,
        "@left": 0.25,
        "second": 0.5,
        "act": 2.5 * 0.25 - 0.5 * 0.5,
    }
    flags = [word for request in expected for word in ("--watch", request)]
    *_, last = csv.DictReader(neurula("run", write("a.genome", WEIGHTED), *flags).stdout.splitlines())
    assert {request: float(last[request]) for request in expected} == expected
    assert "no gene reads such a receptor" in neurula("run", "a.genome", "--watch", "@cpt", status=2).stderr


def test_explanations_and_reports_show_them():
    write("a.toml", WORLD)
    genome = write("a.genome", WEIGHTED)
    assert "c        @first\n  does     EXT[2.5]" in neurula("explain", genome).stdout
    neurula("run", genome, "--report", "a.html")
    packed = re.search(r'id="data">(.*?)<', Path("a.html").read_text())[1]
    assert b'"spelling":"@spt1"' in zlib.decompress(base64.b64decode(packed))


def test_a_search_goes_on_from_a_genome_that_reads_only_receptors():
    genome = write("xor.genome", XOR.replace("EXT", "EXT[2]"))
    neurula("evolve", "xor", "--from", genome, "--max-lives", 2000, "--out", "found")
    assert "@spt" in Path("found/best.genome").read_text()
    assert fitnesses("found/best.genome") == [1, 1, 1]
