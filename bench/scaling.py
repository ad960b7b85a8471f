"""Times each interface on inputs of one, ten and a hundred times a size, as whole processes.

Run it with `./dev python`. It prints seconds and peak memory.
"""

import argparse
import contextlib
import math
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from workloads import ROOT, crowded_genome, random_genes, schedule, small_genome

NEURULA = str(ROOT / "build/bin/neurula")
CONDITIONING = str(ROOT / "stdlib-genomes/conditioning.genome")
HOST = """#include <stdlib.h>
#include "libdog.h"
int main(int argc, char** argv) {
  dog_organism* dog = dog_create(0, 0);
  for (long step = atol(argv[1]); step > 0; --step) {
    float inputs[2] = {step / 7 % 2, step / 11 % 2}, output;
    dog_step(dog, inputs, 0, &output);
  }
}
"""

Job = Callable[[int], list[str]]
rng = random.Random(77)


def write(name: str, text: str) -> str:
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def genes(count: int) -> str:
    return write("genes.genome", small_genome(rng) + random_genes(rng, count - 20))


def rows(count: int) -> list[str]:
    return [CONDITIONING, "--schedule", write("rows.csv", schedule(rng, count, 1, 1))]


def tissue(sites: int) -> list[str]:
    side = math.isqrt(sites)
    genome = write(
        "tissue.genome", "NOC -> SPL[acpt0] GDR[acpt0] PRD[ep0]\nADD[eNT] ADD[ep0] -> EXT MOD+[eNT]\n"
    )
    return [genome, "--size", f"{side}x{side}", "--set", "field_decay=0.1", "--steps", "600"]


def population(count: int) -> str:
    for index in range(count):
        write(f"many/{index}.genome", (crowded_genome if index % 4 == 0 else small_genome)(rng))
    return "many"


def saved(sites: int) -> list[str]:
    subprocess.run([NEURULA, "run", *tissue(sites), "--save", "saved.json"], capture_output=True, check=True)
    return [*tissue(sites)[:-1], "601", "--load", "saved.json"]


def expectation(seeds: int) -> list[str]:
    world = write("test.toml", f"task.name = 'xor'\n[[expect]]\nthat = 'fitness == 1'\nseeds = {seeds}")
    return [str(ROOT / "stdlib-genomes/xor.genome"), "--world", world]


def search(lives: int) -> list[str]:
    table = write("table.csv", "spt0,spt1,apt0\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n1,1,1\n")
    return ["--table", table, "--out", f"run{lives}", "--max-lives", str(lives)]


def library(steps: int) -> list[str]:
    subprocess.run([NEURULA, "build", CONDITIONING, "--emit", "lib", "-o", "libdog.so"], check=True)
    subprocess.run(["cc", "-O2", write("host.c", HOST), "./libdog.so", "-o", "host"], check=True)
    return ["./host", str(steps)]


def editor(count: int) -> list[str]:
    script = f"""from lsp_client import Client
client = Client({NEURULA!r})
client.initialize()
client.open("untitled:a", open({genes(count)!r}).read())
for feature in ["semanticTokens/full", "documentSymbol", "formatting"]:
    client.request("textDocument/" + feature, textDocument={{"uri": "untitled:a"}})
client.close()"""
    return [sys.executable, "-B", "-c", f"import sys; sys.path.append({str(ROOT / 'bench')!r})\n{script}"]


def python(code: str) -> list[str]:
    return [
        sys.executable,
        "-B",
        "-c",
        f"import neurula, pickle\ndog = neurula.load({CONDITIONING!r})\n{code}",
    ]


def command(name: str, arguments: Callable[[int], str | list[str]], *flags: str) -> Job:
    return lambda size: [
        NEURULA,
        name,
        *([given] if isinstance(given := arguments(size), str) else given),
        *flags,
    ]


# Each job's name, what its size counts, the least size, and the way to its command.
JOBS: list[tuple[str, str, int, Job]] = [
    ("`check`", "genes", 1000, command("check", genes)),
    ("`check`", "files", 100, command("check", population)),
    ("`fmt`", "genes", 1000, command("fmt", genes)),
    ("`run`", "genes", 1000, command("run", genes, "--task", "xor")),
    ("`run --report`", "genes", 1000, command("run", genes, "--task", "xor", "--report", "a.html")),
    ("`run --trace`", "rows of a schedule", 30_000, command("run", rows, "--trace", "trace.csv")),
    ("`run --report`", "rows of a schedule", 30_000, command("run", rows, "--report", "a.html")),
    ("`run --state`", "sites", 2500, command("run", tissue, "--state", "state.json")),
    ("`run --report`", "sites", 2500, command("run", tissue, "--report", "a.html")),
    ("`run --save`", "sites", 2500, command("run", tissue, "--save", "a.json")),
    ("`run --load`", "sites", 2500, command("run", saved)),
    ("`score`", "sites", 2500, command("score", tissue)),
    ("`score`", "files", 100, command("score", population, "--task", "xor")),
    ("`test`", "seeds", 1000, command("test", expectation)),
    ("`explain`", "genes", 30, command("explain", genes, "--task", "xor")),
    ("`build`", "genes", 100, command("build", genes, "-o", "simulator")),
    ("`evolve`", "lives", 2000, command("evolve", search)),
    ("`lsp`: open, colour, outline, format", "genes", 1000, editor),
    ("a built library", "steps", 100_000, library),
    (
        "Python: `mutate`, `score`",
        "genomes",
        300,
        lambda n: python(f"neurula.score([dog.mutate() for _ in range({n})])"),
    ),
    (
        "Python: `step`",
        "steps",
        20_000,
        lambda n: python(f"o = neurula.Organism(dog)\nfor i in range({n}): o.step([i % 2, 1])"),
    ),
]


def measure(words: list[str]) -> str:
    start = time.perf_counter()
    process = subprocess.Popen(
        ["/usr/bin/time", "-o", "memory", "-qf", "%M", "timeout", "40", *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    errors = process.communicate()[1]
    if process.returncode == 124:
        return "over 40 s"
    if process.returncode > 1:
        sys.exit(errors.decode())
    return f"{time.perf_counter() - start:.2f} s, {int(Path('memory').read_text()) // 1000:,} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="time only the jobs whose row has these words")
    only = parser.parse_args().only
    print("| Job | Size | That size | Ten times | A hundred times |\n" + "|---" * 5 + "|")
    for name, unit, size, job in JOBS:
        if only in (start := f"| {name} | {size:,} {unit} |"):
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                print(start, *(f"{measure(job(size * times))} |" for times in [1, 10, 100]), flush=True)


if __name__ == "__main__":
    main()
