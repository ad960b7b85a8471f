"""Evolves a thermostat, in an environment with Gymnasium's `reset` and `step`."""

import random
from typing import Any

import neurula


class Room:
    """It cools unless it is heated. Each minute at a pleasant temperature earns 1."""

    def reset(self, *, seed: int | None = None) -> tuple[list[float], dict[str, Any]]:
        self.random = random.Random(seed)
        self.warmth = self.random.uniform(0.4, 0.6)
        self.minutes = 0
        return [self.warmth], {}

    def step(self, heater: Any) -> tuple[list[float], float, bool, bool, dict[str, Any]]:
        self.warmth += 0.06 * heater[0] - self.random.uniform(0.01, 0.05)
        self.minutes += 1
        is_pleasant = 0.3 < self.warmth < 0.7
        return [self.warmth], float(is_pleasant), not is_pleasant, self.minutes == 100, {}


room = neurula.Environment(Room(), goal=100, actuators=1)
run = neurula.evolve(room, max_lives=20_000)
print(run, run.genome, sep="\n")
print("Pleasant minutes:", room.play(neurula.Organism(run.genome, seed=1), seed=1))
