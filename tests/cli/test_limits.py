"""Each limit of docs/limits.md, with little memory and time."""

import os
import resource
import subprocess

import pytest
from conftest import BINARY, WIRE, neurula, unsanitized, write

pytestmark = unsanitized


def confined(*arguments, mebibytes=1500):
    def confine():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    result = subprocess.run(
        [BINARY, *map(str, arguments)], capture_output=True, text=True, preexec_fn=confine, check=False
    )
    return result.returncode, (result.stdout + result.stderr)[-2000:]


def empty_file(mebibytes):
    """It takes no room on the disk."""
    os.truncate(write("empty", ""), mebibytes << 20)
    return "empty"


GENOMES = {
    "over the limit of 16 MiB": lambda: "#" * (17 << 20),
    "100,000 genes": lambda: "-> EXT\n" * 100_001,
    "1,024": lambda: "-> EXT*4000000000\n",
    "4,000,000": lambda: "-> EXT*1000\n" * 4001,
    "4,095": lambda: "-> PRD[ip4096]\n",
    "1,000,000": lambda: "-> EXT[1000001]\n",
    "over 100,000 errors": lambda: "? " * 4_000_000,
}


@pytest.mark.parametrize("words", GENOMES)
def test_a_genome_past_a_limit_is_refused(words):
    status, output = confined("run", write("a.genome", GENOMES[words]()))
    assert status in (1, 2)
    assert words in output


@pytest.mark.parametrize(
    ("uses", "words"),
    [
        (lambda index: [index + 1] if index < 40 else [], "32"),
        (lambda index: range(1, 1002) if index == 0 else [], "1,000 files"),
    ],
)
def test_use_has_limits(uses, words):
    for index in range(1002):
        write(f"{index}.genome", "".join(f'use "{other}.genome"\n' for other in uses(index)))
    status, output = confined("check", "0.genome")
    assert status == 1
    assert "over-limit" in output
    assert words in output


INPUTS = {
    "4096x4096": lambda: ["--size", "4097x2"],
    "4,000,000,000, in digits": lambda: ["--steps", 4_000_000_001],
    "4,000,000,000 steps": lambda: [
        "--schedule",
        write("s.csv", "steps,spt0,apt0\n" + "3000000000,0,0\n" * 2),
    ],
    "134,217,728 values": lambda: ["--schedule", write("s.csv", "spt0,apt4095\n" + "0\n" * 40_000)],
    "over the limit of 256 MiB": lambda: ["--table", "/dev/zero"],
    "over the limit of 768 MiB": lambda: ["--world", empty_file(769)],
    "1 to 819": lambda: ["--task", "copy-n", "--segments", 820],
    "1 to 20 inputs": lambda: ["--table", write("t.pla", ".i 21\n.o 1\n")],
    "limit of 4096x4096": lambda: ["--world", write("w.toml", f"task.pattern = '{'0' * 4097}'")],
    "limit of 4,000,000,000": lambda: [
        "--world",
        write("w.toml", "task = { name = 'cart-pole', episodes = 4_000_000_000 }"),
    ],
    "too many parts": lambda: ["--world", write("w.toml", "a." * 3_000_000 + "a = 1")],
}


@pytest.mark.parametrize("words", INPUTS)
def test_a_world_past_a_limit_is_refused(words):
    status, output = confined("run", write("a.genome", WIRE), *INPUTS[words](), mebibytes=2500)
    assert status == 2
    assert words in output


DATA = {
    "over the limit of 768 MiB": lambda: empty_file(769),
    "this line is over the limit of 4 MiB": lambda: write("d.csv", "," * (20 << 20) + "y\n"),
    "1,025 columns are over": lambda: write("d.csv", "".join(f"x{n}," for n in range(1024)) + "y\n"),
    "limit of 100,000 rows": lambda: write("d.csv", "x,y\n" + "1,a\n" * 3_000_000),
    "257 classes": lambda: write("d.csv", "x,y\n" + "".join(f"1,c{n}\n" for n in range(257))),
}


@pytest.mark.parametrize("words", DATA)
def test_a_data_set_past_a_limit_is_refused(words):
    status, output = confined(
        "evolve", "--data", DATA[words](), "--target", "y", "--out", "run", mebibytes=600
    )
    assert status == 2
    assert words in output


def test_predictions_of_many_classes_keep_no_output_of_each():
    data = write("d.csv", "x,y\n" + "".join(f"{n % 7},c{n % 256}\n" for n in range(1024)))
    neurula("evolve", "--data", data, "--target", "y", "--out", "run", "--max-lives", 1, "--islands", 1)
    write("run/best.genome", WIRE)
    rows = write("rows.csv", "x\n" + "1\n" * 600_000)
    assert confined("predict", "run/best.genome", rows, mebibytes=700)[0] == 0
    write(rows, "x\n" + "1\n" * 10_000_001)
    assert "limit of 10,000,000 rows" in confined("predict", "run/best.genome", rows)[1]


SEARCHES = {
    "1 to 1,000": ["--runs", 1001],
    "1 to 4": ["--method", "map-elites", "--set", "measures=neurons,synapses,genes,fitness,misses"],
    "[1, 10000]": ["--method", "map-elites", "--set", "max_elites=10001"],
}


@pytest.mark.parametrize("words", SEARCHES)
def test_a_search_past_a_limit_is_refused(words):
    status, output = confined("evolve", "xor", "--out", "run", *SEARCHES[words])
    assert status == 2
    assert words in output


def test_many_scenarios_are_read_in_linear_time():
    pairs = (
        f"[[scenario]]\nname = 's{i}'\n[[expect]]\nscenario = 's{i}'\nthat = 'neurons > 0'\n"
        for i in range(200_000)
    )
    assert confined("run", write("a.genome", WIRE), "--world", write("w.toml", "".join(pairs)))[0] == 0


def test_wiring_everything_to_everything_stops_before_memory_runs_out():
    growth = "".join(f"ADD[0.02] -> SPL[acpt{i}]\n-> GDR[acpt{i}] GRA[acpt{i}]\n" for i in range(60))
    learning = "".join(f"SUP[acpt{i}] -> DFN[NT{i}]\nADD[NT{i}] -> EXT MOD+[NT{i}]\n" for i in range(60))
    genome = write("all.genome", growth + learning + "-> EXT GRA[apt0]\n")
    status, output = confined(
        "score", genome, "--size", "256x256", "--steps", 5000, "--threads", 1, mebibytes=1000
    )
    assert status == 2
    assert "are outgrowing the 1000 MiB of memory" in output
