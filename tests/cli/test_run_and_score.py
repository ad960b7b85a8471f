import csv
import json
import os
import random
import resource
from pathlib import Path

import pytest
from conftest import CONDITIONING, WIRE, needs_jit, neurula, unsanitized, write
from workloads import crowded_genome


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_run_shows_a_summary_the_tissue_and_the_outputs():
    out = neurula("run", CONDITIONING).stdout
    assert "4 neurons and 8 synapses after 435 steps" in out
    assert "   S · · · · · · · · · · ·" in out
    assert "saliva  ············▆█▂·····▆████▆▂·▁▁" in out
    assert "\x1b" not in out


def test_trace_and_state_have_the_documented_form():
    write("s.csv", "steps,spt0,apt0\n30,0.25,\n1,0.25,1\n")
    out = neurula(
        "run", "-", "--schedule", "s.csv", "--trace", "-", "--state", "state.json", stdin=WIRE
    ).stdout
    lines = out.splitlines()
    assert lines[:2] == ["step,spt0,apt0,reward,neurons,synapses", "0,0.25,0,,1,0"]
    assert lines[31:] == ["30,0.25,0.25,0.25,1,2"]
    state = json.loads(Path("state.json").read_text())
    assert state["cells"][2] == {"id": 2, "x": 6, "y": 6, "type": "cpt", "activation": 0.25}
    assert state["synapses"] == [{"from": 2, "to": 1, "weight": 1}, {"from": 0, "to": 2, "weight": 1}]


def test_without_a_world_the_genome_decides_the_cells():
    out = neurula("run", "-", "--state", "-", stdin="ANY[rpt] -> GDR[spt1]").stdout
    assert [cell["type"] for cell in json.loads(out)["cells"]] == ["spt0", "spt1", "rpt", "cpt"]


def test_score_lists_genomes_and_seeds_in_the_order_given():
    names = ["b, 2.genome", "=a.genome"]
    for name in names:
        write(name, WIRE)
    scores = rows(neurula("score", *names, "--task", "or", "--seed", 2**64 - 2, "--seeds", 2).stdout)
    assert [(row["genome"], int(row["seed"])) for row in scores] == [
        (name, seed) for name in ("b, 2.genome", "./=a.genome") for seed in (2**64 - 2, 2**64 - 1)
    ]
    assert {row["fitness"] for row in scores} == {"0.75"}


def test_score_goes_on_across_rounds():
    scores = rows(neurula("score", CONDITIONING, CONDITIONING, "--steps", 2, "--seeds", 20000).stdout)
    assert [int(row["seed"]) for row in scores] == 2 * list(range(20000))


@needs_jit
def test_auto_gives_the_same_when_it_compiles_in_mid_life():
    write("g.genome", "SUB[acpt0] -> SPL[acpt0]\nADD[acpt0] MUL[0.1] -> GDR[acpt0] EXT\n")
    arguments = ("run", "g.genome", "--size", "128x128", "--steps", 1500, "--state", "-", "--engine")
    assert len({neurula(*arguments, engine).stdout for engine in ("auto", "interp", "jit")}) == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--sed", "1"], "did you mean `--seed`?"),
        (["--seed", "-1"], "`--seed` cannot be `-1`"),
        (["--size", "12"], "`12` is not a tissue's size"),
        (["--size", "1x1"], "would both stand at"),
        (["--set", "difusion=0.1"], "did you mean `diffusion`?"),
        (["--set", "threshold=nan"], "`threshold` cannot be `nan`"),
        (["--engine", "gpu"], "`--engine gpu` is for `score`, `evolve` and `worker`"),
        (["--task", "xor", "--table", "/dev/null"], "give only one of"),
        (["--scenario", "other"], "no scenario `other`"),
        (["--schedule", "nowhere.csv"], "cannot read nowhere.csv"),
        (["--state", "nowhere/state.json"], "cannot write nowhere/state.json"),
        (["--state", "/dev/full"], "No space left"),
        (["--state", "./wire.genome"], "would destroy an input"),
        (["extra.genome"], "no place for `extra.genome`"),
    ],
)
def test_wrong_usage_is_explained_and_loses_nothing(flags, message):
    write("wire.genome", WIRE)
    write("trace.csv", "precious")
    assert message in neurula("run", "wire.genome", "--trace", "trace.csv", *flags, status=2).stderr
    assert Path("trace.csv").read_text() == "precious"
    assert sorted(os.listdir()) == ["trace.csv", "wire.genome"]


