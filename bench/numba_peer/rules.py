"""The small rules that several phases of a step share."""

import numpy as np

from .data import ZERO, World, kernel


@kernel
def flush(level: np.float32, world: World) -> np.float32:
    return ZERO if level < world.threshold else level


@kernel
def neighbours(site: int, world: World) -> tuple[int, int, int, int, int, int]:
    """E, NE, NW, W, SW and SE."""
    stride = world.stride
    return site + 1, site - stride, site - stride - 1, site - 1, site + stride, site + stride + 1


@kernel
def draw(step: int, cell: int, command: int, occurrence: int, seed: int) -> tuple[np.float32, np.uint32]:
    """A number in [0, 1) and a random word, from one block of Philox4x32-10."""
    a, b, c, d = np.uint32(step), np.uint32(cell), np.uint32(command), np.uint32(occurrence)
    key0, key1 = np.uint32(seed), np.uint32(seed >> 32)
    for _ in range(10):
        p, q = np.uint64(a) * np.uint64(0xD2511F53), np.uint64(c) * np.uint64(0xCD9E8D57)
        a, b = np.uint32(np.uint32(q >> np.uint64(32)) ^ b ^ key0), np.uint32(q)
        c, d = np.uint32(np.uint32(p >> np.uint64(32)) ^ d ^ key1), np.uint32(p)
        key0, key1 = np.uint32(key0 + np.uint32(0x9E3779B9)), np.uint32(key1 + np.uint32(0xBB67AE85))
    return np.float32(np.int32(a >> np.uint32(8))) * np.float32(2.0**-24), b
