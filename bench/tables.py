"""Truth tables that follow a short rule, and random ones, as the text of a CSV file."""

import random
from collections.abc import Callable

Bits = list[int]


def number(bits: Bits) -> int:
    return sum(bit << place for place, bit in enumerate(bits))


def bits_of(value: int, count: int) -> Bits:
    return [value >> place & 1 for place in range(count)]


# Each has its number of inputs, and a function from those to its outputs.
RULES: dict[str, tuple[int, Callable[[Bits], Bits]]] = {
    "5-bit parity": (5, lambda bits: [sum(bits) % 2]),
    "2-bit adder": (4, lambda bits: bits_of(number(bits[:2]) + number(bits[2:]), 3)),
    "2-bit multiplier": (4, lambda bits: bits_of(number(bits[:2]) * number(bits[2:]), 4)),
    "11-input multiplexer": (11, lambda bits: [bits[3 + number(bits[:3])]]),
    "4-bit comparator": (8, lambda bits: [int(number(bits[:4]) > number(bits[4:]))]),
    "9-bit mirror symmetry": (9, lambda bits: [int(bits == bits[::-1])]),
    "3 to 6 of 9 bits": (9, lambda bits: [int(3 <= sum(bits) <= 6)]),
}


def table_of(inputs: int, rule: Callable[[Bits], Bits]) -> str:
    rows = [bits + rule(bits) for bits in (bits_of(row, inputs) for row in range(2**inputs))]
    header = [f"spt{index}" for index in range(inputs)]
    header += [f"apt{index}" for index in range(len(rows[0]) - inputs)]
    return "\n".join([",".join(header), *(",".join(map(str, row)) for row in rows)])


def random_table(inputs: int, seed: int) -> str:
    outputs = random.Random(seed).randrange(1, 2**2**inputs - 1)
    return table_of(inputs, lambda bits: [outputs >> number(bits) & 1])
