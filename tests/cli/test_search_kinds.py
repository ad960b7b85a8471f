"""The default search on each kind of task, judged by other commands than the one that searched."""

import csv
import math
from pathlib import Path

import pytest
from conftest import neurula, write
from searches import result, summary
from tables import RULES, table_of


def fitnesses(genome, *flags):
    lives = csv.DictReader(neurula("score", genome, *flags).stdout.splitlines())
    return [float(life["fitness"]) for life in lives]


def solve(*task, lives):
    neurula("evolve", *task, "--out", "run", "--max-lives", lives)
    assert summary("run")["solved"]
    neurula("test", "run/best.genome")
    return Path("run/best.genome").read_text()


@pytest.mark.parametrize("task", ["double-pole-standard", "double-pole-blind", "mountain-car", "bandit"])
def test_tuning_solves_control_tasks(task):
    assert "EXT[" in solve(task, lives=40_000)
    assert summary("run")["episodes"] == summary("run")["lives"] * (1 if "pole" in task else 8)


@pytest.mark.parametrize("rule", ["5-bit parity", "2-bit multiplier", "4-bit comparator"])
def test_breeding_solves_longer_tables(rule):
    solve("--table", write("table.csv", table_of(*RULES[rule])), lives=100_000)
    assert min(fitnesses("run/best.genome", "--seed", 5000, "--seeds", 20)) > 0.5


def test_tuning_follows_a_curve():
    rows = [f"{step / 20},{0.5 + 0.4 * math.sin(math.tau * step / 20):.4f}" for step in range(21)]
    solve("--table", write("sine.csv", "\n".join(["spt0,apt0", *rows])), lives=100_000)


@pytest.mark.parametrize("task", ["xor-n", "parity-n"])
def test_a_champion_for_any_size_is_right_at_sizes_that_no_search_tries(task):
    assert solve(task, lives=100_000).count("C:") < 10
    for segments in (5, 21, 100):
        assert min(fitnesses("run/best.genome", "--segments", segments, "--seeds", 3)) > 0.999


def test_a_search_finds_a_flag():
    solve("french-flag", lives=50_000)
    assert sorted(fitnesses("run/best.genome", "--seed", 5000, "--seeds", 20))[2] > 0.9


def test_a_search_finds_a_gate_that_outlives_half_of_its_neurons():
    solve(write("hurt.toml", "task.name = 'xor'\ninjury = [{ share = 0.5 }]"), lives=50_000)
    assert summary("run")["neurons"] >= 1


@pytest.mark.parametrize("task", ["xor", "latch", "cart-pole"])
def test_the_papers_notation_still_solves_small_tasks(task):
    solve(task, "--set", "notation=paper", lives=200_000)
    assert "beyond-paper" not in neurula("check", "--paper", "run").stdout


def test_the_papers_notation_is_refused_where_it_cannot_serve():
    message = neurula("evolve", "copy-n", "--out", "run", "--set", "notation=paper", status=2).stderr
    assert "need `axis`" in message
    assert not Path("run").exists()


def test_threads_and_a_budget_in_parts_leave_no_trace_in_tuning():
    world = write("far.toml", "task = { name = 'mountain-car', goal = -50 }")
    neurula("evolve", world, "--out", "whole", "--max-lives", 16_000, "--threads", 1, status=1)
    neurula("evolve", world, "--out", "parts", "--max-lives", 11_000, "--threads", 3, status=1)
    neurula("evolve", "--resume", "parts", "--max-lives", 16_000, status=1)
    assert result("parts")[:3] == result("whole")[:3]


def test_a_search_tunes_the_numbers_of_the_genome_that_it_is_given():
    write("line.csv", "spt0,apt0\n0,0.2\n0.5,0.45\n1,0.7\n")
    start = write("start.genome", "NOC -> GDR[spt0] GRA[apt0] EXT[0.9]\nADD[eNT] -> EXT[3]\n")
    genome = solve("--table", "line.csv", "--from", start, lives=2000)
    assert "eNT" in genome
    assert "@spt0" not in genome
