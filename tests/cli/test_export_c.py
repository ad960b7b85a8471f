"""`build --emit c`, compiled by gcc and by clang, against `run`."""

import csv
import ctypes
import random
import re
from pathlib import Path

import pytest
from conftest import CONDITIONING, ROOT, WIRE, neurula, run, write
from workloads import random_genes, small_genome

COMPILERS = ["gcc", "clang-19"]
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wdouble-promotion", "-pedantic", "-Werror"]
STEPS = "steps,spt0,apt0\n60,0,\n10,1,1\n"

# Genes that give most networks memory, learning, a live field or a use for the reward.
IDIOMS = [
    "ADD[eNT] -> EXT[0.6]",
    "ADD[@spt0] NNY[@spt1] -> EXT[1.7]",
    "ADD[@cpt] -> INH[0.3]",
    "NOC -> GDR[rpt] GDR[spt1]",
    "ADD[eNT] -> PRD[ep0]\nADD[ep0] -> EXT[0.4]",
    "ADD[eNT] -> PRD[ip1]\nADD[ip1] -> EXT[0.2]",
    "ADD[eNT] -> MOD-[eNT]\nNNY[eNT] -> RLX[eNT]",
    "ANY[@spt0] -> DFN[NT0]\nNNY[@spt0] -> DFN[eNT]\nADD[NT0] -> EXT[0.5]",
]
CHEMISTRY = ["diffusion = 0.1", "field_decay = 0.1", "activation_decay = 0.3", "threshold = 1e-3"]


def as_float(value):
    return ctypes.c_float(float(value or 0)).value


class Network:
    """One exported network in a shared library."""

    def __init__(self, library, name):
        self.reset, self.step = library[f"{name}_reset"], library[f"{name}_step"]
        self.age = int(re.search(r"after (\d+) step", Path(f"{name}.c").read_text())[1])
        self.state = ctypes.create_string_buffer(1 << 20)

    def outputs_for(self, trace):
        """The outputs for a trace's inputs and rewards from the network's age on, as it has `apt0`."""
        self.reset(self.state)
        outputs = []
        for before, row in zip(trace[self.age - 1 :], trace[self.age :], strict=False):
            inputs = [float(row[name]) for name in row if name.startswith("spt")]
            output = ctypes.c_float()
            reward = ctypes.c_float(as_float(before["reward"]))
            self.step(self.state, (ctypes.c_float * len(inputs))(*inputs), reward, ctypes.byref(output))
            outputs.append(output.value.hex())
        return outputs


def export(genome, name, *flags):
    """Writes NAME.c, and returns the trace of the same life."""
    neurula("build", genome, "--emit", "c", "-o", f"{name}.c", *flags)
    return list(csv.DictReader(neurula("run", genome, "--trace", "-", *flags).stdout.splitlines()))


def assert_same_as_run(traces):
    """Compiles all the networks as one file, which also shows that their names do not clash."""
    write("all.c", "".join(f'#include "{name}.c"\n' for name in traces))
    for compiler in COMPILERS:
        flags = ["-std=c99", "-O2", "-march=native", "-fPIC", "-shared"]
        run(compiler, *flags, *STRICT, "all.c", "-o", f"{compiler}.so")
        library = ctypes.CDLL(str(Path(f"{compiler}.so").resolve()))
        for name, trace in traces.items():
            network = Network(library, name)
            expected = [as_float(row["apt0"]).hex() for row in trace[network.age :]]
            assert expected
            assert network.outputs_for(trace) == expected, f"{name} under {compiler}"
            assert network.outputs_for(trace) == expected, f"{name} under {compiler}, after a reset"


def random_world(rng):
    def level():
        return rng.choice([0, 1, round(rng.random(), 3)])

    rows = "".join(f"{rng.choice([1, 3, 9])},{level()},{level()},{level()}\n" for _ in range(25))
    chemistry = "\n".join(rng.sample(CHEMISTRY, rng.randrange(3)))
    return (
        f"[tissue]\nsize = '{rng.randint(5, 9)}x{rng.randint(5, 9)}'\nadult_at = {rng.randint(20, 40)}\n"
        f"[chemistry]\nreward_sensor = true\n{chemistry}\n"
        f"[task]\nschedule = '''\nsteps,spt0,spt1,apt0\n30,0,0,\n{rows}'''\n"
    )


def test_random_adults_give_the_same_bits_as_run():
    rng = random.Random(1)
    traces = {}
    for index in range(60):
        genes = small_genome(rng) + random_genes(rng, rng.randrange(6)) + "\n".join(rng.sample(IDIOMS, 3))
        write(f"net{index}.toml", random_world(rng))
        traces[f"net{index}"] = export(write(f"net{index}.genome", genes), f"net{index}", "--seed", index)
    assert_same_as_run(traces)

    assert sum(len({row["apt0"] for row in trace[40:]}) > 2 for trace in traces.values()) >= 20
    texts = [Path(f"{name}.c").read_text() for name in traces]
    for feature in ["_diffuse(", "_weight_from_", "_transmitter", "_ip1", "last_reward"]:
        assert sum(feature in text for text in texts) >= 3, feature


