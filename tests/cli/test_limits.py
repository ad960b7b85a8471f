"""Each limit of docs/limits.md, with little memory and time."""

import resource
import subprocess

import pytest
from conftest import BINARY, WIRE, unsanitized, write

pytestmark = unsanitized


def confined(*arguments, mebibytes=1500):
    def confine():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    result = subprocess.run(
        [BINARY, *map(str, arguments)], capture_output=True, text=True, preexec_fn=confine, check=False
    )
    return result.returncode, (result.stdout + result.stderr)[-2000:]


GENOMES = {
    "over the limit of 16 MiB": lambda: "#" * (17 << 20),
    "100,000 genes": lambda: "-> EXT\n" * 100_001,
    "1,024": lambda: "-> EXT*4000000000\n",
    "4,000,000": lambda: "-> EXT*1000\n" * 4001,
    "4,095": lambda: "-> PRD[ip4096]\n",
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
    "over the limit of 256 MiB": lambda: ["--world", "/dev/zero"],
    "too many parts": lambda: ["--world", write("w.toml", "a." * 3_000_000 + "a = 1")],
}


@pytest.mark.parametrize("words", INPUTS)
def test_a_world_past_a_limit_is_refused(words):
    status, output = confined("run", write("a.genome", WIRE), *INPUTS[words](), mebibytes=2500)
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
