"""A whole life, step by step."""

from typing import Any

import numpy as np

from .data import BLOCK, FREE, ONE, WALL, ZERO, Array, Genome, Schedule, State, World, entry_point, kernel
from .neurons import express, read_levels
from .tissue import add_cell, diffuse, divide
from .wiring import advance_cones


def allocate(world: World, genome: Genome) -> State:
    cells = len(world.mask) + 16
    sites = cells + 2 * world.stride + 2
    slots, cone_kinds = len(genome.codes), len(genome.cone_kinds)
    transmitters = slots - genome.first_transmitter
    sums = slots + 2 * transmitters + 2
    synapses = min(4 * cells * cells, 1 << 24)
    return State(
        fields=np.zeros((genome.first_internal + 1, sites), np.float32),
        present=np.zeros(sums, bool),
        occupant=np.zeros(sites, np.int32),
        site=np.zeros(cells, np.uint32),
        kind=np.zeros(cells, np.int32),
        transmitter=np.zeros(cells, np.uint32),
        next_transmitter=np.zeros(cells, np.uint32),
        activation=np.zeros(cells, np.float32),
        last_activation=np.zeros(cells, np.float32),
        boxed_in=np.zeros(cells, bool),
        first_synapse=np.zeros(cells, np.int32),
        synapse_count=np.zeros(cells, np.int32),
        level=np.zeros((slots, cells), np.float32),
        growing=np.zeros((cone_kinds, cells), np.uint8),
        gene_values=np.zeros((len(genome.genes), BLOCK), np.float32),
        sums=np.zeros((sums, BLOCK), np.float32),
        occurrences=np.zeros((cone_kinds, BLOCK), np.int32),
        picks=np.zeros(BLOCK, np.uint32),
        cones=np.zeros((cone_kinds * cells, 3), np.int32),
        source=np.empty(synapses, np.uint32),
        weight=np.empty((synapses, transmitters), np.float32),
    )


@kernel
def reset(world: World, genome: Genome, state: State) -> None:
    state.fields[:], state.gene_values[:], state.present[:], state.occupant[:] = ZERO, ZERO, False, WALL
    for i in range(len(world.mask)):
        state.occupant[world.stride + 1 + i] = FREE if world.mask[i] else WALL
    for cell in range(len(world.founder_sites)):
        add_cell(state, cell, world.founder_sites[cell], genome.founder_types[cell])


@kernel
def score_step(world: World, state: State, expected: Array) -> tuple[np.float32, bool]:
    """The step's reward, and whether any output is scored."""
    error = outputs = ZERO
    for i in range(world.actuators):
        first, output = state.first_synapse[world.sensors + i], ZERO
        for source in state.source[first : first + state.synapse_count[world.sensors + i]]:
            output += state.last_activation[source]
        if not np.isnan(expected[i]):
            error, outputs = error + abs(min(ONE, output) - expected[i]), outputs + ONE
    return (ONE - error / outputs, True) if outputs else (ZERO, False)


@kernel
def live(world: World, genome: Genome, state: State, schedule: Schedule, seed: int) -> tuple[Any, int, int]:
    """Returns the fitness, and the numbers of neurons and synapses."""
    reset(world, genome, state)
    cells = len(world.founder_sites)
    stem_cell = cells - 1
    cones = used = step = scored_steps = 0
    reward, total = ZERO, np.float64(0)
    for row in range(len(schedule.steps)):
        for _ in range(schedule.steps[row]):
            for i in range(world.sensors):
                state.activation[i] = schedule.inputs[row, i]
            if world.reward_sensor:
                state.activation[stem_cell - 1] = reward
            living = cells
            for i in range(living):
                state.last_activation[i] = state.activation[i]
                state.transmitter[i] = state.next_transmitter[i]
            reward, is_scored = score_step(world, state, schedule.expected[row])
            total, scored_steps = total + reward, scored_steps + is_scored

            for begin in range(stem_cell, living, BLOCK):
                end = min(begin + BLOCK, living)
                read_levels(world, genome, state, begin, end)
                cones = express(world, genome, state, begin, end, step, seed, cones)
                cells = divide(world, genome, state, begin, end, step, seed, cells)
            for i in range(living):
                place = np.uint32(state.kind[i]), state.site[i]
                state.fields[place] = min(ONE, state.fields[place] + world.emission)
            for slot in genome.diffused_fields:
                if state.present[slot]:
                    diffuse(world, state.fields[slot], state.fields[-1])
            cones, used = advance_cones(world, genome, state, cones, used)
            step += 1
    return total / max(scored_steps, 1), cells - stem_cell, state.synapse_count[:cells].sum()


@entry_point
def live_all(
    world: World, genome: Genome, state: State, schedule: Schedule, seeds: int
) -> list[tuple[float, int, int]]:
    return [live(world, genome, state, schedule, seed) for seed in range(seeds)]
