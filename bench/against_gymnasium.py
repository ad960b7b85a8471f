"""Compares the built-in control tasks with Gymnasium's own, an action at a time from the same states.

Run it with a Python that has `gymnasium` and `neurula`, and give it the path of the `control_steps` program.
"""

import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from neurula._spaces import actuators_for, sensors_for
from numpy.typing import NDArray

ACTIONS = 50_000
# Each task's id, and the sensor that gives the velocity along which a push adds energy.
TASKS = {"acrobot": ("Acrobot-v1", 5), "mountain-car": ("MountainCar-v0", 1), "pendulum": ("Pendulum-v1", 2)}

Numbers = NDArray[np.float64]


def transitions(env: Any, velocity: int) -> Iterator[tuple[Numbers, Numbers]]:
    """Gymnasium's steps, as what `control_steps` reads and what it should print.

    Every other episode mostly pumps energy in, so that the goals, the walls and the top speeds are reached.
    """
    sensors, actuators = sensors_for(env.observation_space), actuators_for(env.action_space)
    count = actuators.actuators()
    random = np.random.default_rng(0)
    episode = 0
    observation, _ = env.reset(seed=episode)
    for _ in range(ACTIONS):
        outputs = random.choice([0, 1, *random.random(4)], count).astype(np.float32)
        if episode % 2 == 1 and random.random() < 0.9:
            ramp = np.linspace(1, 0, count, dtype=np.float32)
            outputs = ramp if (observation[velocity] < 0) == (count > 1) else 1 - ramp
        # An acrobot starts with floats, with which NumPy would take its first step in part.
        state = env.unwrapped.state = np.array(env.unwrapped.state, dtype=np.float64)
        observation, reward, terminated, truncated, _ = env.step(actuators.act(outputs))
        levels = sensors.sense(observation)
        yield np.hstack([state, outputs]), np.hstack([env.unwrapped.state, levels, reward, terminated])
        if truncated:
            episode += 1
            observation, _ = env.reset(seed=episode)


def main(program: str) -> None:
    print("| Task | Actions | Terminal | State | Sensors | Reward | Other verdicts |\n" + "|---" * 7 + "|")
    for name, (gymnasium_id, velocity) in TASKS.items():
        env = gymnasium.make(gymnasium_id)
        given, expected = (
            np.array(part, np.float64) for part in zip(*transitions(env, velocity), strict=True)
        )
        lines = "\n".join(" ".join(map(str, row)) for row in given.tolist())
        printed = subprocess.run([program, name], input=lines, capture_output=True, text=True, check=True)
        differences = np.abs(np.loadtxt(printed.stdout.splitlines()) - expected)
        variables = len(env.unwrapped.state)
        parts = differences[:, :variables], differences[:, variables:-2], differences[:, -2]
        largest = " | ".join(f"{part.max():.1e}" for part in parts)
        terminal, other = expected[:, -1].sum(), differences[:, -1].sum()
        print(f"| `{name}` | {len(given):,} | {terminal:,.0f} | {largest} | {other:.0f} |")


if __name__ == "__main__":
    main(sys.argv[1])
