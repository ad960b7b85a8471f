"""The peer's counterpart of `neurula score`."""

import argparse
import time
from pathlib import Path

from .genome_reader import read_genome
from .life import allocate, live_all
from .world_reader import make_world, read_schedule


def score(arguments: list[str]) -> tuple[float, list[tuple[int, float, int, int]]]:
    """Returns the seconds that the lives took, and each one's seed, fitness, neurons and synapses.

    The time leaves out reading the files and compiling the peer.
    """
    parser = argparse.ArgumentParser(prog="numba_peer")
    parser.add_argument("genomes", nargs="+", type=Path)
    parser.add_argument("--schedule", required=True, type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--size", default="12x12")
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args(arguments)

    schedule = read_schedule(options.schedule.read_text())
    world, founders = make_world(options.size, options.set, schedule)
    genomes = [read_genome(path.read_text(), founders) for path in options.genomes]
    live_all(world, genomes[0], allocate(world, genomes[0]), schedule, 0)  # Compiles it.

    start = time.perf_counter()
    results = [
        live_all(world, genome, allocate(world, genome), schedule, options.seeds) for genome in genomes
    ]
    seconds = time.perf_counter() - start
    return seconds, [(seed, *outcome) for lives in results for seed, outcome in enumerate(lives)]
