"""Writes the benchmark's inputs. They are a pure function of the seed."""

import random
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

TYPES = ["cpt", "acpt0", "acpt1", "acpt2"]
FIELDS = [*TYPES, "spt0", "spt1", "apt0", "ep0", "ep1"]
TRANSMITTERS = ["eNT", "NT0", "NT1"]
LEVELS = [*FIELDS, *TRANSMITTERS, "ip0", "ip1", "ip2"]
ATOMS = {"SUP": TYPES, "NSUP": TYPES} | dict.fromkeys(
    ["ANY", "NNY", "ADD", "SUB", "MUL", "AND", "NAND", "OR", "NOR"], LEVELS
)
COMMANDS = dict.fromkeys(["MOD+", "MOD-", "RLX", "DFN"], TRANSMITTERS)
COMMANDS |= {"PRD": ["ep0", "ep1", "ip1", "ip2"], "GDR": FIELDS, "GRA": FIELDS, "EXT": [], "INH": []}


def random_genes(rng: random.Random, count: int) -> str:
    def items(operations: dict[str, list[str]]) -> str:
        chosen = rng.choices(list(operations), k=rng.randint(1, 3))
        return " ".join(f"{op}[{rng.choice(operations[op])}]" if operations[op] else op for op in chosen)

    return "".join(f"C: {items(ATOMS)}\nE: {items(COMMANDS)}\n" for _ in range(count))


def crowded_genome(rng: random.Random) -> str:
    return "C: SUB[acpt0]\nE: SPL[acpt0] SPL[acpt1] SPL[acpt2]\n" + random_genes(rng, 14)


def small_genome(rng: random.Random) -> str:
    text = "C: NOC\nE: PRD[ip0]\nC: SUP[cpt]\nE: GRA[apt0]\n"
    for index in range(1, rng.randint(2, len(TYPES))):
        cell, mother = TYPES[index], rng.choice(TYPES[:index])
        text += f"C: SUP[{mother}] NNY[ip0]\nE: SPL[{cell}]\nC: SUP[{cell}] ADD[eNT]\nE: EXT\n"
        text += (
            f"C: SUP[{cell}]\nE: GDR[spt{rng.randrange(2)}] GRA[{mother}] DFN[{rng.choice(TRANSMITTERS)}]\n"
        )
    return text + random_genes(rng, 6)


def schedule(rng: random.Random, rows: int, shortest: int, longest: int) -> str:
    lines = (
        f"{rng.randint(shortest, longest)},{rng.randrange(2)},{rng.randrange(2)},{rng.randrange(2)}\n"
        for _ in range(rows)
    )
    return "steps,spt0,spt1,apt0\n60,0,0,\n" + "".join(lines)


def write_workloads(folder: Path, seed: int) -> dict[str, list[str]]:
    """The arguments of `score` for each workload."""
    rng = random.Random(seed)

    def write(name: str, text: str) -> str:
        (folder / name).write_text(text)
        return str(folder / name)

    short = ["--schedule", write("short.csv", schedule(rng, 8, 8, 8))]
    return {
        "crowded": [
            *(write(f"crowded{i}.genome", crowded_genome(rng)) for i in range(100)),
            *short,
            "--seeds",
            "5",
        ],
        "small": [
            *(write(f"small{i}.genome", small_genome(rng)) for i in range(100)),
            *short,
            "--seeds",
            "50",
        ],
        "long": [
            str(ROOT / "stdlib-genomes/conditioning.genome"),
            "--schedule",
            write("long.csv", schedule(rng, 5000, 1, 400)),
        ],
        "large": [
            write("large.genome", crowded_genome(rng) + random_genes(rng, 10)),
            *("--schedule", write("large.csv", schedule(rng, 20, 20, 20))),
            *("--size", "256x256", "--set", "field_decay=0.1"),
        ],
    }
