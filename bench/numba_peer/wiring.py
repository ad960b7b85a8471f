"""Growth cones, and the synapses that they make."""

import numpy as np

from .data import GDR, ONE, ZERO, Array, Genome, State, World, kernel
from .rules import draw, neighbours


@kernel
def start_cones(
    genome: Genome,
    state: State,
    kind: int,
    values: Array,
    begin: int,
    end: int,
    step: int,
    seed: int,
    cones: int,
) -> int:
    """Carries out one GDR or GRA, with draws only where no such cone is out. Returns the number of cones."""
    occurrences, growing, picks = state.occurrences[kind], state.growing[kind, begin:end], state.picks
    command, picked = genome.cone_kinds[kind, 2], 0
    for i in range(end - begin):
        picks[np.uint64(picked)] = i
        picked += (values[i] > ZERO) & (growing[i] == 0)
    for i in picks[:picked]:
        if values[i] == ONE or draw(step, begin + i, command, occurrences[i], seed)[0] < values[i]:
            growing[i] = 1
            state.cones[cones] = np.int32(begin + i), np.int32(kind), np.int32(state.site[begin + i])
            cones += 1
    for i in range(end - begin):
        occurrences[i] += values[i] > ZERO
    return cones


@kernel
def connect(world: World, state: State, source: int, target: int, used: int) -> int:
    """Adds a synapse where the model allows it, and returns how much of the pool is used."""
    actuators = range(world.sensors, world.sensors + world.actuators)
    if source in actuators or (target < len(world.founder_sites) - 1 and target not in actuators):
        return used
    start, count, place = state.first_synapse[target], state.synapse_count[target], 0
    for other in state.source[start : start + count]:
        place += other < source
    if place < count and state.source[start + place] == source:
        return used

    # A run is full where its length is a power of two, and then moves to a place of twice the size.
    new, used = (start, used) if count & (count - 1) else (used, used + max(1, 2 * count))
    if used > len(state.source):
        raise MemoryError("the synapse pool is full")
    for k in range(count - 1, -1, -1):
        state.source[new + k + (k >= place)] = state.source[start + k]
        for transmitter in range(state.weight.shape[1]):
            state.weight[new + k + (k >= place), transmitter] = state.weight[start + k, transmitter]
    state.first_synapse[target], state.synapse_count[target] = new, count + 1
    state.source[new + place], state.weight[new + place] = source, ONE
    return used


@kernel
def advance_cones(world: World, genome: Genome, state: State, cones: int, used: int) -> tuple[int, int]:
    """Returns the number of cones that go on, and how much of the pool of synapses is used."""
    kept = 0
    for cone in range(cones):
        owner, kind, here = state.cones[cone, 0], state.cones[cone, 1], state.cones[cone, 2]
        field = state.fields[genome.cone_kinds[kind, 1]]
        best, top = here, field[here]
        for site in neighbours(here, world):
            best, top = site if field[np.uint64(site)] > top else best, max(top, field[np.uint64(site)])
        if best != here:
            state.cones[kept] = owner, kind, np.int32(best)
            kept += 1
            continue
        state.growing[kind, owner], met = 0, state.occupant[here]
        if met >= 0 and met != owner:
            source, target = (met, owner) if genome.cone_kinds[kind, 0] == GDR else (owner, met)
            used = connect(world, state, source, target, used)
    return kept, used
