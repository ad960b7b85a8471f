"""Counts the lives in which a loop of `ask` and `tell` solves tables, and times both against `score`."""

import itertools
import statistics
import time

import neurula

RUNS = 15
BATCH = 32
MOST_LIVES = 20_000


def parity(bits: int) -> neurula.Table:
    rows = list(itertools.product([0, 1], repeat=bits))
    return neurula.Table(rows, [sum(row) % 2 for row in rows])


def holds_on_fresh_seeds(genome: neurula.Genome) -> bool:
    return bool(neurula.score(genome, seed=10**6, seeds=100, threads=1).passed.mean() >= 0.95)


def lives_to_solve(task: str | neurula.Table, seed: int) -> int:
    """The lives on fresh seeds are not counted."""
    search = neurula.Search(task, seed=seed)
    while search.lives < MOST_LIVES:
        genomes = search.ask(BATCH)
        scores = neurula.score(genomes, task, seeds=1, threads=1)
        search.tell(scores.errors[:, 0])
        if any(holds_on_fresh_seeds(genomes[index]) for index in scores.passed[:, 0].nonzero()[0]):
            break
    return search.lives


def time_calls(lives: int) -> None:
    """In processor time, over the first `lives` of each run on XOR, whether or not it is solved by then."""
    seconds = {"ask": 0.0, "score": 0.0, "tell": 0.0}
    for seed in range(RUNS):
        search = neurula.Search("xor", seed=seed)
        while search.lives < lives:
            start = time.process_time()
            genomes = search.ask(BATCH)
            asked = time.process_time()
            scores = neurula.score(genomes, "xor", seeds=1, threads=1)
            scored = time.process_time()
            search.tell(scores.errors[:, 0])
            seconds["tell"] += time.process_time() - scored
            seconds["ask"] += asked - start
            seconds["score"] += scored - asked
    each = ", ".join(f"{call} {1e6 * total / (RUNS * lives):.1f}" for call, total in seconds.items())
    share = (seconds["ask"] + seconds["tell"]) / seconds["score"]
    print(f"Over {lives:,} lives, microseconds for each: {each}. `ask` and `tell` add {share:.0%}.")


if __name__ == "__main__":
    tasks: dict[str, str | neurula.Table] = {"XOR": "xor", "Parity of 3 bits": parity(3)}
    for name, task in tasks.items():
        counts = [lives_to_solve(task, seed) for seed in range(RUNS)]
        print(f"{name}: a median of {statistics.median(counts):,} lives, and at most {max(counts):,}.")
    time_calls(64)
    time_calls(2048)
