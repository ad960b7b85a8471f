"""From a schedule's text and the settings to their arrays."""

import math

import numpy as np

from .data import Schedule, World

DEFAULT_SETTINGS = {
    "diffusion": 0.4,
    "field_decay": 0,
    "emission": 0.1,
    "protein_decay": 0.5,
    "activation_decay": 1,
    "relaxation": 0.05,
    "max_weight": 100,
    "threshold": 1e-6,
    "decay_only_when_idle": 0,
    "reward_sensor": 0,
}


def read_schedule(text: str) -> Schedule:
    """The first column is `steps`, and the sensors and actuators are in order."""
    header, *rows = (line.split(",") for line in text.split())
    values = np.array([[cell or "nan" for cell in row] for row in rows], float)
    kinds = np.array([name[:3] for name in header])
    inputs, expected = (np.ascontiguousarray(values[:, kinds == kind], np.float32) for kind in ("spt", "apt"))
    return Schedule(values[:, 0].astype(np.int32), inputs, expected)


def make_world(size: str, assignments: list[str], schedule: Schedule) -> tuple[World, list[str]]:
    """Returns the world, and the types of its founders in the order of their ids."""
    settings = {name: np.float32(value) for name, value in DEFAULT_SETTINGS.items()}
    for name, value in (assignment.split("=") for assignment in assignments):
        settings[name] = np.float32({"true": "1", "false": "0"}.get(value, value))
    width, height = map(int, size.split("x"))
    sensors, actuators = schedule.inputs.shape[1], schedule.expected.shape[1]
    stride = width + 1

    def site(x: int, y: int) -> int:
        return x + y * stride + (y + 1) // 2

    founders = {
        f"{kind}{i}": site(x, (2 * i + 1) * height // (2 * count))
        for kind, x, count in (("spt", 0, sensors), ("apt", width - 1, actuators))
        for i in range(count)
    }
    if settings["reward_sensor"]:
        founders["rpt"] = site(width // 2, 0)
    founders["cpt"] = site(width // 2, height // 2)

    mask = np.zeros(16 * math.ceil(site(0, height) / 16), np.float32)
    for y in range(height):
        mask[site(0, y) : site(width, y)] = 1
    sites = np.array([stride + 1 + place for place in founders.values()], np.int32)
    return World(sensors, actuators, stride, mask, sites, **settings), list(founders)
