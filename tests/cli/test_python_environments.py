"""Searches on environments, in which a life is not repeatable."""

import gzip
import os
import pickle
import random
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import neurula
import numpy as np
import pytest
from conftest import ROOT, WIRE
from searches import unpack_store


class Coin:
    """One pull, which pays `stake` more often the higher the output, up to a chance of 0.6."""

    def __init__(self, stake=1.0, base=0.0, threshold=None, **arguments):
        self.stake, self.base = stake, base
        self.spec = SimpleNamespace(id="Coin-v0", reward_threshold=threshold, kwargs=arguments)

    def reset(self, *, seed=None):
        self.draw = random.Random(seed).random()
        return [1.0], {}

    def step(self, action):
        return [1.0], self.base + self.stake * (self.draw < 0.6 * action[0]), True, False, {}


def task(*arguments, **options):
    return neurula.Environment(Coin(*arguments, **options), actuators=1)


def test_a_champions_figures_are_not_the_luck_that_selected_it():
    run = neurula.evolve(task(threshold=0.9), max_lives=8000)
    scores = neurula.score(run.genome, seeds=3000)
    truth = scores.fitness.mean()
    assert not run.solved
    assert scores.returns.mean() == pytest.approx(0.6, abs=0.03)
    for figure in (run.summary["fitness"], run.champions[-1].fitness, run.statistics["best_fitness"][-1]):
        assert figure == pytest.approx(truth, abs=0.06)
    assert (np.diff(run.statistics["best_fitness"]) >= 0).all()


def test_a_threshold_is_a_mean_over_episodes():
    run = neurula.evolve(task(threshold=0.45), max_lives=20_000)
    assert run.solved
    assert neurula.score(run.genome, seeds=1000).returns.mean() > 0.45


class Trap(Coin):
    """Pays 1 whatever the output, but for 3 pulls in 100, which cost 100."""

    def step(self, action):
        return [1.0], -100.0 if self.draw < 0.03 else 1.0, True, False, {}


@pytest.mark.parametrize("seed", range(4))
def test_a_lucky_stretch_without_a_rare_loss_solves_nothing(seed):
    run = neurula.evolve(neurula.Environment(Trap(threshold=0.9), actuators=1), max_lives=3000, seed=seed)
    assert not run.solved


@pytest.mark.parametrize(("stake", "base", "threshold"), [(1e-6, 0, None), (100, -500, 8), (100, -500, -100)])
def test_a_higher_return_is_better_whatever_its_size_or_sign(stake, base, threshold):
    coin = task(stake, base, threshold)
    silent, wire = neurula.score([neurula.parse(""), neurula.parse(WIRE)], coin, seeds=200).fitness.mean(
        axis=1
    )
    assert silent < wire
    run = neurula.evolve(coin, max_lives=4000)
    assert not run.solved
    assert (neurula.score(run.genome, seeds=1000).returns.mean() - base) / stake > 0.5


def test_a_search_with_no_goal_ends_when_it_stalls():
    run = neurula.evolve(task(0))
    assert (run.solved, run.summary["interrupted"]) == (False, False)
    assert 20_000 < run.lives < 50_000


def test_a_new_search_has_the_reward_sensor_and_other_lives_do_not():
    run = neurula.evolve(task(), out="run", max_lives=100)
    assert "reward_sensor = true" in Path("run/best.toml").read_text()
    assert "rpt" in neurula.Organism(run.genome).cells["type"]
    assert "rpt" not in neurula.Organism(neurula.parse(WIRE), task()).cells["type"]


def test_resuming_needs_the_same_arguments():
    neurula.evolve(task(slippery=True), out="run", max_lives=100)
    with pytest.raises(neurula.Error, match="task_arguments"):
        neurula.evolve(task(slippery=False), out="run", resume=True, max_lives=200)
    assert neurula.evolve(task(slippery=True), out="run", resume=True, max_lives=200).lives > 100


def test_ctrl_c_leaves_a_summary_and_a_report():
    class Slow(Coin):
        def step(self, action):
            self.steps += 1
            if self.steps == 2000:
                os.kill(os.getpid(), signal.SIGINT)
            time.sleep(0.01 * (self.steps >= 2000))
            return super().step(action)

    env = Slow()
    env.steps = 0
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        neurula.evolve(neurula.Environment(env, actuators=1), out="run")
    assert neurula.Run("run").summary["interrupted"]
    assert Path("run/report.html").exists()


def test_a_run_and_pickles_of_version_1_open():
    unpack_store("environment", "run")
    assert neurula.Run("run").genome
    resumed = neurula.evolve(task(threshold=5), out="run", resume=True, max_lives=1500)
    assert resumed.settings["reward_sensor"] == "false"
    assert resumed.summary["fitness"] < 0.2

    genome, world, organism, output = pickle.loads(
        gzip.decompress((ROOT / "tests/cli/testdata/objects-v1.pickle.gz").read_bytes())
    )
    assert neurula.score(genome, world, seeds=3).passed.all()
    assert organism.step([0, 1]).tolist() == output


def test_organisms_of_one_world_share_its_fields():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

    wire = neurula.parse(WIRE, world=neurula.World(sensors=30))
    organisms = [neurula.Organism(wire)]
    before = resident()
    organisms += [neurula.Organism(wire) for _ in range(100)]
    assert (resident() - before) / 100 < 200_000
