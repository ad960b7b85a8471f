"""From a genome's text to its tables."""

import re
from collections.abc import Sequence

import numpy as np

from . import data
from .data import Array, Genome

KINDS = ["cpt", "acpt", "spt", "apt", "rpt", "ep", "ip", "NT"]

Item = tuple[int, int]  # An operation, and its substrate's code.


def code_of(substrate: str) -> int:
    """`kind << 16 | index`. `eNT` is the first transmitter, and also stands for no substrate."""
    if substrate in ("eNT", ""):
        return KINDS.index("NT") << 16
    kind = substrate.rstrip("0123456789")
    return KINDS.index(kind) << 16 | int(substrate[len(kind) :] or 0) + (kind == "NT")


def read_items(text: str, operations: list[str]) -> list[Item]:
    words = re.findall(r"([A-Z]{2,4}[+-]?)(?:\[(\w+)\])?", text)
    return [(operations.index(op), code_of(substrate)) for op, substrate in words if op not in ("NOC", "NOP")]


def table(rows: Sequence[tuple[int, ...]], columns: int) -> Array:
    return np.array(rows, np.int32).reshape(-1, columns)


def read_genome(text: str, founders: list[str]) -> Genome:
    halves = [gene.split("E:") for gene in re.sub("#.*", "", text).split("C:")[1:]]
    parsed = [(read_items(left, data.ATOMS), read_items(right, data.COMMANDS)) for left, right in halves]
    named = {code for condition, expression in parsed for _, code in condition + expression}
    codes = sorted({code_of("eNT"), *map(code_of, founders), *named})
    slot = codes.index
    first_external, first_internal, first_transmitter = (
        sum(code >> 16 < KINDS.index(kind) for code in codes) for kind in ("ep", "ip", "NT")
    )
    transmitters = len(codes) - first_transmitter
    cones = sorted(
        {item for _, expression in parsed for item in expression if item[0] in (data.GDR, data.GRA)}
    )
    row_after_slot = {
        data.PRD: 0,
        data.MOD_UP: 0,
        data.MOD_DOWN: transmitters,
        data.RLX: 2 * transmitters,
        data.EXT: 3 * transmitters,
        data.INH: 3 * transmitters + 1,
        data.DFN: -first_transmitter,
    }

    genes: list[tuple[int, int, int, int]] = []
    atoms: list[Item] = []
    commands: list[Item] = []
    splits: list[Item] = []
    for gene, (condition, expression) in enumerate(parsed):
        start = next((op not in (data.ADD, data.OR, data.NOR) for op, _ in condition if op > data.NSUP), True)
        needed_type = next((slot(code) for op, code in condition if op == data.SUP), 0)
        genes.append((len(atoms), len(commands), start, needed_type))
        gates_last = sorted(condition, key=lambda atom: atom[0] <= data.NNY)
        atoms += [(op, slot(code)) for op, code in gates_last]
        for op, code in expression:
            if op == data.SPL:
                splits.append((slot(code), gene))
            elif op in row_after_slot:
                commands.append((op, slot(code) + row_after_slot[op]))
            else:
                commands.append((op, cones.index((op, code))))

    sensed = {read for op, read in atoms if op > data.NSUP and read < first_internal}
    return Genome(
        codes=np.array(codes, np.int32),
        first_external=first_external,
        first_internal=first_internal,
        first_transmitter=first_transmitter,
        genes=table([*genes, (len(atoms), len(commands), 0, 0)], 4),
        atoms=table(atoms, 2),
        commands=table(commands, 2),
        splits=table(sorted(splits), 2),
        cone_kinds=table([(op, slot(code), op << 24 | code) for op, code in cones], 3),
        founder_types=np.array([slot(code_of(name)) for name in founders], np.int32),
        sensed_fields=np.fromiter(sensed, np.int32),
        diffused_fields=np.fromiter(sensed | {slot(code) for _, code in cones}, np.int32),
    )