def test_a_reset_starts_a_trial():
    write("a.toml", "[task]\nhold = 5\ndata = '''\nspt0,apt0\n0.9,1\n0.2,0\n0.5,1\n'''")
    trace = export(write("a.genome", WIRE + "C: ADD[eNT]\nE: PRD[ip0]\nC: ADD[ip0]\nE: INH[0.3]\n"), "net")
    run("cc", "-fPIC", "-shared", "net.c", "-o", "net.so")
    network = Network(ctypes.CDLL(str(Path("net.so").resolve())), "net")
    assert len(trace) == network.age + 3 * 5
    for start in range(network.age, len(trace), 5):
        trial = trace[start : start + 5]
        expected = [as_float(row["apt0"]).hex() for row in trial]
        assert len(set(expected)) > 2
        assert network.outputs_for(trace[: network.age] + trial) == expected


def test_without_adult_at_the_network_is_taken_where_scoring_begins():
    cart_pole = ROOT / "stdlib-genomes/evolved/cart-pole.genome"
    assert_same_as_run(
        {"dog": export(CONDITIONING, "dog"), "pole": export(cart_pole, "pole", "--steps", 900)}
    )
    assert "has grown after 65 steps" in Path("dog.c").read_text()


@pytest.mark.parametrize(
    ("genes", "world", "words"),
    [
        (WIRE, "task.schedule = 'early.csv'", "growth has not ended at step 2, where scoring begins"),
        (WIRE + "ADD[0.01] -> SPL[cpt]", "task.steps = 100", "at step 100, where the life ends"),
        (WIRE + "ADD[cpt] -> INH", "task.schedule = 'steps.csv'", "type proteins still change the outputs"),
        (WIRE, "task.schedule = 'steps.csv'\n[[injury]]\nstep = 65", "an injury at step 65"),
    ],
)
def test_a_network_that_still_changes_is_refused(genes, world, words):
    write("steps.csv", STEPS)
    write("early.csv", STEPS.replace("60", "2").replace("10", "50"))
    write("a.toml", world)
    error = neurula("build", write("a.genome", genes), "--emit", "c", "-o", "net.c", status=2).stderr
    assert words in error
    assert "adult_at" in error
    assert not Path("net.c").exists()


def test_a_neuron_is_one_line_with_its_sensors_names():
    write("a.toml", "tissue = { sensors = ['bell', 'food'], actuators = ['saliva'], adult_at = 60 }")
    genome = write("a.genome", "NOC -> GDR[spt0] GDR[spt1] GRA[apt0]\nADD[@spt0] MUL[@spt1] -> EXT[0.5]\n")
    lines = neurula("build", genome, "--emit", "c", "-o", "-").stdout.splitlines()
    (neuron,) = (line for line in lines if line.startswith("  state->cpt_3 = "))
    assert all(word in neuron for word in ["bell_in", "food_in", "0.5f"])
    assert any(line.startswith("  outputs[NET_OUT_SALIVA] = ") for line in lines)


@pytest.mark.parametrize("compiler", [*COMPILERS, "g++"])
@pytest.mark.parametrize("genes", ["", "NOC -> GDR[spt0] GDR[spt1] GDR[spt2] GRA[apt0]\nADD[eNT] -> EXT"])
def test_names_stay_text(compiler, genes):
    write(
        "w.toml", "tissue = { sensors = ['float', 'state', 'NULL'], actuators = ['sensors'], adult_at = 60 }"
    )
    genome = write('*\\\n#error "??)%s{}*', genes)
    neurula("build", genome, "--world", "w.toml", "--emit", "c", "-o", "2 nets.c")
    run(compiler, *STRICT, "-c", "2 nets.c")
    assert "genome_2_nets_step" in run("nm", "2 nets.o").stdout


@pytest.mark.parametrize("compiler", COMPILERS)
def test_no_product_is_fused_but_those_of_the_including_file(compiler):
    write("rows.csv", "x,y\n" + "".join(f"{x * x},{x}.5\n" for x in range(40)))
    neurula("evolve", "--data", "rows.csv", "--target", "y", "--max-lives", 300, "--out", "run")
    neurula("build", "run/best.genome", "--emit", "c", "-o", "net.c")
    write("main.c", '#include "net.c"\nfloat own(float a, float b, float c) { return a * b + c; }\n')
    assembly = run(compiler, *STRICT, "-O2", "-mfma", "-S", "main.c", "-o", "-").stdout
    assert len(re.findall(r"\bvfn?m(add|sub)", assembly)) == 1


def test_a_seed_is_only_for_c():
    error = neurula("build", CONDITIONING, "--emit", "ir", "--seed", 1, "-o", "-", status=2).stderr
    assert "`--seed` is for `--emit c`" in error
