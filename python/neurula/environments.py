"""Tasks that are written in Python, with Gymnasium's `reset` and `step`."""

import functools
import json
import math
import threading
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import seed_of, whole
from ._spaces import Port, actuators_for, sensors_for
from .tasks import MOST_PORTS, MOST_STEPS, Task


@runtime_checkable
class Steppable(Protocol):
    """The part of an `Organism` that an episode needs."""

    def run(self, inputs: ArrayLike, rewards: ArrayLike = 0.0) -> NDArray[np.float32]: ...


class GymnasiumLike(Protocol):
    """The part of `gymnasium.Env` that a task needs."""

    def reset(self, *, seed: int | None = None) -> tuple[Any, Any]: ...
    def step(self, action: Any, /) -> tuple[Any, Any, bool, bool, Any]: ...


def _default_worst(goal: float | None) -> float:
    return 0.0 if goal is None or goal > 0 else min(2 * goal, goal - 1)


def _arguments_of(spec: Any) -> str:
    """What `gymnasium.make` was given besides the id, as far as that can change an episode."""
    arguments = {**getattr(spec, "kwargs", {}), "max_episode_steps": getattr(spec, "max_episode_steps", None)}
    arguments.pop("render_mode", None)
    return json.dumps(arguments, sort_keys=True, default=_plain)


def _plain(value: Any) -> Any:
    """An array's values, and of any other object only what is the same in every process."""
    return (
        value.tolist()
        if hasattr(value, "tolist")
        else getattr(value, "__qualname__", type(value).__qualname__)
    )


class Environment(Task):
    """A task in which a life is one episode of `env`.

    A genome solves it if the mean return of fresh episodes reaches `goal`, which is the environment's
    `reward_threshold` by default. Fitness is 1 from `goal` on, and below that falls in a straight line,
    through 0 at `worst`. That is 0 by default, or twice a goal that is negative. With no goal, fitness is the
    return itself, and a search goes on until its budget ends or it stalls.

    The organism grows for `warmup` steps on the first observation. Then it takes `hold` steps for each of
    at most `max_steps` actions. An environment without spaces gives observations from 0 to 1, and needs
    `actuators`; its action is then the array of outputs.
    """

    def __init__(
        self,
        env: GymnasiumLike,
        *,
        goal: float | None = None,
        worst: float | None = None,
        actuators: int | None = None,
        warmup: int = 60,
        hold: int = 3,
        max_steps: int = 100_000,
    ) -> None:
        spec = getattr(env, "spec", None)
        goal = getattr(spec, "reward_threshold", None) if goal is None else goal
        self.env = env
        self.goal = None if goal is None else float(goal)
        self.worst = _default_worst(self.goal) if worst is None else float(worst)
        if self.goal is not None and not 0 < self.goal - self.worst < math.inf:
            raise _core.Error(
                f"`worst` is {self.worst}: give a poor episode's return, below the goal of {goal}"
            )
        self._warmup = whole("warmup", warmup, 1, 1_000_000)
        self._hold = whole("hold", hold, 1, 1000)
        self._max_steps = whole("max_steps", max_steps, 1, (MOST_STEPS - warmup - 1) // hold)
        self._name = getattr(spec, "id", type(env).__name__)
        self._arguments = _arguments_of(spec)
        self._lock = threading.Lock()

        if (space := getattr(env, "observation_space", None)) is not None:
            self._sensors = sensors_for(space)
        else:
            self._sensors = Port(np.size(env.reset(seed=0)[0]), np.ravel)
        if actuators is not None:
            self._actuators = Port(actuators, np.asarray)
        elif (space := getattr(env, "action_space", None)) is not None:
            self._actuators = actuators_for(space)
        else:
            raise _core.Error("the environment has no `action_space`: give `Environment(env, actuators=...)`")
        whole("sensors", self._sensors.count, 1, MOST_PORTS)
        whole("actuators", self._actuators.count, 1, MOST_PORTS)

    def play(self, organism: Steppable, seed: int = 0) -> float:
        """Take a newborn organism through an episode, as a search does, and return the total reward."""

        def hold(inputs: Any, reward: float, steps: int) -> Any:
            rewards = np.zeros(steps)
            rewards[0] = min(reward, 1) if reward > 0 else 0
            return organism.run(np.tile(np.clip(inputs, 0, 1), (steps, 1)), rewards)[-1]

        if not isinstance(organism, Steppable):
            raise TypeError(f"`organism` must be an Organism, not {type(organism).__name__}")
        return self._episode(hold, seed_of(seed))

    def _episode(self, hold: "_core.Hold", seed: int) -> float:
        sense, act = self._sensors.convert, self._actuators.convert
        total = reward = 0.0
        with self._lock:
            observation, _ = self.env.reset(seed=seed % 2**32)
            hold(sense(observation), 0, self._warmup)
            for _ in range(self._max_steps):
                if (outputs := hold(sense(observation), reward, self._hold)) is None:
                    break
                observation, earned, terminated, truncated, _ = self.env.step(act(outputs))
                reward = float(earned)
                total += reward
                if terminated or truncated:
                    break
        if not math.isfinite(total):
            raise _core.Error("the environment gave a reward that is not a number, or is infinite")
        return total

    def _judge(self, hold: "_core.Hold", seed: int) -> tuple[float, float]:
        """An episode's fitness and its return."""
        total = self._episode(hold, seed)
        if self.goal is None:
            return total, total
        return min((total - self.worst) / (self.goal - self.worst), 1), total

    def _source(self) -> _core.Task:
        steps = f"{self._warmup} + {self._max_steps} x {self._hold} steps"
        name = f"{self._name}, from {self.worst} to {self.goal}, with {steps}"
        length = self._warmup + self._max_steps * self._hold + 1
        ports = self._sensors.count, self._actuators.count
        return _core.Task.from_episode(name, self._arguments, *ports, length, self.goal, self._judge)

    def __reduce__(self) -> tuple[Any, ...]:
        is_plain = self._actuators.convert is np.asarray
        options = {
            "goal": self.goal,
            "worst": self.worst,
            "actuators": self._actuators.count if is_plain else None,
        }
        timing = {"warmup": self._warmup, "hold": self._hold, "max_steps": self._max_steps}
        return functools.partial(type(self), **options, **timing), (self.env,)
