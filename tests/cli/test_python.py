import copy
import csv
import json
import os
import pickle
import random
import signal
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import neurula
import numpy as np
import pytest
from conftest import CONDITIONING, ROOT, WIRE, needs_jit, run, write
from conftest import neurula as command
from queues import Server
from searches import hopeless_world, result, start
from workloads import crowded_genome, small_genome

XOR = neurula.Table([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def random_genomes(count):
    rng = random.Random(0)
    return [rng.choice([small_genome, crowded_genome])(rng) for _ in range(count)]


def test_an_error_shows_its_source_line():
    with pytest.raises(neurula.GenomeError) as raised:
        neurula.parse("NOC -> EXT\nADD[ip0] -> PRDD[ip1]\n")
    (error,) = raised.value.diagnostics
    assert (error.line, error.column, error.severity) == (2, 13, "error")
    assert "ADD[ip0] -> PRDD[ip1]\n" in str(raised.value)
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == [error]


def test_a_genome_that_does_not_fit_its_world_is_refused_at_its_line():
    genome = neurula.load(write("wide.genome", "# A comment\nNOC -> GDR[spt5] GRA[apt0]\n"))
    with pytest.raises(neurula.GenomeError, match="wide.genome:2:12"):
        neurula.score([genome], "xor")


def test_check_and_format_agree_with_the_command_line():
    path = ROOT / "tests/compiler/testdata/dead_code.genome"
    expected = json.loads(command("check", "--format", "json", path).stdout)
    found = neurula.check(neurula.load(path))
    assert (
        [(each.line, each.code) for each in found]
        == [(each["line"], each["code"]) for each in expected]
        != []
    )
    untidy = "c:noc e:ext # é\r\n"
    assert neurula.format(untidy) == command("fmt", "-", stdin=untidy).stdout


def test_offspring_are_well_typed_and_repeatable():
    parent, mate = neurula.load(CONDITIONING), neurula.load(CONDITIONING).mutate(9, seed=0)
    children = [parent.mutate(3, seed=seed).cross(mate, seed=seed) for seed in range(100)]
    assert len(set(children)) > 50
    assert all(neurula.parse(str(child)) == child for child in children)
    assert children[7] == parent.mutate(3, seed=7).cross(mate, seed=7)
    assert neurula.score(children).fitness.shape == (100, 1)


def test_scores_are_the_command_lines():
    paths = [write(f"{index}.genome", text) for index, text in enumerate(random_genomes(12))]
    flags = ["--task", "xor", "--size", "9x8", "--set", "field_decay=0.1", "--seed", 5, "--seeds", 3]
    rows = list(csv.DictReader(command("score", *paths, *flags).stdout.splitlines()))
    world = neurula.World(task="xor", size=(9, 8), settings={"field_decay": 0.1})
    for threads in [1, None]:
        scores = neurula.score(map(neurula.load, paths), world, seed=5, seeds=3, threads=threads)
        for column in ["fitness", "neurons", "synapses"]:
            assert getattr(scores, column).ravel().tolist() == [float(row[column]) for row in rows]


def test_a_population_may_hold_both_models():
    genomes = [
        neurula.load(neurula.STANDARD_LIBRARY / name) for name in ["xor.genome", "embryo/modular.genome"]
    ]
    together = neurula.score([*genomes, genomes[0]]).neurons.ravel().tolist()
    assert together == [neurula.score(each).neurons.item() for each in [*genomes, genomes[0]]]
    with pytest.raises(neurula.Error, match="cannot be stepped"):
        neurula.Organism(genomes[1])


@pytest.mark.parametrize("engine", ["interp", pytest.param("jit", marks=needs_jit)])
def test_steps_give_the_command_lines_trace_and_state(engine):
    for text in random_genomes(6):
        trace = command(
            "run", write("a.genome", text), "--task", "xor", "--seed", 3, "--trace", "-", "--state", "s.json"
        )
        rows = np.genfromtxt(trace.stdout.splitlines(), delimiter=",", names=True, dtype=np.float32)
        organism = neurula.Organism(neurula.parse(text), "xor", seed=3, engine=engine)
        assert [organism.step([row["spt0"], row["spt1"]])[0] for row in rows] == rows["apt0"].tolist()
        state = json.loads(Path("s.json").read_text())
        for part in ["cells", "synapses"]:
            table = getattr(organism, part)
            assert (
                table.tolist()
                == np.array([tuple(each.values()) for each in state[part]], table.dtype).tolist()
            )


def test_a_pickled_organism_goes_on_alike():
    inputs = np.random.default_rng(0).random((60, 2))
    for index, text in enumerate(random_genomes(40)):
        organism = neurula.Organism(neurula.parse(text), "xor", seed=index)
        organism.run(inputs[:index])
        twin = pickle.loads(pickle.dumps(organism))
        assert np.array_equal(twin.run(inputs), organism.run(inputs))
        assert twin.cells.tolist() == organism.cells.tolist()
        assert twin.synapses.tolist() == organism.synapses.tolist()
        assert all(np.array_equal(twin.fields[name], levels) for name, levels in organism.fields.items())


def test_a_pickled_genome_needs_none_of_its_files():
    write("part.genome", WIRE)
    write("whole.toml", "task.table = 't.csv'")
    write("t.csv", "spt0,apt0\n0,0\n1,1\n")
    genome = neurula.load(write("whole.genome", 'use "part.genome"\n'))
    stored = pickle.dumps([genome, neurula.parse("# Kept.\n" + WIRE)])
    for path in Path().iterdir():
        path.unlink()
    loaded, commented = pickle.loads(stored)
    assert loaded == genome
    assert neurula.score(loaded).passed.all()
    assert str(commented).startswith("# Kept.")


def test_each_output_has_its_own_place():
    organism = neurula.Organism(neurula.parse(WIRE.replace("apt0", "apt1")))
    assert organism.run(np.ones((40, 1)))[-1].tolist() == organism.step([1]).tolist() == [0, 1]


def test_a_field_that_no_gene_reads_is_there():
    organism = neurula.Organism(neurula.parse("NOC -> PRD[ep0]"), neurula.World(size=(7, 5)))
    organism.run(np.empty((10, 0)))
    (stem,) = organism.cells
    field = organism.fields["ep0"]
    assert field.shape == (5, 7)
    assert field[stem["y"], stem["x"]] == field.max() > field.min()


def test_an_organism_shows_itself():
    organism = neurula.Organism(neurula.parse(WIRE + "# <script>"))
    organism.run(np.ones((40, 1)))
    graph = organism.to_networkx()
    assert [(graph.nodes[a]["type"], graph.nodes[b]["type"]) for a, b in graph.edges] == [
        ("spt0", "cpt"),
        ("cpt", "apt0"),
    ]
    assert len(ElementTree.fromstring(organism._repr_svg_()).findall("{*}circle/{*}title")) == 3
    assert "&lt;script&gt;" in organism.genome._repr_html_()


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: neurula.Organism(neurula.parse(WIRE)).step([0, 1]), "has 1 sensor, and was given 2"),
        (lambda: neurula.Organism(neurula.parse(WIRE)).step([np.nan]), "must be from 0 to 1"),
        (lambda: neurula.Table([[0], [2]], [0, 1]), r"`inputs\[1, 0\]` is 2"),
        (lambda: neurula.Schedule([0, 1], [0, 1], steps=[1]), "must have as many"),
        (lambda: neurula.World(sensors=['a"\nb']), "is not a name"),
        (lambda: neurula.World(size=(2, 3, 4)), "is not a tissue's size"),
        (lambda: neurula.score([], seeds=0), "`seeds` cannot be 0"),
        (lambda: neurula.evolve("xorr"), "did you mean `xor`"),
        (lambda: neurula.evolve("xor", settings={"populaton": 3}), "did you mean `population`"),
        (lambda: neurula.evolve(neurula.World(task=XOR, sensors=3)), "needs 2 sensors"),
        (lambda: neurula.load("absent.genome"), "No such file"),
        (lambda: neurula.Run("."), "holds no run"),
    ],
)
def test_a_mistake_gets_a_message(action, words):
    with pytest.raises(neurula.Error, match=words):
        action()


