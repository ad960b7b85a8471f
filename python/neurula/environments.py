"""Tasks that are written in Python, with Gymnasium's `reset` and `step`."""

import functools
import math
import multiprocessing
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol, runtime_checkable

import numpy as np

from . import _core, _gymnasium, _spaces
from ._arguments import seed_of, whole
from ._processes import EpisodePool
from .tasks import MOST_PORTS, MOST_STEPS, Task

USUAL_WARMUP = 60
EPISODES_IN_SEARCH = 4


@runtime_checkable
class Playable(Protocol):
    """The part of an `Organism` that an episode needs."""

    def _for_episode(self) -> tuple[_core.Life, bool]: ...


class GymnasiumLike(Protocol):
    """The part of `gymnasium.Env` that a task needs."""

    def reset(self, *, seed: int | None = None) -> tuple[Any, Any]: ...
    def step(self, action: Any, /) -> tuple[Any, Any, bool, bool, Any]: ...


def _default_worst(goal: float | None) -> float:
    return 0.0 if goal is None or goal > 0 else min(2 * goal, goal - 1)


class Environment(Task):
    """A task in which an organism acts in episodes of `env`.

    A genome solves it if the mean return of fresh episodes reaches `goal`, which is the environment's
    `reward_threshold` by default. Fitness is 1 from `goal` on, and below that falls in a straight line,
    through 0 at `worst`. That is 0 by default, or twice a goal that is negative. With no goal, fitness is the
    return itself, and a search goes on until its budget ends or it stalls.

    With `episodes`, the organism grows once, with all inputs 0, and a copy of that adult plays each of them.
    Without, a life is one episode, and the organism first grows for `warmup` steps on its first observation.
    A new search takes 4 episodes unless one of the two is given.

    The organism takes `hold` steps for each of at most `max_steps` actions. An environment without spaces
    gives observations from 0 to 1, and needs `actuators`; its action is then the array of outputs.

    If `parallel`, adults play in other processes, each of which has a copy of `env`. That is the default only
    for Gymnasium's own environments, in wrappers that keep no state. Ask for it where an episode depends on
    nothing but its seed, and `env` records nothing and holds no connection or device.
    """

    _fits_in_file = False

    def __init__(
        self,
        env: GymnasiumLike,
        *,
        goal: float | None = None,
        worst: float | None = None,
        actuators: int | None = None,
        episodes: int | None = None,
        warmup: int | None = None,
        hold: int = 3,
        max_steps: int = 100_000,
        parallel: bool | None = None,
    ) -> None:
        if hasattr(env, "single_action_space"):
            raise _core.Error("this is a vector of environments: give a single one, as `gymnasium.make` does")
        if episodes is not None and warmup is not None:
            raise _core.Error(
                "`warmup` is for a life of one episode: with `episodes`, give `World(adult_at=...)`"
            )
        spec = getattr(env, "spec", None)
        goal = getattr(spec, "reward_threshold", None) if goal is None else goal
        self.env = env
        self.goal = None if goal is None else float(goal)
        self.worst = _default_worst(self.goal) if worst is None else float(worst)
        if self.goal is not None and not 0 < self.goal - self.worst < math.inf:
            raise _core.Error(
                f"`worst` is {self.worst}: give a poor episode's return, below the goal of {goal}"
            )
        self.episodes = None if episodes is None else whole("episodes", episodes, 1, 1_000_000)
        self.parallel = _gymnasium.is_safe_to_copy(env) if parallel is None else bool(parallel)
        self._warmup = USUAL_WARMUP if warmup is None else whole("warmup", warmup, 1, 1_000_000)
        hold = whole("hold", hold, 1, 1000)
        max_steps = whole("max_steps", max_steps, 1, (MOST_STEPS - self._warmup - 1) // hold)
        # A life has a limit on its steps, so very long episodes come one to a life.
        takes_trials = warmup is None and EPISODES_IN_SEARCH * max_steps * hold < MOST_STEPS // 2
        self._episodes_in_search = EPISODES_IN_SEARCH if takes_trials else 0

        name = getattr(spec, "id", type(env).__name__)
        steps = f"{self._warmup} + {max_steps} x {hold} steps"
        self._name = f"{name}, from {self.worst} to {self.goal}, with {steps}"
        self._arguments = _gymnasium.arguments_of(spec)
        self._options = {
            "actuators": actuators,
            "warmup": warmup,
            "hold": hold,
            "max_steps": max_steps,
            "parallel": parallel,
        }
        self._player = _core.EpisodePlayer(
            env, _observations_of(env), _actions_of(env, actuators), hold, max_steps
        )
        self._pool = EpisodePool(self._player)

    def play(self, organism: Playable, seed: int = 0) -> float:
        """Take an organism through the episode of this `seed`, as a search does, and return the total reward.

        Where its world has episodes, it grows with all inputs 0 until it is an adult, and a copy of it plays.
        Otherwise it should be newborn, and lives the episode itself.
        """
        if not isinstance(organism, Playable):
            raise TypeError(f"`organism` must be an Organism, not {type(organism).__name__}")
        life, is_grown = organism._for_episode()
        return self._player.play_life(life, seed_of(seed), 0 if is_grown else self._warmup)

    @contextmanager
    def _on_cores(self, most: int) -> Iterator[int]:
        """Have adults play on up to so many cores, or on all for 0. Yields how many threads should live."""
        count = most or len(os.sched_getaffinity(0))
        # A worker of a pool has its share of the cores already, and may not start processes.
        if not self.parallel or count == 1 or multiprocessing.current_process().daemon:
            yield 1
            return
        with self._pool.running(count):
            yield count

    def _source(self) -> _core.Task:
        timing = self._warmup, self._episodes_in_search
        return self._player.task(self._pool, self._name, self._arguments, self.worst, self.goal, *timing)

    def _world_keys(self) -> dict[str, Any]:
        return {"task.episodes": self.episodes}

    def __reduce__(self) -> tuple[Any, ...]:
        options = {"goal": self.goal, "worst": self.worst, "episodes": self.episodes, **self._options}
        return functools.partial(type(self), **options), (self.env,)


def _observations_of(env: GymnasiumLike) -> _core.Space:
    if (space := getattr(env, "observation_space", None)) is None:
        observations = _spaces.levels(np.size(env.reset(seed=0)[0]))
    else:
        observations = _spaces.sensors_for(space)
    whole("sensors", observations.sensors(), 1, MOST_PORTS)
    return observations


def _actions_of(env: GymnasiumLike, actuators: int | None) -> _core.Space:
    if actuators is not None:
        return _spaces.levels(whole("actuators", actuators, 1, MOST_PORTS))
    if (space := getattr(env, "action_space", None)) is None:
        raise _core.Error("the environment has no `action_space`: give `Environment(env, actuators=...)`")
    actions = _spaces.actuators_for(space)
    whole("actuators", actions.actuators(), 1, MOST_PORTS)
    return actions
