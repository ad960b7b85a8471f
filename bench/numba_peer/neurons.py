"""What the neurons from `begin` to `end` do in a step: they read their levels, and express their genes."""

import numpy as np

from . import data
from .data import ONE, ZERO, Genome, State, World, kernel
from .rules import flush
from .wiring import start_cones


@kernel
def read_levels(world: World, genome: Genome, state: State, begin: int, end: int) -> None:
    """Takes the fields at the neurons' sites, and the transmitters from their synapses."""
    sites, received = state.site[begin:end], state.level[genome.first_transmitter :]
    for slot in genome.sensed_fields:
        field, levels = state.fields[slot], state.level[slot, begin:end]
        for i in range(end - begin):
            levels[i] = field[sites[i]]
    for transmitter in range(len(received)):
        received[transmitter, begin:end] = 0
    for cell in range(np.uint64(begin), np.uint64(end)):
        first = state.first_synapse[cell]
        for synapse in range(np.uint64(first), np.uint64(first + state.synapse_count[cell])):
            source = state.source[synapse]
            sent = state.transmitter[source]
            received[sent, cell] += state.weight[synapse, sent] * state.last_activation[source]
    for transmitter in range(len(received)):
        levels = received[transmitter, begin:end]
        for i in range(end - begin):
            levels[i] = flush(min(ONE, levels[i]), world)


@kernel
def evaluate_condition(world: World, genome: Genome, state: State, gene: int, begin: int, end: int) -> bool:
    """Fills the gene's row of `gene_values`, and returns whether any of the neurons expresses it."""
    count, v, kinds = end - begin, state.gene_values[gene], state.kind[begin:end]
    v[:count] = np.float32(genome.genes[gene, 2])
    for atom in range(genome.genes[gene, 0], genome.genes[gene + 1, 0]):
        op, slot = genome.atoms[atom, 0], genome.atoms[atom, 1]
        x = state.level[slot, begin:end]
        if op <= data.NSUP:
            for i in range(count):
                v[i] *= np.float32((kinds[i] == slot) == (op == data.SUP))
        elif op <= data.NNY:
            for i in range(count):
                v[i] *= np.float32((x[i] != ZERO) == (op == data.ANY))
        elif op <= data.ADD:
            for i in range(count):
                v[i] = min(ONE, v[i] + x[i]) if op == data.ADD else max(ZERO, v[i] - x[i])
        elif op == data.MUL:
            for i in range(count):
                v[i] *= x[i]
        elif op <= data.NAND:
            for i in range(count):
                v[i] = min(v[i], x[i]) if op == data.AND else ONE - min(v[i], x[i])
        else:
            for i in range(count):
                v[i] = max(v[i], x[i]) if op == data.OR else ONE - max(v[i], x[i])
    is_expressed = False
    for i in range(count):
        v[i] = flush(v[i], world)
        is_expressed |= v[i] > ZERO
    return is_expressed


@kernel
def express(
    world: World, genome: Genome, state: State, begin: int, end: int, step: int, seed: int, cones: int
) -> int:
    """Carries out every command but SPL, and returns the number of cones."""
    count, learns = end - begin, False
    for kind in range(len(state.occurrences)):
        state.occurrences[kind, :count] = 0
    for gene in range(len(genome.genes) - 1):
        values = state.gene_values[gene]
        if not state.present[genome.genes[gene, 3]]:
            continue
        if not evaluate_condition(world, genome, state, gene, begin, end):
            continue
        for command in range(genome.genes[gene, 1], genome.genes[gene + 1, 1]):
            op, row = genome.commands[command, 0], genome.commands[command, 1]
            if op == data.GDR or op == data.GRA:
                cones = start_cones(genome, state, row, values, begin, end, step, seed, cones)
            elif op == data.DFN:
                sent = state.next_transmitter[begin:end]
                for i in range(count):
                    sent[i] = np.uint32(row) if values[i] > ZERO else sent[i]
            else:
                sums, state.present[row], learns = state.sums[row], True, learns or op >= data.MOD_UP
                for i in range(count):
                    sums[i] += values[i]
    # Each of these clears the sums that it uses.
    update_proteins(world, genome, state, begin, end)
    update_activations(world, state, begin, end)
    if learns:
        update_weights(world, genome, state, begin, end)
    return cones


@kernel
def update_proteins(world: World, genome: Genome, state: State, begin: int, end: int) -> None:
    sites, kept = state.site[begin:end], ONE - world.protein_decay
    for slot in range(genome.first_external, genome.first_transmitter):
        if not state.present[slot]:
            continue
        made = state.sums[slot]
        if slot >= genome.first_internal:
            levels = state.level[slot, begin:end]
            for i in range(end - begin):
                levels[i], made[i] = flush(min(ONE, levels[i] * kept + made[i]), world), ZERO
        else:
            field = state.fields[slot]
            for i in range(end - begin):
                field[sites[i]], made[i] = min(ONE, field[sites[i]] + made[i]), ZERO


@kernel
def update_activations(world: World, state: State, begin: int, end: int) -> None:
    activation, excitation, inhibition = state.activation[begin:end], state.sums[-2], state.sums[-1]
    for i in range(end - begin):
        holds = (world.decay_only_when_idle > ZERO) & (excitation[i] + inhibition[i] > ZERO)
        kept = activation[i] if holds else activation[i] * (ONE - world.activation_decay)
        activation[i] = flush(min(ONE, kept + (excitation[i] - inhibition[i])), world)
        excitation[i] = inhibition[i] = ZERO


@kernel
def update_weights(world: World, genome: Genome, state: State, begin: int, end: int) -> None:
    transmitters = len(genome.codes) - genome.first_transmitter
    rates = state.sums[genome.first_transmitter : -2]
    up, down, relax = rates, rates[transmitters:], rates[2 * transmitters :]
    for i in range(end - begin):
        start = state.first_synapse[begin + i]
        first, last = np.uint64(start), np.uint64(start + state.synapse_count[begin + i])
        for synapse in range(first, last):
            source = state.source[synapse]
            sent = state.transmitter[source]
            weight = state.weight[synapse, sent]
            change = (weight * state.last_activation[source]) * (up[sent, i] - down[sent, i])
            state.weight[synapse, sent] = flush(min(world.max_weight, weight + change), world)
        for each in range(transmitters if last > first else 0):
            for synapse in range(first, last if relax[each, i] > ZERO else first):
                weight = state.weight[synapse, each]
                change = (weight * world.relaxation) * relax[each, i]
                relaxed = max(ONE, weight - change) if weight > ONE else min(ONE, weight + change)
                state.weight[synapse, each] = relaxed
    for row in range(len(rates)):
        rates[row, : end - begin] = 0
