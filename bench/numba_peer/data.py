"""The arrays that a life works on, and the constants that index them."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

ATOMS = ["SUP", "NSUP", "ANY", "NNY", "SUB", "ADD", "MUL", "AND", "NAND", "OR", "NOR"]
SUP, NSUP, ANY, NNY, SUB, ADD, MUL, AND, NAND, OR, NOR = range(len(ATOMS))
COMMANDS = ["PRD", "GDR", "GRA", "SPL", "EXT", "INH", "MOD+", "MOD-", "RLX", "DFN"]
PRD, GDR, GRA, SPL, EXT, INH, MOD_UP, MOD_DOWN, RLX, DFN = range(len(COMMANDS))

FREE, WALL = -1, -2  # What stands on a site that has no cell.
BLOCK = 256  # The neurons that evaluate a gene together.
ZERO, ONE = np.float32(0), np.float32(1)


def kernel(function: Function) -> Function:
    """Compiles a function into its callers. Python allocates every array, so no references are counted."""
    return cast(Function, njit(error_model="numpy", _nrt=False, forceinline=True)(function))


def entry_point(function: Function) -> Function:
    """Compiles a function that Python calls."""
    return cast(Function, njit(function))


class World(NamedTuple):
    """The tissue and its chemistry. Rows of sites are skewed, so that neighbours have constant offsets."""

    sensors: int
    actuators: int
    stride: int  # From a site to the one south-west of it.
    mask: Array  # 1 for each site of the tissue, and 0 for the walls between its rows.
    founder_sites: Array
    diffusion: np.float32
    field_decay: np.float32
    emission: np.float32
    protein_decay: np.float32
    activation_decay: np.float32
    relaxation: np.float32
    max_weight: np.float32
    threshold: np.float32
    decay_only_when_idle: np.float32
    reward_sensor: np.float32


class Schedule(NamedTuple):
    steps: Array
    inputs: Array
    expected: Array  # NaN where an output is not scored.


class Genome(NamedTuple):
    """A genome as tables. Each substrate has a slot, in the order: cell types, `ep`, `ip`, transmitters."""

    codes: Array  # Each slot's `kind << 16 | index`.
    first_external: int
    first_internal: int
    first_transmitter: int
    genes: Array  # Rows of (first atom, first command, starting value, needed type), and one to end the last.
    atoms: Array  # Rows of (operation, slot).
    commands: Array  # Rows of (operation, row): of `State.sums` or of `cone_kinds`, or DFN's transmitter.
    splits: Array  # Rows of (daughter's type, gene), sorted.
    cone_kinds: Array  # Rows of (GDR or GRA, slot, the command's word in a random counter).
    founder_types: Array
    sensed_fields: Array  # The slots that atoms read.
    diffused_fields: Array  # The slots that atoms or cones read.


class State(NamedTuple):
    """An organism, with the scratch space for a block of its neurons."""

    fields: Array  # By slot and site. The last is scratch space.
    present: Array  # By slot: whether there has been any of it.
    occupant: Array  # By site.
    # By cell.
    site: Array
    kind: Array
    transmitter: Array
    next_transmitter: Array
    activation: Array
    last_activation: Array
    boxed_in: Array
    first_synapse: Array
    synapse_count: Array
    level: Array  # By slot and cell.
    growing: Array  # By kind of cone and cell.
    # By neuron of the block.
    gene_values: Array
    sums: Array  # A row for each slot, then MOD- and RLX for each transmitter, then EXT and INH.
    occurrences: Array
    picks: Array
    cones: Array  # Rows of (owner, kind, site).
    # The pool of synapses, in which each cell has a run that is sorted by source.
    source: Array
    weight: Array
