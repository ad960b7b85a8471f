"""Times the commands on genomes, tissues and schedules of three sizes. Run it with `./dev python`."""

import math
import random
import subprocess
import sys

from sizes import NEURULA, Job, command, prepare, print_table, python, write
from workloads import ROOT, crowded_genome, random_genes, schedule, small_genome, unsolvable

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

rng = random.Random(77)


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
    prepare("run", *tissue(sites), "--save", "saved.json")
    return [*tissue(sites)[:-1], "601", "--load", "saved.json"]


def expectation(seeds: int) -> list[str]:
    world = write("test.toml", f"task.name = 'xor'\n[[expect]]\nthat = 'fitness == 1'\nseeds = {seeds}")
    return [str(ROOT / "stdlib-genomes/xor.genome"), "--world", world]


def search(lives: int) -> list[str]:
    return [
        "--schedule",
        write("noise.csv", unsolvable(rng)),
        "--out",
        "run",
        "--max-lives",
        str(lives),
    ]


def library(steps: int) -> list[str]:
    prepare("build", CONDITIONING, "--emit", "lib", "-o", "libdog.so")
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


def with_dog(code: str) -> list[str]:
    return python(f"dog = neurula.load({CONDITIONING!r})\n{code}")


JOBS = [
    Job("`check`", "genes", 1000, command("check", genes)),
    Job("`check`", "files", 100, command("check", population)),
    Job("`fmt`", "genes", 1000, command("fmt", genes)),
    Job("`run`", "genes", 1000, command("run", genes, "--task", "xor")),
    Job("`run --report`", "genes", 1000, command("run", genes, "--task", "xor", "--report", "a.html")),
    Job("`run --trace`", "rows of a schedule", 30_000, command("run", rows, "--trace", "trace.csv")),
    Job("`run --report`", "rows of a schedule", 30_000, command("run", rows, "--report", "a.html")),
    Job("`run --state`", "sites", 2500, command("run", tissue, "--state", "state.json")),
    Job("`run --report`", "sites", 2500, command("run", tissue, "--report", "a.html")),
    Job("`run --save`", "sites", 2500, command("run", tissue, "--save", "a.json")),
    Job("`run --load`", "sites", 2500, command("run", saved)),
    Job("`score`", "sites", 2500, command("score", tissue)),
    Job("`score`", "files", 100, command("score", population, "--task", "xor")),
    Job("`test`", "seeds", 1000, command("test", expectation)),
    Job("`explain`", "genes", 30, command("explain", genes, "--task", "xor")),
    Job("`build`", "genes", 100, command("build", genes, "-o", "simulator")),
    Job("`evolve`", "lives", 2000, command("evolve", search)),
    Job("`lsp`: open, colour, outline, format", "genes", 1000, editor),
    Job("a built library", "steps", 100_000, library),
    Job(
        "Python: `mutate`, `score`",
        "genomes",
        300,
        lambda n: with_dog(f"neurula.score([dog.mutate() for _ in range({n})])"),
    ),
    Job(
        "Python: `step`",
        "steps",
        20_000,
        lambda n: with_dog(f"o = neurula.Organism(dog)\nfor i in range({n}): o.step([i % 2, 1])"),
    ),
]


if __name__ == "__main__":
    print_table(JOBS, __doc__)
