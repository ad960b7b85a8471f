"""Births and diffusion."""

import numpy as np

from .data import FREE, ONE, SPL, ZERO, Array, Genome, State, World, kernel
from .rules import draw, flush, neighbours


@kernel
def add_cell(state: State, cell: int, site: int, kind: int) -> None:
    state.occupant[site], state.site[cell], state.kind[cell], state.present[kind] = cell, site, kind, True
    state.activation[cell] = state.next_transmitter[cell] = 0
    state.synapse_count[cell] = state.boxed_in[cell] = 0
    state.level[:, cell] = state.growing[:, cell] = 0


@kernel
def divide(
    world: World, genome: Genome, state: State, begin: int, end: int, step: int, seed: int, cells: int
) -> int:
    """Gives the block's neurons their daughters, in the model's order, and returns the number of cells."""
    for mother in range(np.uint64(begin), np.uint64(end)):
        previous, occurrence = -1, 0
        for split in range(0 if state.boxed_in[mother] else len(genome.splits)):
            kind, value = genome.splits[split, 0], state.gene_values[genome.splits[split, 1], mother - begin]
            if value == ZERO:
                continue
            previous, occurrence = kind, occurrence + 1 if kind == previous else 0
            chance, word = draw(step, mother, SPL << 24 | genome.codes[kind], occurrence, seed)
            if chance >= value:
                continue
            free = 0
            for site in neighbours(state.site[mother], world):
                state.picks[free] = site
                free += state.occupant[site] == FREE
            state.boxed_in[mother] = free == 0
            if free == 0:
                break
            add_cell(state, cells, state.picks[np.int64(word) * free >> 32], kind)
            cells += 1
    return cells


@kernel
def diffuse(world: World, field: Array, scratch: Array) -> None:
    kept, share = (ONE - world.diffusion) - world.field_decay, world.diffusion / np.float32(6)
    start = world.stride + 1
    north, row, south, inner = field, field[start - 1 :], field[2 * start - 1 :], field[start:]
    for i in range(len(world.mask)):
        around = (row[i] + row[i + 2]) + ((north[i] + north[i + 1]) + (south[i] + south[i + 1]))
        scratch[i] = flush(min(ONE, kept * row[i + 1] + share * around), world) * world.mask[i]
    for i in range(len(world.mask)):
        inner[i] = scratch[i]
