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


def fixed_genome(rng: random.Random, sensors: int) -> str:
    """Grows a relay for each sensor and an output neuron with random genes, and then stops growing."""
    text = "C: NOC\nE: PRD[ip0]\nC: SUP[cpt]\nE: GRA[apt0]\n"
    for index in range(sensors):
        mother = "cpt" if index < 3 else f"acpt{index - 3}"
        text += f"C: SUP[{mother}] NNY[ip0]\nE: SPL[acpt{index}]\nC: SUP[cpt]\nE: GDR[acpt{index}]\n"
        text += f"C: SUP[acpt{index}]\nE: GDR[spt{index}] DFN[NT{index}]\n"
        text += f"C: SUP[acpt{index}] ADD[eNT]\nE: EXT\n"
    for _ in range(20):
        operations = rng.choices(["ANY", "NNY", "ADD", "SUB", "MUL", "NAND"], k=rng.randint(1, 3))
        atoms = " ".join(f"{op}[NT{rng.randrange(sensors)}]" for op in operations)
        text += f"C: SUP[cpt] {atoms}\nE: {rng.choice(['EXT', 'INH'])}\n"
    return text


def table(rng: random.Random, sensors: int) -> str:
    """A truth table with a row for each combination of the inputs, and random targets."""
    header = ",".join([*(f"spt{index}" for index in range(sensors)), "apt0"])
    rows = (",".join([*f"{row:0{sensors}b}", str(rng.randrange(2))]) for row in range(2**sensors))
    return "\n".join([header, *rows, ""])


def schedule(rng: random.Random, rows: int, shortest: int, longest: int) -> str:
    lines = (
        f"{rng.randint(shortest, longest)},{rng.randrange(2)},{rng.randrange(2)},{rng.randrange(2)}\n"
        for _ in range(rows)
    )
    return "steps,spt0,spt1,apt0\n60,0,0,\n" + "".join(lines)


def unsolvable(rng: random.Random) -> str:
    """A schedule whose targets follow no input, so that a search on it spends all of its budget."""
    return schedule(rng, 30, 4, 4)


def write_workloads(folder: Path, seed: int) -> dict[str, list[str]]:
    """The arguments of `score` for each workload."""
    rng = random.Random(seed)

    def write(name: str, text: str) -> str:
        (folder / name).write_text(text)
        return str(folder / name)

    short = ["--schedule", write("short.csv", schedule(rng, 8, 8, 8))]
    workloads = {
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
    fixed = [write(f"fixed{i}.genome", fixed_genome(rng, 11)) for i in range(24)]
    rows = write("rows.toml", 'task.data = "table.csv"')
    episodes = write("episodes.toml", 'task = { name = "cart-pole", episodes = 20000 }')
    return workloads | {
        "table": [*fixed, "--table", write("table.csv", table(rng, 11)), "--seeds", "3"],
        "rows": [*fixed, "--world", rows, "--seeds", "10"],
        "episodes": [str(ROOT / "stdlib-genomes/evolved/cart-pole.genome"), "--world", episodes],
    }