def test_a_genome_with_errors_is_a_finding():
    for command in ("run", "score"):
        result = neurula(command, "-", stdin="NOC -> EXT[ip0]", status=1)
        assert (result.stdout, "wrong-operand" in result.stderr) == ("", True)


@unsanitized
def test_a_tissue_that_cannot_fit_is_refused():
    genome = "".join(f"ADD[spt0] ANY[ep{i}] -> EXT GRA[apt0]\nNOC -> PRD[ep{i}]\n" for i in range(100))

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    assert (
        "MiB of memory"
        in neurula("run", "-", "--size", "4096x4096", stdin=genome, status=2, preexec_fn=limit).stderr
    )


def test_test_says_what_was_seen():
    write("wire.genome", WIRE)
    write("other.genome", "not even a genome")
    write(
        "wire.toml",
        """
        task.name = "or"
        [[scenario]]
        name = "steady"
        task.schedule = "steps,spt0,apt0\\n50,0.1,"
        [[expect]]
        scenario = "steady"
        that = ["low(apt0, 40..49) == 0.1", "peak(apt0, 49) > 2 * mean(apt0, 0..3)"]
        [[expect]]
        name = "an OR gate"
        that = "fitness == 1"
        seeds = 10
        share = 0.7
        """,
    )
    lines = neurula("test", ".", status=1).stdout.splitlines()
    assert lines == [
        "ok    ./wire.genome: low(apt0, 40..49) == 0.1 (100 of 100 seeds)",
        "      With 100 seeds, scoring began before wiring ended, which was as late as step 12.",
        "FAIL  ./wire.genome: an OR gate (0 of 10 seeds)",
        "      It needs 7. With seed 0, `fitness == 1` came to 0.75 == 1.",
        "1 passed, 1 failed",
    ]


def test_help_and_version():
    assert neurula("--version").stdout.startswith("neurula ")
    assert "--seeds" in neurula("score", "--help").stdout
    assert "did you mean `score`?" in neurula("scroe", status=2).stderr
    assert "Usage" in neurula(status=2).stderr


def test_a_life_with_no_scored_step_does_not_pass_for_perfect():
    write("wire.genome", WIRE)
    write("wire.toml", "[[expect]]\nthat = 'worst_error < 0.5'")
    assert "no step was scored" in neurula("test", ".", status=1).stdout


def test_a_gpu_that_is_not_there_is_a_clear_error_that_leaves_nothing():
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    for command in (("score", CONDITIONING), ("evolve", "xor", "--out", "run")):
        result = neurula(*command, "--engine", "gpu", status=2, env=hidden)
        assert "no GPU" in result.stderr
        assert result.stdout == ""
    assert not Path("run").exists()


def test_threads_share_one_large_organism_and_change_no_bit():
    genome = write(
        "sheet.genome", crowded_genome(random.Random(3)) + "NOC -> GDR[acpt1] PRD[ep0]\nADD[ep0] -> EXT\n"
    )
    flags = [genome, "--task", "xor", "--size", "110x100", "--set", "field_decay=0.1", "--steps", 150]
    alone, shared = (neurula("run", *flags, "--state", "-", "--threads", count).stdout for count in [1, 3])
    assert len(json.loads(alone)["cells"]) > 7000
    assert shared == alone
    assert neurula("score", *flags, "--threads", 3).stdout == neurula("score", *flags, "--threads", 1).stdout
