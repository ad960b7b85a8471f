"""Times the ways to step Gymnasium's environments. It needs Gymnasium, and takes their ids as arguments."""

import os
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import neurula
import numpy as np

CORES = len(os.sched_getaffinity(0))
COPIES = 8
EPISODE_LENGTH = 200
WIRE = neurula.parse("NOC -> GDR[spt0] GRA[apt0]\nADD[eNT] -> EXT")


class Counting:
    """Counts the steps of the environment that it wraps."""

    def __init__(self, env: Any) -> None:
        self.env, self.steps = env, 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self.env, name)

    def reset(self, *, seed: int | None = None) -> Any:
        return self.env.reset(seed=seed)

    def step(self, action: Any) -> Any:
        self.steps += 1
        return self.env.step(action)


def microseconds(steps: int, action: Callable[[], object]) -> float:
    """The time for each step, in the best of three rounds."""

    def seconds() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return 1e6 * min(seconds() for _ in range(3)) / steps


def vector(name: str, mode: str) -> float:
    """Gymnasium's vector of copies, with one action throughout and no organism."""
    envs = gymnasium.make_vec(name, COPIES, vectorization_mode=mode, max_episode_steps=EPISODE_LENGTH)
    envs.reset(seed=0)
    actions = np.zeros_like(envs.action_space.sample())
    result = microseconds(500 * COPIES, lambda: all(envs.step(actions) for _ in range(500)))
    envs.close()
    return result


def scored(name: str) -> list[float]:
    """`neurula.score` in one process, and in one for each core, with the time to start them."""
    env = gymnasium.make(name, max_episode_steps=EPISODE_LENGTH)
    counting = Counting(env)
    lives = 0
    while counting.steps < 10_000 * CORES:
        neurula.score(WIRE, neurula.Environment(counting, episodes=4), seed=lives, seeds=10)
        lives += 10
    task = neurula.Environment(env, episodes=4, parallel=True)
    return [
        microseconds(counting.steps, lambda: neurula.score(WIRE, task, seeds=lives, threads=1)),
        microseconds(counting.steps, lambda: neurula.score(WIRE, task, seeds=lives)),
    ]


if __name__ == "__main__":
    print(f"| µs for a step | `SyncVectorEnv` | `AsyncVectorEnv` | one process | {CORES} processes |")
    print("|---|---|---|---|---|")
    for name in sys.argv[1:] or ["CartPole-v1", "Acrobot-v1"]:
        times = [vector(name, "sync"), vector(name, "async"), *scored(name)]
        print(f"| {name} |", " | ".join(f"{each:.0f}" for each in times), "|", flush=True)
