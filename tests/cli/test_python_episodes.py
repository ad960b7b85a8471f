"""Lives of several episodes of an environment, and the processes that play them."""

import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import neurula
import numpy as np
import pytest
from conftest import WIRE, write
from searches import result
from workloads import crowded_genome, small_genome

# The output follows the reward, and a protein that diffuses remembers the first sensor.
REMEMBERING = """
NOC -> GDR[spt0] GDR[rpt] GRA[apt0]
ADD[@spt0] -> PRD[ep0]
ADD[ep0] -> EXT[0.5]
ADD[@rpt] -> EXT[0.3]
"""


class Drift:
    """Each observation and reward depends on the seed and on every action so far."""

    def reset(self, *, seed=None):
        self.random = random.Random(seed)
        self.place, self.left = self.random.random(), self.random.randint(3, 12)
        return [self.place, 1], {}

    def step(self, action):
        self.place = (self.place + float(action[0]) + self.random.random() / 4) % 1
        self.left -= 1
        return [self.place, self.random.random()], self.place - 0.2, self.left == 0, False, {}


def drift(kind=Drift, **options):
    return neurula.Environment(kind(), actuators=1, **options)


def evolve_in_processes(kind, **options):
    """The tuner would first watch a few episodes of the original environment."""
    return neurula.evolve(drift(kind, parallel=True), settings={"tuning": False}, threads=2, **options)


def genomes():
    rng = random.Random(0)
    texts = [REMEMBERING, WIRE, *(rng.choice([small_genome, crowded_genome])(rng) for _ in range(14))]
    return [neurula.parse(text) for text in texts]


@pytest.fixture(autouse=True)
def no_process_is_left():
    yield
    assert multiprocessing.active_children() == []


def test_a_life_is_the_mean_of_episodes_that_each_start_from_the_new_adult():
    class Recorded(Drift):
        seeds = []

        def reset(self, *, seed=None):
            self.seeds.append(seed)
            return super().reset(seed=seed)

    task = drift(Recorded, episodes=3, goal=10, worst=-10)
    for genome in genomes():
        Recorded.seeds.clear()
        scores = neurula.score(genome, task, seed=7)
        seeds = Recorded.seeds.copy()
        assert (seeds[0], len(set(seeds))) == (7, 3)
        organism = neurula.Organism(genome, task, seed=7)
        first, second, third = (task.play(organism, seed) for seed in seeds)
        mean = (first + second + third) / 3  # From Python 3.12 on, `sum` rounds otherwise.
        assert (scores.returns.item(), scores.fitness.item()) == (mean, (mean + 10) / 20)
        assert organism.age == organism.adult_at == 60


def test_any_number_of_processes_gives_the_same_returns():
    alone = neurula.score(genomes(), drift(episodes=5), seeds=3).returns
    assert len(np.unique(alone[:, 0])) > 3
    for threads in [2, 7]:
        shared = neurula.score(genomes(), drift(episodes=5, parallel=True), seeds=3, threads=threads)
        assert shared.returns.tolist() == alone.tolist()


def test_any_number_of_processes_gives_the_same_search_and_it_resumes():
    neurula.evolve(drift(), out="alone", max_lives=1500)
    neurula.evolve(drift(parallel=True), out="shared", max_lives=300, threads=3)
    neurula.evolve(drift(parallel=True), out="shared", max_lives=1500, threads=2, resume=True)
    assert result("shared") == result("alone")
    with pytest.raises(neurula.Error, match="another `task`"):
        neurula.evolve(drift(episodes=7), out="shared", resume=True)


def test_a_champion_is_the_same_adult_however_it_is_reached():
    task = drift()
    run = neurula.evolve(neurula.World(task=task, size="9x9", adult_at=20), out="run", max_lives=100)
    write("run/best.genome", REMEMBERING)
    genome = neurula.load("run/best.genome")
    same = neurula.World(task=task, size="9x9", adult_at=20, episodes=1)
    expected = neurula.score(genome, same, seeds=3).returns[0].tolist()

    assert expected != neurula.score(genome, neurula.World(task=task), seeds=3).returns[0].tolist()
    assert expected == neurula.score(genome, task, seeds=3).returns[0].tolist()
    assert expected == neurula.score(neurula.load("run/best.genome", world=task), seeds=3).returns[0].tolist()
    for organism in [neurula.Organism(genome), pickle.loads(pickle.dumps(neurula.Organism(genome, task)))]:
        assert expected == [task.play(organism, seed) for seed in range(3)]
    assert pickle.loads(pickle.dumps(run.genome)).world._plan.episodes() == 4