def test_a_search_on_arrays_is_the_command_lines():
    table = write("t.csv", "spt0,spt1,apt0\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    command("evolve", "--table", table, "--out", "theirs", "--seed", 4, "--set", "population=20")
    seen = []
    found = neurula.evolve(XOR, out="ours", seed=4, settings={"population": 20}, progress=seen.append)
    assert result("ours") == result("theirs")
    assert found.solved
    assert [each.lives for each in seen] == found.statistics["lives"].tolist()
    assert found.genome == neurula.load("theirs/best.genome")
    assert found.champions[-1].lineage[0]["changes"] == "founder"
    assert neurula.score(copy.deepcopy(found.genome), seeds=20).passed.all()


def test_a_search_can_use_workers():
    server = Server()
    worker = start("worker", "--queue", server.url)
    try:
        assert neurula.evolve("xor", queue=server.url).genome == neurula.evolve("xor").genome
    finally:
        worker.kill()
        worker.communicate()
        server.kill()


class Lamps:
    """Press the button under the lamp that is lit."""

    observation_space = SimpleNamespace(n=2, shape=(), start=5)
    action_space = SimpleNamespace(n=2, shape=(), start=5)
    spec = SimpleNamespace(id="Lamps-v0", reward_threshold=8)

    def reset(self, *, seed=None):
        self.lamps = random.Random(seed).sample([5, 6] * 4, 8)
        return self.lamps[0], {}

    def step(self, action):
        lit = self.lamps.pop(0)
        return (self.lamps or [5])[0], action == lit, not self.lamps, False, {}


def test_an_environment_can_be_the_task_and_resumed():
    whole = neurula.evolve(Lamps(), max_lives=20_000)
    assert whole.solved
    assert neurula.score(whole.genome, seeds=5).passed.all()
    assert neurula.Environment(Lamps()).play(neurula.Organism(whole.genome)) == 8

    neurula.evolve(Lamps(), out="run", max_lives=20)
    assert "resume it from that program" in command("evolve", "--resume", "run", status=2).stderr
    with pytest.raises(neurula.Error, match="another `task`"):
        neurula.evolve(neurula.Environment(Lamps(), goal=7), out="run", resume=True)
    assert neurula.evolve(Lamps(), out="run", resume=True, max_lives=20_000).genome == whole.genome


def test_an_exception_in_user_code_comes_back_as_itself():
    fault = ZeroDivisionError("mine")

    def fail(*arguments):
        raise fault

    broken = Lamps()
    broken.step = fail
    for action in [
        lambda: neurula.evolve(broken),
        lambda: neurula.score(neurula.parse(WIRE), broken),
        lambda: neurula.evolve("parity3", out="run", progress=fail),
    ]:
        with pytest.raises(ZeroDivisionError) as raised:
            action()
        assert raised.value is fault
    assert neurula.Run("run").summary["interrupted"]


@pytest.mark.parametrize(
    "action",
    [
        lambda: neurula.evolve(hopeless_world(), out="run", max_lives=10**11),
        lambda: neurula.evolve(neurula.Environment(Lamps(), goal=9), out="run", max_lives=10**11),
        lambda: neurula.score(neurula.load(CONDITIONING), seeds=10**8),
        lambda: neurula.score(neurula.load(CONDITIONING), neurula.World(task="xor", steps=4 * 10**9)),
    ],
    ids=["search", "environment", "many lives", "one long life"],
)
def test_ctrl_c_works_and_other_threads_run_meanwhile(action):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=lambda: time.sleep(0.3) or os.kill(os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        action()


def test_a_small_budget_has_progress_and_checkpoints():
    seen = []
    short = neurula.evolve(hopeless_world(), out="run", seed=1, max_lives=3000, progress=seen.append)
    assert [each.lives for each in seen] == short.statistics["lives"].tolist()
    resumed = []
    neurula.evolve(out="run", resume=True, max_lives=12_000, progress=resumed.append)
    assert resumed[0].lives > 1500
    neurula.evolve(hopeless_world(), out="whole", seed=1, max_lives=12_000)
    assert result("run") == result("whole")


def test_ctrl_c_ends_an_episode():
    class Endless(Lamps):
        def step(self, action):
            time.sleep(0.01)
            self.steps += 1
            if self.steps == 3:
                os.kill(os.getpid(), signal.SIGINT)
            return 5, 0, False, False, {}

    env = Endless()
    env.steps = 0
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        neurula.evolve(neurula.Environment(env, max_steps=1000))
    assert env.steps < 1000


def test_python_exits_cleanly_while_daemon_threads_work():
    script = f"""import neurula, threading, time
genome = neurula.load({str(CONDITIONING)!r})
for _ in range(3):
    threading.Thread(target=lambda: neurula.score(genome, seeds=10**7), daemon=True).start()
time.sleep(0.3)"""
    assert run(sys.executable, "-B", "-c", script).stderr == ""


def test_scoring_with_no_task_is_pointed_out():
    with pytest.warns(UserWarning, match="has no task"):
        neurula.score(neurula.load(CONDITIONING), neurula.World(size="16x16"))