def test_a_search_with_a_warmup_has_one_unbroken_episode():
    run = neurula.evolve(drift(warmup=30), max_lives=100)
    organism = neurula.Organism(run.genome)
    assert organism.adult_at is None
    assert drift(warmup=30).play(organism) == neurula.score(run.genome).returns.item()


def test_a_users_own_environment_is_never_copied():
    class Counted(Drift):
        episodes = 0

        def reset(self, *, seed=None):
            self.episodes += 1
            return super().reset(seed=seed)

    task = drift(Counted, episodes=4)
    before = task.env.episodes
    neurula.score(neurula.parse(WIRE), task, seeds=20, threads=4)
    assert task.env.episodes - before == 80


def test_only_what_is_known_to_keep_no_state_is_copied_by_default():
    def made(module, name, inner=None):
        layer = type(name, (Drift,), {"__module__": module})()
        layer.env = inner
        return layer

    def is_copied(env):
        return neurula.Environment(env, actuators=1).parallel

    cart = made("gymnasium.envs.classic_control.cartpole", "CartPoleEnv")
    limited = made("gymnasium.wrappers.common", "TimeLimit", cart)
    assert is_copied(limited)
    assert not is_copied(made("gymnasium.wrappers.common", "RecordEpisodeStatistics", limited))
    assert not is_copied(made("mine", "TimeLimit", limited))
    assert not is_copied(made("gymnasium.wrappers.common", "TimeLimit", Drift()))
    cart.step = cart.step
    assert not is_copied(limited)


class Unpicklable(Exception):
    def __init__(self, first, second):
        super().__init__(first + second)


def raising(error):
    def fail():
        raise error

    return fail


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        (raising(ZeroDivisionError("mine")), ZeroDivisionError, "mine"),
        (raising(Unpicklable("mi", "ne")), neurula.Error, r"raised Unpicklable\('mine'\)"),
        (lambda: os._exit(3), neurula.Error, "ended with the code 3"),
        (lambda: ([0, 0], 1, True, {}), neurula.Error, "`step` must return `observation, reward, terminated"),
        (lambda: ([0, 0], np.nan, True, False, {}), neurula.Error, "a reward that is not a number"),
    ],
)
def test_a_fault_in_a_process_is_raised(fault, kind, words):
    class Broken(Drift):
        def step(self, action):
            return fault()

    with pytest.raises(kind, match=words):
        evolve_in_processes(Broken)


class Stuck(Drift):
    def step(self, action):
        write(f"{os.getpid()}.pid", "")
        time.sleep(100)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def stuck_processes():
    return [int(path.stem) for path in Path().glob("*.pid")]


def test_ctrl_c_does_not_wait_for_a_process():
    def interrupt():
        wait_until(stuck_processes)
        for process in [*stuck_processes(), os.getpid()]:
            os.kill(process, signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        evolve_in_processes(Stuck)


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_processes_end_when_their_parent_is_killed():
    script = f"""import sys
sys.path += {sys.path!r}
from {__name__} import Stuck, evolve_in_processes
evolve_in_processes(Stuck, out="run")"""
    with subprocess.Popen([sys.executable, "-B", "-c", script]) as parent:
        try:
            wait_until(lambda: len(stuck_processes()) == 2)
        finally:
            parent.kill()
    wait_until(lambda: not any(map(is_running, stuck_processes())))


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: drift(episodes=0), "`episodes` cannot be 0"),
        (lambda: drift(episodes=2, warmup=10), "`warmup` is for a life of one episode"),
        (lambda: drift().play(neurula.Organism(neurula.parse(WIRE))), "has 1 sensor, and was given 2"),
        (lambda: drift().play(neurula.Organism(neurula.parse(""))), "the environment needs 1"),
    ],
)
def test_a_mistake_gets_a_message(action, words):
    with pytest.raises(neurula.Error, match=words):
        action()
